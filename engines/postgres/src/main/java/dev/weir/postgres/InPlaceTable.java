package dev.weir.postgres;

import static dev.weir.postgres.PostgresSyntax.quoted;

import dev.weir.core.check.OnFail;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Row;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.pushdown.RemoteDatabase;
import dev.weir.core.pushdown.RemoteDatabase.Column;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import dev.weir.core.typing.ValueAdjustment;
import dev.weir.postgres.PostgresDialect.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Presents a table or a query of PostgreSQL as typed rows, without copying them out. */
record InPlaceTable(
    RemoteDatabase database,
    RemoteDatabase.Table table,
    Contract contract,
    ExpectedColumns expected) {
  InPlaceTable(RemoteDatabase database, RemoteDatabase.Table table, Contract contract) {
    this(database, table, contract, new DeliveredColumns(contract, Schema.NONE).describe());
  }

  Optional<Records> records(Optional<String> rowId, PostgresDialect dialect) {
    List<Column> columns = table.columns();
    if (rowId.isEmpty()
        && contract.checks().stream()
            .anyMatch(check -> check.onFail() != OnFail.BLOCK && check.onFail() != OnFail.WARN)) {
      return Optional.empty();
    }
    if (needsEngine()) {
      return Optional.empty();
    }
    Row survey;
    try {
      survey = survey(columns);
    } catch (PostgresLimitException e) {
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
    for (Column column : columns) {
      int index = fields.size();
      long whole = isOpen(column) ? survey.count("whole" + index) : 0;
      Type own =
          isOpen(column)
              ? UnboundedDecimal.holding(whole, survey.count("scale" + index))
              : column.type();
      Type type = declared(column).orElse(own);
      // The survey does not count places up to the least scale, and so long a number may need them.
      boolean isTooLong = whole > Type.MAX_PRECISION - UnboundedDecimal.LEAST_SCALE;
      if (survey.count("unfit" + index) > 0 || isTooLong || (isOpen(column) && type.isText())) {
        return Optional.empty();
      }
      boolean isCast = isOpen(column) || mayLose(column.type(), type);
      fields.add(new Field(column.name(), isCast ? type : PostgresEngine.visible(column.type())));
      items.add(
          (isCast ? Sql.column(column.name()).cast(type) : Sql.column(column.name()))
              .as(column.name()));
    }
    String position = rowId.orElse("row_number() OVER ()") + " AS " + Position.COLUMN;
    List<Column> all =
        Sql.concat(columns, List.of(PostgresSyntax.computed(Position.COLUMN, Type.BIGINT)));
    Relation relation =
        dialect.adopt(new Query("SELECT *, " + position + " FROM " + table.source(), all));
    return Optional.of(
        Records.typed(relation.select(items), new Schema(fields), survey.count("total")));
  }

  private static boolean isOpen(Column column) {
    return column.type().equals(UnboundedDecimal.TYPE);
  }

  /**
   * A load computes and adjusts values in the embedded engine, so a check must do the same. And two
   * names for one column may disagree, which sets rows aside.
   */
  private boolean needsEngine() {
    List<String> matched =
        table.columns().stream()
            .flatMap(column -> spec(column).stream())
            .map(ColumnSpec::name)
            .toList();
    return Set.copyOf(matched).size() < matched.size()
        || contract.columns().stream()
            .anyMatch(spec -> spec.isComputed() || !spec.adjustment().equals(ValueAdjustment.NONE));
  }

  private Optional<ColumnSpec> spec(Column column) {
    return expected.find(column.name()).flatMap(found -> contract.column(found.name()));
  }

  private Optional<Type> declared(Column column) {
    return spec(column).map(ColumnSpec::type);
  }

  private static boolean mayLose(Type from, Type to) {
    return !from.widensTo(to) && !to.isText() && !(from.isFloating() && to.equals(Type.DOUBLE));
  }

  /** Scans once for the row count, the digits of open decimals, and values that do not fit. */
  private Row survey(List<Column> columns) {
    StringJoiner items = new StringJoiner(", ").add("count(*) AS total");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      TypedSql value = TypedSql.read(column, quoted(column.name()));
      boolean isRead = !contract.listsAllColumns() || spec(column).isPresent();
      String unfit = isRead ? unfit(value, declared(column).orElse(column.type())) : "false";
      items.add(
          (unfit.equals("false") ? "0" : "count(*) FILTER (WHERE " + unfit + ")")
              + " AS unfit"
              + i);
      if (isOpen(column)) {
        items.add("length(ltrim(trunc(max(abs(%s)))::text, '0')) AS whole%d".formatted(value, i));
        items.add(
            "max(CASE WHEN %s <> trunc(%1$s, %d) THEN length(rtrim(split_part(%1$s::text, '.', 2), '0')) END) AS scale%d"
                .formatted(value, UnboundedDecimal.LEAST_SCALE, i));
      }
    }
    return database.rows("SELECT " + items + " FROM " + table.source()).get(0);
  }

  private static String unfit(TypedSql value, Type wanted) {
    Type type = value.type();
    if (type.isNested()) {
      Type element = PostgresEngine.visible(type).element();
      if (!wanted.equals(type) || !element.equals(type.element())) {
        throw new PostgresLimitException("convert a list");
      }
      return "array_ndims(%s) > 1 OR EXISTS (SELECT FROM unnest(%<s) AS element WHERE %s)"
          .formatted(value, unfit(new TypedSql("element", element), element));
    }
    boolean isOpen = type.equals(UnboundedDecimal.TYPE);
    boolean isConverted = !wanted.equals(type) && (isOpen || mayLose(type, wanted));
    if (isConverted
        && !(type.isNumber() && wanted.isNumber())
        && !(type.isTime() && wanted.isTime())) {
      throw new PostgresLimitException("parse text");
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
