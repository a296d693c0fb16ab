package dev.weir.formats.debezium;

import dev.weir.core.WeirException;
import dev.weir.core.gate.RecordKinds;
import dev.weir.core.gate.UnavailableValue;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Schema;
import dev.weir.formats.json.JsonMessageParser;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.typed.UnfitValueException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one change event into a row of its table, a delete, or no change at all. */
public final class EventUnwrapper {
  private static final Set<String> SIGNS =
      Set.of("before", "after", "op", "schema", "payload", "ts_ms", "ddl", "event_count");
  private static final int MOST_REMEMBERED = 10_000;

  private final EventTable table;
  private final JsonMessageParser json = new JsonMessageParser();
  private final Map<String, EventTable.Column> columnOfField = new HashMap<>();

  /** What a record has turned out to be. */
  public enum Found {
    /** It is no event, and the row is as it was. */
    OTHER,
    /** It is an event, and the row has its values or its fault. */
    EVENT,
    /** It is Connect's wrapper around nothing, and the row is clear. */
    TOMBSTONE
  }

  public EventUnwrapper(EventTable table) {
    this.table = table;
  }

  /** Tells whether a record that has this field, which is none of its table's, may be an event. */
  public static boolean isSign(String field) {
    return SIGNS.contains(field);
  }

  /** Tells whether the records of a schema are change events, or other messages of a connector. */
  public boolean describesEvents(Schema schema) {
    Set<String> names = Set.copyOf(schema.names());
    return !table.keepsEvents() && (isChange(names) || isBookkeeping(names));
  }

  /** Tells whether a JSON record is one that {@link #unwrap} takes. */
  boolean recognises(@Nullable Object record) {
    Map<?, ?> outer = JsonTree.members(record);
    Set<?> names = (isWrapper(outer) ? JsonTree.members(outer.get("payload")) : outer).keySet();
    return isChange(names) || (table.isMerged() && (isBookkeeping(names) || isDescribed(outer)));
  }

  /** Unwraps a record that is JSON text. Text that is not valid is no event. */
  public Found unwrap(String text, KeyedRow row) {
    Object record;
    try {
      record = JsonTree.parse(text);
    } catch (UnfitValueException notJson) {
      return Found.OTHER;
    }
    return unwrap(record, RowSchema.NONE, row);
  }

  /**
   * Unwraps a record, whose {@code schema} may be known from its file or its registry.
   *
   * @throws WeirException with {@code DATA_FAILED} if the table cannot apply it
   */
  public Found unwrap(@Nullable Object record, RowSchema schema, KeyedRow row) {
    try {
      if (!recognises(record)) {
        return Found.OTHER;
      }
      if (!table.isMerged()) {
        throw notMerged();
      }
      row.clear();
      Map<?, ?> outer = JsonTree.members(record);
      Map<?, ?> event = isWrapper(outer) ? JsonTree.members(outer.get("payload")) : outer;
      if (event.isEmpty()) {
        return Found.TOMBSTONE;
      }
      boolean isChange = isChange(event.keySet());
      RowSchema own =
          isDescribed(outer) ? RowSchema.ofConnect(outer.get("schema"), isChange) : schema;
      if (isChange) {
        apply(event, own, row);
      } else if (isBookkeeping(event.keySet())) {
        mark(RecordKinds.Kind.NO_CHANGE, row);
      } else {
        put(decoded(event, own, column -> true), row);
      }
    } catch (UnfitValueException e) {
      row.fail("has " + e.getMessage());
    }
    return Found.EVENT;
  }

  /** Returns the error for events that have come to a table which does not merge. */
  public static WeirException notMerged() {
    return WeirException.badData(
        "the records are Debezium's change events. To apply them, set load: merge and a 'key'. To"
            + " keep the events themselves, declare their fields, such as op, before and after.");
  }

  /** Says in a row what its record is. */
  public static void mark(RecordKinds.Kind kind, KeyedRow row) {
    char[] name = kind.name().toCharArray();
    row.put(RecordKinds.COLUMN, ColumnShape.Kind.STRING, name, 0, name.length);
  }

  private static boolean isWrapper(Map<?, ?> record) {
    return record.containsKey("payload") && record.size() == (record.containsKey("schema") ? 2 : 1);
  }

  private static boolean isDescribed(Map<?, ?> record) {
    return isWrapper(record)
        && record.containsKey("schema")
        && (record.get("payload") == null
            || "struct".equals(JsonTree.members(record.get("schema")).get("type")));
  }

  /** A row may have some of an event's fields, but then it has columns of its table beside them. */
  private boolean isChange(Set<?> names) {
    return names.containsAll(List.of("op", "before", "after", "source", "ts_ms"))
        || (names.contains("op")
            && Stream.of("before", "after", "source").anyMatch(names::contains)
            && !hasOwnColumn(names));
  }

  private boolean hasOwnColumn(Set<?> names) {
    return names.stream()
        .map(String::valueOf)
        .anyMatch(
            name ->
                table.key().contains(name)
                    || (!EventTable.ENVELOPE.contains(name) && table.find(name).isPresent()));
  }

  /** Recognises a heartbeat, a change of schema, and the start or the end of a transaction. */
  private boolean isBookkeeping(Set<?> names) {
    return (names.equals(Set.of("ts_ms")) && table.find("ts_ms").isEmpty())
        || (names.containsAll(List.of("source", "ddl", "databaseName"))
            && table.find("ddl").isEmpty())
        || (names.containsAll(List.of("status", "id", "event_count"))
            && table.find("event_count").isEmpty());
  }

  private void apply(Map<?, ?> event, RowSchema schema, KeyedRow row) {
    Map<?, ?> before = rowOf(event, "before");
    Map<?, ?> after = rowOf(event, "after");
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    switch (String.valueOf(event.get("op"))) {
      case "c", "r", "u" -> {
        if (after.isEmpty()) {
          throw new UnfitValueException("no row in 'after'");
        }
        requireSameKey(before, after);
        values.putAll(decoded(after, schema, column -> true));
      }
      case "d" -> {
        if (before.isEmpty()) {
          throw new UnfitValueException(
              "no row in 'before', and so no key to delete (PostgreSQL's table needs a replica"
                  + " identity, and MongoDB's connector a capture.mode with pre-images)");
        }
        values.putAll(decoded(before, schema, this::identifiesDelete));
        values.put(RecordKinds.COLUMN, RecordKinds.Kind.DELETE.name());
      }
      case "t" -> {
        requireLossAllowed();
        mark(RecordKinds.Kind.TRUNCATE, row);
        return;
      }
      case "m" -> {
        mark(RecordKinds.Kind.NO_CHANGE, row);
        return;
      }
      default -> throw new UnfitValueException("an 'op' that is none of c, r, u, d, t and m");
    }
    addEventFields(event, values);

    put(values, row);
  }

  private static Map<?, ?> rowOf(Map<?, ?> event, String side) {
    Map<?, ?> row = JsonTree.members(event.get(side));
    return "mongodb".equals(JsonTree.members(event.get("source")).get("connector"))
        ? JsonTree.members(ExtendedJson.plain(row))
        : row;
  }

  /**
   * The rest of {@code before} may be defaults that stand in for values which were not logged. For
   * a time that is the start of 1970, which the merge knows, but a number's default could be any.
   */
  private boolean identifiesDelete(EventTable.Column column) {
    return table.key().contains(column.name())
        || (column.name().equals(table.watermark())
            && column.type() != null
            && column.type().isTime());
  }

  /** Debezium sends a new primary key as a delete and a create, so this key is not the source's. */
  private void requireSameKey(Map<?, ?> before, Map<?, ?> after) {
    for (Map.Entry<?, ?> old : before.entrySet()) {
      String name = columnOf(String.valueOf(old.getKey())).name();
      if (table.key().contains(name)
          && old.getValue() != null
          && !old.getValue().equals(after.get(old.getKey()))) {
        throw new UnfitValueException(
            "another "
                + name
                + " in 'before' than in 'after' (make 'key' the source's primary key,"
                + " or name it in the connector's message.key.columns)");
      }
    }
  }

  private void requireLossAllowed() {
    if (!table.allowsLoss()) {
      throw WeirException.badData(
          "an event says that the source's table was truncated. To delete every earlier row here"
              + " too, set allow_loss: true.");
    }
  }

  /** Fills columns such as {@code __op} and {@code __source_lsn}, if the table has them. */
  private void addEventFields(Map<?, ?> event, Map<String, @Nullable Object> values) {
    for (EventTable.Column column : table.columns()) {
      if (EventTable.isOfEvent(column.name()) && !values.containsKey(column.name())) {
        String field = column.name().substring(2);
        Object value =
            event.containsKey(field)
                ? event.get(field)
                : JsonTree.members(event.get("source")).get(field.replaceFirst("^source_", ""));
        Encoding encoding =
            Encoding.of(field.endsWith("ts_ms") ? Encoding.Kind.MILLIS : Encoding.Kind.PLAIN);
        values.put(column.name(), decode(encoding, value, column.withoutZone()));
      }
    }
  }

  private Map<String, @Nullable Object> decoded(
      Map<?, ?> fields, RowSchema schema, Predicate<EventTable.Column> isWanted) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      String name = String.valueOf(field.getKey());
      EventTable.Column column = columnOf(name);
      if (isWanted.test(column)) {
        boolean isTaken = table.takesOthers() || table.columns().contains(column);
        values.put(name, isTaken ? decode(schema.of(name), field.getValue(), column) : null);
      }
    }
    return values;
  }

  private @Nullable Object decode(
      Encoding encoding, @Nullable Object value, EventTable.Column column) {
    try {
      if (UnavailableValue.isIn(value)) {
        throw new UnfitValueException(UnavailableValue.REASON);
      }
      return encoding.decode(value, column);
    } catch (UnfitValueException e) {
      throw new UnfitValueException("in " + column.name() + " " + e.getMessage());
    }
  }

  EventTable.Column columnOf(String field) {
    if (columnOfField.size() > MOST_REMEMBERED) {
      columnOfField.clear();
    }
    return columnOfField.computeIfAbsent(
        field, unused -> table.find(field).orElseGet(() -> EventTable.Column.of(field, null)));
  }

  private void put(Map<String, @Nullable Object> values, KeyedRow row) {
    byte[] bytes = JsonTree.write(values);
    json.read(bytes, 0, bytes.length, row);
  }
}
