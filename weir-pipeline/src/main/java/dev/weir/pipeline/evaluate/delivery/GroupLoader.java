package dev.weir.pipeline.evaluate.delivery;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Check;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.plan.LoadGroup;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.RunScope;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Loads the deliveries of a {@link LoadGroup}. If one is blocked, it discards what it has staged,
 * and tries again without that delivery and those that must wait for it.
 */
public final class GroupLoader {
  /**
   * The most failed deliveries that a replay reports. Each costs another pass over those before it.
   */
  public static final int MOST_FAILURES = 10;

  private final LakeView view;
  private final RunScope scope;
  private final LoadAttemptRunner attempts;
  private LoadGroup group;

  private GroupLoader(EvaluationContext evaluation, PendingChanges soFar, LoadGroup group) {
    this.view = evaluation.view();
    this.scope = evaluation.scope();
    this.attempts = new LoadAttemptRunner(evaluation, soFar);
    this.group = group;
  }

  /**
   * Returns what a group adds to the changes so far. Its checks see the products that have been
   * built.
   */
  public static PendingChanges load(
      EvaluationContext evaluation, PendingChanges soFar, LoadGroup group) {
    LakeView view = evaluation.view();
    Map<String, DraftTable> products = new HashMap<>(soFar.drafts());
    products.values().removeIf(draft -> !draft.contract().isProduct());
    LakeView withProducts = view.with(DraftTable.over(view.published(), products));
    GroupLoader loader = new GroupLoader(evaluation.on(withProducts), soFar, group);
    PendingChanges changes = loader.loadWhatPasses();
    for (TablePlan table : loader.group.tables()) {
      TablePlan.Report report = table.report(changes.outcomes());
      changes =
          changes
              .withOutcomes(report.outcomes())
              .withNotices(report.notices())
              .withIdentities(report.identities());
    }
    return changes;
  }

  private PendingChanges loadWhatPasses() {
    Map<String, Verdict> overdue = new TreeMap<>();
    while (true) {
      LoadAttemptRunner.Result result = attempts.load(group, group.ready());
      LoadAttempt attempt = result.attempt();
      LoadFailure block = result.block().orElse(null);
      if (block == null) {
        if (!holdOverdue(attempt, overdue)) {
          // The last attempt's verdict names no delivery that has been held since.
          overdue.replaceAll((table, first) -> attempt.overdue(table).orElse(first));
          overdue.forEach((table, last) -> block(table, "Its records have waited too long.", last));
          return attempt.changes().withOutcomes(group.stopped());
        }
      } else if (block.delivery() == null) {
        attempts.bar(block.table());
        String reason = "Its waiting records cannot be loaded. " + block.verdict().reason();
        block(block.table(), reason, block.verdict());
      } else if (block.verdict().failed(SnapshotAgeCheck.OUTDATED)) {
        group =
            group.superseding(block.delivery(), "Its watermarks show it to be an older snapshot.");
      } else if (scope.rebuilt().contains(block.table())) {
        return allFailures(block);
      } else {
        LoadFailure first = block.together() ? orParent(earliest(block)) : block;
        group = group.holding(requireNonNull(first.delivery()), outcomeOf(first));
      }
    }
  }

  private void block(String table, String reason, Verdict verdict) {
    group =
        group.reporting(
            Outcome.ofTable(table, DeliveryState.BLOCKED, reason, verdict, view.clock()));
  }

  private Outcome outcomeOf(LoadFailure block) {
    return NotReady.blocked(block.verdict())
        .outcomeOf(requireNonNull(block.delivery()), view.clock());
  }

  /**
   * Notes the tables whose records have waited too long and holds their deliveries. Tells whether
   * it has held any.
   */
  private boolean holdOverdue(LoadAttempt attempt, Map<String, Verdict> overdue) {
    int before = group.ready().size();
    for (String table : group.names()) {
      Optional<Verdict> verdict =
          scope.refreshed().contains(table) && !overdue.containsKey(table)
              ? attempt.overdue(table)
              : Optional.empty();
      if (verdict.isPresent()) {
        overdue.put(table, verdict.get());
        String reason =
            "It waits for earlier records of " + table + ", which have waited too long.";
        List<Delivery> own = group.ready(table);
        if (!own.isEmpty()) {
          Outcome held = own.get(0).outcome(DeliveryState.HELD, reason, null, view.clock());
          group = group.holding(own.get(0), held);
        }
      }
    }
    return group.ready().size() < before;
  }

  /**
   * A table that cannot be rebuilt publishes nothing, so its other deliveries are judged only to
   * report them too.
   */
  private PendingChanges allFailures(LoadFailure first) {
    List<Outcome> failures = new ArrayList<>();
    Optional<LoadFailure> block = Optional.of(first);
    while (block.isPresent()) {
      failures.add(outcomeOf(block.get()));
      group = group.without(requireNonNull(block.get().delivery()));
      block =
          failures.size() == MOST_FAILURES || block.get().together()
              ? Optional.empty()
              : attempts
                  .load(group, group.ready())
                  .block()
                  .filter(next -> next.delivery() != null && next.table().equals(first.table()))
                  // A failure of the end state means nothing once a delivery has been left out.
                  .filter(next -> !next.together());
    }
    return PendingChanges.NONE.withOutcomes(failures);
  }

  private Optional<LoadFailure> blockBefore(Delivery cut) {
    return attempts.load(group, group.before(cut)).block();
  }

  /**
   * A check across tables judges only the end state, so the delivery at fault is found by
   * bisection.
   */
  private LoadFailure earliest(LoadFailure last) {
    List<Delivery> own = group.ready(last.table());
    LoadFailure block = last;
    int sound = 0;
    while (sound < own.indexOf(block.delivery())) {
      int middle = (sound + own.indexOf(block.delivery()) + 1) / 2;
      Optional<LoadFailure> sooner =
          blockBefore(own.get(middle))
              .filter(found -> found.delivery() != null && own.contains(found.delivery()));
      if (sooner.isPresent()) {
        block = sooner.get();
      } else {
        sound = middle;
      }
    }
    return block;
  }

  /**
   * If rows had their parent until a later snapshot dropped it, that snapshot is at fault and they
   * are not.
   */
  private LoadFailure orParent(LoadFailure block) {
    Delivery child = requireNonNull(block.delivery());
    Check reference =
        new OrphanFinder(view, view.published())
            .broken(view.contract(child.table()), block.verdict(), block.orphans())
            .orElse(null);
    if (reference == null) {
      return block;
    }
    String parentTable = OrphanFinder.parentOf(reference);
    List<Delivery> suspects = new ArrayList<>(group.ready(parentTable));
    suspects.removeAll(Set.copyOf(group.before(child)));
    if (suspects.isEmpty()) {
      return block;
    }
    int sound = 0;
    LoadFailure failure = block;
    for (int failing = suspects.size(); sound + 1 < failing; ) {
      int middle = (sound + failing) / 2;
      LoadFailure found = blockBefore(suspects.get(middle)).orElse(null);
      if (found == null) {
        sound = middle;
      } else {
        failing = middle;
        failure = found;
      }
    }
    Delivery parent = suspects.get(sound);
    boolean isToBlame =
        group.before(parent).contains(child)
            || (child.equals(failure.delivery())
                && failure.verdict().blockers().stream()
                    .allMatch(result -> result.check().equals(OrphanFinder.CHECK)));
    List<CheckResult> finding =
        List.of(OrphanFinder.finding("rows of " + child.table(), reference));
    return attempts
        .parsed(parent)
        .filter(batch -> isToBlame)
        .map(batch -> new LoadFailure(parent, batch.unchecked().with(finding)))
        .orElse(block);
  }
}
