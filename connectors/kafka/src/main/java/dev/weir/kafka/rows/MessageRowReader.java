package dev.weir.kafka.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.RecordKinds;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.debezium.EventTable;
import dev.weir.formats.debezium.EventUnwrapper;
import dev.weir.formats.debezium.RowSchema;
import dev.weir.formats.json.JsonMessageParser;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.Utf8Buffer;
import dev.weir.formats.typed.TypedBatch;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.formats.typed.ValueTexts;
import dev.weir.kafka.decode.DecoderCache;
import dev.weir.kafka.decode.MessageDecoder;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import dev.weir.kafka.raw.SchemaIdPrefix;
import dev.weir.kafka.registry.RegisteredSchema;
import dev.weir.kafka.registry.SchemaRegistryClient;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns each message of a raw copy into a row of its table, or gives the reason to quarantine it.
 */
final class MessageRowReader implements KeyedRecordReader {
  private static final int MOST_RAW_CHARACTERS = 1 << 20;
  private static final int MOST_REMEMBERED = 10_000;

  private final RawCopyReader range;
  private final TargetTable target;
  private final DecoderCache codecs;
  private final List<String> envelope;
  private final JsonMessageParser json = new JsonMessageParser();
  private final Map<String, Optional<String>> columnOfKey = new HashMap<>();
  private final Map<String, Optional<String>> lookalikeOfKey = new HashMap<>();
  private final Map<MessageDecoder, Layout> layouts = new HashMap<>();
  private final EventUnwrapper events;
  private final boolean unwraps;
  private @Nullable KafkaMessage message;
  // These describe the latest message, as far as it was decoded.
  private @Nullable Map<String, @Nullable Object> decoded;
  private int jsonStart;
  private boolean mayBeEvent;
  private boolean isTombstone;

  /**
   * What one schema says of its messages.
   *
   * @param encoded the columns of the fields that must be decoded as their connector says
   */
  private record Layout(
      Schema fields,
      boolean isOfEvents,
      RowSchema encodings,
      Map<String, EventTable.Column> encoded) {}

  MessageRowReader(DataFile file, TargetTable target, Map<String, RegisteredSchema> late) {
    this.range = new RawCopyReader(file, late);
    this.target = target;
    this.events = new EventUnwrapper(target.events());
    this.unwraps = !target.events().keepsEvents();
    this.codecs = new DecoderCache(file, range.schemas());
    this.envelope = TargetTable.ENVELOPE.stream().filter(target.columns()::contains).toList();
  }

  @Override
  public boolean next(KeyedRow row) {
    if (range.position() == 0) {
      row.useColumns(
          Sql.concat(target.columns(), List.of(RecordKinds.COLUMN)), key -> column(key, row));
    }
    KafkaMessage next = range.next();
    if (next == null) {
      return false;
    }
    message = next;
    decoded = null;
    jsonStart = 0;
    try {
      byte[] value = next.value();
      isTombstone = value == null;
      if (value == null || !read(value, SchemaIdPrefix.ofValue(next), row)) {
        isTombstone = true;
        readTombstone(next, row);
        EventUnwrapper.mark(RecordKinds.Kind.DELETE, row);
      }
      for (String column : envelope) {
        put(column, envelopeOf(next, column), row);
      }
      for (String field : target.required()) {
        if (!row.has(field) && !row.has(RecordKinds.COLUMN)) {
          row.fail(
              "has no key '"
                  + field
                  + "', which 'delete_when' reads (if messages may lack it, declare it as a"
                  + " column)");
        }
      }
    } catch (UnfitValueException e) {
      row.fail("has " + e.getMessage());
    }
    return true;
  }

  /** Returns the column for a field's name, or null if the table does not take that field. */
  private @Nullable String column(String key, KeyedRow row) {
    if (key.equals(RecordKinds.COLUMN)) {
      return key;
    }
    if (columnOfKey.size() > MOST_REMEMBERED) {
      columnOfKey.clear();
      lookalikeOfKey.clear();
    }
    String column = columnOfKey.computeIfAbsent(key, unused -> target.columnOf(key)).orElse(null);
    mayBeEvent |= column == null && EventUnwrapper.isSign(key);
    if (column != null || target.extra() == Contract.ExtraColumns.KEEP) {
      return column != null ? column : key;
    }
    if (target.extra() == Contract.ExtraColumns.BLOCK && !isTombstone) {
      if (TargetTable.match(key, List.copyOf(target.removed())).isPresent()) {
        throw WeirException.badData(
            "the messages have '%s', which the contract no longer declares. To leave it out, set"
                + " extra_columns: ignore.",
            key);
      }
      row.fail("has the key '" + Sample.shortened(key) + "', which the contract does not declare");
    } else if (!isTombstone) {
      lookalikeOfKey
          .computeIfAbsent(key, target::lookalikeOf)
          .ifPresent(
              alike ->
                  row.fail(
                      "has the key '%s', which may be %s (make it an alias, or declare it as a column)"
                          .formatted(Sample.shortened(key), alike)));
    }
    return null;
  }

  /** Reads a value or a key into the row, and returns false if it wraps nothing. */
  private boolean read(byte[] bytes, @Nullable SchemaIdPrefix frame, KeyedRow row) {
    if (bytes.length > Utf8Buffer.MOST_RECORD_BYTES) {
      throw new UnfitValueException("more than the limit of 2 MiB");
    }
    MessageDecoder codec = frame == null ? null : codecs.of(frame);
    if (frame == null || codec == null || codec.isJson()) {
      jsonStart = frame == null ? 0 : frame.start();
      mayBeEvent = false;
      json.read(bytes, jsonStart, bytes.length, row);
      return !(unwraps && mayBeEvent && JsonMessageParser.isUtf8(bytes, jsonStart, bytes.length))
          || events.unwrap(new String(bytes, jsonStart, bytes.length - jsonStart, UTF_8), row)
              != EventUnwrapper.Found.TOMBSTONE;
    }
    Map<String, @Nullable Object> values = decode(codec, frame, bytes);
    decoded = values;
    Layout layout = layouts.computeIfAbsent(codec, this::layoutOf);
    if (layout.isOfEvents()
        && events.unwrap(values, layout.encodings(), row) != EventUnwrapper.Found.OTHER) {
      return true;
    }
    for (Field field : layout.fields().fields()) {
      String column = column(field.name(), row);
      if (column != null) {
        Type wanted = target.types().get(column);
        Object value = values.get(field.name());
        EventTable.Column encoded = layout.encoded().get(field.name());
        put(
            column,
            encoded != null
                ? layout.encodings().decode(field.name(), value, encoded)
                : SchemaContractMatcher.spelled(
                    value, field.type(), wanted, target.zoned().contains(column)),
            row);
      }
    }
    return true;
  }

  private Layout layoutOf(MessageDecoder codec) {
    Schema fields = codec.fields();
    if (events.describesEvents(fields)) {
      return new Layout(fields, true, codec.encodings(true).orTypesIn(fields), Map.of());
    }
    RowSchema encodings = codec.encodings(false);
    Map<String, EventTable.Column> encoded = new HashMap<>();
    fields
        .names()
        .forEach(
            name ->
                target.decoding(name, encodings).ifPresent(column -> encoded.put(name, column)));
    return new Layout(fields, false, encodings, encoded);
  }

  private static Map<String, @Nullable Object> decode(
      MessageDecoder codec, SchemaIdPrefix frame, byte[] bytes) {
    try {
      return codec.read(bytes, frame.start());
    } catch (IOException mayQuoteData) {
      throw new UnfitValueException("bytes that are no value of schema " + frame.id());
    }
  }

  /** Fills the table's key from the message's key, which is a record or the one column's value. */
  private void readTombstone(KafkaMessage tombstone, KeyedRow row) {
    byte[] key = tombstone.key();
    if (target.key().isEmpty() || key == null) {
      throw new UnfitValueException(
          key == null
              ? "neither a key nor a value"
              : "no value, and only load: merge takes that for a deletion");
    }
    List<String> wanted =
        target.key().stream().filter(column -> !envelope.contains(column)).toList();
    if (wanted.isEmpty()) {
      return;
    }
    SchemaIdPrefix frame = target.hasIntegerKeys() ? null : SchemaIdPrefix.ofKey(tombstone);
    Object lone = keyOf(tombstone);
    if (lone instanceof Map<?, ?> || (lone instanceof String text && text.startsWith("{"))) {
      read(key, frame, row);
    } else if (wanted.size() == 1) {
      put(wanted.get(0), lone, row);
    } else {
      throw new UnfitValueException(
          "no value, and a key that is no record of " + Names.list(wanted));
    }
  }

  /** Returns a message's key as text, or as the map of a record's fields. */
  private @Nullable Object keyOf(KafkaMessage keyed) {
    byte[] key = keyed.key();
    if (key == null) {
      return null;
    }
    if (target.hasIntegerKeys()) {
      if (key.length != Integer.BYTES && key.length != Long.BYTES) {
        throw new UnfitValueException("a key of neither four nor eight bytes, under integer_keys");
      }
      return new BigInteger(key).toString();
    }
    SchemaIdPrefix frame = SchemaIdPrefix.ofKey(keyed);
    if (frame == null || (!range.schemas().containsKey(frame.id()) && key.length == Long.BYTES)) {
      if (!KafkaMessage.isText(key)) {
        throw new UnfitValueException(
            "a key that is not text (for a binary number, set integer_keys)");
      }
      return unquoted(key);
    }
    MessageDecoder codec = codecs.of(frame);
    if (codec.isJson() && frame.start() < key.length && key[frame.start()] == '{') {
      return ValueTexts.text(key, frame.start(), key.length - frame.start());
    }
    Map<String, @Nullable Object> fields = decode(codec, frame, key);
    return fields.keySet().equals(Set.of(TypedBatch.LONE_COLUMN))
        ? fields.get(TypedBatch.LONE_COLUMN)
        : fields;
  }

  /** Producers of JSON write a text key in quotes. */
  private static String unquoted(byte[] key) {
    String text = new String(key, UTF_8);
    try {
      return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
          ? SchemaRegistryClient.JSON
              .readerFor(String.class)
              .with(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(text)
          : text;
    } catch (IOException notJson) {
      return text;
    }
  }

  private @Nullable Object envelopeOf(KafkaMessage of, String column) {
    return switch (column) {
      case TargetTable.PARTITION -> String.valueOf(of.partition());
      case TargetTable.OFFSET -> String.valueOf(of.offset());
      case TargetTable.TIMESTAMP ->
          of.timestamp() < 0
              ? null
              : Instant.ofEpochMilli(of.timestamp())
                  .toString()
                  .replace("Z", Type.TIMESTAMP.equals(target.types().get(column)) ? "" : "Z");
      case TargetTable.KEY -> shownKey(of);
      default -> of.headers().stream().map(MessageRowReader::entry).toList();
    };
  }

  /** Returns the value for {@code kafka_key}, which accepts even a key that cannot be decoded. */
  private @Nullable Object shownKey(KafkaMessage keyed) {
    try {
      return keyOf(keyed);
    } catch (UnfitValueException binary) {
      return KafkaMessage.text(requireNonNull(keyed.key()));
    }
  }

  private static Map<String, @Nullable Object> entry(KafkaMessage.Header header) {
    byte[] value = header.value();
    Map<String, @Nullable Object> entry = new LinkedHashMap<>(Map.of("key", header.name()));
    entry.put("value", value == null ? null : KafkaMessage.text(value));
    return entry;
  }

  private static void put(String column, @Nullable Object value, KeyedRow row) {
    if (value instanceof String text) {
      row.put(column, ColumnShape.Kind.STRING, text.toCharArray(), 0, text.length());
    } else if (value != null) {
      row.putJson(column, Json.compact(value), 0);
    } else {
      row.putNull(column);
    }
  }

  @Override
  public long line() {
    return range.position();
  }

  /** Returns the value, as JSON if it was decoded. For a tombstone it returns the key. */
  @Override
  public String raw() {
    KafkaMessage latest = requireNonNull(message);
    byte[] bytes = latest.value() != null ? latest.value() : latest.key();
    int end = bytes == null ? 0 : Math.min(bytes.length, Utf8Buffer.MOST_RECORD_BYTES);
    byte[] shown = bytes == null ? new byte[0] : Arrays.copyOfRange(bytes, jsonStart, end);
    String text = decoded != null ? Json.compact(decoded) : KafkaMessage.text(shown);
    return text.length() <= MOST_RAW_CHARACTERS
        ? text
        : text.substring(
            0, text.offsetByCodePoints(0, text.codePointCount(0, MOST_RAW_CHARACTERS) - 1));
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public void close() {
    range.close();
  }
}
