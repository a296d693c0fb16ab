package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Precedence;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathTimes;
import dev.weir.pipeline.plan.path.PathWords;
import dev.weir.pipeline.plan.path.RelativeOrder;
import dev.weir.pipeline.plan.path.TablePaths;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a table's deliveries in the order in which they apply. A delivery's position is its
 * manifest's watermark, else the date or sequence number in its path, else its arrival. A
 * correction has the position of what it corrects.
 */
public final class DeliveryOrder {

  /** Enough for any time zone, and for a file that is named for tomorrow. */
  static final Duration JUST_AHEAD = Duration.ofDays(2);

  private final Contract contract;
  private final FileOrder declared;
  private final TablePaths tablePaths;
  private final Map<Long, Delivery> deliveries = new TreeMap<>();
  private final DeliveryLog log;
  private final Map<Long, Long> corrected;
  private final Map<Long, PathPosition> paths = new HashMap<>();
  private final Map<String, Delivery> firstAtPath = new HashMap<>();
  private final Map<Long, PathWords> words = new HashMap<>();
  private final Map<Long, PathPosition> positions = new HashMap<>();
  private final Map<Long, List<Delivery>> copies = new HashMap<>();
  private final Set<Long> leftOut = new HashSet<>();
  private @Nullable Map<String, Set<FileOrder>> ordersByStyle;
  private @Nullable Sorted sorted;

  public DeliveryOrder(Contract contract, DeliveryLog log) {
    this.contract = contract;
    this.declared = contract.origin().order();
    this.tablePaths = new TablePaths(contract);
    this.log = log;
    this.corrected = new HashMap<>(log.corrections());
    log.all().forEach(delivery -> deliveries.put(delivery.id(), delivery));
    if (contract.origin().asSource().filter(Source::deliversFolders).isPresent()) {
      // The files of a folder have no place of their own.
      Set<Long> parts = new HashSet<>();
      log.parts().values().forEach(parts::addAll);
      parts.addAll(log.corrections().values());
      deliveries
          .values()
          .removeIf(its -> its.state() == DeliveryState.JOINED && !parts.contains(its.id()));
    }
    for (Delivery copy : deliveries.values()) {
      if (copy.state() == DeliveryState.DUPLICATE && corrected.containsKey(copy.id())) {
        addCopy(copy, byId(corrected.get(copy.id())));
      }
    }
    deliveries.values().stream()
        .filter(delivery -> delivery.release() != null && delivery.state() != DeliveryState.SKIPPED)
        .forEach(delivery -> firstAtPath.putIfAbsent(delivery.path(), delivery));
  }

  DeliveryOrder copy() {
    DeliveryOrder copy = new DeliveryOrder(contract, log);
    copy.corrected.putAll(corrected);
    copy.copies.putAll(copies);
    copy.leftOut.addAll(leftOut);
    return copy;
  }

  TablePaths paths() {
    return tablePaths;
  }

  /** Tells whether their paths give the columns the same texts. */
  boolean haveSameValues(Delivery one, Delivery other) {
    return tablePaths.values(one.path()).equals(tablePaths.values(other.path()));
  }

  Collection<Delivery> all() {
    return Collections.unmodifiableCollection(deliveries.values());
  }

  public Delivery byId(long id) {
    return requireNonNull(deliveries.get(id));
  }

  /** Returns when its file was last written, or nothing if that is not known. */
  Optional<Instant> modified(Delivery delivery) {
    return Optional.ofNullable(log.modified().get(delivery.id()));
  }

  public Optional<Watermark> watermark(Delivery delivery) {
    return Optional.ofNullable(log.watermarks().get(delivery.id()));
  }

  void addCorrection(Delivery correction, Delivery earlier) {
    corrected.put(correction.id(), earlier.id());
    sorted = null;
  }

  void addCopy(Delivery copy, Delivery original) {
    copies.computeIfAbsent(original.id(), unused -> new ArrayList<>()).add(copy);
    positions.clear();
    sorted = null;
  }

  /** Returns a delivery, and those that only brought its content again under other paths. */
  List<Delivery> withCopies(Delivery delivery) {
    List<Delivery> all = new ArrayList<>(List.of(delivery));
    copies.getOrDefault(delivery.id(), List.of()).forEach(copy -> all.addAll(withCopies(copy)));
    return all;
  }

  /** Takes an open delivery that will not be loaded out of the order. */
  void leaveOut(Delivery delivery) {
    leftOut.add(delivery.id());
    sorted = null;
  }

  /** Returns which of these deliveries, given by their ranks, wins over which in a merge. */
  public Precedence precedence(Map<Long, Long> deliveriesByRank) {
    Sorted all = sorted();
    return Precedence.of(
        deliveriesByRank.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> all.place(entry.getValue())))
            .map(Map.Entry::getKey)
            .toList());
  }

  /** Returns the delivery at the start of a chain of corrections. */
  Delivery original(Delivery delivery) {
    long id = delivery.id();
    while (corrected.containsKey(id)) {
      id = corrected.get(id);
    }
    return deliveries.getOrDefault(id, delivery);
  }

  /**
   * Returns what its path states, with dates read in the way that the table's other paths allow.
   */
  public PathPosition path(Delivery delivery) {
    PathPosition own = spelled(delivery);
    if (!own.isStated() && copies.containsKey(delivery.id())) {
      // A dated copy of latest.csv tells its day, unless that is only the day of archiving.
      Predicate<PathPosition> isPast =
          copy -> copy.start().filter(day -> !isAhead(day, delivery, JUST_AHEAD)).isPresent();
      own = Lists.find(Lists.map(withCopies(delivery), this::spelled), isPast).orElse(own);
    }
    if (!own.dependsOnOrder()) {
      return own;
    }
    return own.readAs(
        PathTimes.ORDERS.contains(declared)
            ? Set.of(declared)
            : ordersByStyle().getOrDefault(own.style(), Set.of()));
  }

  private PathPosition spelled(Delivery delivery) {
    return paths.computeIfAbsent(
        delivery.id(),
        unused -> position(delivery.path(), delivery.batch(), Instant.parse(delivery.arrivedAt())));
  }

  /** Returns what the path of a file states that is no delivery yet. */
  PathPosition position(String path, String variable, Instant arrived) {
    PathPosition position = tablePaths.position(path, variable, arrived);
    return declared == FileOrder.ARRIVAL ? position.unordered() : position;
  }

  /** One path such as 31-01-2026 settles how all of its style are read. */
  private Map<String, Set<FileOrder>> ordersByStyle() {
    if (ordersByStyle == null) {
      ordersByStyle = new HashMap<>();
      for (Delivery delivery : all()) {
        PathPosition path = spelled(delivery);
        if (path.dependsOnOrder() && delivery.state() != DeliveryState.SKIPPED) {
          ordersByStyle
              .computeIfAbsent(path.style(), unused -> EnumSet.copyOf(PathTimes.ORDERS))
              .retainAll(path.times().keySet());
        }
      }
    }
    return ordersByStyle;
  }

  /** Returns the part of its path that counts for its position. */
  PathPosition position(Delivery delivery) {
    Delivery original = original(delivery);
    return positions.computeIfAbsent(original.id(), unused -> believedPath(original));
  }

  private PathPosition believedPath(Delivery original) {
    PathPosition path = path(original);
    Delivery first = firstAtPath.getOrDefault(original.path(), original);
    // A number that comes again with other records, as in a ring of seven file names, gives no
    // order.
    boolean isReused = !path.isDated() && first.id() < original.id();
    return isReused
            || path.earliest().filter(time -> isAhead(time, original, Load.FAR_AHEAD)).isPresent()
        ? PathPosition.NONE
        : path;
  }

  static boolean isAhead(Instant time, Delivery delivery, Duration allowed) {
    return time.isAfter(Instant.parse(delivery.arrivedAt()).plus(allowed));
  }

  /** Returns where one delivery stands against another. */
  public RelativeOrder compare(Delivery one, Delivery other) {
    RelativeOrder byWatermark = byWatermark(one, other);
    RelativeOrder byPath = position(one).comparedTo(position(other));
    boolean isTie = byWatermark == RelativeOrder.SAME && byPath != RelativeOrder.UNRELATED;
    RelativeOrder stated = isTie || byWatermark == RelativeOrder.UNRELATED ? byPath : byWatermark;
    return stated == RelativeOrder.SAME ? byRevision(one, other) : stated;
  }

  /** A file that is named as a correction follows its original, whichever came first. */
  private RelativeOrder byRevision(Delivery one, Delivery other) {
    PathWords own = words(original(one));
    PathWords theirs = words(original(other));
    return own.namesSameFile(theirs)
        ? RelativeOrder.of(Boolean.compare(own.isRevised(), theirs.isRevised()))
        : RelativeOrder.SAME;
  }

  PathWords words(Delivery delivery) {
    return words.computeIfAbsent(delivery.id(), unused -> PathWords.of(delivery.path()));
  }

  RelativeOrder byWatermark(Delivery one, Delivery other) {
    Watermark own = believedWatermark(one);
    Watermark theirs = believedWatermark(other);
    return own == null || theirs == null || own.isTime() != theirs.isTime()
        ? RelativeOrder.UNRELATED
        : RelativeOrder.of(own.compareTo(theirs));
  }

  private @Nullable Watermark believedWatermark(Delivery delivery) {
    Watermark stated = log.watermarks().get(delivery.id());
    return stated != null && stated.isTime() && isAhead(stated.instant(), delivery, Load.FAR_AHEAD)
        ? null
        : stated;
  }

  /** Tells whether both state that they are from one day or drop, whatever else their paths add. */
  boolean statesSameDrop(Delivery one, Delivery other) {
    RelativeOrder byWatermark = byWatermark(one, other);
    if (byWatermark != RelativeOrder.UNRELATED && byWatermark != RelativeOrder.SAME) {
      return false;
    }
    boolean bothState = path(one).isStated() && path(other).isStated();
    return bothState ? drop(one).equals(drop(other)) : byWatermark == RelativeOrder.SAME;
  }

  /**
   * Tells whether its path or manifest belongs to one batch of data alone. The number in
   * changes_v2.csv or changes_001.csv may never change, so it counts only once another file has
   * another.
   */
  public boolean namesOneDrop(Delivery delivery) {
    PathPosition path = path(delivery);
    return path.isDated()
        || path.isCounted()
        || log.watermarks().containsKey(delivery.id())
        || (path.isStated()
            && all().stream()
                .map(other -> path.comparedTo(path(other)))
                .anyMatch(other -> other == RelativeOrder.EARLIER || other == RelativeOrder.LATER));
  }

  /** Returns the first date or number of its path, or nothing if it has none. */
  String drop(Delivery delivery) {
    PathPosition path = path(delivery);
    return path.earliest()
        .map(Instant::toString)
        .orElseGet(() -> path.numbers().stream().findFirst().map(String::valueOf).orElse(""));
  }

  /** Tells whether both state a position, and these differ. */
  boolean statesOtherPosition(Delivery one, Delivery other) {
    RelativeOrder byWatermark = byWatermark(one, other);
    boolean isOtherPath =
        path(one).isStated()
            && path(other).isStated()
            && path(one).comparedTo(path(other)) != RelativeOrder.SAME;
    return isOtherPath
        || (byWatermark != RelativeOrder.UNRELATED && byWatermark != RelativeOrder.SAME);
  }

  /**
   * Returns the deliveries that have been loaded or may yet be, in the order in which they apply.
   */
  public Sorted sorted() {
    if (sorted == null) {
      Stream<Delivery> kept = all().stream().filter(each -> !leftOut.contains(each.id()));
      sorted =
          new DeliverySorter(this, declared).sort(kept.filter(DeliveryOrder::applies).toList());
    }
    return sorted;
  }

  private static boolean applies(Delivery delivery) {
    DeliveryState state = delivery.state();
    return state.isOpen() || state == DeliveryState.PUBLISHED || state == DeliveryState.REPLACED;
  }

  /**
   * Deliveries in their order.
   *
   * @param places by delivery
   * @param doubts for those whose place is unclear, why that is and how to settle it
   */
  public record Sorted(Map<Long, Integer> places, Map<Delivery, OrderDoubt> doubts)
      implements Comparator<Delivery> {
    int place(long delivery) {
      return places.getOrDefault(delivery, -1);
    }

    @Override
    public int compare(Delivery one, Delivery other) {
      return Integer.compare(place(one.id()), place(other.id()));
    }
  }

  /** Returns the moment that its manifest states, or else its path. */
  Optional<Instant> time(Delivery delivery) {
    return watermark(delivery)
        .filter(Watermark::isTime)
        .map(Watermark::instant)
        .or(() -> path(delivery).start());
  }

  /** Returns why the moment that it states must be mistyped, if it is far ahead of its arrival. */
  Optional<OrderDoubt> doubtAboutFuture(Delivery delivery) {
    String source = watermark(delivery).filter(Watermark::isTime).isPresent() ? "manifest" : "path";
    String doubt =
        "its %s dates it %s, more than %s days after it came, so it would outrank all that follows."
            + " Correct that date. If dates in paths mean something else, set 'order: arrival'"
            + " under 'from' in the contract";
    return time(delivery)
        .filter(time -> isAhead(time, delivery, Load.FAR_AHEAD))
        .map(time -> LocalDate.ofInstant(time, ZoneOffset.UTC))
        .map(day -> doubt.formatted(source, day, Load.FAR_AHEAD.toDays()))
        .map(
            text ->
                source.equals("path")
                    ? OrderDoubt.of(text, FileOrder.ARRIVAL)
                    : OrderDoubt.of(text));
  }
}
