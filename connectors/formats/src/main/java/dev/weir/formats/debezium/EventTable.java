package dev.weir.formats.debezium;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes the table into which change events may be unwrapped.
 *
 * @param columns the delivered ones; empty if the first delivery is to decide them
 * @param key the delivered columns that give the key under {@code load: merge}, and otherwise none
 * @param watermark null if there is none, or if it is computed from other columns
 * @param takesOthers whether a field that is none of the columns becomes one
 */
public record EventTable(
    List<EventTable.Column> columns,
    List<String> key,
    @Nullable String watermark,
    boolean allowsLoss,
    boolean takesOthers)
    implements Serializable {
  /** The fields that an event has around its rows. */
  static final Set<String> ENVELOPE =
      Set.of(
          "before",
          "after",
          "op",
          "source",
          "ts_ms",
          "ts_us",
          "ts_ns",
          "transaction",
          "schema",
          "payload");

  /**
   * One column of the table.
   *
   * @param parse the spelling that its contract declares
   * @param hasZone whether its contract gives a zone to local times
   */
  public record Column(
      String name,
      List<String> aliases,
      @Nullable Type type,
      @Nullable String parse,
      boolean hasZone)
      implements Serializable {
    static Column of(String name, @Nullable Type type) {
      return new Column(name, List.of(), type, null, false);
    }

    /** Returns the column as the items of its lists see it. */
    Column element() {
      Type element = type != null && type.kind() == Type.Kind.LIST ? type.element() : null;
      return new Column(name, aliases, element, parse, hasZone);
    }

    Column withoutZone() {
      return new Column(name, aliases, type, parse, false);
    }
  }

  /** Describes a contract's table, whose deliveries are to have the columns of these names. */
  public static EventTable of(Contract contract, List<String> names) {
    Load load = contract.load();
    return new EventTable(
        Lists.map(names, name -> column(contract.column(name).orElse(ColumnSpec.of(name, null)))),
        load.mode() == Load.Mode.MERGE
            ? new ComputedColumns(contract.columns()).deliveredFor(load.key())
            : List.of(),
        Optional.ofNullable(load.watermark())
            .filter(name -> contract.column(name).filter(ColumnSpec::isDerived).isEmpty())
            .orElse(null),
        load.allowsLoss(),
        !contract.listsAllColumns());
  }

  private static Column column(ColumnSpec spec) {
    Spelling spelling = spec.spelling();
    return new Column(
        spec.name(),
        spec.aliases(),
        spec.type(),
        spelling == null ? null : spelling.label(),
        spec.adjustment().zone() != null);
  }

  boolean isMerged() {
    return !key.isEmpty();
  }

  /** Tells whether the table is one of whole events, which are then not to be unwrapped. */
  public boolean keepsEvents() {
    List<String> names = Sql.concat(Lists.map(columns, Column::name), key);
    return names.contains("after")
        || names.contains("before")
        || names.containsAll(List.of("schema", "payload"))
        || names.stream().allMatch(name -> ENVELOPE.contains(name) || name.startsWith("kafka_"));
  }

  /** Finds the column that takes a field. */
  public Optional<Column> find(String field) {
    return Lists.find(columns, column -> column.name().equals(field))
        .or(() -> findByAlias(field))
        .or(
            () ->
                Lists.find(
                    columns, column -> !isOfEvent(column.name()) && isAlike(column.name(), field)));
  }

  public Optional<Column> findByAlias(String field) {
    return Lists.find(
        columns, column -> column.aliases().stream().anyMatch(alias -> isAlike(alias, field)));
  }

  private static boolean isAlike(String name, String field) {
    return Names.loose(name).equals(Names.loose(field));
  }

  /** Tells whether a column has the name that Debezium gives to a field of the event itself. */
  static boolean isOfEvent(String column) {
    return column.startsWith("__");
  }
}
