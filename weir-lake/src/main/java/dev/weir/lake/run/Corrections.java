package dev.weir.lake.run;

import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Load;
import dev.weir.core.result.State;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Identities;
import dev.weir.lake.catalog.Manifests;
import dev.weir.lake.order.Comparison;
import dev.weir.lake.order.DeliveryOrder;
import dev.weir.lake.order.PathPosition;
import dev.weir.lake.order.PathWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares each open delivery with the earlier versions of its file. It may have grown, correct one
 * of them, be cut off, or be a further batch under the same name.
 */
final class Corrections {
  /** So few records may leave the end of a snapshot while nothing else in it changes. */
  private static final int FEW_RECORDS = 10;

  /** Each costs reading a file. */
  private static final int MOST_COMPARED = 3;

  private final LoadPlan plan;
  private final DeliveryOrder order;
  private final DeliveryContents contents;
  private final Contract contract;

  /** Published, or planned before the delivery at hand; the latest last. */
  private final List<Delivery> standing = new ArrayList<>();

  private final Map<String, List<Delivery>> byPath = new HashMap<>();
  private final Map<String, List<Delivery>> byDrop = new HashMap<>();
  private final Map<Long, PathWords> words = new HashMap<>();

  Corrections(LoadPlan plan) {
    this.plan = plan;
    this.order = plan.order();
    this.contents = plan.contents();
    this.contract = plan.contract();
  }

  void find() {
    List<Delivery> open = plan.open();
    if (!open.isEmpty()) {
      plan.published().stream().sorted(order.sorted()).forEach(this::add);
    }
    for (Delivery delivery : open) {
      compare(delivery);
      plan.replaced(delivery).forEach(this::remove);
      add(delivery);
    }
  }

  private List<List<Delivery>> listsOf(Delivery delivery) {
    return List.of(
        standing,
        byPath.computeIfAbsent(delivery.path(), unused -> new ArrayList<>()),
        byDrop.computeIfAbsent(order.drop(delivery), unused -> new ArrayList<>()));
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
      if (isCutOff(delivery, earlier, order.statesSameDrop(delivery, earlier))) {
        return;
      }
      if (corrects(delivery, earlier)) {
        if (earlier.state().isOpen() && !earlier.isUndone()) {
          remove(earlier);
          plan.close(earlier, State.SUPERSEDED, "It was corrected by " + delivery + ".");
          plan.place(delivery, earlier);
          compare(delivery);
        } else {
          plan.place(delivery, earlier);
          plan.replace(delivery, List.of(earlier));
          doubtIfLastLineIsCut(delivery);
        }
        return;
      }
    }
    if (plan.mode() == Load.Mode.APPEND) {
      compareAppended(delivery, atPath);
    } else if (plan.mode() == Load.Mode.REPLACE) {
      last(standing).ifPresent(current -> compareSnapshot(delivery, current, last(atPath)));
    }
    doubtIfLastLineIsCut(delivery);
  }

  /** The deliveries of the same drop under a similar name, the latest first. */
  private List<Delivery> namesakes(Delivery delivery) {
    List<Delivery> found = new ArrayList<>();
    List<Delivery> drop = byDrop.getOrDefault(order.drop(delivery), List.of());
    for (int i = drop.size() - 1; i >= 0 && found.size() < MOST_COMPARED && !addsRows(); i--) {
      Delivery other = drop.get(i);
      if (!other.path().equals(delivery.path())
          && words(other).resembles(words(delivery))
          && order.compare(delivery, other) != Comparison.EARLIER) {
        found.add(other);
      }
    }
    return found;
  }

  private PathWords words(Delivery delivery) {
    return words.computeIfAbsent(delivery.id(), unused -> PathWords.of(delivery.path()));
  }

  private boolean addsRows() {
    return plan.mode() == Load.Mode.APPEND && contract.redelivery() == Contract.Redelivery.APPEND;
  }

  private boolean corrects(Delivery delivery, Delivery earlier) {
    boolean isSamePath = earlier.path().equals(delivery.path());
    if (contents.hasGrown(earlier, delivery)) {
      // The snapshot of an export has more rows than its last file.
      return plan.parts(earlier).isEmpty() && (isSamePath || contents.count(earlier) > 0);
    }
    boolean isRevision = !isSamePath && words(delivery).namesSameFile(words(earlier));
    // A path with no date or number may serve every night, with the last few days' records in it.
    if (plan.mode() == Load.Mode.REPLACE
        || addsRows()
        || !(order.statesSameDrop(delivery, earlier)
            || (isRevision && !words(delivery).revision().isEmpty()))) {
      return false;
    }
    return contents
        .overlap(List.of(earlier), delivery)
        .filter(isSamePath || isRevision ? Overlap::isCorrection : Overlap::repeatsMost)
        .isPresent();
  }

  private void compareAppended(Delivery delivery, List<Delivery> atPath) {
    if (addsRows()) {
      return;
    }
    // Where keys are unique, their check finds a file that has all records so far once more.
    List<Delivery> rivals =
        !atPath.isEmpty() || !Overlap.declaredKey(contract).isEmpty()
            ? atPath
            : last(standing)
                .filter(latest -> contents.hasGrown(latest, delivery) && contents.count(latest) > 1)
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
              ? "it begins with all records of " + rival
              : "other bytes were loaded from this path as delivery " + rival.id());
    }
  }

  static void doubtRedelivery(LoadPlan plan, Delivery delivery, String found) {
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
    if (order.compare(delivery, current) == Comparison.EARLIER && atPath.isEmpty()) {
      return;
    }
    PathPosition path = order.path(delivery);
    if (isCutOff(delivery, current, false)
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
        .map(Overlap::difference)
        .orElse(Long.MAX_VALUE);
  }

  /** Blocks a delivery that is only the beginning of an earlier one, unless that may be meant. */
  private boolean isCutOff(Delivery delivery, Delivery earlier, boolean isSameDrop) {
    DeliveryContents.Shortfall cut = contents.shortfall(earlier, delivery).orElse(null);
    if (cut == null || isConfirmed(delivery)) {
      return false;
    }
    String found = "it is only the beginning of " + earlier + ", and ";
    if (cut.endsInsideLine()) {
      doubtCut(delivery, found + "ends inside a line. Have the whole file sent again");
      return true;
    }
    // A file without records has its own rules, and under append so has any other at a loaded path.
    boolean losesMany =
        isSameDrop
            ? cut.missingLines() >= Math.max(1, Math.min(2, cut.lines() - 1))
            : cut.missingLines() >= FEW_RECORDS && plan.mode() == Load.Mode.REPLACE;
    if (!losesMany
        || cut.lines() < 2
        || contract.load().allowsLoss()
        || (plan.mode() == Load.Mode.APPEND
            && contract.redelivery() != Contract.Redelivery.BLOCK)) {
      return false;
    }
    doubtCut(
        delivery,
        found
            + "lacks the last "
            + Plural.of(cut.missingLines(), "line")
            + ". Have the whole file sent again. If those records are meant to go, set '"
            + (plan.mode() == Load.Mode.APPEND ? "redelivery: replace" : "allow_loss: true")
            + "' in the contract");
    return true;
  }

  /** A sender that ends every file with a line break has not finished one that lacks it. */
  private void doubtIfLastLineIsCut(Delivery delivery) {
    Identities.Content own = contents.of(delivery);
    if (own.ending() != Identities.Ending.NO_LINE_BREAK || standing.isEmpty()) {
      return;
    }
    boolean shrinks =
        plan.mode() == Load.Mode.REPLACE
            && own.bytes() + 2 < contents.of(last(standing).orElseThrow()).bytes();
    int needed = shrinks ? 1 : 2;
    long ended =
        standing.subList(Math.max(0, standing.size() - needed), standing.size()).stream()
            .filter(other -> contents.of(other).ending() == Identities.Ending.LINE_BREAK)
            .count();
    if (ended == needed && !isConfirmed(delivery) && !contract.load().allowsLoss()) {
      doubtCut(
          delivery,
          "its last line has no line break, unlike that of the files before it, so it may be cut"
              + " off. Have the whole file sent again or, if it is whole, end it with a line"
              + " break");
    }
  }

  private boolean isConfirmed(Delivery delivery) {
    return plan.run()
        .lake()
        .manifests()
        .of(delivery)
        .filter(Manifests.Listing::confirmed)
        .isPresent();
  }

  private void doubtCut(Delivery delivery, String finding) {
    plan.doubt(delivery, "cut_off", "a file must be whole", finding);
  }
}
