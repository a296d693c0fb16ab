package dev.weir.pipeline.plan;

import dev.weir.core.NaturalOrder;
import dev.weir.core.origin.FileOrder;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sorts deliveries whose positions cannot all be compared. It takes them in the order of their
 * arrival, and puts each before the first one that is stated to be later.
 */
record DeliverySorter(DeliveryOrder order, FileOrder declared) {
  /** How far a late file's number may lie below all others before it is doubted. */
  private static final int WIDEST_FIRST_GAP = 3;

  /** Files that were written closer together may have been copied in any order. */
  private static final Duration ONE_COPY = Duration.ofSeconds(1);

  DeliveryOrder.Sorted sort(Collection<Delivery> some) {
    List<Delivery> sorted = new ArrayList<>();
    Map<Delivery, OrderDoubt> doubts = new HashMap<>();
    for (Delivery delivery : byArrival(some)) {
      int place = sorted.size();
      boolean isStated =
          order.position(delivery).isStated() || order.watermark(delivery).isPresent();
      for (int i = sorted.size() - 1; i >= 0 && isStated; i--) {
        RelativeOrder comparison = order.compare(delivery, sorted.get(i));
        if (comparison == RelativeOrder.UNCLEAR) {
          doubts.put(delivery, unclearDates(sorted.get(i)));
          doubts.putIfAbsent(sorted.get(i), unclearDates(delivery));
        }
        if (comparison == RelativeOrder.EARLIER) {
          place = i;
        } else if (comparison != RelativeOrder.UNRELATED) {
          break;
        }
      }
      Optional<OrderDoubt> doubt =
          place < sorted.size() ? doubtAboutLate(delivery, sorted, place) : Optional.empty();
      doubt.ifPresent(its -> doubts.putIfAbsent(delivery, its));
      // Format 1 loaded such a file as it came, and a replay must not undo that on a guess.
      sorted.add(doubt.isPresent() && delivery.release() != null ? sorted.size() : place, delivery);
    }
    Map<Long, Integer> places = new HashMap<>();
    sorted.forEach(delivery -> places.put(delivery.id(), places.size()));
    return new DeliveryOrder.Sorted(places, doubts);
  }

  /** Sorts by the run that first saw them, then by when they were written, and then by path. */
  private List<Delivery> byArrival(Collection<Delivery> some) {
    Map<Delivery, Instant> copies = new HashMap<>();
    Instant start = Instant.MIN;
    Instant last = Instant.MIN;
    for (Delivery delivery : some.stream().sorted(Comparator.comparing(this::written)).toList()) {
      start = written(delivery).isAfter(last.plus(ONE_COPY)) ? written(delivery) : start;
      last = written(delivery);
      copies.put(delivery, start);
    }
    return some.stream()
        .sorted(
            Comparator.<Delivery>comparingLong(delivery -> order.original(delivery).arrival())
                .thenComparing(copies::get)
                .thenComparing(delivery -> order.original(delivery).path(), NaturalOrder::compare)
                .thenComparingLong(delivery -> order.original(delivery).id())
                .thenComparingLong(Delivery::id))
        .toList();
  }

  private Instant written(Delivery delivery) {
    return order.modified(order.original(delivery)).orElse(Instant.EPOCH);
  }

  private static OrderDoubt unclearDates(Delivery other) {
    return OrderDoubt.of(
        "whether it comes before or after "
            + other
            + " depends on how the dates in their paths are read. Under 'from' in the contract, set"
            + " 'order: day_first', 'order: month_first' or 'order: year_first'",
        FileOrder.DAY_FIRST,
        FileOrder.MONTH_FIRST,
        FileOrder.YEAR_FIRST);
  }

  /** Returns a doubt if a late delivery cannot be trusted to belong at this place. */
  private Optional<OrderDoubt> doubtAboutLate(Delivery late, List<Delivery> sorted, int place) {
    Delivery next = sorted.get(place);
    Delivery latest = sorted.get(sorted.size() - 1);
    boolean isFirst = place == 0;
    if (next.arrival() >= late.arrival() || declared != FileOrder.AUTO) {
      return Optional.empty();
    }
    if (order
        .time(latest)
        .filter(time -> DeliveryOrder.isAhead(time, late, DeliveryOrder.JUST_AHEAD))
        .isPresent()) {
      return Optional.of(
          OrderDoubt.of(
              "it belongs before "
                  + latest
                  + ", whose date has not come yet. If that date is mistyped, undo that delivery"
                  + " with weir rollback and weir skip, and deliver it with the right date. If"
                  + " files are dated ahead on purpose, set 'order: path' under 'from' in the"
                  + " contract",
              FileOrder.PATH));
    }
    PathPosition own = order.position(late);
    PathPosition theirs = order.position(next);
    boolean isFar =
        !own.isDated()
            && order.byWatermark(late, next) != RelativeOrder.EARLIER
            && order.original(late).equals(late)
            && own.gapTo(theirs) > (isFirst ? WIDEST_FIRST_GAP : PathPosition.WIDEST_GAP);
    return isFar
        ? Optional.of(
            OrderDoubt.of(
                "the number in its path is far below that of "
                    + next
                    + ", which came earlier. Under 'from' in the contract, set 'order: path' if"
                    + " these numbers give the order of the files, or 'order: arrival' if they do"
                    + " not",
                FileOrder.PATH,
                FileOrder.ARRIVAL))
        : Optional.empty();
  }
}
