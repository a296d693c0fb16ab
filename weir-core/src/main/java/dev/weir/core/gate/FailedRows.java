package dev.weir.core.gate;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Tables;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.Records;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.validation.Validator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All the rows of one batch that fail a check, found by the rules that the gate judges by.
 *
 * @param schema the columns of {@code rows} to show
 * @param positioned whether {@code rows} has {@link Position#COLUMN} too
 */
public record FailedRows(Relation rows, Schema schema, boolean positioned) {
  /** The name of the test that every record parses. */
  public static final String RECORDS = "records";

  private static final String ERRORS = "errors";

  public static final Schema UNPARSED =
      Schema.of(new Field(Records.RAW, Type.TEXT), new Field(ERRORS, RecordErrors.TYPE));

  /** Returns the records that did not parse, with their text and their errors. */
  public static FailedRows unparsed(Gate gate, Batch batch) {
    Relation records =
        new Gate(gate.session(), gate.contract().with(List.of()))
            .screen(batch, null, Tables.NONE)
            .quarantine()
            .select(
                Position.ITEM,
                Sql.column(Records.RAW).as(Records.RAW),
                RecordErrors.LIST.as(ERRORS));
    return new FailedRows(records, UNPARSED, true).inOrder();
  }

  /** Finds the rows that fail a check. It throws for a check that judges one measured value. */
  public static FailedRows of(
      Check check, Gate gate, Batch batch, @Nullable Dataset earlier, Tables others) {
    List<FailedRows> rounds = new ArrayList<>();
    FailureListener listener =
        new FailureListener() {
          @Override
          public boolean wants(Check other) {
            return other.name().equals(check.name());
          }

          @Override
          public void onFailures(Check other, FailedRows failures) {
            rounds.add(failures.kept(gate.session()));
          }
        };
    // Rules for single rows see every row; the others see those that were not set aside.
    boolean isFirst = check.type().judges() == CheckType.Judges.ROWS;
    Gate watched =
        new Gate(
            gate.session(),
            isFirst ? gate.contract().with(List.of(check)) : gate.contract(),
            listener);
    watched
        .conclude(watched.screen(batch, earlier, others), others, listener::wants)
        .checks()
        .stream()
        .filter(result -> result.name().equals(check.name()))
        .forEach(FailedRows::requireRun);
    if (rounds.isEmpty()) {
      throw measure(check);
    }
    return rounds.stream().reduce(FailedRows::plus).orElseThrow().inOrder();
  }

  /**
   * Returns the rows behind a result, or nothing for a measure and for a check that could not run.
   */
  static Optional<FailedRows> of(Validator.Judged judged, CheckScope scope, EngineSession session) {
    Rule.PerRow rule = judged.rule();
    Dataset data = scope.batch();
    FailedRows found;
    if (rule != null) {
      Relation failing = rule.rows().where(rule.fails());
      Relation rows =
          rule.rows().equals(data.rows()) ? failing : data.rows().where(Position.isIn(failing));
      found =
          new FailedRows(
              rows.columns(Sql.concat(data.schema().names(), List.of(Position.COLUMN))),
              data.schema(),
              true);
    } else if (!judged.result().stopped()
        && judged.check().type().judges() == CheckType.Judges.QUERY
        && Validator.bind(session.engine(), judged.check(), scope, session.now())
            instanceof Rule.Query query) {
      found = new FailedRows(query.violations(), query.schema(), false);
    } else {
      return Optional.empty();
    }
    return Optional.of(
        judged.result().failedRows() > 0
            ? found
            : new FailedRows(new Relation.Empty(found.schema), found.schema, found.positioned));
  }

  /** Computes the rows now, so that they stay the same once other tables are bound. */
  public FailedRows kept(EngineSession session) {
    return rows.isKnownEmpty()
        ? this
        : new FailedRows(session.materialize(rows).rows(), schema, positioned);
  }

  /** Adds the rows of a further round of the same check. */
  FailedRows plus(FailedRows more) {
    return new FailedRows(Sql.union(rows, more.rows), schema, positioned);
  }

  private FailedRows inOrder() {
    return positioned && !rows.isKnownEmpty()
        ? new FailedRows(Select.from(rows).orderBy(Position.KEY), schema, true)
        : this;
  }

  public static WeirException measure(Check check) {
    return WeirException.invalid(
        "%s judges one measured value (%s), so it has no failing rows. Its values are in"
            + " quality.results.",
        check.name(), check.sentence());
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
