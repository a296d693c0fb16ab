package dev.weir.pipeline.plan;

import dev.weir.core.contract.Contract;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Load;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathWords;
import dev.weir.pipeline.plan.path.RelativeOrder;
import dev.weir.pipeline.read.RawCopyInspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Compares each open delivery with the earlier versions of its file. It may have grown, correct one
 * of them, be cut off, or be a further batch under the same name.
 */
final class CorrectionFinder {

  /** Each costs reading a file. */
  private static final int MOST_COMPARED = 3;

  private final TablePlan plan;
  private final DeliveryOrder order;
  private final RawCopyInspector contents;
  private final Contract contract;
  private final TruncatedFiles cuts;

  /** Published, or planned before the delivery at hand; the latest last. */
  private final List<Delivery> standing = new ArrayList<>();

  private final Map<String, List<Delivery>> byPath = new HashMap<>();
  private final Map<String, List<Delivery>> byDrop = new HashMap<>();

  CorrectionFinder(TablePlan plan) {
    this.plan = plan;
    this.order = plan.order();
    this.contents = plan.contents();
    this.contract = plan.contract();
    this.cuts = new TruncatedFiles(plan);
  }

  void find() {
    List<Delivery> open = plan.open().stream().sorted(order.sorted()).toList();
    if (!open.isEmpty()) {
      order.all().stream()
          .filter(
              each ->
                  each.state() == DeliveryState.PUBLISHED || each.state() == DeliveryState.JOINED)
          .sorted(order.sorted())
          .forEach(this::add);
    }
    for (Delivery delivery : open) {
      compare(delivery);
      plan.replaced(delivery).forEach(this::remove);
      if (!plan.isSettled(delivery)) {
        add(delivery);
      }
    }
  }

  private List<List<Delivery>> listsOf(Delivery delivery) {
    List<List<Delivery>> lists = new ArrayList<>(List.of(standing));
    lists.add(byDrop.computeIfAbsent(order.drop(delivery), unused -> new ArrayList<>()));
    paths(delivery)
        .forEach(path -> lists.add(byPath.computeIfAbsent(path, unused -> new ArrayList<>())));
    return lists;
  }

  /** A file that was moved may be corrected at its new path. */
  private Set<String> paths(Delivery delivery) {
    return order.withCopies(delivery).stream().map(Delivery::path).collect(Collectors.toSet());
  }

  private void add(Delivery delivery) {
    listsOf(delivery).forEach(list -> list.add(delivery));
  }

  private void remove(Delivery delivery) {
    listsOf(delivery).forEach(list -> list.remove(delivery));
  }

  private static Optional<Delivery> last(List<Delivery> deliveries) {
    return deliveries.stream().skip(Math.max(0, deliveries.size() - 1)).findFirst();
  }

  private void compare(Delivery delivery) {
    List<Delivery> atPath = List.copyOf(byPath.getOrDefault(delivery.path(), List.of()));
    for (Delivery earlier : Sql.concat(last(atPath).stream().toList(), namesakes(delivery))) {
      boolean isSameFile =
          atPath.contains(earlier)
              || order.words(delivery).namesSameFile(order.words(earlier))
              || isRenamed(delivery, earlier);
      if (cuts.isCutOff(delivery, earlier, isSameFile && order.statesSameDrop(delivery, earlier))) {
        return;
      }
      if (!atPath.contains(earlier) && order.compare(delivery, earlier) == RelativeOrder.EARLIER) {
        if (corrects(earlier, delivery) && !delivery.isUndone()) {
          plan.close(delivery, DeliveryState.SUPERSEDED, "It was corrected by " + earlier + ".");
          return;
        }
      } else if (corrects(delivery, earlier)) {
        if (earlier.state().isOpen() && !earlier.isUndone()) {
          remove(earlier);
          plan.close(earlier, DeliveryState.SUPERSEDED, "It was corrected by " + delivery + ".");
          plan.place(delivery, earlier);
          // It takes over what the superseded file would have replaced.
          plan.replace(delivery, plan.replaced(earlier));
          if (plan.replaced(delivery).isEmpty()) {
            compare(delivery);
          } else {
            cuts.doubtLastLine(delivery, standing);
          }
        } else {
          plan.place(delivery, earlier);
          plan.replace(delivery, List.of(earlier));
          cuts.doubtLastLine(delivery, standing);
          doubtIfNameCameRound(delivery, earlier);
        }
        return;
      }
    }
    if (plan.mode() == Load.Mode.APPEND) {
      compareAppended(delivery, atPath);
    } else if (plan.mode() == Load.Mode.REPLACE) {
      last(standing).ifPresent(current -> compareSnapshot(delivery, current, last(atPath)));
    }
    cuts.doubtLastLine(delivery, standing);
  }

  /** The deliveries of the same drop under a similar name, the latest first. */
  private List<Delivery> namesakes(Delivery delivery) {
    return sameDrop(
        delivery,
        other ->
            order.withCopies(other).stream()
                .anyMatch(name -> order.words(name).resembles(order.words(delivery))));
  }

  private List<Delivery> sameDrop(Delivery delivery, Predicate<Delivery> isWanted) {
    List<Delivery> found = new ArrayList<>();
    List<Delivery> drop = byDrop.getOrDefault(order.drop(delivery), List.of());
    for (int i = drop.size() - 1; i >= 0 && found.size() < MOST_COMPARED && !addsRows(); i--) {
      Delivery other = drop.get(i);
      if (isWanted.test(other) && !paths(other).contains(delivery.path())) {
        found.add(other);
      }
    }
    return found;
  }

  /** As orders_fixed.csv and corrections/orders.csv are of daily/orders.csv. */
  private boolean isRevision(Delivery delivery, Delivery earlier) {
    return order.words(delivery).isRevised()
        && !order.words(delivery).revision().equals(order.words(earlier).revision())
        && fileName(delivery).namesSameFile(fileName(earlier))
        && order.path(delivery).things().equals(order.path(earlier).things());
  }

  /** Whether a file of a similar name has come in place of one that is gone. */
  private boolean isRenamed(Delivery delivery, Delivery earlier) {
    return earlier.arrival() < delivery.arrival()
        && order.path(delivery).things().equals(order.path(earlier).things())
        && order.withCopies(earlier).stream()
            .anyMatch(
                name -> order.words(name).resembles(order.words(delivery)) && plan.isGone(name));
  }

  private static PathWords fileName(Delivery delivery) {
    return PathWords.of(DataFile.baseName(delivery.path()));
  }

  private boolean addsRows() {
    return plan.mode() == Load.Mode.APPEND && contract.redelivery() == Contract.Redelivery.APPEND;
  }

  private boolean corrects(Delivery delivery, Delivery earlier) {
    boolean isSamePath = paths(earlier).contains(delivery.path());
    if (contents.hasGrown(earlier, delivery)) {
      // The files of a snapshot are put together later.
      return earlier.state() != DeliveryState.JOINED
          && plan.parts(earlier).isEmpty()
          && (isSamePath || contents.count(earlier) > 0);
    }
    boolean isRevision = !isSamePath && isRevision(delivery, earlier);
    boolean isSameFile = isSamePath || order.words(delivery).namesSameFile(order.words(earlier));
    // A path with no date or number may serve every night, with the last few days' records in it.
    if (plan.mode() == Load.Mode.REPLACE
        || addsRows()
        || !(isRevision
            || (order.statesSameDrop(delivery, earlier)
                && order.namesOneDrop(earlier)
                && (isSameFile || isRenamed(delivery, earlier))))) {
      return false;
    }
    // So may one that names only a month, whose keys then move on from night to night.
    PathPosition path = order.path(earlier);
    boolean mayExchangeKeys = isRevision || path.hasDay() || path.isCounted();
    return contents
        .overlap(List.of(earlier), delivery)
        .filter(
            overlap -> overlap.isCorrection() || (isRevision && overlap.mends(overlap.earlier())))
        .filter(overlap -> isSameFile || isRevision || overlap.repeatsMost())
        .filter(overlap -> mayExchangeKeys || !overlap.exchangesKeys())
        .isPresent();
  }

  /** In a ring of names such as rates_1 to rates_7, new values for the same keys are the latest. */
  private void doubtIfNameCameRound(Delivery delivery, Delivery earlier) {
    PathPosition path = order.path(delivery);
    boolean mayBeRing =
        plan.mode() == Load.Mode.MERGE
            && plan.source().order() == FileOrder.AUTO
            && contract.load().watermark() == null
            && path.isStated()
            && !path.isDated()
            && !path.isCounted()
            && earlier.path().equals(delivery.path())
            && standing.stream()
                .anyMatch(other -> order.compare(earlier, other) == RelativeOrder.EARLIER);
    if (mayBeRing && shares(earlier, delivery, overlap -> overlap.repeated() == 0)) {
      plan.doubtOrder(
          delivery,
          "it has the path of "
              + earlier
              + " and none of its records. Under 'from' in the contract, set 'order: path' if it"
              + " corrects that file, or 'order: arrival' if names are used again for new data");
    }
  }

  /** Another file of the same day that mostly repeats an earlier one may be its correction. */
  private Optional<Delivery> nearCopy(Delivery delivery) {
    Optional<Delivery> revised =
        namesakes(delivery).stream()
            .filter(
                other ->
                    isRevision(delivery, other)
                        && shares(other, delivery, RecordOverlap::sharesKeys))
            .findFirst();
    if (revised.isPresent()
        || order.path(delivery).part() != null
        || !order.path(delivery).hasDay()) {
      return revised;
    }
    return sameDrop(
            delivery,
            other ->
                other.arrival() < delivery.arrival()
                    && order.path(other).things().equals(order.path(delivery).things())
                    && (fileName(other).resembles(fileName(delivery))
                        || fileName(other).differsOnlyInNumbers(fileName(delivery))))
        .stream()
        .filter(other -> shares(other, delivery, RecordOverlap::repeatsMost))
        .findFirst();
  }

  private boolean shares(Delivery earlier, Delivery later, Predicate<RecordOverlap> enough) {
    return contents.overlap(List.of(earlier), later).filter(enough).isPresent();
  }

  private void compareAppended(Delivery delivery, List<Delivery> atPath) {
    if (addsRows()) {
      return;
    }
    // Where keys are unique, their check finds a file that has all records so far once more.
    List<Delivery> rivals =
        !atPath.isEmpty() || !RecordOverlap.declaredKey(contract).isEmpty()
            ? atPath
            : last(standing)
                .filter(latest -> contents.hasGrown(latest, delivery) && contents.count(latest) > 1)
                .or(() -> nearCopy(delivery))
                .stream()
                .toList();
    if (rivals.isEmpty()) {
      return;
    }
    Delivery rival = rivals.get(rivals.size() - 1);
    if (contract.redelivery() == Contract.Redelivery.REPLACE) {
      plan.replace(delivery, rivals);
    } else {
      doubtRedelivery(
          plan,
          delivery,
          atPath.isEmpty()
              ? "it repeats records of " + rival
              : "other bytes were loaded from this path as delivery " + rival.id());
    }
  }

  static void doubtRedelivery(TablePlan plan, Delivery delivery, String found) {
    plan.doubt(
        delivery,
        Verdict.REDELIVERY,
        "a delivery must be new",
        found
            + ". In the contract, set 'redelivery: replace' if this one takes its place, or"
            + " 'redelivery: append' if it adds rows. If each file is the whole table, set 'load:"
            + " replace' instead");
  }

  private void compareSnapshot(Delivery delivery, Delivery current, Optional<Delivery> atPath) {
    if (order.compare(delivery, current) == RelativeOrder.EARLIER && atPath.isEmpty()) {
      return;
    }
    PathPosition path = order.path(delivery);
    if (cuts.isCutOff(delivery, current, false)
        || path.isDated()
        || path.part() != null
        || order.mark(delivery).isPresent()
        || contract.load().watermark() != null) {
      return;
    }
    atPath
        .filter(old -> !old.equals(current) && !order.statesSameDrop(old, current))
        .ifPresent(old -> compareAtOldPath(delivery, old, current));
  }

  /**
   * It is a correction of an old snapshot, or a new snapshot under a name that comes round again.
   */
  private void compareAtOldPath(Delivery delivery, Delivery old, Delivery current) {
    long fromOld = difference(old, delivery);
    long fromCurrent = difference(current, delivery);
    if (fromOld < fromCurrent) {
      plan.place(delivery, old);
    } else if (fromOld == fromCurrent && !contract.load().allowsLoss()) {
      plan.doubtOrder(
          delivery,
          "it has the path of "
              + old
              + ", which is older than "
              + current
              + ". If it corrects that old snapshot, skip it. If it is the newest, deliver it under"
              + " a new name or set 'allow_loss: true' in the contract");
    }
  }

  private long difference(Delivery earlier, Delivery later) {
    return contents
        .overlap(List.of(earlier), later)
        .map(RecordOverlap::difference)
        .orElse(Long.MAX_VALUE);
  }
}
