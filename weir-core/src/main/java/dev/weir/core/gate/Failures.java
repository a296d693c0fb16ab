package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Validator;
import dev.weir.core.engine.Row;
import dev.weir.core.result.CheckResult;
import dev.weir.core.source.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Errors;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All the rows of one batch that fail a check, found by the rules that the gate judges by.
 *
 * @param schema the columns of {@code rows} to show
 * @param positioned whether {@code rows} has {@link Position#COLUMN} too
 * @param wanted which of {@code rows} are meant
 */
public record Failures(Relation rows, Schema schema, boolean positioned, Predicate<Row> wanted) {
  /** The name of the test that every record parses. */
  public static final String RECORDS = "records";

  private static final List<Expr> POSITION = List.of(Position.VALUE);
  private static final String ERRORS = "errors";

  /** What is shown of a record that did not parse. */
  public static final Schema UNPARSED =
      new Schema(List.of(new Field(Records.RAW, Type.TEXT), new Field(ERRORS, Errors.TYPE)));

  /** The records that did not parse, with their text and their errors. */
  public static Failures unparsed(Gate gate, Batch batch) {
    Relation records =
        new Gate(gate.bench(), gate.contract().with(List.of()))
            .sift(batch, null, Tables.NONE)
            .quarantine()
            .select(
                Position.VALUE.as(Position.COLUMN),
                Sql.column(Records.RAW).as(Records.RAW),
                Errors.LIST.as(ERRORS));
    return positioned(records, UNPARSED, row -> true);
  }

  /** For a check that is no measure. The result is valid until other tables are bound. */
  public static Failures of(
      Check check, Gate gate, Batch batch, @Nullable Dataset earlier, Tables others) {
    boolean isFirst = check.type().judges() == CheckType.Judges.ROWS;
    // Rules for single rows see every row; the others see those that were not set aside.
    Sifting sifting =
        (isFirst ? new Gate(gate.bench(), gate.contract().with(List.of())) : gate)
            .sift(batch, earlier, others);
    Dataset data = batch.data();
    if (!isFirst && check.onFail() == OnFail.QUARANTINE) {
      requireRun(requireNonNull(sifting.results().get(check.name())));
      String reason = check.name() + ": " + check.sentence();
      return positioned(
          new Relation.LeftJoin(
              sifting.quarantine().columns(List.of(Position.COLUMN, Errors.COLUMN)),
              data.rows(),
              List.of(Position.COLUMN)),
          data.schema(),
          row ->
              row.get(Errors.COLUMN) instanceof List<?> errors
                  && errors.stream()
                      .anyMatch(error -> reason.equals(((Map<?, ?>) error).get("reason"))));
    }
    Validator.Judged judged =
        new Validator(gate.bench()).judge(List.of(check), sifting.scope()).get(0);
    requireRun(judged.result());
    Rule.PerRow rule = judged.rule();
    if (rule != null) {
      Relation failing = rule.rows().where(rule.fails());
      return positioned(
          rule.rows().equals(data.rows())
              ? failing
              : data.rows().where(Sql.foundIn(POSITION, failing, POSITION)),
          data.schema(),
          row -> true);
    }
    if (Validator.bind(gate.bench().engine(), check, sifting.scope()) instanceof Rule.Query query) {
      return new Failures(query.violations(), query.schema(), false, row -> true);
    }
    throw measure(check);
  }

  public static WeirException measure(Check check) {
    return WeirException.invalid(
        check.name()
            + " judges one measured value ("
            + check.sentence()
            + "), so it has no failing rows. Its values are in quality.results.");
  }

  private static Failures positioned(Relation rows, Schema schema, Predicate<Row> wanted) {
    return new Failures(Select.from(rows).orderBy(POSITION), schema, true, wanted);
  }

  private static void requireRun(CheckResult result) {
    if (result.stopped()) {
      throw new WeirException(
          result.status().blocks() ? result.status().exitCode() : ExitCode.DATA_FAILED,
          result.name() + " could not run: " + result.finding(),
          null);
    }
  }
}
