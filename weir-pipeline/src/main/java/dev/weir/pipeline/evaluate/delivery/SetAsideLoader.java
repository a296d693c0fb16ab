package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.Tables;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.checks.AcceptanceJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReadmissionLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads for one {@link LoadAttempt} the records that were set aside: waiting and readmitted ones.
 */
final class SetAsideLoader {
  private final EvaluationContext evaluation;
  private final LakeView view;
  private final LoadAttempt.Task task;
  private final Map<String, DraftTable> drafts;
  private final Function<String, Tables> tables;
  private final Supplier<OrphanFinder> orphans;
  private final AcceptanceJudge acceptances;
  private final Map<String, WaitingRowLoader> waitingRows = new HashMap<>();
  private final Map<String, LateRowLoader> lateRows = new HashMap<>();
  private final Map<String, ReadmissionSchedule> schedules = new HashMap<>();
  private final Map<String, ReadmissionTally> tallies = new HashMap<>();
  private final Map<String, Delivery> repeated = new HashMap<>();
  private final List<Outcome> outcomes = new ArrayList<>();

  /**
   * Works on the attempt's {@code drafts}.
   *
   * @param tables gives the tables as the checks of one of them see them
   */
  SetAsideLoader(
      EvaluationContext evaluation,
      LoadAttempt.Task task,
      Map<String, DraftTable> drafts,
      Function<String, Tables> tables,
      Supplier<OrphanFinder> orphans,
      AcceptanceJudge acceptances) {
    this.evaluation = evaluation;
    this.view = evaluation.view();
    this.task = task;
    this.drafts = drafts;
    this.tables = tables;
    this.orphans = orphans;
    this.acceptances = acceptances;
  }

  /** Returns an outcome for each table that {@link #review} has judged. */
  List<Outcome> outcomes() {
    return outcomes;
  }

  /** Makes a new readmission. It leaves no draft if no record moves and none is corrected. */
  Optional<LoadFailure> readmit(RunPlan.Readmit step) {
    String table = step.table();
    long waiting = draft(table).quarantine().waiting();
    ReadmissionLog earlier = evaluation.reader().readmissions(table);
    Optional<LoadFailure> block =
        readmit(table, null, step.readmission(), earlier, ReadmissionLog.EMPTY);
    if (tally(table).admitted() > 0
        || step.readmission().hasEdits()
        || waiting != draft(table).quarantine().waiting()) {
      draft(table).addReadmission(step.delivery());
    } else {
      drafts.clear();
    }
    return block;
  }

  /** Returns a further sentence if corrections go with these deliveries, which another replaces. */
  String onReplacing(Delivery delivery, List<Delivery> replaced) {
    long lost =
        replaced.stream().mapToLong(old -> evaluation.reader().edits(old).positions().size()).sum()
            - carried(delivery).size();
    return lost <= 0
        ? ""
        : " The corrections that weir readmit made to "
            + Plural.number(lost)
            + " of those records no longer apply.";
  }

  /** Notes that a delivery's verdict has seen the rows so far, and repeats the readmissions due. */
  Optional<LoadFailure> after(Delivery delivery) {
    Optional.ofNullable(lateRows.get(delivery.table())).ifPresent(LateRowLoader::markReviewed);
    return carryOver(delivery)
        .or(() -> LoadFailure.first(readmissionsAfter(delivery), this::repeat));
  }

  /** Tells whether records are readmitted as soon as this delivery is in. */
  boolean readmitsAfter(Delivery delivery) {
    return !carried(delivery).isEmpty() || !readmissionsAfter(delivery).isEmpty();
  }

  /** Returns the positions of the records that were corrected before the delivery's file grew. */
  private Set<Long> carried(Delivery delivery) {
    return delivery.release() == null
            && task.group().plan(delivery.table()).replaced(delivery).isEmpty()
        ? Set.of()
        : evaluation.reader().carriedEdits(delivery).positions();
  }

  private Optional<LoadFailure> carryOver(Delivery delivery) {
    Set<Long> positions = carried(delivery);
    if (positions.isEmpty()) {
      return Optional.empty();
    }
    String table = delivery.table();
    var part = new Readmission.Part(delivery.id(), List.copyOf(positions), RecordEdits.NONE);
    repeated.put(table, delivery);
    return readmit(
        table,
        delivery,
        new Readmission(delivery.arrivedAt(), List.of(part)),
        ReadmissionLog.EMPTY,
        evaluation.reader().readmissions(table));
  }

  /** Says what has become of the records that readmissions have judged. */
  ReadmissionTally tally(String table) {
    return tallies.getOrDefault(table, ReadmissionTally.NONE);
  }

  private List<ReadmissionLog.Entry> readmissionsAfter(Delivery delivery) {
    return task.emptied().contains(delivery.table())
        ? schedule(delivery.table()).after(delivery)
        : List.of();
  }

  private ReadmissionSchedule schedule(String table) {
    return schedules.computeIfAbsent(
        table,
        unused ->
            ReadmissionSchedule.of(
                view.lake(),
                evaluation.reader().readmissions(table),
                Lists.filter(task.deliveries(), each -> each.table().equals(table))));
  }

  private Optional<LoadFailure> repeat(ReadmissionLog.Entry entry) {
    String table = entry.delivery().table();
    ReadmissionLog log = schedule(table).log();
    repeated.put(table, entry.delivery());
    return readmit(
        table, entry.delivery(), entry.readmission(), log.before(entry), log.after(entry));
  }

  private Optional<LoadFailure> readmit(
      String table,
      @Nullable Delivery kept,
      Readmission readmission,
      ReadmissionLog earlier,
      ReadmissionLog later) {
    QuarantineLoader loader =
        new QuarantineLoader(
            evaluation, readmission, draft(table), lateRows(table), () -> tables.apply(table));
    Optional<LoadFailure> block =
        LoadFailure.catching(
            view,
            table,
            null,
            () ->
                loader
                    .load(earlier, later)
                    .map(verdict -> new LoadFailure(table, null, verdict, false, List.of())));
    tallies.merge(table, loader.tally(), ReadmissionTally::plus);
    return block.map(found -> new LoadFailure(table, kept, found.verdict(), true, List.of()));
  }

  private LateRowLoader lateRows(String table) {
    return lateRows.computeIfAbsent(table, unused -> new LateRowLoader(view, draft(table)));
  }

  boolean hasWaiting(String table) {
    DraftTable draft = drafts.get(table);
    TableState published = view.states().get(table);
    return draft != null
        ? draft.quarantine().waiting() > 0
        : published != null && published.waiting() > 0;
  }

  Optional<LoadFailure> loadWaiting(String table) {
    if (task.barred().contains(table) || !hasWaiting(table)) {
      return Optional.empty();
    }
    Supplier<Optional<LoadFailure>> step =
        () -> {
          waitingRows
              .computeIfAbsent(
                  table, unused -> new WaitingRowLoader(view, draft(table), lateRows(table)))
              .load(() -> tables.apply(table));
          return Optional.empty();
        };
    return LoadFailure.catching(view, table, null, step);
  }

  /**
   * Loads waiting rows until none moves. A parent may come after its children, in their own table
   * or in a cycle of tables.
   */
  Optional<LoadFailure> loadWaitingUntilSettled(List<String> names) {
    Optional<LoadFailure> block = Optional.empty();
    for (long before = -1;
        block.isEmpty()
            && before != waiting()
            && drafts.values().stream().anyMatch(DraftTable::isChanged); ) {
      before = waiting();
      block = LoadFailure.first(names, this::loadWaiting);
    }
    return block;
  }

  private long waiting() {
    return drafts.values().stream().mapToLong(draft -> draft.quarantine().waiting()).sum();
  }

  /** Runs the checks of the whole table after waiting or readmitted rows have joined it. */
  Optional<LoadFailure> review(String table) {
    WaitingRowLoader loader = waitingRows.get(table);
    String sentence =
        ((tallies.containsKey(table) ? tally(table).sentence() + " " : "")
                + (loader == null ? "" : loader.sentence()))
            .strip();
    if (sentence.isEmpty()) {
      return Optional.empty();
    }
    Verdict verdict = lateRows(table).review(() -> tables.apply(table), orphans.get(), acceptances);
    outcomes.add(Outcome.ofTable(table, DeliveryState.PUBLISHED, sentence, verdict, view.clock()));
    // Leaving out the waiting rows would not help a readmission that a replay has repeated.
    Delivery atFault = task.barred().contains(table) || loader == null ? repeated.get(table) : null;
    return Optional.of(new LoadFailure(table, atFault, verdict, atFault != null, List.of()))
        .filter(unused -> verdict.blocked());
  }

  private DraftTable draft(String table) {
    return task.draft(view, drafts, table);
  }
}
