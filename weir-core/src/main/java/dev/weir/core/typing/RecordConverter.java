package dev.weir.core.typing;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Applies each column's conversion, and sets aside the records in which one fails. */
record RecordConverter(EngineSession session, Records records, List<TargetColumn> columns) {
  /** Holds the first parts of {@link RecordTyper.Typed}. */
  record Converted(Relation rows, Schema schema, Relation rejects, long rejected) {}

  /**
   * Takes a conversion for each column, and further items to keep unless their column stays text.
   */
  Converted convert(List<Conversion> chosen, List<Select.Item> extra) {
    Set<Expr> stillText =
        chosen.stream()
            .filter(conversion -> conversion.type().isText())
            .map(Conversion::source)
            .collect(Collectors.toSet());
    List<Select.Item> carried =
        extra.stream().filter(item -> !stillText.contains(item.value())).toList();
    List<Field> fields = new ArrayList<>();
    List<Select.Item> direct = new ArrayList<>(carried);
    for (int i = 0; i < columns.size(); i++) {
      fields.add(new Field(columns.get(i).name(), chosen.get(i).type()));
      direct.add(chosen.get(i).attempt().as(columns.get(i).name()));
    }
    Schema schema = new Schema(fields);
    if ((!records.untyped() || isParquet(records.rows()))
        && chosen.stream().noneMatch(Conversion::fallible)) {
      boolean isUnchanged =
          !records.untyped()
              && schema.equals(records.schema())
              && records.rows().select(direct).isPlainProjection();
      Relation rows = isUnchanged ? records.rows() : records.rows().select(direct);
      return new Converted(rows, schema, RecordErrors.NONE, 0);
    }
    Materialized staged = session.materialize(withErrors(chosen, carried));
    if (staged.count() != records.count()) {
      String read = Plural.of(staged.count(), "record") + " of " + Plural.number(records.count());
      String advice = "This is a fault in Weir; please report it.";
      throw WeirException.couldNotRun(
          "The engine read " + read + ", so nothing was loaded. " + advice);
    }
    Expr clean = RecordErrors.LIST.isNull();
    Relation rejects = staged.rows().where(Sql.not(clean));
    long rejected = session.engine().count(rejects);
    Relation rows =
        (rejected == 0 ? staged.rows() : staged.rows().where(clean))
            .columns(direct.stream().map(Select.Item::name).toList());
    Relation setAside = rejected == 0 ? RecordErrors.NONE : rejects;
    return new Converted(rows, schema, setAside, rejected);
  }

  /** Parquet files are cheap to read again and again. */
  private static boolean isParquet(Relation rows) {
    return rows instanceof Select select
        ? isParquet(select.source())
        : rows instanceof Relation.ParquetFiles;
  }

  /** Selects in three layers (attempts, values, errors), so that each cast is computed once. */
  private Relation withErrors(List<Conversion> chosen, List<Select.Item> carried) {
    List<Select.Item> sources = Sql.keep(records.allColumns());
    List<Select.Item> attempts = new ArrayList<>(sources);
    List<Select.Item> values = new ArrayList<>(sources);
    List<Select.Item> output = new ArrayList<>(carried);
    List<RecordErrors.Cause> causes = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Conversion conversion = chosen.get(i);
      String name = columns.get(i).name();
      Expr typed = Sql.column(Sql.keyName(i));
      attempts.add(conversion.attempt().as(Sql.keyName(i)));
      values.add(conversion.value().apply(typed).as(Sql.keyName(i)));
      output.add(typed.as(name));
      if (conversion.fallible()) {
        causes.add(
            new RecordErrors.Cause(
                conversion.failed(typed), name, conversion.source(), conversion.reason()));
      }
    }
    output.add(RecordErrors.list(causes).onlyIf(RecordErrors.any(causes)).as(RecordErrors.COLUMN));
    return records.rows().select(attempts).select(values).select(output);
  }
}
