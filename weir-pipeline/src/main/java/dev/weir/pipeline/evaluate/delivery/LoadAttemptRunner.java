package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.plan.LoadGroup;
import dev.weir.pipeline.plan.TablePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs each {@link LoadAttempt}. If a correction takes back rows that a merge has loaded, the
 * versions that those displaced exist only in the raw copies. The attempt then rebuilds that table
 * as a replay would.
 */
final class LoadAttemptRunner {
  private final EvaluationContext evaluation;
  private final PendingChanges soFar;
  private final Set<String> barred = new HashSet<>();
  private final Map<Delivery, Batch> parsed = new HashMap<>();
  private final Set<Delivery> retractions = new HashSet<>();

  record Result(LoadAttempt attempt, Optional<LoadFailure> block) {}

  LoadAttemptRunner(EvaluationContext evaluation, PendingChanges soFar) {
    this.evaluation = evaluation;
    this.soFar = soFar;
  }

  /** Keeps later attempts from loading a table's waiting rows. */
  void bar(String table) {
    barred.add(table);
  }

  /** Returns a delivery's batch, if an attempt has got as far as parsing it. */
  Optional<Batch> parsed(Delivery delivery) {
    return Optional.ofNullable(parsed.get(delivery));
  }

  Result load(LoadGroup group, List<Delivery> deliveries) {
    Map<String, Delivery> rebuilt = new HashMap<>();
    deliveries.stream()
        .filter(retractions::contains)
        .forEach(correction -> rebuilt.putIfAbsent(correction.table(), correction));
    Set<String> emptied = new HashSet<>(evaluation.scope().rebuilt());
    emptied.addAll(rebuilt.keySet());
    List<Delivery> all = new ArrayList<>();
    for (TablePlan plan : group.tables()) {
      toLoad(plan, deliveries, rebuilt.containsKey(plan.contract().table())).forEach(all::add);
    }
    LoadAttempt attempt =
        new LoadAttempt(
            evaluation, new LoadAttempt.Task(soFar, group, all, emptied, barred), parsed);
    Optional<LoadFailure> block = attempt.load();
    if (attempt.retraction().filter(retractions::add).isPresent()) {
      return load(group, deliveries);
    }
    return new Result(attempt, block.map(found -> blaming(rebuilt.get(found.table()), found)));
  }

  /** A table that starts empty does not load again the deliveries that others replace. */
  private static Stream<Delivery> toLoad(TablePlan plan, List<Delivery> all, boolean isRebuilt) {
    List<Delivery> own = Lists.filter(all, each -> each.table().equals(plan.contract().table()));
    Set<Delivery> replaced =
        own.stream()
            .flatMap(delivery -> plan.replaced(delivery).stream())
            .filter(delivery -> delivery.release() != null)
            .collect(Collectors.toSet());
    return (isRebuilt
            ? Sql.concat(plan.published(), own).stream().sorted(plan.inOrder())
            : own.stream())
        .filter(delivery -> !replaced.contains(delivery));
  }

  /**
   * A published delivery cannot be blocked, so the correction that caused the rebuild is blocked in
   * its place.
   */
  private static LoadFailure blaming(@Nullable Delivery correction, LoadFailure block) {
    Delivery failed = block.delivery();
    if (correction == null || (failed != null && failed.state().isOpen())) {
      return block;
    }
    String rule = "a table must pass its checks when a correction takes rows back";
    String finding =
        ("the table was rebuilt with this correction, and the other findings here are about %s."
                + " Correct that too, or change the contract")
            .formatted(failed == null ? "its waiting records" : failed);
    CheckResult cause = CheckResult.builtIn("rebuild", rule, Status.FAILED, finding);
    return new LoadFailure(correction, block.verdict().with(List.of(cause)));
  }
}
