package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges batches by a contract, in two steps. {@link #screen} sets failing rows aside, and {@link
 * #conclude} runs the remaining checks. All linked tables are screened before any is concluded, so
 * that each check sees the others as they would be published.
 */
public record Gate(EngineSession session, Contract contract, FailureListener listener) {
  /** Waivers count as of the session's time, unless the caller has chosen another moment. */
  public Gate {
    for (Check check : contract.checks()) {
      if (check.hasWaiver(Waiver.State.WRITTEN)) {
        contract = contract.asOf(session.now());
        break;
      }
    }
  }

  public Gate(EngineSession session, Contract contract) {
    this(session, contract, FailureListener.NONE);
  }

  /**
   * Sets aside the rows that the contract says to. The {@code earlier} rows are those that the
   * table has.
   */
  public ScreenedBatch screen(Batch batch, @Nullable Dataset earlier, Tables others) {
    return screen(batch, earlier, Rank.LAST, Precedence.AS_LOADED, others);
  }

  /**
   * Screens rows of a given {@link Rank}. The {@code earlier} rows have their own rank, and a
   * {@link Position}.
   */
  public ScreenedBatch screen(
      Batch batch, @Nullable Dataset earlier, Expr rank, Precedence precedence, Tables others) {
    session.progress().step("Checking " + contract.table());
    ScreenedBatch screened = new ScreenedBatch(this, batch, earlier, rank, precedence);
    screened.run(others);
    return screened;
  }

  public List<Validator.Judged> judge(List<Check> checks, CheckScope scope) {
    List<Validator.Judged> all = new Validator(session).judge(checks, scope);
    for (Validator.Judged judged : all) {
      if (listener.wants(judged.check())) {
        FailedRows.of(judged, scope, session)
            .ifPresent(failures -> listener.onFailures(judged.check(), failures));
      }
    }
    return all;
  }

  /** Runs the remaining checks, of those selected, on the rows that were not set aside. */
  public Verdict conclude(ScreenedBatch screened, Tables others, Predicate<Check> selected) {
    Map<String, CheckResult> results = new HashMap<>(screened.results());
    Map<CheckScope, List<Check>> remaining = new LinkedHashMap<>();
    contract.checks().stream()
        .filter(check -> !results.containsKey(check.name()) && selected.test(check))
        .forEach(
            check ->
                remaining
                    .computeIfAbsent(screened.scope(check, others), unused -> new ArrayList<>())
                    .add(check));
    remaining.forEach(
        (scope, checks) ->
            judge(checks, scope)
                .forEach(judged -> results.put(judged.check().name(), judged.result())));
    Batch batch = screened.batch();
    // SQL that names a column which the delivery lacks is not the contract's fault.
    boolean lacksColumns = batch.lacksColumnOf(contract);
    List<CheckResult> inOrder =
        contract.checks().stream()
            .map(check -> results.get(check.name()))
            .filter(Objects::nonNull)
            .map(
                result ->
                    lacksColumns && result.status() == Status.INVALID
                        ? result.as(Status.FAILED)
                        : result)
            .toList();
    SensitiveStructKeys keys = SensitiveStructKeys.of(List.of(batch.data()), contract.definition());
    return batch
        .located(
            new Verdict(
                batch.delivered(),
                batch.delivered() - screened.rejected(),
                screened.rejected(),
                screened.waiting(),
                screened.superseded(),
                screened.deleted(),
                batch.notes(),
                Sql.concat(screened.findings(), inOrder)))
        .map(keys::hideIn)
        .map(result -> batch.records().mayBeShifted() ? fromAnyColumn(result) : result);
  }

  /**
   * Where fields may be out of place, any value that is shown as it was delivered may be any
   * column's.
   */
  private CheckResult fromAnyColumn(CheckResult result) {
    List<ColumnName> any = List.of(ColumnName.anyOf(contract.table()));
    Map<String, List<ColumnName>> sources = new LinkedHashMap<>();
    result.labels().forEach(label -> sources.put(label, any));
    Objects.requireNonNullElse(result.sources(), Map.<String, List<ColumnName>>of())
        .keySet()
        .stream()
        .filter(key -> !(result.observed() instanceof Number))
        .forEach(key -> sources.put(key, any));
    return result.from(sources);
  }

  /** Judges a batch that is the whole table. */
  public Verdict judge(Batch batch, Tables others) {
    return batch
        .scope(contract.table(), batch.data().rows(), others)
        .filter()
        .apply(conclude(screen(batch, null, others), others, check -> true));
  }

  /** Returns the verdict on a batch that could not be taken as far as its checks. */
  public static Verdict stopped(WeirException cause) {
    return stopped(cause, List.of());
  }

  public static Verdict stopped(WeirException cause, Contract contract) {
    return stopped(cause, List.of(contract));
  }

  public static Verdict stopped(WeirException cause, List<Contract> tables) {
    WeirException shown =
        tables.stream().allMatch(table -> table.hidden().isEmpty()) ? cause : cause.withoutData();
    return quoting(
        Verdict.stopped(Status.of(shown.exitCode()), shown.finding())
            .map(check -> check.suggesting(shown.edits())),
        shown.mayQuoteData() ? tables : List.of());
  }

  static Verdict quoting(Verdict verdict, List<Contract> tables) {
    List<ColumnName> sources = Lists.map(tables, table -> ColumnName.anyOf(table.table()));
    Verdict traced = verdict.map(check -> check.from(Map.of(CheckResult.FINDING, sources)));
    for (Contract table : tables) {
      SensitiveValueFilter filter = column -> HidingReason.anyOf(table.hidden());
      traced = filter.apply(traced);
    }
    return traced;
  }
}
