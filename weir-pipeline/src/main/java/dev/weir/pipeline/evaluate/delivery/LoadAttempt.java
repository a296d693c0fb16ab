package dev.weir.pipeline.evaluate.delivery;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.builtin.MeasureChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.checks.AcceptanceJudge;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.checks.HistoryCheckJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.evaluate.product.TrialBuilds;
import dev.weir.pipeline.plan.LoadGroup;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One try at loading deliveries of linked tables together. It ends at the first block. */
final class LoadAttempt {

  private final SetAsideLoader setAside;
  private final LakeView view;
  private final Task task;
  private final DeliveryStager stager;
  private final Map<String, DraftTable> drafts = new TreeMap<>();
  private final Map<String, Delivery> last = new HashMap<>();
  private final Map<Delivery, Outcome> passed = new HashMap<>();
  private final List<Loaded> loaded = new ArrayList<>();
  private final AcceptanceJudge acceptances;
  private final HistoryCheckJudge historyChecks;
  private final ParentHistory parents;
  private final TrialBuilds trials;

  private @Nullable Map<String, DraftTable> unscreened;
  private @Nullable Delivery retraction;

  private record Loaded(
      Delivery delivery,
      Gate gate,
      ViolationCollector seen,
      ScreenedBatch screened,
      List<Delivery> replaced) {}

  /**
   * What an attempt loads.
   *
   * @param emptied the tables that start without rows
   * @param barred the tables that load no waiting rows
   */
  record Task(
      PendingChanges soFar,
      LoadGroup group,
      List<Delivery> deliveries,
      Set<String> emptied,
      Set<String> barred) {
    /** Returns a table's draft among these, which it starts if there is none. */
    DraftTable draft(LakeView view, Map<String, DraftTable> drafts, String table) {
      TablePlan plan = group.plan(table);
      return drafts.computeIfAbsent(
          table,
          unused ->
              plan.input().deliveries().isEmpty()
                  ? new DraftTable(view, view.contract(table))
                  : new DraftTable(view, view.contract(table), plan::order));
    }
  }

  LoadAttempt(EvaluationContext evaluation, Task task, Map<Delivery, Batch> parsed) {
    this.view = evaluation.view();
    this.task = task;
    this.acceptances = new AcceptanceJudge(view, task.soFar());
    this.historyChecks = new HistoryCheckJudge(view, acceptances::deliveries);
    this.parents = new ParentHistory(view, task.emptied(), this::orphans);
    this.trials = new TrialBuilds(evaluation, task.soFar());
    this.stager = new DeliveryStager(view, evaluation.reader(), task.group(), parsed, acceptances);
    this.setAside =
        new SetAsideLoader(
            evaluation,
            task,
            drafts,
            table -> trials.tables(table, drafts),
            this::orphans,
            acceptances);
  }

  /** Returns what to publish, if {@link #load} found no block. */
  PendingChanges changes() {
    List<Outcome> outcomes = new ArrayList<>();
    loaded.forEach(staged -> outcomes.add(requireNonNull(passed.get(staged.delivery()))));
    outcomes.addAll(setAside.outcomes());
    for (Loaded staged : loaded) {
      String reason = "Delivery " + staged.delivery().id() + " took its place.";
      for (Delivery old : staged.replaced()) {
        outcomes.add(old.outcome(DeliveryState.REPLACED, reason, null, view.clock()));
      }
    }
    List<DraftTable> changed = Lists.filter(drafts.values(), DraftTable::isChanged);
    return PendingChanges.NONE
        .withDrafts(changed)
        .withOutcomes(outcomes)
        .withBaselines(historyChecks.measured())
        .withAcceptances(acceptances.proposed());
  }

  Optional<LoadFailure> load() {
    List<String> tables = task.group().names();
    task.deliveries().forEach(delivery -> last.put(delivery.table(), delivery));
    Set<String> toCome = new HashSet<>(last.keySet());
    tables.stream().filter(setAside::hasWaiting).forEach(toCome::add);
    List<Loaded> deferred = new ArrayList<>();
    for (String table : tables) {
      // Waiting rows are older than the new deliveries. A replay starts without them.
      Optional<LoadFailure> block =
          task.emptied().contains(table) ? Optional.empty() : setAside.loadWaiting(table);
      toCome.remove(table);
      for (Delivery delivery : task.deliveries()) {
        if (block.isEmpty() && delivery.table().equals(table)) {
          block =
              catching(delivery, () -> stage(delivery).or(() -> concludeOrDefer(toCome, deferred)));
          block = block.or(() -> setAside.after(delivery));
        }
      }
      if (block.isPresent()) {
        return block;
      }
    }
    return setAside
        .loadWaitingUntilSettled(tables)
        .or(
            () ->
                LoadFailure.first(
                    deferred, each -> catching(each.delivery(), () -> conclude(each))))
        .or(
            () ->
                LoadFailure.first(
                    tables,
                    each -> LoadFailure.catching(view, each, null, () -> setAside.review(each))));
  }

  /** Makes a new readmission, and then loads the waiting rows whose parents it has brought. */
  Optional<LoadFailure> readmit(RunPlan.Readmit step) {
    return setAside.readmit(step).or(() -> drafts.isEmpty() ? Optional.empty() : load());
  }

  ReadmissionTally tally(String table) {
    return setAside.tally(table);
  }

  /**
   * Returns the correction or the late delete that ended the attempt, because a merge cannot take
   * rows back in place.
   */
  Optional<Delivery> retraction() {
    return Optional.ofNullable(retraction);
  }

  /**
   * Returns the verdict on a table's records that have waited too long, once the others are loaded.
   */
  Optional<Verdict> overdue(String table) {
    return setAside.hasWaiting(table) && !task.barred().contains(table)
        ? WaitingRecords.of(view.contract(table), draft(table).loads().waiting())
            .overdue(view.clock().instant())
        : Optional.empty();
  }

  private Optional<LoadFailure> catching(Delivery delivery, Supplier<Optional<LoadFailure>> step) {
    return LoadFailure.catching(view, delivery.table(), delivery, step)
        .map(block -> block.with(acceptances.withdrawn(delivery, block.verdict())));
  }

  private Optional<LoadFailure> stage(Delivery delivery) {
    Contract contract = new DeliveryClock(view).contractFor(delivery);
    DraftTable draft = draft(contract.table());
    boolean restarts = task.emptied().contains(contract.table()) && !draft.isChanged();
    DeliveryStager.Read read = stager.read(delivery, draft, restarts);
    if (read.isHopeless(contract)) {
      return Optional.of(new LoadFailure(delivery, read.batch().unchecked()));
    }
    if (restarts) {
      draft.restart(read.batch().data().schema());
    }
    Predicate<Check> isKept =
        rule -> isLast(delivery) || !ViolationTables.isWhole(contract, rule, view.engine());
    ViolationCollector seen = new ViolationCollector(view.session(), isKept);
    EngineSession session = new DeliveryClock(view).sessionFor(delivery);
    Gate gate =
        new Gate(session, isLast(delivery) ? contract : parents.lenient(delivery, contract), seen);
    Tables others = tablesForScreening(contract);
    ScreenedBatch screened = stager.stage(read, draft, gate, parents.of(delivery, others));
    if (screened.isBlocked()) {
      Verdict verdict =
          new Gate(session, contract)
              .conclude(screened, others, each -> !spansTables(each, contract));
      verdict = historyChecks.judge(delivery, read.replaced(), screened, tables(), verdict);
      return Optional.of(new LoadFailure(delivery, acceptances.ofDelivery(delivery, verdict)));
    }
    if (draft.holdsRowsOf(read.replaced())
        || (!task.emptied().contains(contract.table()) && screened.uncoversLostVersions())) {
      retraction = delivery;
      return Optional.of(new LoadFailure(delivery, read.batch().unchecked()));
    }
    parents.add(delivery, draft);
    loaded.add(new Loaded(delivery, gate, seen, screened, read.replaced()));
    return Optional.empty();
  }

  /**
   * Runs the remaining checks at once if nothing to come can change the verdict, so that no work
   * goes into deliveries that will be held.
   */
  private Optional<LoadFailure> concludeOrDefer(Set<String> toCome, List<Loaded> deferred) {
    Loaded staged = loaded.get(loaded.size() - 1);
    String table = staged.delivery().table();
    if (Collections.disjoint(view.dependencies().reads(table), toCome)
        && !trials.isNeededBy(table)
        && !(isLast(staged.delivery()) && orphans().endangers(draft(table)))) {
      return conclude(staged);
    }
    deferred.add(staged);
    return Optional.empty();
  }

  private Optional<LoadFailure> conclude(Loaded staged) {
    Delivery delivery = staged.delivery();
    Contract contract = staged.gate().contract();
    String table = delivery.table();
    Predicate<Check> isDue =
        check ->
            (isLast(delivery) || !awaitsEnd(check, contract))
                && !isWaived(check, staged)
                // The review after a readmission judges the table that it leaves.
                && (!setAside.readmitsAfter(delivery) || !check.judgesWholeTable(view.engine()));
    Function<Gate, Verdict> judge =
        gate -> gate.conclude(staged.screened(), trials.tables(table, drafts), isDue);
    Verdict verdict = judge.apply(staged.gate());
    verdict =
        new DeliveryClock(view)
            .allowingForDelay(delivery, verdict, then -> judge.apply(new Gate(then, contract)));
    verdict =
        historyChecks.judge(delivery, staged.replaced(), staged.screened(), tables(), verdict);
    verdict =
        acceptances.ofTable(
            table,
            draft(table).loads(),
            delivery,
            acceptances.ofDelivery(delivery, verdict),
            (check, listener) -> {
              var unused =
                  new Gate(staged.gate().session(), contract, listener)
                      .conclude(staged.screened(), trials.tables(table, drafts), listener::wants);
            });
    verdict = acceptances.ifAsSeen(delivery, verdict);
    List<OrphanFinder.Finding> orphans =
        isLast(delivery) ? orphansAfter(delivery, verdict) : List.of();
    verdict = OrphanFinder.addTo(verdict, orphans);
    if (verdict.blocked()) {
      List<String> failed = Lists.map(verdict.blockers(), CheckResult::name);
      boolean together =
          failed.contains(OrphanFinder.CHECK)
              || contract.checks().stream()
                  .anyMatch(check -> failed.contains(check.name()) && awaitsEnd(check, contract));
      return Optional.of(
          new LoadFailure(table, delivery, trials.explain(table, verdict), together, orphans));
    }
    String reason =
        staged.replaced().isEmpty()
            ? ""
            : "It replaces "
                + Names.list(staged.replaced())
                + "."
                + setAside.onReplacing(delivery, staged.replaced());
    Verdict kept =
        draft(table).violations().keep(acceptances.completed(delivery, verdict), staged.seen());
    passed.put(delivery, delivery.outcome(DeliveryState.PUBLISHED, reason, kept, view.clock()));
    return Optional.empty();
  }

  /**
   * Finds the rows that lack a parent once a table's last delivery is in: first in other tables,
   * then among its own new rows.
   */
  private List<OrphanFinder.Finding> orphansAfter(Delivery last, Verdict verdict) {
    String table = last.table();
    List<OrphanFinder.Finding> left = orphans().leftBy(draft(table));
    boolean mayHaveOwn =
        parents.hasUsedPastParents(table)
            || loaded.stream()
                .map(Loaded::delivery)
                .anyMatch(other -> other.table().equals(table) && !other.equals(last));
    if (!left.isEmpty() || verdict.blocked() || !mayHaveOwn) {
      return left;
    }
    TableState before = task.emptied().contains(table) ? null : view.states().get(table);
    return orphans()
        .amongNewRows(
            draft(table),
            before == null ? 0 : before.rank(),
            reference -> allowedOrphans(table, reference));
  }

  /** Returns how many rows without a parent each delivery may have, if it is accepted or waived. */
  private Map<Long, Long> allowedOrphans(String table, Check reference) {
    Map<Long, Long> allowed =
        new HashMap<>(
            reference.onFail().setsAside() ? Map.of() : acceptances.deliveries(table, reference));
    for (Loaded staged : loaded) {
      if (staged.delivery().table().equals(table)
          && staged.gate().contract().checks().stream()
              .anyMatch(
                  own ->
                      own.name().equals(reference.name()) && own.hasWaiver(Waiver.State.ACTIVE))) {
        allowed.put(staged.delivery().id(), Long.MAX_VALUE);
      }
    }
    return allowed;
  }

  private DraftTable draft(String table) {
    return task.draft(view, drafts, table);
  }

  /**
   * Tells whether a delivery is spared a freshness check. A backfill is old by its nature, and a
   * day without rows has no age.
   */
  private boolean isWaived(Check check, Loaded staged) {
    Delivery delivery = staged.delivery();
    boolean addsNothing =
        !staged.screened().hasRows()
            && staged.replaced().isEmpty()
            && !LoadStrategy.of(staged.gate().contract()).isSnapshot();
    return check.type() == MeasureChecks.FRESHNESS
        && (addsNothing || task.group().plan(delivery.table()).isBackfill(delivery));
  }

  private boolean isLast(Delivery delivery) {
    return delivery.equals(last.get(delivery.table()));
  }

  /** Tells whether a check can judge only the state that the table's last delivery leaves. */
  private boolean awaitsEnd(Check check, Contract contract) {
    return spansTables(check, contract) || orphans().isDeferred(check, contract);
  }

  private boolean spansTables(Check check, Contract contract) {
    return check.spansTables(view.engine(), contract.table(), view.project().contracts().keySet());
  }

  private OrphanFinder orphans() {
    return new OrphanFinder(view, tables(), drafts);
  }

  private Tables tablesForScreening(Contract contract) {
    String table = contract.table();
    if (!trials.hasCircularCheck(contract)) {
      return contract.checks().stream().anyMatch(check -> check.onFail().setsAside())
          ? trials.tables(table, drafts)
          : tables();
    }
    if (unscreened == null) {
      LoadAttempt trial = new LoadAttempt(trials.withoutAnyCircularChecks(), task, new HashMap<>());
      var unused = trial.load();
      unscreened = trial.drafts;
    }
    return DraftTable.over(trials.tables(table, unscreened), drafts);
  }

  private Tables tables() {
    return DraftTable.over(view.published(), drafts);
  }
}
