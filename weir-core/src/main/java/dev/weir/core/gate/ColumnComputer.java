package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Fills the columns that have {@code compute}. Each expression runs once for each record. */
final class ColumnComputer {
  private static final String VALUE = "value";

  private final EngineSession session;
  private final Engine engine;
  private final Contract contract;
  private final ReadContext context;
  private final ComputedColumns computed;

  /**
   * Holds one column's expression.
   *
   * @param slot the name under which its result waits to be converted
   */
  private record Step(ColumnSpec column, Node sql, String slot, Type result) {
    Expr expression() {
      return new Expr.UserSql(sql.text());
    }

    /** A working file would round a 128-bit integer, and cannot hold all of an engine's types. */
    Type kept() {
      return result.equals(Type.decimal(Type.MAX_PRECISION, 0))
          ? Type.TEXT
          : result.stored().orElse(Type.TEXT);
    }
  }

  ColumnComputer(EngineSession session, Contract contract, ReadContext context) {
    this.session = session;
    this.engine = session.engine();
    this.contract = contract;
    this.context = context;
    this.computed = new ComputedColumns(contract.columns());
  }

  /**
   * Computes first what identifies a record, also for one with faults in other columns. It may be a
   * delete, or have a published version that must stay.
   */
  TypedRows addTo(TypedRows delivered) {
    List<String> needed = DeleteCondition.neededBy(contract);
    Predicate<ColumnSpec> isNeeded = column -> needed.contains(column.name());
    TypedRows rows = delivered;
    if (contract.columns().stream().filter(ColumnSpec::isComputed).anyMatch(isNeeded)) {
      rows = rows.changingAllSoundIn(needed, session, sound -> add(sound, isNeeded));
    }
    return add(rows, isNeeded.negate());
  }

  /** A column is left out if one of its inputs is missing, which has a finding of its own. */
  private TypedRows add(TypedRows delivered, Predicate<ColumnSpec> isWanted) {
    TypedRows rows = delivered;
    for (List<ColumnSpec> round : computed.rounds()) {
      List<Step> steps = new ArrayList<>();
      List<String> leftOut = new ArrayList<>();
      for (ColumnSpec column : Lists.filter(round, isWanted)) {
        if (rows.schema().names().containsAll(computed.inputsOf(column))) {
          steps.add(step(column, rows, Position.RESERVED_PREFIX + "computed" + steps.size()));
        } else {
          leftOut.add(column.name());
        }
      }
      rows = steps.isEmpty() ? rows.without(leftOut) : compute(rows.without(leftOut), steps);
    }
    return rows;
  }

  private Step step(ColumnSpec column, TypedRows rows, String slot) {
    Node sql = requireNonNull(column.compute());
    Ref.Code code = Ref.Code.of(sql, false);
    // This refuses all but a single expression that reads no file.
    var unused = ParsedUserSql.inspect(engine, code);
    if (code.clockUse(engine) != ClockUse.NONE) {
      if (context.isStored() && engine.sqlClock().isEmpty()) {
        throw sql.error(
            "this engine cannot set its clock to a delivery's arrival, so a replay would compute"
                + " another value. Take the time from a column or from the path.");
      }
      session.at(context.arrival()).setSqlClock();
    }
    Expr value = new Expr.UserSql(sql.text());
    // It sees only the columns that it is known to name, since they decide whether it is hidden.
    Relation inputs =
        rows.rows().columns(Sql.concat(List.of(Position.COLUMN), computed.inputsOf(column)));
    Schema result =
        describe(
            inputs.select(value.as(slot)),
            rows,
            sql,
            "the SQL is wrong. It can name only declared columns");
    // No engine lets a filter hold an aggregate, a window or a function that makes rows.
    describe(
        inputs.where(value.isNull()),
        rows,
        sql,
        "'compute' must give one value from one record. To combine records, build a product");
    return new Step(column, sql, slot, result.fields().get(0).type());
  }

  private Schema describe(Relation probe, TypedRows rows, Node sql, String advice) {
    try {
      return engine.describe(probe);
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE) {
        throw e;
      }
      // The engine lists a struct's fields when one is misspelled.
      Dataset data =
          new Dataset(rows.rows(), rows.schema(), contract.hiddenAmong(rows.schema().names()));
      throw Ref.Code.of(sql, false)
          .error(
              e,
              engine,
              advice
                  + ". The engine says: "
                  + e.getMessage().replaceFirst(" Candidate bindings:.*", ""))
          .reworded(SensitiveStructKeys.of(List.of(data), contract.definition())::hideIn);
    }
  }

  private TypedRows compute(TypedRows rows, List<Step> steps) {
    List<Select.Item> all =
        Sql.keep(Sql.concat(List.of(Position.COLUMN), rows.schema().names(), rows.carried()));
    List<RecordErrors.Cause> failures = new ArrayList<>();
    Materialized results;
    try {
      results = run(rows, all, steps, step -> step.expression().cast(step.kept()).as(step.slot()));
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE || e.isDamagedFile()) {
        throw e;
      }
      results = runForEachRecord(rows, all, steps, e);
      steps.forEach(step -> failures.add(failure(step)));
    }
    // One engine fails on a division by zero, and another gives infinity.
    for (Step step : Lists.filter(steps, each -> each.kept().isFloating())) {
      Expr result = Sql.column(step.slot());
      failures.add(
          new RecordErrors.Cause(
              Sql.not(result.isFinite()).isTrue(),
              step.column().name(),
              result,
              "its 'compute' gives no finite number, as after a division by zero ("
                  + step.sql().location()
                  + ")"));
    }
    Schema target = rows.schema();
    Map<String, Expr> nulls = new HashMap<>();
    for (Step step : steps) {
      Field field = new Field(step.column().name(), requireNonNull(step.column().type()));
      target =
          new Schema(Lists.filter(target.fields(), old -> !old.name().equals(field.name())))
              .with(field);
      nulls.put(field.name(), Sql.NULL.cast(field.type()));
    }
    TypedRows blank = rows.select(target, nulls);
    Relation sound = results.rows();
    long failed = 0;
    if (!failures.isEmpty()) {
      Expr fails = RecordErrors.any(failures);
      List<Select.Item> items =
          new ArrayList<>(
              List.of(Position.ITEM, RecordErrors.list(failures).as(RecordErrors.COLUMN)));
      target
          .names()
          .forEach(name -> items.add(nulls.getOrDefault(name, Sql.column(name)).as(name)));
      failed = engine.count(sound.where(fails));
      blank = blank.after(blank.rows(), sound.where(fails).select(items), failed);
      sound = sound.where(Sql.not(fails));
    }
    RecordTyper.Typed typed = convert(rows, steps, sound, results.count() - failed);
    return blank.after(typed.rows(), typed.rejects(), typed.rejected());
  }

  private Materialized run(
      TypedRows rows, List<Select.Item> all, List<Step> steps, Function<Step, Select.Item> result) {
    return session.materialize(rows.rows().select(Sql.concat(all, Lists.map(steps, result))));
  }

  /** Wraps each result in a struct, which is null only where the expression fails. */
  private Materialized runForEachRecord(
      TypedRows rows, List<Select.Item> all, List<Step> steps, EngineException cause) {
    List<Select.Item> attempts = new ArrayList<>(all);
    List<Select.Item> results = new ArrayList<>(all);
    for (Step step : steps) {
      Expr wrapped = new Expr.Struct(List.of(VALUE), List.of(step.expression()));
      attempts.add(
          engine.nullOnError(wrapped).orElseThrow(() -> stopped(steps, cause)).as(step.slot()));
      Expr attempt = Sql.column(step.slot());
      results.add(Sql.field(attempt, VALUE).cast(step.kept()).as(step.slot()));
      results.add(attempt.isNull().as(step.slot() + "_failed"));
    }
    try {
      return session.materialize(rows.rows().select(attempts).select(results));
    } catch (EngineException e) {
      throw e.fault() == EngineException.Fault.MACHINE ? e : stopped(steps, cause);
    }
  }

  private WeirException stopped(List<Step> steps, EngineException cause) {
    String where =
        steps.stream()
            .flatMap(step -> Ref.Code.of(step.sql(), false).placeOf(cause, engine).stream())
            .map(SourceText.Place::toString)
            .findFirst()
            .orElse(Names.list(steps, step -> step.sql().location()));
    String what = "'compute' fails on a record (" + where + ")";
    String advice = ". Have it give null for such a record, as try_cast does.";
    String finding = cause.finding();
    for (Step step : steps) {
      finding = step.sql().hideVariables(finding);
    }
    return WeirException.quotingData(what + ": " + finding + advice)
        .orWithoutData(WeirException.badData(what + advice));
  }

  /** The inputs stand for the value, unless the column may be shown while they may not. */
  private RecordErrors.Cause failure(Step step) {
    List<String> inputs = computed.inputsOf(step.column());
    Expr shown =
        inputs.isEmpty() || contract.isPublic(step.column().name())
            ? Sql.NULL
            : inputs.size() == 1
                ? Sql.column(inputs.get(0))
                : Sql.call(Fn.TO_JSON, new Expr.Struct(inputs, Sql.columns(inputs)));
    return new RecordErrors.Cause(
        Sql.column(step.slot() + "_failed"),
        step.column().name(),
        shown,
        "its 'compute' fails on this record (" + step.sql().location() + ")");
  }

  /**
   * Converts the results as delivered values are, so that one which would lose something is
   * invalid.
   */
  private RecordTyper.Typed convert(
      TypedRows rows, List<Step> steps, Relation results, long count) {
    List<String> names = Lists.map(steps, step -> step.column().name());
    List<Field> others =
        Lists.filter(rows.schema().fields(), field -> !names.contains(field.name()));
    List<String> carried = Sql.concat(Lists.map(others, Field::name), rows.carried());
    List<Field> fields = new ArrayList<>(others);
    rows.carried().forEach(name -> fields.add(new Field(name, Type.TEXT)));
    List<TargetColumn> targets = new ArrayList<>();
    for (Step step : steps) {
      ColumnSpec column = step.column();
      fields.add(new Field(step.slot(), step.kept()));
      // If parse has read the delivered value, it does not apply to the result as well.
      boolean isParsed =
          rows.schema().find(column.name()).filter(input -> !input.type().isText()).isPresent();
      Spelling spelling =
          isParsed || column.spelling() == null || !step.result().isText()
              ? TargetColumns.plainSpelling(column.type())
              : column.spelling();
      targets.add(
          new TargetColumn(
              column.name(),
              Sql.column(step.slot()),
              step.kept(),
              column.type(),
              spelling,
              column.adjustment(),
              ColumnShape.empty(false),
              List.of(),
              column.name(),
              SpellingMemory.NONE));
    }
    return RecordTyper.type(
        session, Records.typed(results, new Schema(fields), count), targets, Sql.keep(carried));
  }
}
