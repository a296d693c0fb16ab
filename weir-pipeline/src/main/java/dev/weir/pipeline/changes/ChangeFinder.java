package dev.weir.pipeline.changes;

import dev.weir.core.Lists;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange;
import dev.weir.core.change.TableChange.Count;
import dev.weir.core.change.TableChange.Effect;
import dev.weir.core.change.TableChange.SideChange;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.overlay.PlannedRelease;
import dev.weir.pipeline.overlay.PlannedReplay;
import dev.weir.pipeline.overlay.PlannedRun;
import dev.weir.pipeline.plan.TablesWithoutContract;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Compares each table that a planned run or replay affects with what it was before. */
public final class ChangeFinder {
  private final PlannedRelease planned;
  private final LakeView view;
  private final VersionComparer comparer;
  private final Disclosure disclosure;
  private final Map<String, TableState> before;
  private final Map<String, TableState> after;
  private final ChangeReasons reasons;
  private final SideTableChanges sides;

  private ChangeFinder(PlannedRelease planned, Disclosure disclosure, VersionComparer comparer) {
    this.planned = planned;
    this.view = planned.view();
    this.comparer = comparer;
    this.disclosure = disclosure;
    this.before = view.lake().history().tables(planned.before());
    this.after = view.lake().history().tables(planned.after());
    this.reasons = new ChangeReasons(view, before, after);
    this.sides = new SideTableChanges(planned, comparer);
  }

  /** Describes the run, and the replay that would have to follow it. */
  public static PlanResult describe(
      PlannedRun plan, TableSelection selection, VersionComparer comparer) {
    LakeView last = last(plan).view();
    Disclosure disclosure =
        Disclosure.ofPlan(last.project(), last.lake(), plan.sensitivityBefore());
    Map<String, String> toReplay = plan.replay().map(PlannedReplay::reasons).orElse(Map.of());
    ChangeFinder run = new ChangeFinder(plan.run(), disclosure, comparer);
    Set<String> mentioned = new TreeSet<>(toReplay.keySet());
    if (selection.isAll()) {
      TablesWithoutContract.of(last.project(), run.after.values())
          .forEach(table -> mentioned.add(table.table()));
    }
    return new PlanResult(
        plan.run().before(),
        run.step(mentioned, plan.notices()),
        toReplay,
        plan.replay()
            .map(
                replay ->
                    new ChangeFinder(replay.release(), disclosure, comparer)
                        .step(Set.of(), List.of()))
            .orElse(null));
  }

  static PlannedRelease last(PlannedRun plan) {
    return plan.replay().map(PlannedReplay::release).orElse(plan.run());
  }

  /** Lists the affected tables in the order in which they were evaluated, and then the others. */
  private PlanResult.Step step(Set<String> others, List<String> notices) {
    RunResult result = planned.result();
    Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();
    for (Outcome outcome : result.outcomes()) {
      outcomes.computeIfAbsent(outcome.table(), unused -> new ArrayList<>()).add(shown(outcome));
    }
    Stream.concat(after.keySet().stream().filter(this::isPublished), others.stream())
        .forEach(table -> outcomes.putIfAbsent(table, List.of()));
    return new PlanResult.Step(
        result.release(),
        result.exitCode(),
        Lists.map(outcomes.entrySet(), table -> change(table.getKey(), table.getValue())),
        Sql.concat(result.notices(), notices));
  }

  /** A reason may quote a watermark, which the run has shown if a contract makes it public. */
  private Outcome shown(Outcome outcome) {
    Outcome kept = disclosure.ofKept(outcome);
    boolean mayQuote =
        disclosure.hidesWatermark(outcome.table())
            && !planned.disclosure().hidesWatermark(outcome.table());
    return mayQuote
        ? new Outcome(
            kept.table(),
            kept.delivery(),
            kept.path(),
            kept.state(),
            "",
            kept.verdict(),
            kept.release(),
            kept.at())
        : kept;
  }

  private boolean isPublished(String table) {
    TableState state = after.get(table);
    return state != null && state.release() > planned.before();
  }

  private TableChange change(String table, List<Outcome> outcomes) {
    Contract contract = view.project().contracts().get(table);
    Count rows = count(table, TableState::rows);
    Count quarantined = count(table, TableState::quarantined);
    RowChanges difference = comparer.compare(view.engine(), versions(table, rows));
    List<SideChange> sideTables =
        contract == null
            ? List.of()
            : sides.of(contract, state(before, table), state(after, table));
    boolean differs = !difference.same() || !sideTables.isEmpty();
    return new TableChange(
        table,
        contract == null ? Effect.NO_CONTRACT : effect(contract, outcomes, differs),
        contract == null ? List.of() : reasons.of(contract, outcomes),
        rows,
        quarantined,
        difference,
        sideTables,
        contract == null ? List.of() : StatusChanges.of(planned, contract, outcomes),
        outcomes);
  }

  private Count count(String table, ToLongFunction<TableState> number) {
    return new Count(
        number.applyAsLong(state(before, table)), number.applyAsLong(state(after, table)));
  }

  private static TableState state(Map<String, TableState> tables, String table) {
    return tables.getOrDefault(table, TableState.empty(table, 0, false));
  }

  private Effect effect(Contract contract, List<Outcome> outcomes, boolean differs) {
    List<DeliveryState> states = Lists.map(outcomes, Outcome::state);
    if (states.contains(DeliveryState.BLOCKED)) {
      return Effect.BLOCKED;
    }
    if (states.contains(DeliveryState.HELD)) {
      return Effect.HELD;
    }
    if (!isPublished(contract.table()) && !differs) {
      return states.contains(DeliveryState.WAITING) ? Effect.WAITING : Effect.UNCHANGED;
    }
    if (!before.containsKey(contract.table())) {
      return Effect.NEW;
    }
    // A release that only keeps a rule's violations gives the table a new state too.
    boolean isWritten =
        contract.isProduct() || outcomes.stream().anyMatch(outcome -> outcome.delivery() != null);
    return differs ? Effect.CHANGED : isWritten ? Effect.EQUAL : Effect.UNCHANGED;
  }

  /** Leaves out the files that both versions have, so that an append reads only its own rows. */
  private VersionComparer.Versions versions(String table, Count rows) {
    Dataset none = new Dataset(new Relation.Empty(Schema.NONE), Schema.NONE);
    if (!isPublished(table)) {
      return new VersionComparer.Versions(none, none, rows.before(), List.of(), false);
    }
    Contract contract = view.contract(table);
    view.session().progress().step("Comparing " + table);
    TableContents fresh = read(table, planned.after()).orElseThrow();
    TableContents old = read(table, planned.before()).orElse(null);
    if (old == null) {
      return new VersionComparer.Versions(
          none, dataset(contract, fresh), 0, List.of(), contract.isProduct());
    }
    TableContents gone = old.notIn(fresh);
    return new VersionComparer.Versions(
        dataset(contract, gone),
        dataset(contract, fresh.notIn(old)),
        old.count() - gone.count(),
        keys(contract),
        contract.isProduct());
  }

  private Optional<TableContents> read(String table, long release) {
    return view.lake().iceberg().read(TableName.of(table), release);
  }

  private Dataset dataset(Contract contract, TableContents contents) {
    List<String> names = contents.schema().names();
    Map<String, HidingReason> hidden = new TreeMap<>(contract.hiddenAmong(names));
    for (String name : names) {
      disclosure
          .sensitivity()
          .whyHidden(new ColumnName(contract.table(), name))
          .ifPresent(why -> hidden.putIfAbsent(name, why));
    }
    return new Dataset(contents.rows(), contents.schema(), hidden);
  }

  /** Returns the table's key, and then the columns of its unique checks, the strict ones first. */
  private static List<List<String>> keys(Contract contract) {
    Stream<List<String>> unique =
        contract.checks().stream()
            .filter(check -> check.is("unique") && check.isUnconditional())
            .sorted(Comparator.comparing(check -> !check.isStrict()))
            .map(Check::columns);
    return Stream.concat(Stream.of(contract.load().key()), unique)
        .filter(key -> !key.isEmpty())
        .toList();
  }
}
