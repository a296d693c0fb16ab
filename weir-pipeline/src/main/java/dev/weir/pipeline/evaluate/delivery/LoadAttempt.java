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
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.evaluate.product.TrialBuilds;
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
  private final LakeView run;
  private final Engine engine;
  private final Map<String, TablePlan> plans;
  private final List<String> tables;
  private final Set<String> barred;
  private final DeliveryStager staging;
  private final Map<String, DraftTable> drafts = new TreeMap<>();
  private final Map<String, WaitingRowLoader> admissions = new HashMap<>();
  private final Map<String, Delivery> last = new HashMap<>();
  private final Map<Delivery, Outcome> passed = new HashMap<>();
  private final List<Loaded> loaded = new ArrayList<>();
  // Tables that admitted rows which no verdict on a delivery has seen.
  private final Set<String> unreviewed = new HashSet<>();
  private final Changes changes = new Changes();
  private final HistoryCheckJudge precedents;
  private final ParentHistory pastParents;
  private final TrialBuilds lookahead;

  private List<Delivery> taken = List.of();
  private @Nullable Map<String, DraftTable> unsifted;
  private @Nullable Delivery retraction;

  /**
   * What failed.
   *
   * @param delivery null if it is the table's waiting records
   * @param together whether the fault may as well lie in its table's earlier pending deliveries
   */
  record Block(String table, @Nullable Delivery delivery, Verdict verdict, boolean together) {
    Block(Delivery delivery, Verdict verdict, boolean together) {
      this(delivery.table(), delivery, verdict, together);
    }
  }

  private record Loaded(
      Delivery delivery,
      Gate gate,
      ViolationCollector seen,
      ScreenedBatch sifting,
      List<Delivery> replaced) {}

  /**
   * The {@code plans} are by table, with parents first. Tables that are {@code barred} admit no
   * waiting rows.
   */
  LoadAttempt(
      LakeView run, Map<String, TablePlan> plans, Set<String> barred, Map<Delivery, Batch> parsed) {
    this.run = run;
    this.engine = run.bench().engine();
    this.plans = plans;
    this.tables = List.copyOf(plans.keySet());
    this.barred = barred;
    this.precedents = new HistoryCheckJudge(run, changes);
    this.pastParents = new ParentHistory(run);
    this.lookahead = new TrialBuilds(run, run.soFar());

    this.staging = new DeliveryStager(run, this::plan, parsed);
  }

  /** What to publish, if {@link #load} found no block. */
  Changes changes() {
    return changes;
  }

  Optional<Block> load(List<Delivery> deliveries) {
    taken = deliveries;
    deliveries.forEach(delivery -> last.put(delivery.table(), delivery));
    Set<String> toCome = new HashSet<>(last.keySet());
    tables.stream().filter(this::hasWaiting).forEach(toCome::add);
    List<Loaded> deferred = new ArrayList<>();
    for (String table : tables) {
      // Waiting rows are older than the new deliveries. A replay starts without them.
      Optional<Block> block = run.replayed().contains(table) ? Optional.empty() : admit(table);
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
        .or(() -> first(tables, table -> guarded(table, null, () -> review(table))))
        .or(this::finish);
  }

  /** The correction that ended the attempt, because a merge cannot take rows back in place. */
  Optional<Delivery> retraction() {
    return Optional.ofNullable(retraction);
  }

  private TablePlan plan(String table) {
    return requireNonNull(plans.get(table));
  }

  /** The verdict on a table's records that have waited too long, once the others are loaded. */
  Optional<Verdict> overdue(String table) {
    return hasWaiting(table) && !barred.contains(table)
        ? WaitingRecords.of(run.project().contract(table), draft(table).ledger().waiting())
            .overdue()
        : Optional.empty();
  }

  private static <T> Optional<Block> first(List<T> items, Function<T, Optional<Block>> step) {
    for (T item : items) {
      Optional<Block> block = step.apply(item);
      if (block.isPresent()) {
        return block;
      }
    }
    return Optional.empty();
  }

  private Optional<Block> guarded(
      String table, @Nullable Delivery delivery, Supplier<Optional<Block>> step) {
    Optional<Block> block;
    try {
      block = step.get();
    } catch (WeirException e) {
      block =
          Optional.of(
              new Block(table, delivery, Gate.stopped(e, run.project().contract(table)), false));
    }
    return block.map(this::namingDamage);
  }

  private Block namingDamage(Block block) {
    Delivery delivery = block.delivery();
    if (delivery == null || block.verdict().exitCode() != ExitCode.COULD_NOT_RUN) {
      return block;
    }
    Verdict verdict =
        DamagedPages.judge(
            run.bench(),
            run.project().contract(block.table()),
            List.of(run.lake().raw().file(delivery)),
            block.verdict());
    return new Block(delivery, verdict, block.together());
  }

  private Optional<Block> stage(Delivery delivery) {
    Contract contract = run.project().contract(delivery.table());
    DraftTable draft = draft(contract.table());
    boolean restarts = run.replayed().contains(contract.table()) && !draft.isChanged();
    DeliveryStager.Read read =
        staging.read(
            delivery,
            draft.spellings(),
            restarts || draft.isBlank() ? Schema.NONE : draft.schema(),
            () -> restarts ? Optional.empty() : draft.current());
    if (read.isHopeless(contract)) {
      return Optional.of(new Block(delivery, read.batch().unchecked(), false));
    }
    if (restarts) {
      draft.restart(read.batch().data().schema());
    }
    ViolationCollector seen =
        new ViolationCollector(
            run.bench(),
            rule -> isLast(delivery) || !ViolationTables.isWhole(contract, rule, engine));
    Gate gate =
        new Gate(
            run.benchFor(delivery),
            isLast(delivery) ? contract : pastParents.lenient(delivery, contract),
            seen);
    Tables others = tablesForSifting(contract);
    ScreenedBatch sifting = staging.stage(read, draft, gate, pastParents.of(delivery, others));
    if (sifting.isBlocked()) {
      Verdict verdict =
          new Gate(run.benchFor(delivery), contract)
              .conclude(sifting, others, check -> !spansTables(check, contract));
      return Optional.of(
          new Block(
              delivery,
              precedents.judge(delivery, read.replaced(), sifting, tables(), verdict),
              false));
    }
    if (draft.holdsRowsOf(read.replaced())) {
      retraction = delivery;
      return Optional.of(new Block(delivery, read.batch().unchecked(), false));
    }
    pastParents.add(delivery, draft);
    loaded.add(new Loaded(delivery, gate, seen, sifting, read.replaced()));
    return Optional.empty();
  }

  /** At once if nothing to come can change the verdict, so that no work goes into held nights. */
  private Optional<Block> concludeOrDefer(Set<String> toCome, List<Loaded> deferred) {
    Loaded staged = loaded.get(loaded.size() - 1);
    String table = staged.delivery().table();
    if (Collections.disjoint(run.dependencies().reads(table), toCome)
        && !lookahead.isNeededBy(table)
        && !(isLast(staged.delivery()) && orphans().endangers(draft(table)))) {
      return conclude(staged);
    }
    deferred.add(staged);
    return Optional.empty();
  }

  private Optional<Block> conclude(Loaded staged) {
    Delivery delivery = staged.delivery();
    Contract contract = staged.gate().contract();
    Function<Gate, Verdict> judge =
        gate ->
            gate.conclude(
                staged.sifting(),
                lookahead.tables(delivery.table(), drafts),
                check ->
                    (isLast(delivery) || !awaitsEnd(check, contract)) && !isWaived(check, staged));
    Verdict verdict =
        new DeliveryClock(run)
            .allowingForDelay(
                delivery,
                judge.apply(staged.gate()),
                then -> judge.apply(new Gate(then, contract)));
    verdict = precedents.judge(delivery, staged.replaced(), staged.sifting(), tables(), verdict);
    if (isLast(delivery)) {
      verdict = verdict.with(orphans().leftBy(draft(delivery.table())));
    }
    if (isLast(delivery)
        && !verdict.blocked()
        && (pastParents.served(delivery.table())
            || loaded.stream()
                .anyMatch(
                    other ->
                        !other.delivery().equals(delivery)
                            && other.delivery().table().equals(delivery.table())))) {
      verdict = verdict.with(orphans().among(draft(delivery.table())));
    }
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
          new Block(delivery, lookahead.explain(delivery.table(), verdict), together));
    }
    passed.put(
        delivery,
        delivery.outcome(
            DeliveryState.PUBLISHED,
            staged.replaced().isEmpty() ? "" : "It replaces " + Names.list(staged.replaced()) + ".",
            draft(delivery.table()).violations().keep(verdict, staged.seen()),
            run.lake().clock()));
    return Optional.empty();
  }

  private boolean hasWaiting(String table) {
    DraftTable draft = drafts.get(table);
    TableState published = run.states().get(table);
    return draft != null
        ? draft.quarantine().waiting() > 0
        : published != null && published.waiting() > 0;
  }

  private Optional<Block> admit(String table) {
    return barred.contains(table) || !hasWaiting(table)
        ? Optional.empty()
        : guarded(
            table,
            null,
            () -> {
              WaitingRowLoader admission =
                  admissions.computeIfAbsent(
                      table, unused -> new WaitingRowLoader(run, draft(table)));
              // Rows that it admits may supersede others that wait.
              while (admission.admit(lookahead.tables(table, drafts))) {
                unreviewed.add(table);
              }
              return Optional.empty();
            });
  }

  /** A parent may have come after its children's turn: in their own table, or in a cycle. */
  private Optional<Block> admitUntilSettled() {
    Optional<Block> block = Optional.empty();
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

  /** Admitted rows are checked as a part of the whole table too. */
  private Optional<Block> review(String table) {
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
          PublishedRowReview.judge(run, draft, whole, lookahead.tables(table, drafts))
              .with(orphans().leftBy(draft));
    }
    changes.outcomes.add(
        Outcome.ofTable(table, DeliveryState.PUBLISHED, admission.sentence(), verdict));
    return verdict.blocked()
        ? Optional.of(new Block(table, null, verdict, false))
        : Optional.empty();
  }

  private Optional<Block> finish() {
    changes.outcomes.addAll(
        0, loaded.stream().map(staged -> requireNonNull(passed.get(staged.delivery()))).toList());
    for (Loaded staged : loaded) {
      staged
          .replaced()
          .forEach(
              old ->
                  changes.outcomes.add(
                      old.outcome(
                          DeliveryState.REPLACED,
                          "Delivery " + staged.delivery().id() + " took its place.",
                          null,
                          run.lake().clock())));
    }
    drafts.values().stream()
        .filter(DraftTable::isChanged)
        .forEach(draft -> changes.drafts.put(draft.contract().table(), draft));
    return Optional.empty();
  }

  private DraftTable draft(String table) {
    return drafts.computeIfAbsent(
        table, unused -> new DraftTable(run, run.project().contract(table), plan(table)::order));
  }

  /**
   * A backfill is old by its nature, and a day without records has no age. The table's own
   * freshness is still judged.
   */
  private boolean isWaived(Check check, Loaded staged) {
    Delivery delivery = staged.delivery();
    boolean changesNothing =
        staged.sifting().delivered() == 0
            && staged.replaced().isEmpty()
            && !LoadStrategy.of(staged.gate().contract()).isSnapshot();
    return check.type() == MeasureChecks.FRESHNESS
        && (changesNothing || plan(delivery.table()).isBackfill(delivery));
  }

  private boolean isLast(Delivery delivery) {
    return delivery.equals(last.get(delivery.table()));
  }

  /** Whether a check can judge only the state that the table's last delivery leaves. */
  private boolean awaitsEnd(Check check, Contract contract) {
    return spansTables(check, contract) || orphans().isDeferred(check, contract);
  }

  private boolean spansTables(Check check, Contract contract) {
    return check.spansTables(engine, contract.table(), run.project().contracts().keySet());
  }

  private OrphanFinder orphans() {
    return new OrphanFinder(run, tables());
  }

  private Tables tablesForSifting(Contract contract) {
    String table = contract.table();
    if (!lookahead.siftsInCircle(contract)) {
      return contract.checks().stream().anyMatch(check -> check.onFail().setsAside())
          ? lookahead.tables(table, drafts)
          : tables();
    }
    if (unsifted == null) {
      LoadAttempt trial =
          new LoadAttempt(lookahead.withoutCircles(), plans, barred, new HashMap<>());
      var unused = trial.load(taken);
      unsifted = trial.drafts;
    }
    return DraftTable.over(lookahead.tables(table, unsifted), drafts);
  }

  private Tables tables() {
    return DraftTable.over(run.published(), drafts);
  }
}
