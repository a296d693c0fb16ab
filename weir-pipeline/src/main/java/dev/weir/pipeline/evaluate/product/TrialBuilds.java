package dev.weir.pipeline.evaluate.product;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.read.LakeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Builds products on trial, for a check that reads a product which the run would build only later.
 * The check then sees that product as the release will have it. The builds are thrown away.
 */
public final class TrialBuilds {
  private final EvaluationContext evaluation;
  private final LakeView view;
  private final PendingChanges soFar;
  private final Map<String, Trial> trials = new HashMap<>();

  private record Trial(List<?> inputs, PendingChanges changes) {}

  public TrialBuilds(EvaluationContext evaluation, PendingChanges soFar) {
    this.evaluation = evaluation;
    this.view = evaluation.view();
    this.soFar = soFar;
  }

  /** Tells whether a table's checks read a product that has not had its turn. */
  public boolean isNeededBy(String table) {
    return !productsAhead(table).isEmpty();
  }

  private List<Contract> productsAhead(String table) {
    Set<String> read = view.dependencies().upstream(table);
    return view.dependencies().products().stream()
        .filter(product -> read.contains(product.table()) && !product.table().equals(table))
        .filter(product -> !soFar.visited().contains(product.table()))
        .toList();
  }

  /** Returns the tables for the checks of one table, if these drafts are published. */
  public Tables tables(String table, Map<String, DraftTable> drafts) {
    Map<String, DraftTable> all = new HashMap<>(drafts);
    if (isNeededBy(table)) {
      all.putAll(changes(table, drafts).drafts());
    }
    return DraftTable.over(view.published(), all);
  }

  /**
   * Returns what the run would have decided once it had built the products that a table's checks
   * read.
   */
  PendingChanges changes(String table, Map<String, DraftTable> drafts) {
    PendingChanges start = soFar.withDrafts(Lists.filter(drafts.values(), DraftTable::isChanged));
    List<?> inputs =
        view.dependencies().upstream(table).stream()
            .map(start.drafts()::get)
            .filter(Objects::nonNull)
            .map(draft -> List.of(draft, draft.rank(), draft.state().rows()))
            .toList();
    Trial last = trials.get(table);
    if (last != null && last.inputs().equals(inputs)) {
      return last.changes();
    }
    PendingChanges trial =
        new ProductUpdater(evaluation.withEmptyCache())
            .update(start.visiting(Set.of(table)), productsAhead(table), outcome -> false);
    trials.put(table, new Trial(inputs, trial));
    return trial;
  }

  /** Adds to a failed verdict why its checks saw a product without the new rows. */
  public Verdict explain(String table, Verdict verdict) {
    Trial trial = trials.get(table);
    if (trial == null || !verdict.blocked()) {
      return verdict;
    }
    return verdict.with(
        trial.changes().outcomes().stream()
            .skip(soFar.outcomes().size())
            .filter(outcome -> outcome.state().isOpen())
            .map(TrialBuilds::warning)
            .toList());
  }

  private static CheckResult warning(Outcome build) {
    String rule = "a product that its checks read should follow its rows";
    String finding =
        build.table() + " would keep its last rows. " + why(build).replaceAll("\\.$", "");
    return CheckResult.builtIn("product " + build.table(), rule, Status.WARNED, finding);
  }

  /** Only a mistake in a contract is quoted, since any other finding may hold values. */
  private static String why(Outcome build) {
    Verdict verdict = build.verdict();
    if (verdict == null) {
      return "It waits for an input.";
    }
    return verdict.exitCode() == ExitCode.INVALID
        ? verdict.failuresFirst().get(0).finding()
        : verdict.reason();
  }

  /**
   * Tells whether a check that sets rows aside reads a product that is built from those same rows.
   * Such a check sees the product as it would be if nothing were set aside.
   */
  public boolean hasCircularCheck(Contract contract) {
    return isNeededBy(contract.table())
        && contract.checks().stream().anyMatch(check -> check.onFail().setsAside())
        && contract.checks().stream()
            .anyMatch(
                check ->
                    (check.onFail().setsAside() || check.type().judges() == CheckType.Judges.ROWS)
                        && view.readsProductOf(check, contract.table()));
  }

  /**
   * Returns the contract with only the checks that set rows aside without reading such a product.
   */
  Contract withoutCircularChecks(Contract contract) {
    return contract.with(
        contract.checks().stream()
            .filter(
                check ->
                    check.onFail().setsAside() && !view.readsProductOf(check, contract.table()))
            .map(check -> check.unlimited(check.onFail()))
            .toList());
  }

  /** Returns an evaluation in which all delivered tables have such contracts. */
  public EvaluationContext withoutAnyCircularChecks() {
    Map<String, Contract> contracts = new TreeMap<>(view.project().contracts());
    contracts.replaceAll(
        (table, contract) -> contract.isProduct() ? contract : withoutCircularChecks(contract));
    return evaluation.on(view.under(contracts));
  }
}
