package dev.weir.jdbc;

import static dev.weir.jdbc.PostgresColumn.quoted;

import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.jdbc.PostgresDialect.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** A table or a query of PostgreSQL as typed rows that stay there. */
final class TableInPlace {
  private final PostgresSnapshot database;
  private final Selection rows;
  private final List<PostgresColumn> columns;

  TableInPlace(PostgresSnapshot database, Selection rows) {
    this.database = database;
    this.rows = rows;
    this.columns = database.columns(rows);
  }

  /** For checks of another table to read. */
  Dataset dataset(PostgresEngine engine) {
    Relation relation = engine.adopt(new Query("SELECT * FROM " + database.source(rows), columns));
    return new Dataset(relation, engine.describe(relation), Set.of());
  }

  /**
   * In the contract's types. Empty if a value would have to be parsed or rejected, or if rows that
   * the contract sets aside could not be found again.
   */
  Optional<Records> records(Contract contract, PostgresEngine engine) {
    SnapshotRecords.requireUsable(columns.stream().map(PostgresColumn::name).toList());
    Optional<Heap> heap = database.heap(rows);
    if (heap.isEmpty()
        && contract.checks().stream()
            .anyMatch(check -> check.onFail() != OnFail.BLOCK && check.onFail() != OnFail.WARN)) {
      return Optional.empty();
    }
    Row survey;
    try {
      survey = survey(contract);
    } catch (Inexpressible e) {
      return Optional.empty();
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE) {
        throw e;
      }
      // A plain read gets past a conversion that failed, and repeats an error of the query's own.
      return Optional.empty();
    }
    List<Field> fields = new ArrayList<>();
    List<Select.Item> items = new ArrayList<>(Sql.keep(List.of(Position.COLUMN)));
    for (PostgresColumn column : columns) {
      int index = fields.size();
      Type type =
          declared(column, contract)
              .orElse(
                  isOpen(column)
                      ? SnapshotColumn.holding(
                          survey.count("whole" + index), survey.count("scale" + index))
                      : column.type());
      // The survey counts no places up to the least scale, which so long a number may not leave.
      boolean isTooLong =
          isOpen(column)
              && survey.count("whole" + index)
                  > Type.MAX_PRECISION - SnapshotColumn.LEAST_OPEN_SCALE;
      if (survey.count("unfit" + index) > 0 || isTooLong || (isOpen(column) && type.isText())) {
        return Optional.empty();
      }
      boolean isCast = isOpen(column) || mayLose(column.type(), type);
      fields.add(new Field(column.name(), isCast ? type : PostgresEngine.visible(column.type())));
      items.add(
          (isCast ? Sql.column(column.name()).cast(type) : Sql.column(column.name()))
              .as(column.name()));
    }
    String sql =
        "SELECT *, "
            + heap.map(TableInPlace::position).orElse("row_number() OVER ()")
            + " AS "
            + Position.COLUMN
            + " FROM "
            + database.source(rows);
    Relation relation =
        engine.adopt(
            new Query(
                sql,
                Sql.concat(
                    columns, List.of(PostgresColumn.computed(Position.COLUMN, Type.BIGINT)))));
    return Optional.of(
        Records.typed(relation.select(items), new Schema(fields), survey.count("total")));
  }

  /** A row's place on disk is the same in every query of a snapshot, whatever its plan. */
  private static String position(Heap heap) {
    String place = "('x' || encode(tidsend(ctid), 'hex'))::bit(48)::int8";
    return heap.parts().size() == 1
        ? place
        : "(array_position('{"
            + PostgresExpressions.join(",", heap.parts())
            + "}'::oid[], tableoid)::int8 << 48) + "
            + place;
  }

  private static boolean isOpen(PostgresColumn column) {
    return column.type().equals(SnapshotColumn.OPEN_DECIMAL);
  }

  private static Optional<ColumnSpec> spec(PostgresColumn column, Contract contract) {
    return contract
        .column(column.name())
        .or(
            () ->
                contract.columns().stream()
                    .filter(spec -> Names.loose(spec.name()).equals(Names.loose(column.name())))
                    .findFirst());
  }

  private static Optional<Type> declared(PostgresColumn column, Contract contract) {
    return spec(column, contract).map(ColumnSpec::type);
  }

  private static boolean mayLose(Type from, Type to) {
    return !from.widensTo(to) && !to.isText() && !(from.isFloating() && to.equals(Type.DOUBLE));
  }

  /**
   * One scan for the number of rows, the digits of open decimals, and values that no type holds.
   */
  private Row survey(Contract contract) {
    StringJoiner items = new StringJoiner(", ").add("count(*) AS total");
    for (int i = 0; i < columns.size(); i++) {
      PostgresColumn column = columns.get(i);
      Typed value = column.typed(quoted(column.name()));
      boolean isRead = !contract.listsAllColumns() || spec(column, contract).isPresent();
      String unfit =
          isRead ? unfit(value, declared(column, contract).orElse(column.type())) : "false";
      items.add(
          (unfit.equals("false") ? "0" : "count(*) FILTER (WHERE " + unfit + ")")
              + " AS unfit"
              + i);
      if (isOpen(column)) {
        items.add("length(ltrim(trunc(max(abs(%s)))::text, '0')) AS whole%d".formatted(value, i));
        items.add(
            "max(CASE WHEN %s <> trunc(%1$s, %d) THEN length(rtrim(split_part(%1$s::text, '.', 2), '0')) END) AS scale%d"
                .formatted(value, SnapshotColumn.LEAST_OPEN_SCALE, i));
      }
    }
    return database.rows("SELECT " + items + " FROM " + database.source(rows)).get(0);
  }

  private static String unfit(Typed value, Type wanted) {
    Type type = value.type();
    if (type.isNested()) {
      Type element = PostgresEngine.visible(type).element();
      if (!wanted.equals(type) || !element.equals(type.element())) {
        throw new Inexpressible("convert a list");
      }
      return "array_ndims(%s) > 1 OR EXISTS (SELECT FROM unnest(%<s) AS element WHERE %s)"
          .formatted(value, unfit(new Typed("element", element), element));
    }
    boolean isOpen = type.equals(SnapshotColumn.OPEN_DECIMAL);
    boolean isConverted = !wanted.equals(type) && (isOpen || mayLose(type, wanted));
    if (isConverted
        && !(type.isNumber() && wanted.isNumber())
        && !(type.isTime() && wanted.isTime())) {
      throw new Inexpressible("parse text");
    }
    String odd =
        type.isTime()
            ? "%s < '0001-01-01' AND isfinite(%<s)".formatted(value)
            : type.kind() == Type.Kind.DECIMAL ? "NOT abs(" + value + ") < 1e1000" : "false";
    return isConverted
        ? odd + " OR " + value.cast(wanted).cast(type) + " IS DISTINCT FROM " + value
        : odd;
  }
}
