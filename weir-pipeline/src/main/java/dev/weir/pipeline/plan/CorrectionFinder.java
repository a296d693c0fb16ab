package dev.weir.pipeline.plan;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathWords;
import dev.weir.pipeline.plan.path.RelativeOrder;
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
 * of them, be cut off, or be a further batch under the same name. {@link RecordOverlap} has the
 * tests on records, which the collect step uses too when a file is overwritten before it was
 * loaded.
 */
public final class CorrectionFinder {

  /** The most files to compare a delivery with, since each must be read. */
  private static final int MOST_COMPARED = 3;

  private final FileRules rules;
  private final TablePlan plan;
  private final DeliveryInspector inspector;
  private final DeliveryOrder order;

  private final TruncatedFiles cuts;

  /** The deliveries that are published or planned before the one at hand, the latest last. */
  private final List<Delivery> standing = new ArrayList<>();

  private final Map<String, List<Delivery>> byPath = new HashMap<>();
  private final Map<String, List<Delivery>> byDrop = new HashMap<>();

  CorrectionFinder(FileRules rules) {
    this.rules = rules;
    this.plan = rules.plan;
    this.inspector = rules.files;
    this.order = plan.order();

    this.cuts = rules.cuts;
  }

  /**
   * Returns the first of the deliveries at its path that a delivery corrects, going by the path
   * alone. A path without a date may bring the next day's data, unless its file was never
   * published.
   */
  public static Optional<Delivery> firstVersion(Delivery delivery, List<Delivery> atPath) {
    boolean isDated = PathPosition.of(delivery).isDated();
    Delivery first = null;
    for (Delivery earlier : atPath) {
      if (earlier.id() < delivery.id()) {
        boolean isCorrected = isDated || earlier.state() == DeliveryState.SUPERSEDED;
        first = !isCorrected ? null : first == null ? earlier : first;
      }
    }
    return Optional.ofNullable(first);
  }

  void find() {
    List<Delivery> open = plan.open().stream().sorted(order.sorted()).toList();
    if (!open.isEmpty()) {
      order.all().stream().filter(Delivery::isLoaded).sorted(order.sorted()).forEach(this::add);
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

  /** Returns the last delivery that applies before the one at hand. */
  Optional<Delivery> latest() {
    return last(standing);
  }

  private void compare(Delivery delivery) {
    List<Delivery> atPath = List.copyOf(byPath.getOrDefault(delivery.path(), List.of()));
    if (!rules.load.isSnapshot()
        && last(atPath).filter(its -> its.state() == DeliveryState.JOINED).isPresent()) {
      plan.doubt(
          delivery,
          Verdict.REDELIVERY,
          "a delivery must be new",
          "this path was delivered together with its folder. To correct that, set 'delivery:"
              + " folder' under 'from' in the contract",
          ContractEdit.ofFrom("delivery", "folder"));
      return;
    }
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
        correct(earlier, delivery);
        return;
      }
    }
    rules.onNewFile(delivery, atPath, this);
    cuts.doubtLastLine(delivery, standing);
  }

  private void correct(Delivery earlier, Delivery delivery) {
    plan.place(delivery, earlier);
    if (!earlier.awaitsFirstLoad()) {
      plan.replace(delivery, List.of(earlier));
      cuts.doubtLastLine(delivery, standing);
      rules.onCorrection(delivery, earlier, standing);
      return;
    }
    remove(earlier);
    plan.close(earlier, DeliveryState.SUPERSEDED, "It was corrected by " + delivery + ".");
    // It takes over what the superseded file would have replaced.
    plan.replace(delivery, plan.replaced(earlier));
    if (plan.replaced(delivery).isEmpty()) {
      compare(delivery);
    } else {
      cuts.doubtLastLine(delivery, standing);
    }
  }

  /** Returns the deliveries of the same drop under a similar name, the latest first. */
  private List<Delivery> namesakes(Delivery delivery) {
    return sameDrop(
        delivery,
        other -> order.withCopies(other).stream().anyMatch(name -> resemble(name, delivery)));
  }

  private List<Delivery> sameDrop(Delivery delivery, Predicate<Delivery> isWanted) {
    List<Delivery> found = new ArrayList<>();
    List<Delivery> drop = byDrop.getOrDefault(order.drop(delivery), List.of());
    for (int i = drop.size() - 1;
        i >= 0 && found.size() < MOST_COMPARED && !rules.addsEveryFile();
        i--) {
      Delivery other = drop.get(i);
      if (order.haveSameValues(other, delivery)
          && isWanted.test(other)
          && !paths(other).contains(delivery.path())) {
        found.add(other);
      }
    }
    return found;
  }

  /**
   * Tells whether a file is named as a revision, as orders_fixed.csv and corrections/orders.csv are
   * of daily/orders.csv.
   */
  private boolean isRevision(Delivery delivery, Delivery earlier) {
    return order.words(delivery).isRevised()
        && !order.words(delivery).revision().equals(order.words(earlier).revision())
        && PathWords.ofName(delivery.path()).namesSameFile(PathWords.ofName(earlier.path()))
        && !rules.namesOtherThing(delivery, earlier);
  }

  /** Tells whether a file of a similar name has come in place of one that is gone. */
  private boolean isRenamed(Delivery delivery, Delivery earlier) {
    return earlier.arrival() < delivery.arrival()
        && !rules.namesOtherThing(delivery, earlier)
        && order.withCopies(earlier).stream()
            .anyMatch(name -> resemble(name, delivery) && inspector.isGone(name));
  }

  private boolean corrects(Delivery delivery, Delivery earlier) {
    boolean isSamePath = paths(earlier).contains(delivery.path());
    if (inspector.hasGrown(earlier, delivery)) {
      // The files of a snapshot are put together later.
      return earlier.state() != DeliveryState.JOINED
          && plan.parts(earlier).isEmpty()
          && (isSamePath || inspector.count(earlier) > 0);
    }
    boolean isRevision = !isSamePath && isRevision(delivery, earlier);
    boolean isSameFile = isSamePath || order.words(delivery).namesSameFile(order.words(earlier));
    // A path with no date or number may be used for every delivery, with the last few days' records
    // in it.
    if (rules.load.isSnapshot()
        || rules.addsEveryFile()
        || !(isRevision
            || (order.statesSameDrop(delivery, earlier)
                && order.namesOneDrop(earlier)
                && (isSameFile || isRenamed(delivery, earlier))))) {
      return false;
    }
    // A path that names only a month may do so too, and its keys then move on from one delivery to
    // the next.
    PathPosition path = order.path(earlier);
    boolean mayExchangeKeys = isRevision || path.hasDay() || path.isCounted();
    if (mayExchangeKeys
        && isSameFile
        && delivery.isFolder()
        && FolderChange.of(inspector, earlier, delivery).keepsRecords()) {
      return true;
    }
    return inspector
        .overlap(List.of(earlier), delivery)
        .filter(
            overlap -> overlap.isCorrection() || (isRevision && overlap.mends(overlap.earlier())))
        .filter(overlap -> isSameFile || isRevision || overlap.repeatsMost())
        .filter(overlap -> mayExchangeKeys || !overlap.exchangesKeys())
        .isPresent();
  }

  /** Another file of the same day that mostly repeats an earlier one may be its correction. */
  Optional<Delivery> nearCopy(Delivery delivery) {
    Optional<Delivery> revised =
        Lists.find(
            namesakes(delivery),
            other ->
                isRevision(delivery, other)
                    && rules.shares(other, delivery, RecordOverlap::sharesKeys));
    if (revised.isPresent()
        || order.path(delivery).part() != null
        || !order.path(delivery).hasDay()) {
      return revised;
    }
    PathWords own = PathWords.ofName(delivery.path());
    Predicate<PathWords> isAlike = name -> name.resembles(own) || name.differsOnlyInNumbers(own);
    Predicate<Delivery> isRival =
        other ->
            other.arrival() < delivery.arrival()
                && !rules.namesOtherThing(delivery, other)
                && isAlike.test(PathWords.ofName(other.path()));
    return Lists.find(
        sameDrop(delivery, isRival),
        other -> rules.shares(other, delivery, RecordOverlap::repeatsMost));
  }

  private boolean resemble(Delivery one, Delivery other) {
    return order.words(one).resembles(order.words(other));
  }
}
