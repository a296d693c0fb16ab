package dev.weir.pipeline.evaluate.delivery;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NaturalOrder;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.run.Replay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Loads the open deliveries of tables that checks or manifests link. One that is blocked or waits
 * holds its table's later deliveries, and the linked tables' from the same drop on, so that no
 * reader sees orders without their lines.
 */
public final class GroupLoader {
  private final LakeView run;
  private final List<Delivery> open = new ArrayList<>();
  private final List<Outcome> stopped = new ArrayList<>();
  private final Map<Delivery, Batch> parsed = new HashMap<>();

  private final Drops drops;

  private final List<String> tables;
  private final Set<String> barred = new HashSet<>();
  private final Map<String, TablePlan> plans = new LinkedHashMap<>();
  private final LoadAttempts attempts;

  /** Takes the tables with parents first, and their deliveries in the same order. */
  public GroupLoader(LakeView run, Drops drops, List<Contract> linked, List<Delivery> deliveries) {
    this.tables = linked.stream().map(Contract::table).toList();
    this.run = run;
    this.drops = drops;
    open.addAll(deliveries);
    this.attempts = new LoadAttempts(run, plans, barred, parsed);
  }

  /** The {@code holdups} are by delivery. */
  public Changes load(Map<Long, NotReady> holdups) {
    Map<Long, NotReady> all = new HashMap<>();
    for (String table : tables) {
      TablePlan plan = TablePlan.of(run, run.project().contract(table), ofTable(table), holdups);
      plans.put(table, plan);
      all.putAll(plan.holdups());
    }
    open.clear();
    plans.values().forEach(plan -> open.addAll(plan.deliveries()));
    holdUp(all);
    Changes changes = loadPlanned();
    plans.values().forEach(plan -> plan.report(changes));
    return changes;
  }

  private Changes loadPlanned() {
    Map<String, Verdict> overdue = new TreeMap<>();
    while (true) {
      LoadAttempts.Result result = attempts.load(open);
      LoadAttempt attempt = result.attempt();
      LoadAttempt.Block block = result.block().orElse(null);
      if (block == null) {
        int before = open.size();
        tables.stream()
            .filter(table -> run.replayed().isEmpty() && !overdue.containsKey(table))
            .toList()
            .forEach(
                table ->
                    attempt
                        .overdue(table)
                        .ifPresent(verdict -> holdOverdue(table, verdict, overdue)));
        if (open.size() == before) {
          // Judged again, so that it names no delivery which has been held since.
          overdue.forEach(
              (table, verdict) ->
                  stopped.add(
                      Outcome.ofTable(
                          table,
                          DeliveryState.BLOCKED,
                          "Its records have waited too long.",
                          attempt.overdue(table).orElse(verdict))));
          attempt.changes().outcomes.addAll(stopped);
          return attempt.changes();
        }
      } else if (block.delivery() == null) {
        barred.add(block.table());
        stopped.add(
            Outcome.ofTable(
                block.table(),
                DeliveryState.BLOCKED,
                "Its waiting records cannot be loaded. " + block.verdict().reason(),
                block.verdict()));
      } else if (block.verdict().failed(SnapshotAgeCheck.OUTDATED)) {
        open.remove(block.delivery());
        planOf(block.delivery())
            .close(
                block.delivery(),
                DeliveryState.SUPERSEDED,
                "Its watermarks show it to be an older snapshot.");
      } else if (run.replayed().contains(block.table())) {
        return failedReplay(block);
      } else {
        LoadAttempt.Block first = block.together() ? orParent(earliest(block)) : block;
        hold(requireNonNull(first.delivery()), NotReady.blocked(first.verdict()));
      }
    }
  }

  private TablePlan planOf(Delivery delivery) {
    return requireNonNull(plans.get(delivery.table()));
  }

  private void holdOverdue(String table, Verdict verdict, Map<String, Verdict> overdue) {
    overdue.put(table, verdict);
    ofTable(table).stream()
        .findFirst()
        .ifPresent(
            next ->
                hold(
                    next,
                    next.outcome(
                        DeliveryState.HELD,
                        "It waits for earlier records of "
                            + table
                            + ", which have waited too long.",
                        null,
                        run.lake().clock())));
  }

  private void holdUp(Map<Long, NotReady> holdups) {
    // Blocks first, so that none hides behind a file that is merely late.
    List<Delivery> heldUp =
        open.stream()
            .filter(delivery -> holdups.containsKey(delivery.id()))
            .sorted(
                Comparator.comparing(
                    delivery -> requireNonNull(holdups.get(delivery.id())).verdict() == null))
            .toList();
    for (Delivery delivery : heldUp) {
      NotReady holdup = requireNonNull(holdups.get(delivery.id()));
      if (open.contains(delivery)) {
        hold(delivery, holdup);
      } else {
        stopped.replaceAll(
            outcome ->
                Objects.equals(outcome.delivery(), delivery.id())
                    ? delivery.outcome(
                        holdup.state(), holdup.reason(), holdup.verdict(), run.lake().clock())
                    : outcome);
      }
    }
    for (Delivery torn = torn(open); torn != null; torn = torn(open)) {
      hold(torn, new NotReady("It waits for the other files of its manifest.", null));
    }
  }

  /** Nothing will be published, so the other deliveries are judged only to report them too. */
  private Changes failedReplay(LoadAttempt.Block first) {
    Changes failures = new Changes();
    Optional<LoadAttempt.Block> block = Optional.of(first);
    while (block.isPresent()) {
      Delivery failed = requireNonNull(block.get().delivery());
      Verdict verdict = block.get().verdict();
      failures.outcomes.add(
          failed.outcome(DeliveryState.BLOCKED, verdict.reason(), verdict, run.lake().clock()));
      open.remove(failed);
      block =
          failures.outcomes.size() == Replay.MOST_FAILURES || block.get().together()
              ? Optional.empty()
              : attempts
                  .load(open)
                  .block()
                  .filter(next -> next.delivery() != null && next.table().equals(failed.table()))
                  // Such a failure says nothing once a delivery has been left out.
                  .filter(next -> !next.together());
    }
    return failures;
  }

  /** A check across tables judges only the end state, so the night at fault is found by halving. */
  private LoadAttempt.Block earliest(LoadAttempt.Block last) {
    List<Delivery> own = ofTable(last.table());
    LoadAttempt.Block block = last;
    int sound = 0;
    while (sound < own.indexOf(block.delivery())) {
      int middle = (sound + own.indexOf(block.delivery()) + 1) / 2;
      Optional<LoadAttempt.Block> sooner =
          attempts
              .load(before(own.get(middle)))
              .block()
              .filter(found -> found.delivery() != null && own.contains(found.delivery()));
      if (sooner.isPresent()) {
        block = sooner.get();
      } else {
        sound = middle;
      }
    }
    return block;
  }

  /** Rows that had their parent until a later snapshot dropped it are not at fault; that one is. */
  private LoadAttempt.Block orParent(LoadAttempt.Block block) {
    Delivery child = requireNonNull(block.delivery());
    Check reference =
        new OrphanFinder(run, run.published())
            .broken(run.project().contract(child.table()), block.verdict())
            .orElse(null);
    if (reference == null) {
      return block;
    }
    List<Delivery> suspects = new ArrayList<>(ofTable(OrphanFinder.parentOf(reference)));
    suspects.removeAll(Set.copyOf(before(child)));
    int sound = 0;
    LoadAttempt.Block failure = block;
    for (int failing = suspects.size(); sound + 1 < failing; ) {
      int middle = (sound + failing) / 2;
      LoadAttempt.Block found = attempts.load(before(suspects.get(middle))).block().orElse(null);
      if (found == null) {
        sound = middle;
      } else {
        failing = middle;
        failure = found;
      }
    }
    Delivery parent = suspects.isEmpty() ? null : suspects.get(sound);
    boolean isToBlame =
        parent != null
            && parsed.containsKey(parent)
            && (before(parent).contains(child)
                || (child.equals(failure.delivery())
                    && failure.verdict().checks().stream()
                        .allMatch(
                            result ->
                                !result.status().blocks()
                                    || result.check().equals(OrphanFinder.CHECK))));
    return parent != null && isToBlame
        ? new LoadAttempt.Block(
            parent,
            requireNonNull(parsed.get(parent))
                .unchecked()
                .with(List.of(OrphanFinder.finding("rows of " + child.table(), reference))),
            false)
        : block;
  }

  private void hold(Delivery blocked, NotReady holdup) {
    hold(
        blocked,
        blocked.outcome(holdup.state(), holdup.reason(), holdup.verdict(), run.lake().clock()));
  }

  private void hold(Delivery blocked, Outcome outcome) {
    boolean waits = outcome.state() == DeliveryState.WAITING;
    stopped.add(outcome);
    Set<Delivery> free = Set.copyOf(before(blocked));
    for (Delivery other : open) {
      if (!free.contains(other) && !other.equals(blocked)) {
        boolean isOwn = other.table().equals(blocked.table());
        stopped.add(
            other.outcome(
                waits ? DeliveryState.WAITING : DeliveryState.HELD,
                (isOwn ? "It waits for " : "It publishes together with " + blocked.table() + " ")
                    + blocked
                    + (waits ? ", which is not complete." : ", which is " + outcome.state() + "."),
                null,
                run.lake().clock()));
      }
    }
    open.retainAll(free);
  }

  /**
   * What can be published without a delivery: of each table, those known to be of earlier drops.
   */
  private List<Delivery> before(Delivery cut) {
    List<Delivery> free = new ArrayList<>(earlierThan(cut));
    for (Delivery torn = torn(free); torn != null; torn = torn(free)) {
      free.retainAll(Set.copyOf(earlierThan(torn)));
    }
    return free;
  }

  /** The first of these deliveries that would publish without another of its manifest. */
  private @Nullable Delivery torn(List<Delivery> deliveries) {
    Set<Delivery> all = Set.copyOf(deliveries);
    return deliveries.stream()
        .filter(
            delivery ->
                drops.mates(delivery).stream()
                    .anyMatch(mate -> !all.contains(mate) && !planOf(mate).isSettled(mate)))
        .findFirst()
        .orElse(null);
  }

  private List<Delivery> earlierThan(Delivery cut) {
    List<Delivery> own = ofTable(cut.table());
    List<Delivery> earlier = own.subList(0, own.indexOf(cut));
    return open.stream()
        .map(Delivery::table)
        .distinct()
        .flatMap(
            table ->
                (table.equals(cut.table()) ? earlier : before(cut, earlier, ofTable(table)))
                    .stream())
        .toList();
  }

  private static List<Delivery> before(
      Delivery cut, List<Delivery> earlier, List<Delivery> linked) {
    int end = linked.size();
    while (end > 0 && !cameBefore(linked.get(end - 1), cut, earlier)) {
      end--;
    }
    return linked.subList(0, end);
  }

  private static boolean cameBefore(Delivery other, Delivery cut, List<Delivery> earlier) {
    if (other.state() == DeliveryState.PUBLISHED
        || earlier.stream().anyMatch(free -> isSameDrop(free, other))) {
      return true;
    }
    return isOfEarlierDrop(other, cut);
  }

  static boolean isOfEarlierDrop(Delivery other, Delivery cut) {
    // Names that differ only in their digits, such as two versions, are in the order of their
    // drops.
    boolean isComparable = !cut.batch().isEmpty() && shape(other).equals(shape(cut));
    PathPosition theirs = PathPosition.of(other);
    RelativeOrder byDate =
        theirs.isDated() ? theirs.comparedTo(PathPosition.of(cut)) : RelativeOrder.UNRELATED;
    if (byDate == RelativeOrder.EARLIER || byDate == RelativeOrder.LATER) {
      return other.arrival() <= cut.arrival() && byDate == RelativeOrder.EARLIER;
    }
    return (isComparable && byDate != RelativeOrder.UNCLEAR)
        ? other.arrival() <= cut.arrival() && NaturalOrder.compare(other.batch(), cut.batch()) < 0
        : other.arrival() < cut.arrival();
  }

  private static boolean isSameDrop(Delivery one, Delivery other) {
    return one.batch().equals(other.batch())
        && (!one.batch().isEmpty() || one.arrival() == other.arrival());
  }

  private static String shape(Delivery delivery) {
    return delivery.batch().replaceAll("[0-9]+", "0");
  }

  private List<Delivery> ofTable(String table) {
    return open.stream().filter(delivery -> delivery.table().equals(table)).toList();
  }
}
