package dev.weir.lake.run;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.Intake;
import dev.weir.core.gate.Sifting;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.core.result.Verdict;
import dev.weir.core.source.Product;
import dev.weir.core.sql.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Builds and checks the products that are out of date, from the tables as they would be published.
 */
record Products(Context run, Freshness freshness, Changes changes) {
  private static final long ONLY_PART = 0;

  void build() {
    for (Contract product : run.dependencies().products()) {
      Set<String> changing = changes.drafts.keySet();
      if (run.replayed() != null
          && Collections.disjoint(run.dependencies().reads(product.table()), changing)) {
        continue;
      }
      List<String> stuck =
          run.dependencies().inputs(product.table()).stream().filter(this::isStuck).toList();
      if (!stuck.isEmpty()) {
        changes.outcomes.add(
            Outcome.ofProduct(
                product.table(), State.HELD, "It waits for " + Names.list(stuck) + ".", null));
      } else if (freshness.absentInputs(product, changing).isEmpty()
          && freshness.staleness(product, changing).isPresent()) {
        Verdict verdict = build(product);
        changes.outcomes.add(
            Outcome.ofProduct(
                product.table(),
                verdict.blocked() ? State.BLOCKED : State.PUBLISHED,
                verdict.reason(),
                verdict));
      }
    }
  }

  /** A replay does not judge the deliveries of unrelated tables again, but their blocks stand. */
  private boolean isStuck(String input) {
    return changes.isStuck(input)
        || (run.replayed() != null
            && !changes.drafts.containsKey(input)
            && run.lake().deliveries().open(input).stream()
                .anyMatch(delivery -> delivery.state() == State.BLOCKED));
  }

  private Verdict build(Contract contract) {
    Tables tables = Draft.over(run.published(), changes.drafts);
    try {
      Dataset rows = ((Product) requireNonNull(contract.origin())).build(run.bench(), tables);
      Batch batch =
          Storability.checked(new Intake(run.bench(), contract).build(rows), Schema.NONE, contract);
      Gate gate = new Gate(run.bench(), contract);
      Sifting sifting = gate.sift(batch, null, tables);
      Verdict verdict = gate.conclude(sifting, tables, check -> true);
      if (!verdict.blocked()) {
        Draft draft = new Draft(contract, run.lake(), run.bench());
        draft.restart(batch.data().schema(), freshness.definition(contract));
        draft.add(ONLY_PART, null, sifting);
        changes.drafts.put(contract.table(), draft);
      }
      return verdict;
    } catch (WeirException e) {
      boolean sensitive =
          run.dependencies().inputs(contract.table()).stream()
              .anyMatch(
                  input ->
                      tables.find(input).filter(table -> !table.sensitive().isEmpty()).isPresent());
      return Gate.stopped(e, sensitive);
    }
  }
}
