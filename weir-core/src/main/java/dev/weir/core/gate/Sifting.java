package dev.weir.core.gate;

import dev.weir.core.WeirException;
import dev.weir.core.catalog.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Scope;
import dev.weir.core.check.Validator;
import dev.weir.core.engine.Workbench;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import dev.weir.core.source.Records;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.Errors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sets aside the rows of one batch that break a rule with {@code on_fail: quarantine}: first by the
 * rules for single rows, and then by those that look at the rows which remain.
 */
public final class Sifting {
  /** Each round can orphan the children of the rows that the round before set aside. */
  private static final int MAX_ROUNDS = 100;

  private final Workbench bench;
  private final Batch batch;
  private final Map<String, CheckResult> results = new LinkedHashMap<>();
  private final List<Relation> aside = new ArrayList<>();
  private Scope scope;
  private long setAside;

  Sifting(Workbench bench, Batch batch, Scope scope) {
    this.bench = bench;
    this.batch = batch;
    this.scope = scope;
  }

  /** The files that the batch was read from; none for a product. */
  public List<String> files() {
    return batch.files();
  }

  void run(List<Check> checks) {
    if (checks.stream().noneMatch(check -> check.onFail() == OnFail.QUARANTINE)) {
      return;
    }
    judge(checks.stream().filter(check -> check.type().judges() == CheckType.Judges.ROWS).toList());
    // Uniqueness last: a key is no duplicate once its other copy has gone for another reason.
    List<Check> related =
        checks.stream()
            .filter(
                check ->
                    check.onFail() == OnFail.QUARANTINE
                        && check.type().judges() != CheckType.Judges.ROWS)
            .sorted(Comparator.comparing(check -> check.type() == KeyChecks.UNIQUE))
            .toList();
    List<Check> recursive =
        related.stream()
            .filter(
                check ->
                    check.refs(Ref.Other.class).stream()
                        .anyMatch(ref -> ref.table().equals(scope.table())))
            .toList();
    long before = setAside;
    related.forEach(check -> judge(List.of(check)));
    for (int round = 0; setAside > before && !recursive.isEmpty(); round++) {
      if (round == MAX_ROUNDS) {
        throw WeirException.badData(
            "setting rows aside kept orphaning others, over more than "
                + MAX_ROUNDS
                + " levels of a reference from the table to itself.");
      }
      before = setAside;
      recursive.forEach(check -> judge(List.of(check)));
    }
  }

  private void judge(List<Check> checks) {
    Map<Relation, List<Errors.Cause>> byRows = new LinkedHashMap<>();
    for (Validator.Judged judged : new Validator(bench).judge(checks, scope)) {
      CheckResult result =
          results.merge(
              judged.check().name(),
              judged.result(),
              (earlier, later) -> combine(judged.check(), earlier, later));
      Rule.PerRow rule = judged.rule();
      if (rule != null
          && judged.check().onFail() == OnFail.QUARANTINE
          && judged.result().status() != Status.PASSED
          && !result.status().couldNotRun()) {
        byRows
            .computeIfAbsent(rule.rows(), unused -> new ArrayList<>())
            .add(cause(judged.check(), rule));
      }
    }
    if (!byRows.isEmpty()) {
      setAside(byRows);
    }
  }

  private static Errors.Cause cause(Check check, Rule.PerRow rule) {
    List<String> names = rule.shown().stream().map(Select.Item::name).toList();
    List<Expr> values = rule.shown().stream().map(Select.Item::value).toList();
    Expr value =
        values.isEmpty()
            ? Sql.NULL
            : values.size() == 1
                ? values.get(0)
                : Sql.call(Fn.TO_JSON, new Expr.Struct(names, values));
    return new Errors.Cause(
        rule.fails(),
        names.isEmpty() ? null : String.join(", ", names),
        value,
        check.name() + ": " + check.sentence());
  }

  private void setAside(Map<Relation, List<Errors.Cause>> byRows) {
    Relation errors =
        Sql.union(
            byRows.entrySet().stream()
                .<Relation>map(
                    rule ->
                        rule.getKey()
                            .where(Errors.any(rule.getValue()))
                            .select(
                                Position.VALUE.as(Position.COLUMN),
                                Errors.list(rule.getValue()).as(Errors.COLUMN)))
                .toList());
    // A record can fail in several relations, and in several elements of a list.
    Workbench.Kept failing =
        bench.keep(
            byRows.keySet().equals(Set.of(scope.batch().rows()))
                ? errors
                : errors
                    .select(
                        Position.VALUE.as(Position.COLUMN),
                        Sql.aggregate(Agg.CONCAT_LISTS, Errors.LIST).as(Errors.COLUMN))
                    .groupBy(List.of(Position.VALUE)));
    aside.add(failing.rows());
    setAside += failing.file().rows();
    scope = scope.with(batch.data().rows().where(Sql.not(isAside())));
  }

  private Expr isAside() {
    return Sql.foundIn(List.of(Position.VALUE), Sql.union(aside), List.of(Position.VALUE));
  }

  /** Adds the failures of a further round to those of the rounds before. */
  private static CheckResult combine(Check check, CheckResult earlier, CheckResult later) {
    RowCounts first = earlier.rows();
    RowCounts more = later.rows();
    if (first == null || more == null || more.failed() == 0) {
      return more == null ? later : earlier;
    }
    RowCounts all = new RowCounts(first.total(), first.skipped(), first.failed() + more.failed());
    boolean allowed = !earlier.status().blocks() && check.tolerance().allows(all, check.onFail());
    String finding =
        all.failures()
            + ", counting those whose parent was set aside"
            + (allowed ? "" : ", beyond " + check.tolerance().describe(check.onFail()));
    return new CheckResult(
        earlier.name(),
        earlier.check(),
        earlier.columns(),
        earlier.rule(),
        earlier.description(),
        allowed ? Status.QUARANTINED : Status.FAILED,
        finding,
        all,
        null,
        earlier.samples().isEmpty() ? later.samples() : earlier.samples(),
        earlier.groups());
  }

  Batch batch() {
    return batch;
  }

  Scope scope() {
    return scope;
  }

  Map<String, CheckResult> results() {
    return results;
  }

  /** Whether the batch has failed already. */
  public boolean isBlocked() {
    return Stream.concat(batch.findings().stream(), results.values().stream())
        .anyMatch(result -> result.status().blocks());
  }

  /** The rows to load. */
  public Dataset accepted() {
    return scope.batch();
  }

  public long delivered() {
    return batch.delivered();
  }

  public long rejected() {
    return batch.invalid() + setAside;
  }

  /**
   * Every record that is not loaded: {@link Position#COLUMN}, {@link Records#RAW} and {@link
   * Errors#COLUMN}.
   */
  public Relation quarantine() {
    List<String> columns = List.of(Position.COLUMN, Records.RAW, Errors.COLUMN);
    Expr structural =
        Errors.list(
            List.of(new Errors.Cause(Sql.TRUE, null, Sql.NULL, Sql.column(Records.REASON))));
    Relation malformed =
        batch
            .records()
            .malformed()
            .select(
                Position.VALUE.as(Position.COLUMN),
                Sql.column(Records.RAW).as(Records.RAW),
                structural.as(Errors.COLUMN));
    Relation failed = Sql.union(Sql.concat(List.of(batch.rejects()), aside));
    if (failed instanceof Relation.Empty) {
      return malformed;
    }
    Relation raw = batch.records().rawText().of(failed.columns(List.of(Position.COLUMN)));
    return Sql.union(
        List.of(
            malformed,
            new Relation.LeftJoin(failed, raw, List.of(Position.COLUMN)).columns(columns)));
  }
}
