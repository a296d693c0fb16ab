package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Source;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.plan.path.RelativeOrder;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RawCopyInspector;
import dev.weir.pipeline.read.TableSpellings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run will do with each open delivery of one table: load it, in which order and in place of
 * what; close it without loading it; or block it, because its identity or position is unclear.
 */
public final class TablePlan {
  private static final int MOST_NOTICES = 5;

  private final LakeView run;
  private final Contract contract;
  private final RawCopyInspector contents;
  private final List<Delivery> deliveries;
  private final Map<Long, NotReady> holdups;
  private final Map<Long, Outcome> closed = new TreeMap<>();
  private final Map<Long, CheckResult> doubts = new HashMap<>();
  private final Map<Long, List<Delivery>> replaced = new HashMap<>();
  private final Map<Long, Long> corrections = new HashMap<>();
  private final Map<Long, List<Long>> joined = new HashMap<>();
  private final Set<Long> planned = new HashSet<>();
  private final Set<Long> openParts = new HashSet<>();
  private @Nullable Map<Long, List<Long>> storedParts;
  private @Nullable DeliveryOrder order;

  private TablePlan(
      LakeView run, Contract contract, List<Delivery> deliveries, Map<Long, NotReady> holdups) {
    this.run = run;
    this.contract = contract;
    this.contents = new RawCopyInspector(run, contract);
    this.deliveries = new ArrayList<>(deliveries);
    this.holdups = new HashMap<>(holdups);
    deliveries.forEach(delivery -> planned.add(delivery.id()));
  }

  /**
   * Plans a table's open deliveries, which a replay's published ones precede. Databases and topics
   * have cursors, which keep their deliveries in order and from coming twice.
   */
  public static TablePlan of(
      LakeView run, Contract contract, List<Delivery> deliveries, Map<Long, NotReady> holdups) {
    TablePlan plan = new TablePlan(run, contract, deliveries, holdups);
    if (contract.origin().asSource().isPresent() && !deliveries.isEmpty()) {
      new DuplicateFinder(plan).find();
      new CorrectionFinder(plan).find();
      if (plan.mode() == Load.Mode.REPLACE) {
        SnapshotGroups groups = new SnapshotGroups(plan);
        new SnapshotAssembler(plan, groups).join();
        plan.settleOrder();
        new SnapshotVersions(plan, groups).doubtNeighbours();
      } else {
        plan.settleOrder();
      }
    }
    return plan;
  }

  private void settleOrder() {
    DeliveryOrder.Sorted sorted = order().sorted();
    Optional<Delivery> latest = published().stream().max(sorted);
    for (Delivery delivery : open()) {
      // Appended rows are the same in any order, but a manifest's watermark moves the table's.
      if (mode() != Load.Mode.APPEND || order().mark(delivery).isPresent()) {
        order().doubtAboutFuture(delivery).ifPresent(doubt -> doubtOrder(delivery, doubt));
      }
      if (mode() != Load.Mode.APPEND && sorted.doubts().containsKey(delivery)) {
        doubtOrder(delivery, sorted.doubts().get(delivery));
      }
      if (mode() == Load.Mode.REPLACE && doubts(delivery).isEmpty()) {
        latest
            .filter(current -> sorted.compare(delivery, current) < 0)
            .ifPresent(current -> closeOutdated(delivery, current));
      }
    }
    deliveries.sort(inOrder());
  }

  /** A replay appends in the order of the first loading, so that the same rows are set aside. */
  public Comparator<Delivery> inOrder() {
    DeliveryOrder.Sorted sorted = order().sorted();
    return mode() != Load.Mode.APPEND
        ? sorted
        : Comparator.comparingInt(
            delivery -> delivery.state().isOpen() ? sorted.place(delivery.id()) : -1);
  }

  public LakeView run() {
    return run;
  }

  public Contract contract() {
    return contract;
  }

  Load.Mode mode() {
    return contract.load().mode();
  }

  public RawCopyInspector contents() {
    return contents;
  }

  public DeliveryOrder order() {
    if (order == null) {
      order = DeliveryOrder.of(run.lake(), contract);
    }
    return order;
  }

  /** Those to load, in their order. */
  public List<Delivery> deliveries() {
    return deliveries;
  }

  /** The open ones to load that nothing holds up, in the order in which they were entered. */
  List<Delivery> open() {
    return deliveries.stream()
        .filter(delivery -> delivery.state().isOpen() && !holdups.containsKey(delivery.id()))
        .sorted(Comparator.comparingLong(Delivery::id))
        .toList();
  }

  public List<Delivery> published() {
    return order().all().stream().filter(each -> each.state() == DeliveryState.PUBLISHED).toList();
  }

  /** Whether a file of a later position had come by the time this one did. */
  public boolean isBackfill(Delivery delivery) {
    return contract.origin().asSource().isPresent()
        && order().all().stream()
            .filter(other -> other.arrival() <= delivery.arrival())
            .anyMatch(
                other ->
                    order().compare(delivery, other) == RelativeOrder.EARLIER
                        && !order().statesSameDrop(delivery, other));
  }

  /** By delivery, why one cannot be judged yet. */
  public Map<Long, NotReady> holdups() {
    return holdups;
  }

  /** Whether the file of a delivery is no longer at its source. */
  boolean isGone(Delivery delivery) {
    try {
      return !source().at(run.project().settings(), delivery.path()).exists();
    } catch (WeirException sourceIsDown) {
      return false;
    }
  }

  /** The same of a file and of all its copies. */
  boolean isGoneEverywhere(Delivery delivery) {
    return order().withCopies(delivery).stream().allMatch(this::isGone);
  }

  Source source() {
    return contract.origin().asSource().orElseThrow();
  }

  /** Ends an open delivery, which will not be loaded. */
  public void close(Delivery delivery, DeliveryState state, String reason) {
    deliveries.remove(delivery);
    order().leaveOut(delivery);
    closed.put(delivery.id(), delivery.outcome(state, reason, null, run.lake().clock()));
    for (Delivery part : parts(delivery)) {
      if (openParts.remove(part.id())) {
        closed.put(part.id(), part.outcome(state, reason, null, run.lake().clock()));
      }
    }
  }

  void closeAsCopy(Delivery copy, Delivery original) {
    close(copy, DeliveryState.DUPLICATE, "It has the same content as " + original + ".");
    corrections.put(copy.id(), original.id());
    order().addCopy(copy, original);
  }

  void closeOutdated(Delivery snapshot, Delivery current) {
    close(snapshot, DeliveryState.SUPERSEDED, "It is an older snapshot than " + current + ".");
  }

  /** Gives a delivery the position of an earlier one. */
  void place(Delivery correction, Delivery earlier) {
    corrections.put(correction.id(), earlier.id());
    order().addCorrection(correction, earlier);
  }

  /** Has a delivery take the place of the rows of earlier ones. */
  void replace(Delivery delivery, List<Delivery> earlier) {
    replaced.put(delivery.id(), earlier);
  }

  public List<Delivery> replaced(Delivery delivery) {
    return replaced.getOrDefault(delivery.id(), List.of());
  }

  /** Blocks a delivery, unless it is blocked already. */
  void doubt(Delivery delivery, String check, String rule, String finding) {
    doubts.putIfAbsent(delivery.id(), CheckResult.builtIn(check, rule, Status.FAILED, finding));
  }

  void doubtOrder(Delivery delivery, String finding) {
    doubt(delivery, Verdict.ORDER, "a delivery's place among the others must be clear", finding);
  }

  public List<CheckResult> doubts(Delivery delivery) {
    return Stream.ofNullable(doubts.get(delivery.id())).toList();
  }

  /** Has a delivery load the other files of its export together with its own. */
  void join(Delivery delivery, List<Delivery> parts) {
    joined.put(delivery.id(), parts.stream().map(Delivery::id).toList());
    for (Delivery part : parts) {
      if (part.state().isOpen() && !part.isUndone() && !isSettled(part)) {
        deliveries.remove(part);
        order().leaveOut(part);
        openParts.add(part.id());
        doubts(part).forEach(doubt -> doubts.putIfAbsent(delivery.id(), doubt));
      }
    }
  }

  /** The other files that a delivery loads. */
  List<Delivery> parts(Delivery delivery) {
    if (contract.origin().asSource().isEmpty()) {
      return List.of();
    }
    boolean isSettled = delivery.release() != null || !planned.contains(delivery.id());
    if (isSettled && storedParts == null) {
      storedParts = run.lake().identities().parts(contract.table());
    }
    return (isSettled ? requireNonNull(storedParts) : joined)
        .getOrDefault(delivery.id(), List.of()).stream().map(id -> order().numbered(id)).toList();
  }

  public Batch read(Delivery delivery, Schema known, TableSpellings spellings) {
    return contents.read(files(delivery), known, spellings);
  }

  /** Its parts and then itself. */
  public List<Delivery> files(Delivery delivery) {
    return Sql.concat(parts(delivery), List.of(delivery));
  }

  /** Whether an open delivery will not be loaded on its own, and so holds back no other. */
  public boolean isSettled(Delivery delivery) {
    return openParts.contains(delivery.id()) || closed.containsKey(delivery.id());
  }

  /** Adds what became of the deliveries that were not loaded on their own. */
  public void report(Changes changes) {
    for (Outcome whole : List.copyOf(changes.outcomes)) {
      if (whole.delivery() != null && joined.containsKey(whole.delivery())) {
        Delivery delivery = order().numbered(whole.delivery());
        parts(delivery).stream()
            .filter(part -> openParts.contains(part.id()))
            .forEach(part -> changes.outcomes.add(outcomeOfPart(part, delivery, whole.state())));
      }
    }
    changes.outcomes.addAll(closed.values());
    closed.values().stream()
        .limit(MOST_NOTICES)
        .map(outcome -> outcome.path() + " was not loaded. " + outcome.reason())
        .forEach(notice -> changes.notices.add(contract.table() + ": " + notice));
    if (closed.size() > MOST_NOTICES) {
      changes.notices.add(
          contract.table()
              + ": "
              + Plural.of(closed.size(), "file")
              + " in all were not loaded. quality.deliveries has the reason for each.");
    }
    // One that stays open is planned again, perhaps under another contract.
    Map<Long, Long> settled = new HashMap<>(corrections);
    for (Outcome outcome : changes.outcomes) {
      Long corrected = corrections.get(outcome.delivery());
      if (corrected != null && outcome.state().isOpen() && !closed.containsKey(corrected)) {
        settled.remove(outcome.delivery());
      }
    }
    changes.identities.add(
        new DeliveryIdentityStore.Findings(contents.measured(), settled, joined));
  }

  private Outcome outcomeOfPart(Delivery part, Delivery whole, DeliveryState state) {
    return state == DeliveryState.PUBLISHED
        ? part.outcome(
            DeliveryState.JOINED,
            "It was loaded as a part of " + whole + ".",
            null,
            run.lake().clock())
        : part.outcome(
            state == DeliveryState.WAITING ? DeliveryState.WAITING : DeliveryState.HELD,
            "It is a part of " + whole + ", which is " + state + ".",
            null,
            run.lake().clock());
  }
}
