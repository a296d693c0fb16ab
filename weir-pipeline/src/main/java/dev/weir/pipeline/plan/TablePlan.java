package dev.weir.pipeline.plan;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Origin;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a run will do with each open delivery of one table. It loads it, perhaps in place of others;
 * or it closes it without loading it; or it blocks it because its identity or position is unclear.
 * Only this package can change a plan, so the later steps see an immutable value.
 */
public final class TablePlan {
  private static final int MOST_NOTICES = 5;

  private final TablePlanInput input;
  private final Clock clock;
  private final DeliveryOrder order;
  private final List<Delivery> deliveries = new ArrayList<>();
  private final Map<Long, NotReady> notReady = new HashMap<>();
  private final Map<Long, Outcome> closed = new TreeMap<>();
  private final Map<Long, CheckResult> doubts = new HashMap<>();
  private final Map<Long, List<Delivery>> replaced = new HashMap<>();
  private final Map<Long, List<Long>> joined = new HashMap<>();
  private final Map<Long, Long> corrections = new HashMap<>();
  private final Map<Long, DeliveryIdentityStore.Content> contents = new HashMap<>();
  private final Set<Long> planned = new HashSet<>();
  private final Set<Long> openParts = new HashSet<>();

  /** What a plan adds to the outcomes of the deliveries that were loaded. */
  public record Report(
      List<Outcome> outcomes, List<String> notices, DeliveryIdentityStore.Findings identities) {}

  private TablePlan(TablePlanInput input, DeliveryOrder order, Clock clock) {
    this.input = input;
    this.order = order;
    this.clock = clock;
    input.deliveries().forEach(delivery -> planned.add(delivery.id()));
  }

  /**
   * Plans a table. Only files need rules, because a cursor keeps other deliveries in order and from
   * coming twice.
   */
  public static TablePlan of(TablePlanInput input, DeliveryInspector files, Clock clock) {
    Origin origin = input.contract().origin();
    TablePlan plan = new TablePlan(input, new DeliveryOrder(input.contract(), input.log()), clock);
    plan.deliveries.addAll(input.deliveries());
    plan.notReady.putAll(input.notReady());
    if (origin.asSource().isPresent() && !input.deliveries().isEmpty()) {
      FileRules.of(plan, files).apply();
      plan.deliveries.sort(plan.inOrder());
      plan.contents.putAll(files.newContents(input.contract().table()));
    }
    return plan;
  }

  /** Returns a plan in which a delivery is closed and not loaded. */
  TablePlan closing(Delivery delivery, DeliveryState state, String reason) {
    TablePlan copy = new TablePlan(input, order.copy(), clock);
    copy.deliveries.addAll(deliveries);
    copy.notReady.putAll(notReady);
    copy.closed.putAll(closed);
    copy.doubts.putAll(doubts);
    copy.replaced.putAll(replaced);
    copy.joined.putAll(joined);
    copy.corrections.putAll(corrections);
    copy.contents.putAll(contents);
    copy.openParts.addAll(openParts);
    copy.close(delivery, state, reason);
    return copy;
  }

  public TablePlanInput input() {
    return input;
  }

  public Contract contract() {
    return input.contract();
  }

  /** Returns the order of all the table's files. It is empty for a table with no file to load. */
  public DeliveryOrder order() {
    return order;
  }

  /** Returns a value that is equal for two plans that load, close and block the same deliveries. */
  public List<?> decisions() {
    return List.of(
        Lists.map(deliveries, Delivery::id),
        Set.copyOf(closed.keySet()),
        Map.copyOf(notReady),
        Map.copyOf(doubts));
  }

  /** Returns the deliveries to load, in their order. */
  public List<Delivery> deliveries() {
    return List.copyOf(deliveries);
  }

  /** A replay appends in the order of the first loading, so that the same rows are set aside. */
  public Comparator<Delivery> inOrder() {
    DeliveryOrder.Sorted sorted = order.sorted();
    return LoadStrategy.of(contract()).displacesRows()
        ? sorted
        : Comparator.comparingInt(
            delivery -> delivery.state().isOpen() ? sorted.place(delivery.id()) : -1);
  }

  public List<Delivery> published() {
    return Lists.filter(order.all(), each -> each.state() == DeliveryState.PUBLISHED);
  }

  /** Tells whether a file of a later position had come by the time that this one did. */
  public boolean isBackfill(Delivery delivery) {
    return order.all().stream()
        .filter(other -> other.arrival() <= delivery.arrival())
        .filter(other -> order.compare(delivery, other) == RelativeOrder.EARLIER)
        .anyMatch(other -> !order.statesSameDrop(delivery, other));
  }

  /** Returns the earlier deliveries whose rows a delivery takes the place of. */
  public List<Delivery> replaced(Delivery delivery) {
    return replaced.getOrDefault(delivery.id(), List.of());
  }

  /** Returns the finding that blocks a delivery before it is checked, if there is one. */
  public List<CheckResult> doubts(Delivery delivery) {
    return Stream.ofNullable(doubts.get(delivery.id())).toList();
  }

  /** Returns all files that a delivery loads: the other parts of its export, and then its own. */
  public List<Delivery> files(Delivery delivery) {
    return Sql.concat(parts(delivery), List.of(delivery));
  }

  /**
   * Returns what became of the deliveries that were not loaded on their own, given the outcomes of
   * the others.
   */
  public Report report(List<Outcome> loaded) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Outcome whole : loaded) {
      if (whole.delivery() != null && joined.containsKey(whole.delivery())) {
        Delivery delivery = order.byId(whole.delivery());
        parts(delivery).stream()
            .filter(part -> openParts.contains(part.id()))
            .forEach(part -> outcomes.add(outcomeOfPart(part, delivery, whole.state())));
      }
    }
    outcomes.addAll(closed.values());
    String table = contract().table() + ": ";
    List<String> notices = new ArrayList<>();
    for (Outcome outcome : closed.values().stream().limit(MOST_NOTICES).toList()) {
      notices.add(table + outcome.path() + " was not loaded. " + outcome.reason());
    }
    if (closed.size() > MOST_NOTICES) {
      notices.add(
          table
              + Plural.of(closed.size(), "file")
              + " in all were not loaded. quality.deliveries has the reason for each.");
    }
    // A correction that stays open is planned again, perhaps under another contract.
    Map<Long, Long> settled = new HashMap<>(corrections);
    for (Outcome outcome : Sql.concat(loaded, outcomes)) {
      Long corrected = corrections.get(outcome.delivery());
      if (corrected != null && outcome.state().isOpen() && !closed.containsKey(corrected)) {
        settled.remove(outcome.delivery());
      }
    }
    return new Report(
        outcomes,
        notices,
        new DeliveryIdentityStore.Findings(Map.copyOf(contents), settled, Map.copyOf(joined)));
  }

  private Outcome outcomeOfPart(Delivery part, Delivery whole, DeliveryState state) {
    if (state == DeliveryState.PUBLISHED) {
      return part.outcome(
          DeliveryState.JOINED, "It was loaded as a part of " + whole + ".", null, clock);
    }
    String reason = "It is a part of " + whole + ", which is " + state + ".";
    return part.outcome(
        state == DeliveryState.WAITING ? state : DeliveryState.HELD, reason, null, clock);
  }

  Instant now() {
    return clock.instant();
  }

  Map<Long, NotReady> notReady() {
    return notReady;
  }

  /**
   * Returns the open deliveries that are ready to be loaded, in the order in which they were
   * entered.
   */
  List<Delivery> open() {
    return deliveries.stream()
        .filter(delivery -> delivery.state().isOpen() && !notReady.containsKey(delivery.id()))
        .sorted(Comparator.comparingLong(Delivery::id))
        .toList();
  }

  List<Delivery> parts(Delivery delivery) {
    boolean isStored = delivery.release() != null || !planned.contains(delivery.id());
    return Lists.map(
        (isStored ? input.log().parts() : joined).getOrDefault(delivery.id(), List.of()),
        order::byId);
  }

  /** Tells whether an open delivery will not be loaded on its own, and so holds back no other. */
  boolean isSettled(Delivery delivery) {
    return openParts.contains(delivery.id()) || closed.containsKey(delivery.id());
  }

  /** Ends an open delivery, which will not be loaded. */
  void close(Delivery delivery, DeliveryState state, String reason) {
    deliveries.remove(delivery);
    order.leaveOut(delivery);
    closed.put(delivery.id(), delivery.outcome(state, reason, null, clock));
    for (Delivery part : parts(delivery)) {
      if (openParts.remove(part.id())) {
        closed.put(part.id(), part.outcome(state, reason, null, clock));
      }
    }
  }

  void closeAsCopy(Delivery copy, Delivery original) {
    close(copy, DeliveryState.DUPLICATE, "It has the same content as " + original + ".");
    corrections.put(copy.id(), original.id());
    order.addCopy(copy, original);
  }

  void closeOutdated(Delivery snapshot, Delivery current) {
    close(snapshot, DeliveryState.SUPERSEDED, "It is an older snapshot than " + current + ".");
  }

  void place(Delivery correction, Delivery earlier) {
    corrections.put(correction.id(), earlier.id());
    order.addCorrection(correction, earlier);
  }

  void replace(Delivery delivery, List<Delivery> earlier) {
    replaced.put(delivery.id(), earlier);
  }

  /** Blocks a delivery, unless it is blocked already. */
  void doubt(Delivery delivery, String check, String rule, String finding, ContractEdit... edits) {
    doubts.putIfAbsent(
        delivery.id(),
        CheckResult.builtIn(check, rule, Status.FAILED, finding).suggesting(List.of(edits)));
  }

  void doubtOrder(Delivery delivery, String finding, FileOrder... settings) {
    doubtOrder(delivery, OrderDoubt.of(finding, settings));
  }

  void doubtOrder(Delivery delivery, OrderDoubt doubt) {
    String rule = "a delivery's place among the others must be clear";
    doubt(
        delivery, Verdict.ORDER, rule, doubt.finding(), doubt.edits().toArray(ContractEdit[]::new));
  }

  /** Makes a delivery load the other files of its export together with its own. */
  void join(Delivery delivery, List<Delivery> parts) {
    joined.put(delivery.id(), Lists.map(parts, Delivery::id));
    for (Delivery part : parts) {
      if (part.awaitsFirstLoad() && !isSettled(part)) {
        deliveries.remove(part);
        order.leaveOut(part);
        openParts.add(part.id());
        doubts(part).forEach(doubt -> doubts.putIfAbsent(delivery.id(), doubt));
      }
    }
  }
}
