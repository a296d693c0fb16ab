package dev.weir.lake.run;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.Sifting;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Schema;
import dev.weir.lake.catalog.Delivery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One try at loading deliveries of linked tables together. It ends at the first that is blocked.
 */
final class Attempt {
  private final Context run;
  private final Map<Delivery, Batch> parsed;
  private final Changes changes = new Changes();
  private final Map<String, Redeliveries> redeliveries = new HashMap<>();
  private final List<Loaded> loaded = new ArrayList<>();
  private final Map<String, Delivery> last = new HashMap<>();
  private final Map<Delivery, Outcome> passed = new HashMap<>();

  /**
   * A delivery that failed.
   *
   * @param together whether the fault may as well lie in its table's earlier pending deliveries
   */
  record Block(Delivery delivery, Verdict verdict, boolean together) {}

  private record Loaded(Delivery delivery, Gate gate, Sifting sifting, List<Delivery> replaced) {}

  /** Attempts share {@code parsed}, so that no file is read twice. */
  Attempt(Context run, Map<Delivery, Batch> parsed) {
    this.run = run;
    this.parsed = parsed;
  }

  /** What to publish, if {@link #load} found no block. */
  Changes changes() {
    return changes;
  }

  /** Loads deliveries, given table by table with parents first. */
  Optional<Block> load(List<Delivery> deliveries) {
    deliveries.forEach(delivery -> last.put(delivery.table(), delivery));
    Set<String> toCome = new HashSet<>(last.keySet());
    List<Loaded> deferred = new ArrayList<>();
    for (Delivery delivery : deliveries) {
      Optional<Block> block = guarded(delivery, () -> stage(delivery));
      if (block.isPresent()) {
        return block;
      }
      if (isLast(delivery)) {
        toCome.remove(delivery.table());
      }
      // At once if nothing to come can change the verdict, so that no work goes into held nights.
      Loaded staged = loaded.get(loaded.size() - 1);
      if (!removesRows(staged)
          && Collections.disjoint(run.dependencies().reads(delivery.table()), toCome)) {
        block = guarded(delivery, () -> conclude(staged));
        if (block.isPresent()) {
          return block;
        }
      } else {
        deferred.add(staged);
      }
    }
    for (Loaded staged : deferred) {
      Optional<Block> block = guarded(staged.delivery(), () -> conclude(staged));
      if (block.isPresent()) {
        return block;
      }
    }
    loaded.forEach(staged -> changes.outcomes.add(requireNonNull(passed.get(staged.delivery()))));
    loaded.forEach(
        staged ->
            staged
                .replaced()
                .forEach(
                    old ->
                        changes.outcomes.add(
                            old.outcome(
                                State.REPLACED,
                                "Delivery " + staged.delivery().id() + " took its place.",
                                null))));
    return Optional.empty();
  }

  private Optional<Block> guarded(Delivery delivery, Supplier<Optional<Block>> step) {
    try {
      return step.get();
    } catch (WeirException e) {
      return Optional.of(
          new Block(delivery, Gate.stopped(e, run.project().contract(delivery.table())), false));
    }
  }

  private Optional<Block> stage(Delivery delivery) {
    Contract contract = run.project().contract(delivery.table());
    boolean restarts =
        contract.table().equals(run.replayed()) && !changes.drafts.containsKey(contract.table());
    Draft draft =
        changes.drafts.computeIfAbsent(
            contract.table(), unused -> new Draft(contract, run.lake(), run.bench()));
    Schema known =
        restarts ? Schema.NONE : draft.current().map(Dataset::schema).orElse(Schema.NONE);
    Batch batch =
        parsed.computeIfAbsent(
            delivery, unused -> Storability.checked(run.read(delivery, known), known, contract));
    Optional<CheckResult> miscount = miscount(delivery, batch);
    if (miscount.isPresent()) {
      return Optional.of(
          new Block(delivery, batch.with(List.of(miscount.get())).unchecked(), false));
    }
    Redeliveries earlier =
        redeliveries.computeIfAbsent(
            contract.table(), unused -> new Redeliveries(contract, run.lake()));
    Redeliveries.Decision decision = earlier.decide(delivery, batch.delivered());
    if (!decision.findings().isEmpty()) {
      // Its checks would only add noise, such as every key being a duplicate.
      return Optional.of(new Block(delivery, batch.with(decision.findings()).unchecked(), false));
    }
    if (batch.lacksColumnOf(contract) && batch.unchecked().blocked()) {
      // Checks on a missing column would fail as if the contract were wrong, and bury the cause.
      return Optional.of(new Block(delivery, batch.unchecked(), false));
    }
    if (batch.unchecked().exitCode() == ExitCode.INVALID) {
      // The table's rows cannot be read in these columns, so no check can be trusted.
      return Optional.of(new Block(delivery, batch.unchecked(), false));
    }
    if (restarts) {
      draft.restart(batch.data().schema(), null);
    }
    decision.replaced().forEach(old -> draft.remove(old.id()));
    Gate gate = new Gate(run.bench(), contract);
    Sifting sifting = gate.sift(batch, draft.current().orElse(null), tables());
    if (sifting.isBlocked()) {
      return Optional.of(
          new Block(
              delivery,
              gate.conclude(sifting, tables(), check -> !spansTables(check, contract)),
              false));
    }
    draft.add(delivery.id(), delivery.id(), sifting);
    earlier.load(delivery, decision);
    loaded.add(new Loaded(delivery, gate, sifting, decision.replaced()));
    return Optional.empty();
  }

  private Optional<CheckResult> miscount(Delivery delivery, Batch batch) {
    return run.lake()
        .manifests()
        .of(delivery)
        .filter(listing -> listing.rows() != null && listing.rows() != batch.delivered())
        .map(
            listing ->
                ManifestCheck.finding(
                    delivery.path()
                        + " has "
                        + Plural.of(batch.delivered(), "record")
                        + ", but "
                        + listing.manifest().path()
                        + " says "
                        + Plural.number(requireNonNull(listing.rows()))));
  }

  /** Whether rows that were published may be gone once it is. */
  private boolean removesRows(Loaded staged) {
    return !staged.replaced().isEmpty()
        || (staged.delivery().table().equals(run.replayed()) && isLast(staged.delivery()));
  }

  private Optional<Block> conclude(Loaded staged) {
    Delivery delivery = staged.delivery();
    Contract contract = staged.gate().contract();
    Verdict verdict =
        staged
            .gate()
            .conclude(
                staged.sifting(),
                tables(),
                check -> isLast(delivery) || !spansTables(check, contract));
    if (removesRows(staged)) {
      verdict =
          verdict.with(
              new Orphans(run.project(), run.bench().engine(), run.published(), tables())
                  .of(delivery.table()));
    }
    if (verdict.blocked()) {
      Set<String> failed =
          verdict.checks().stream()
              .filter(result -> result.status().blocks())
              .map(CheckResult::name)
              .collect(Collectors.toSet());
      return Optional.of(
          new Block(
              delivery,
              verdict,
              contract.checks().stream()
                  .anyMatch(
                      check -> failed.contains(check.name()) && spansTables(check, contract))));
    }
    passed.put(
        delivery,
        delivery.outcome(
            State.PUBLISHED,
            staged.replaced().isEmpty() ? "" : "It replaces " + Names.list(staged.replaced()) + ".",
            verdict));
    return Optional.empty();
  }

  private boolean isLast(Delivery delivery) {
    return delivery.equals(last.get(delivery.table()));
  }

  private boolean spansTables(Check check, Contract contract) {
    return check.spansTables(
        run.bench().engine(), contract.table(), run.project().contracts().keySet());
  }

  private Tables tables() {
    return Draft.over(run.published(), changes.drafts);
  }
}
