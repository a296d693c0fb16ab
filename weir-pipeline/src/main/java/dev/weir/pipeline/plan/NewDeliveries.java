package dev.weir.pipeline.plan;

import dev.weir.core.due.Schedule;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the deliveries that brought a table new data, which are those that can meet a deadline. A
 * copy, a correction or a file of an earlier day does not.
 */
public final class NewDeliveries {
  /** A schedule with less time between its deadlines expects several deliveries for one date. */
  private static final Duration WITHIN_A_DAY = Duration.ofHours(20);

  private static final Duration WITHIN_A_MONTH = Duration.ofDays(27);

  private final DeliveryOrder order;
  private final Schedule schedule;

  /** A delivery with new data, and when its source says that it was written. */
  public record Found(Delivery delivery, Optional<Instant> modified) {}

  private NewDeliveries(DeliveryOrder order, Schedule schedule) {
    this.order = order;
    this.schedule = schedule;
  }

  /** Returns those among a table's files, in the order in which they came. */
  public static List<Found> among(DeliveryOrder order, Schedule schedule) {
    return new NewDeliveries(order, schedule).find();
  }

  /** A blocked delivery has come, and has an alert of its own. One that waits is not whole yet. */
  public static boolean hasCome(Delivery delivery) {
    DeliveryState state = delivery.state();
    return state.isOpen()
        ? state != DeliveryState.WAITING && !delivery.isAbsent()
        : state == DeliveryState.PUBLISHED || state == DeliveryState.REPLACED;
  }

  private List<Found> find() {
    List<Found> found = new ArrayList<>();
    Delivery newest = null;
    for (Delivery delivery :
        order.all().stream()
            .filter(NewDeliveries::hasCome)
            .map(this::firstVersion)
            .distinct()
            .sorted(Comparator.comparing(Delivery::arrivedAt).thenComparing(Delivery::id))
            .toList()) {
      if (newest == null || isNew(delivery, newest)) {
        found.add(new Found(delivery, order.modified(delivery)));
        newest = isBelievable(delivery) ? delivery : newest;
      }
    }
    return found;
  }

  /** A correction counts as the file that it corrects. A path without a date may be used daily. */
  private Delivery firstVersion(Delivery delivery) {
    Delivery original = order.original(delivery);
    boolean corrects =
        !original.equals(delivery)
            && (order.namesOneDrop(original)
                || !order.words(delivery).revision().equals(order.words(original).revision()))
            && !continuesPeriod(delivery);
    return corrects ? original : delivery;
  }

  private boolean isNew(Delivery delivery, Delivery newest) {
    return switch (order.compare(delivery, newest)) {
      case EARLIER -> mayBeIds(delivery, newest);
      case SAME -> continuesPeriod(delivery);
      case LATER -> !(order.words(delivery).isRevised() && order.statesSameDrop(delivery, newest));
      case UNRELATED, UNCLEAR -> true;
    };
  }

  /** Numbers that are far apart may be random, or come from a counter that began anew. */
  private boolean mayBeIds(Delivery one, Delivery other) {
    return order.byWatermark(one, other) == RelativeOrder.UNRELATED
        && !order.position(one).isDated()
        && order.position(one).gapTo(order.position(other)) > PathPosition.WIDEST_GAP;
  }

  /** Tells whether its path names the present day or month, which has several deadlines. */
  private boolean continuesPeriod(Delivery delivery) {
    PathPosition path = order.path(delivery);
    Instant taken = Instant.parse(delivery.arrivedAt());
    return path.earliest()
            .filter(day -> day.equals(day.truncatedTo(ChronoUnit.DAYS)))
            .filter(day -> taken.isBefore(day.plus(DeliveryOrder.JUST_AHEAD)))
            .isPresent()
        && schedule.spacing(taken).compareTo(path.hasDay() ? WITHIN_A_DAY : WITHIN_A_MONTH) < 0;
  }

  /** A mistyped date must not make all files until then look old. */
  private boolean isBelievable(Delivery delivery) {
    return order
        .time(delivery)
        .map(time -> !DeliveryOrder.isAhead(time, delivery, DeliveryOrder.JUST_AHEAD))
        .orElseGet(
            () -> order.position(delivery).isStated() || order.watermark(delivery).isPresent());
  }
}
