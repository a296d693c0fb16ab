package dev.weir.core.gate;

import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Validator;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Workbench;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges batches by a contract, in two steps. All linked tables are sifted before any is concluded,
 * so that each check sees the others as they would be published.
 */
public record Gate(Workbench bench, Contract contract) {
  /** Sets aside what the contract quarantines; {@code earlier} is what the table keeps. */
  public Sifting sift(Batch batch, @Nullable Dataset earlier, Tables others) {
    bench.progress().step("Checking " + contract.table());
    Schema schema = batch.data().schema();
    Sifting sifting =
        new Sifting(
            bench,
            batch,
            batch.scope(
                contract.table(),
                earlier == null ? new Relation.Empty(schema) : earlier.as(schema),
                others));
    sifting.run(contract.checks());
    return sifting;
  }

  /** Runs the remaining checks, of those selected, on the rows that were not set aside. */
  public Verdict conclude(Sifting sifting, Tables others, Predicate<Check> selected) {
    Map<String, CheckResult> results = new HashMap<>(sifting.results());
    List<Check> remaining =
        contract.checks().stream()
            .filter(check -> !results.containsKey(check.name()) && selected.test(check))
            .toList();
    new Validator(bench)
        .judge(remaining, sifting.scope().with(others))
        .forEach(judged -> results.put(judged.check().name(), judged.result()));
    Batch batch = sifting.batch();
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
    return new Verdict(
        batch.delivered(),
        batch.delivered() - sifting.rejected(),
        sifting.rejected(),
        batch.notes(),
        Sql.concat(batch.findings(), inOrder));
  }

  /** Judges a batch that is the whole table. */
  public Verdict judge(Batch batch, Tables others) {
    return conclude(sift(batch, null, others), others, check -> true);
  }

  /** The verdict on a batch that could not be taken as far as its checks. */
  public static Verdict stopped(WeirException cause, boolean sensitive) {
    return Verdict.stopped(Status.of(cause.exitCode()), EngineException.finding(cause, sensitive));
  }

  public static Verdict stopped(WeirException cause, Contract contract) {
    return stopped(cause, !contract.sensitive(Set.of()).isEmpty());
  }
}
