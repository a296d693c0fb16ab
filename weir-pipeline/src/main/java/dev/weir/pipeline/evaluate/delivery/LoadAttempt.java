package dev.weir.pipeline.evaluate.delivery;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.MeasureChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.DamagedPages;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Schema;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.checks.HistoryCheckJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.evaluate.product.TrialBuilds;
import dev.weir.pipeline.plan.LoadGroup;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One try at loading deliveries of linked tables together. It ends at the first block. */
final class LoadAttempt {

  private final LakeView view;
  private final Engine engine;
  private final PendingChanges soFar;
  private final LoadGroup group;
  private final List<String> tables;
  private final Set<String> emptied;
  private final Set<String> barred;
  private final DeliveryStager stager;
  private final Map<String, DraftTable> drafts = new TreeMap<>();
  private final Map<String, WaitingRowLoader> admissions = new HashMap<>();
  private final Map<String, Delivery> last = new HashMap<>();
  private final Map<Delivery, Outcome> passed = new HashMap<>();
  private final List<Loaded> loaded = new ArrayList<>();
  // The tables with formerly waiting rows that no verdict on a delivery has seen.
  private final Set<String> unreviewed = new HashSet<>();
  private final List<Outcome> admitted = new ArrayList<>();
  private final HistoryCheckJudge historyChecks;
  private final ParentHistory parents;
  private final TrialBuilds trials;

  private List<Delivery> taken = List.of();
  private @Nullable Map<String, DraftTable> unsifted;
  private @Nullable Delivery retraction;

  private record Loaded(
      Delivery delivery,
      Gate gate,
      ViolationCollector seen,
      ScreenedBatch screened,
      List<Delivery> replaced) {}

  /**
   * The {@code emptied} tables start without rows, and the {@code barred} ones load no waiting
   * rows.
   */
  LoadAttempt(
      EvaluationContext evaluation,
      PendingChanges soFar,
      LoadGroup group,
      Set<String> emptied,
      Set<String> barred,
      Map<Delivery, Batch> parsed) {

    this.view = evaluation.view();
    this.engine = view.engine();
    this.soFar = soFar;
    this.group = group;
    this.tables = group.names();
    this.emptied = emptied;
    this.barred = barred;
    this.historyChecks = new HistoryCheckJudge(view);
    this.parents = new ParentHistory(view, emptied);
    this.trials = new TrialBuilds(evaluation, soFar);
    this.stager = new DeliveryStager(view, evaluation.reader(), group, parsed);
  }

  /** Returns what to publish, if {@link #load} found no block. */
  PendingChanges changes() {
    List<Outcome> outcomes = new ArrayList<>();
    loaded.forEach(staged -> outcomes.add(requireNonNull(passed.get(staged.delivery()))));
    outcomes.addAll(admitted);
    for (Loaded staged : loaded) {
      String reason = "Delivery " + staged.delivery().id() + " took its place.";
      staged
          .replaced()
          .forEach(
              old -> outcomes.add(old.outcome(DeliveryState.REPLACED, reason, null, view.clock())));
    }
    return PendingChanges.of(
        drafts.values().stream().filter(DraftTable::isChanged).toList(),
        outcomes,
        historyChecks.measured());
  }

  Optional<LoadFailure> load(List<Delivery> deliveries) {
    taken = deliveries;
    deliveries.forEach(delivery -> last.put(delivery.table(), delivery));
    Set<String> toCome = new HashSet<>(last.keySet());
    tables.stream().filter(this::hasWaiting).forEach(toCome::add);
    List<Loaded> deferred = new ArrayList<>();
    for (String table : tables) {
      // Waiting rows are older than the new deliveries. A replay starts without them.
      Optional<LoadFailure> block = emptied.contains(table) ? Optional.empty() : admit(table);
      toCome.remove(table);
      for (Delivery delivery : deliveries) {
        if (block.isEmpty() && delivery.table().equals(table)) {
          block =
              guarded(
                  table,
                  delivery,
                  () -> stage(delivery).or(() -> concludeOrDefer(toCome, deferred)));
          unreviewed.remove(table);
        }
      }
      if (block.isPresent()) {
        return block;
      }
    }
    return admitUntilSettled()
        .or(
            () ->
                first(
                    deferred,
                    staged ->
                        guarded(
                            staged.delivery().table(), staged.delivery(), () -> conclude(staged))))
        .or(() -> first(tables, table -> guarded(table, null, () -> review(table))));
  }

  /**
   * Returns the correction that ended the attempt, because a merge cannot take rows back in place.
   */
  Optional<Delivery> retraction() {
    return Optional.ofNullable(retraction);
  }

  /**
   * Returns the verdict on a table's records that have waited too long, once the others are loaded.
   */
  Optional<Verdict> overdue(String table) {
    return hasWaiting(table) && !barred.contains(table)
        ? WaitingRecords.of(view.contract(table), draft(table).loads().waiting())
            .overdue(view.clock().instant())
        : Optional.empty();
  }

  private static <T> Optional<LoadFailure> first(
      List<T> items, Function<T, Optional<LoadFailure>> step) {
    for (T item : items) {
      Optional<LoadFailure> block = step.apply(item);
      if (block.isPresent()) {
        return block;
      }
    }
    return Optional.empty();
  }

  private Optional<LoadFailure> guarded(
      String table, @Nullable Delivery delivery, Supplier<Optional<LoadFailure>> step) {
    Optional<LoadFailure> block;
    try {
      block = step.get();
    } catch (WeirException e) {
      block =
          Optional.of(
              new LoadFailure(
                  table, delivery, Gate.stopped(e, view.contract(table)), false, List.of()));
    }
    return block.map(this::withDamagedFileNamed);
  }

  private LoadFailure withDamagedFileNamed(LoadFailure block) {
    Delivery delivery = block.delivery();
    if (delivery == null || block.verdict().exitCode() != ExitCode.COULD_NOT_RUN) {
      return block;
    }
    Verdict verdict =
        DamagedPages.judge(
            view.session(),
            view.contract(block.table()),
            List.of(view.lake().raw().file(delivery)),
            block.verdict());
    return block.with(verdict);
  }

  private Optional<LoadFailure> stage(Delivery delivery) {
    Contract contract = view.contract(delivery.table());
    DraftTable draft = draft(contract.table());
    boolean restarts = emptied.contains(contract.table()) && !draft.isChanged();
    DeliveryStager.Read read =
        stager.read(
            delivery,
            draft.spellings(),
            restarts || draft.isBlank() ? Schema.NONE : draft.schema(),
            () -> restarts ? Optional.empty() : draft.current());
    if (read.isHopeless(contract)) {
      return Optional.of(new LoadFailure(delivery, read.batch().unchecked()));
    }
    if (restarts) {
      draft.restart(read.batch().data().schema());
    }
    ViolationCollector seen =
        new ViolationCollector(
            view.session(),
            rule -> isLast(delivery) || !ViolationTables.isWhole(contract, rule, engine));
    Gate gate =
        new Gate(
            new DeliveryClock(view).sessionFor(delivery),
            isLast(delivery) ? contract : parents.lenient(delivery, contract),
            seen);
    Tables others = tablesForSifting(contract);
    ScreenedBatch screened = stager.stage(read, draft, gate, parents.of(delivery, others));
    if (screened.isBlocked()) {
      Verdict verdict =
          new Gate(new DeliveryClock(view).sessionFor(delivery), contract)
              .conclude(screened, others, check -> !spansTables(check, contract));
      return Optional.of(
          new LoadFailure(
              delivery,
              historyChecks.judge(delivery, read.replaced(), screened, tables(), verdict)));
    }
    if (draft.holdsRowsOf(read.replaced())) {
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
    Function<Gate, Verdict> judge =
        gate ->
            gate.conclude(
                staged.screened(),
                trials.tables(delivery.table(), drafts),
                check ->
                    (isLast(delivery) || !awaitsEnd(check, contract)) && !isWaived(check, staged));
    Verdict verdict =
        new DeliveryClock(view)
            .allowingForDelay(
                delivery,
                judge.apply(staged.gate()),
                then -> judge.apply(new Gate(then, contract)));
    verdict =
        historyChecks.judge(delivery, staged.replaced(), staged.screened(), tables(), verdict);
    List<OrphanFinder.Finding> orphans =
        isLast(delivery) ? orphansAfter(delivery, verdict) : List.of();
    verdict = OrphanFinder.addTo(verdict, orphans);
    if (verdict.blocked()) {
      Set<String> failed =
          verdict.checks().stream()
              .filter(result -> result.status().blocks())
              .map(CheckResult::name)
              .collect(Collectors.toSet());
      boolean together =
          failed.contains(OrphanFinder.CHECK)
              || contract.checks().stream()
                  .anyMatch(check -> failed.contains(check.name()) && awaitsEnd(check, contract));
      return Optional.of(
          new LoadFailure(
              delivery.table(),
              delivery,
              trials.explain(delivery.table(), verdict),
              together,
              orphans));
    }
    passed.put(
        delivery,
        delivery.outcome(
            DeliveryState.PUBLISHED,
            staged.replaced().isEmpty() ? "" : "It replaces " + Names.list(staged.replaced()) + ".",
            draft(delivery.table()).violations().keep(verdict, staged.seen()),
            view.lake().clock()));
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
    TableState before = emptied.contains(table) ? null : view.states().get(table);
    return orphans().amongNewRows(draft(table), before == null ? 0 : before.rank());
  }

  private boolean hasWaiting(String table) {
    DraftTable draft = drafts.get(table);
    TableState published = view.states().get(table);
    return draft != null
        ? draft.quarantine().waiting() > 0
        : published != null && published.waiting() > 0;
  }

  private Optional<LoadFailure> admit(String table) {
    return barred.contains(table) || !hasWaiting(table)
        ? Optional.empty()
        : guarded(
            table,
            null,
            () -> {
              WaitingRowLoader admission =
                  admissions.computeIfAbsent(
                      table, unused -> new WaitingRowLoader(view, draft(table)));
              // Rows that it admits may supersede others that wait.
              while (admission.admit(trials.tables(table, drafts))) {
                unreviewed.add(table);
              }
              return Optional.empty();
            });
  }

  /**
   * Loads waiting rows until none moves. A parent may come after its children, in their own table
   * or in a cycle of tables.
   */
  private Optional<LoadFailure> admitUntilSettled() {
    Optional<LoadFailure> block = Optional.empty();
    for (long before = -1;
        block.isEmpty()
            && before != waiting()
            && drafts.values().stream().anyMatch(DraftTable::isChanged); ) {
      before = waiting();
      block = first(tables, this::admit);
    }
    return block;
  }

  private long waiting() {
    return drafts.values().stream().mapToLong(draft -> draft.quarantine().waiting()).sum();
  }

  /** Runs the checks of the whole table after waiting rows have joined it. */
  private Optional<LoadFailure> review(String table) {
    WaitingRowLoader admission = admissions.get(table);
    if (admission == null || admission.sentence().isEmpty()) {
      return Optional.empty();
    }
    DraftTable draft = draft(table);
    Verdict verdict = new Verdict(0, 0, 0, List.of(), List.of());
    if (unreviewed.contains(table)) {
      List<Check> whole =
          draft.contract().checks().stream()
              .filter(check -> check.judgesWholeTable(engine))
              .toList();
      verdict =
          OrphanFinder.addTo(
              PublishedRowReview.judge(view, draft, whole, trials.tables(table, drafts)),
              orphans().leftBy(draft));
    }
    admitted.add(
        Outcome.ofTable(
            table, DeliveryState.PUBLISHED, admission.sentence(), verdict, view.clock()));
    return verdict.blocked()
        ? Optional.of(new LoadFailure(table, null, verdict, false, List.of()))
        : Optional.empty();
  }

  private DraftTable draft(String table) {
    TablePlan plan = group.plan(table);
    return drafts.computeIfAbsent(
        table,
        unused ->
            plan.input().deliveries().isEmpty()
                ? new DraftTable(view, view.contract(table))
                : new DraftTable(view, view.contract(table), plan::order));
  }

  /**
   * Tells whether a delivery is spared a freshness check. A backfill is old by its nature, and a
   * day without records has no age.
   */
  private boolean isWaived(Check check, Loaded staged) {
    Delivery delivery = staged.delivery();
    boolean changesNothing =
        staged.screened().delivered() == 0
            && staged.replaced().isEmpty()
            && !LoadStrategy.of(staged.gate().contract()).isSnapshot();
    return check.type() == MeasureChecks.FRESHNESS
        && (changesNothing || group.plan(delivery.table()).isBackfill(delivery));
  }

  private boolean isLast(Delivery delivery) {
    return delivery.equals(last.get(delivery.table()));
  }

  /** Tells whether a check can judge only the state that the table's last delivery leaves. */
  private boolean awaitsEnd(Check check, Contract contract) {
    return spansTables(check, contract) || orphans().isDeferred(check, contract);
  }

  private boolean spansTables(Check check, Contract contract) {
    return check.spansTables(engine, contract.table(), view.project().contracts().keySet());
  }

  private OrphanFinder orphans() {
    return new OrphanFinder(view, tables());
  }

  private Tables tablesForSifting(Contract contract) {
    String table = contract.table();
    if (!trials.hasCircularCheck(contract)) {
      return contract.checks().stream().anyMatch(check -> check.onFail().setsAside())
          ? trials.tables(table, drafts)
          : tables();
    }
    if (unsifted == null) {
      LoadAttempt trial =
          new LoadAttempt(
              trials.withoutAnyCircularChecks(), soFar, group, emptied, barred, new HashMap<>());
      var unused = trial.load(taken);
      unsifted = trial.drafts;
    }
    return DraftTable.over(trials.tables(table, unsifted), drafts);
  }

  private Tables tables() {
    return DraftTable.over(view.published(), drafts);
  }
}
