package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.input.PathColumns;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the open deliveries whose content has come before. A file that was renamed, moved, copied
 * or compressed is the same delivery. The same content under a later date or number is a new one.
 */
record DuplicateFinder(
    FileRules rules, TablePlan plan, DeliveryInspector inspector, DeliveryOrder order) {

  void find() {
    Set<Delivery> open = Set.copyOf(plan.open());
    Map<String, List<Delivery>> byContent = new HashMap<>();
    Map<String, Delivery> loadedAtPath = new HashMap<>();
    Map<String, Delivery> lastAtPath = new HashMap<>();
    for (Delivery delivery : open.isEmpty() ? List.<Delivery>of() : order.all()) {
      List<Delivery> sameBytes =
          byContent.computeIfAbsent(
              inspector.content(delivery).sha256(), unused -> new ArrayList<>());
      boolean isNew = open.contains(delivery) && !delivery.isUndone();
      List<Delivery> twins = isNew ? withSameRows(delivery, sameBytes) : List.of();
      if (!twins.isEmpty()) {
        Delivery atPath = loadedAtPath.get(delivery.path());
        Delivery last = lastAtPath.get(delivery.path());
        if (last != null && twins.contains(last) && !order.statesOtherPosition(delivery, last)) {
          plan.closeAsCopy(delivery, last);
        } else if (atPath == null) {
          settle(delivery, twins);
        } else {
          doubtIfRestored(delivery, atPath, twins);
        }
      }
      if (isNew && twins.isEmpty()) {
        settleMove(delivery, sameBytes);
        settleArchive(delivery, byContent);
      }
      if (isNew) {
        sameBytes.removeIf(plan::isSettled);
      }
      if (!plan.isSettled(delivery) && !delivery.isAbsent()) {
        sameBytes.add(0, delivery);
        if (FileRules.isLoadedOrOpen(delivery) && delivery.state() != DeliveryState.DUPLICATE) {
          lastAtPath.put(delivery.path(), delivery);
        }
      }
      if (delivery.isLoaded()) {
        loadedAtPath.put(delivery.path(), delivery);
      }
    }
  }

  /** The same bytes are other rows if their paths fill the columns with other values. */
  private List<Delivery> withSameRows(Delivery delivery, List<Delivery> sameBytes) {
    Map<List<?>, Long> own = sameBytes.isEmpty() ? Map.of() : pathValues(delivery);
    List<Delivery> same = Lists.filter(sameBytes, twin -> pathValues(twin).equals(own));
    if (!same.isEmpty() || sameBytes.isEmpty()) {
      return same;
    }
    // Two texts may spell one value, and a file may have a column that its folder names too.
    Delivery nearest =
        Lists.find(sameBytes, twin -> order.statesSameDrop(delivery, twin))
            .orElse(sameBytes.get(0));
    return rules.shares(
            nearest, delivery, its -> its.earlier() > 0 && its.repeated() == its.earlier())
        ? List.of(nearest)
        : List.of();
  }

  /** Counts its files by their content and the values of their paths, if those give any. */
  private Map<List<?>, Long> pathValues(Delivery delivery) {
    Map<List<?>, Long> counts = new HashMap<>();
    for (Delivery file : inspector.files(delivery)) {
      Map<String, PathColumns.Value> values = order.paths().values(file.path());
      if (!values.isEmpty()) {
        counts.merge(List.of(inspector.content(file).sha256(), values), 1L, Long::sum);
      }
    }
    return counts;
  }

  /** Settles a file that was renamed to other values, which may have mended its name. */
  private void settleMove(Delivery delivery, List<Delivery> sameBytes) {
    Delivery original =
        Lists.find(sameBytes, twin -> FileRules.isLoadedOrOpen(twin) && isMoved(delivery, twin))
            .orElse(null);
    if (original != null && original.awaitsFirstLoad()) {
      plan.close(original, DeliveryState.SUPERSEDED, "Its file is now " + delivery + ".");
    } else if (original != null && inspector.count(original) > 0) {
      rules.onOtherValues(
          delivery,
          original,
          "it is the file of " + original + ", moved to a path with other values");
    }
  }

  private boolean isMoved(Delivery delivery, Delivery twin) {
    return order.modified(twin).isPresent()
        && order.modified(twin).equals(order.modified(delivery))
        && order.watermark(twin).equals(order.watermark(delivery))
        && inspector.isGone(twin);
  }

  /** Settles a delivery whose content the {@code twins} have too. The latest twin comes first. */
  private void settle(Delivery delivery, List<Delivery> twins) {
    List<Delivery> elsewhere =
        twins.stream()
            .filter(twin -> !twin.path().equals(delivery.path()))
            // A delivery that an earlier run has planned may be the very file that superseded its
            // twin.
            .filter(
                twin -> FileRules.isLoadedOrOpen(twin) || delivery.state() == DeliveryState.PENDING)
            .toList();
    Delivery original = Lists.find(elsewhere, twin -> isCopy(delivery, twin)).orElse(null);
    if (original == null) {
      Delivery twin = Lists.find(elsewhere, FileRules::isLoadedOrOpen).orElse(null);
      if (twin != null && inspector.count(twin) > 0) {
        String how = twin.release() == null ? "sent" : "loaded";
        rules.onRepeatedContent(delivery, twin, "the same bytes were " + how + " as " + twin);
      }
    } else if (original.awaitsFirstLoad() && inspector.isGone(original)) {
      plan.close(original, DeliveryState.SUPERSEDED, "Its file is now " + delivery + ".");

      if (!order.path(delivery).isStated()) {
        plan.place(delivery, original);
      }
    } else if (isRedated(delivery, original)) {
      rules.doubtIfOld(delivery, "it is the file of " + original + " under another date");
    } else {
      plan.closeAsCopy(delivery, original);
      withdrawChanges(delivery, original);
    }
  }

  /** Closes a blocked change to a loaded file if the loaded file has come back under a new name. */
  private void withdrawChanges(Delivery copy, Delivery original) {
    for (Delivery change : plan.open()) {
      if ((original.release() != null || original.state() == DeliveryState.DUPLICATE)
          && change.state() == DeliveryState.BLOCKED
          && !change.isUndone()
          && order.statesSameDrop(change, copy)
          && order.words(change).resembles(order.words(copy))
          && order.namesOneDrop(change)
          && wasWrittenBefore(change, copy)
          && inspector.isGone(change)) {
        plan.close(change, DeliveryState.SUPERSEDED, "The loaded file came again as " + copy + ".");
      }
    }
  }

  /**
   * Tells whether a rename would move a loaded file past others. It may mend a date, or be a slip.
   */
  private boolean isRedated(Delivery delivery, Delivery original) {
    return rules.load.displacesRows()
        && order.path(delivery).isDated()
        && order.path(original).isDated()
        && order.words(delivery).differsOnlyInNumbers(order.words(original))
        && order.words(delivery).words().size() == order.words(original).words().size()
        && plan.published().stream()
            .filter(other -> !other.equals(original))
            .anyMatch(other -> order.compare(delivery, other) != order.compare(original, other));
  }

  /** Settles an archive, which may only bundle files that have already come one by one. */
  private void settleArchive(Delivery archive, Map<String, List<Delivery>> byContent) {
    List<String> entries = inspector.entries(archive);
    Predicate<Delivery> counts =
        twin ->
            FileRules.isLoadedOrOpen(twin)
                && order.haveSameValues(twin, archive)
                && inspector.count(twin) > 0;
    List<Delivery> known = new ArrayList<>();
    entries.forEach(
        sha256 ->
            Lists.find(byContent.getOrDefault(sha256, List.of()), counts).ifPresent(known::add));
    List<Delivery> loaded = new ArrayList<>();
    for (Delivery twin : known) {
      if (twin.awaitsFirstLoad() && inspector.isGone(twin)) {
        plan.close(twin, DeliveryState.SUPERSEDED, "Its file is now in " + archive + ".");
      } else {
        loaded.add(twin);
      }
    }
    if (loaded.isEmpty()) {
      return;
    }
    if (loaded.size() == entries.size()) {
      plan.close(
          archive,
          DeliveryState.DUPLICATE,
          "Its files have all come before, such as " + loaded.get(0) + ".");
    } else {
      rules.onMixedArchive(archive, "it holds new files, and also the file of " + loaded.get(0));
    }
  }

  private boolean isCopy(Delivery delivery, Delivery twin) {
    boolean isMoved = isMoved(delivery, twin);
    boolean isElsewhere = order.statesOtherPosition(delivery, twin);
    if (isElsewhere && !order.statesSameDrop(delivery, twin)) {
      return isMoved && FileRules.isLoadedOrOpen(twin);
    }
    PathWords own = order.words(delivery);
    PathWords theirs = order.words(twin);
    boolean isPart = rules.load.isSnapshot() && order.path(delivery).part() != null;
    // An unchanged part of the next export differs only in that export's id.
    boolean resembles = theirs.resembles(own) && (!isPart || theirs.hasSameNumbers(own));
    if (isElsewhere) {
      // An archive may add the day of archiving to a path.
      boolean isArchived =
          resembles && order.path(delivery).numbers().equals(order.path(twin).numbers());
      return isArchived || (isMoved && FileRules.isLoadedOrOpen(twin));
    }
    if (isMoved) {
      return true;
    }
    if (rules.addsEveryFile()) {
      return resembles && inspector.isGone(twin);
    }
    if (rules.load.isSnapshot() && rules.namesOtherThing(delivery, twin)) {
      return false;
    }
    if (resembles || !FileRules.isLoadedOrOpen(twin)) {
      return resembles;
    }
    // Every file without records looks the same, and so may a part of two exports.
    if (inspector.count(twin) == 0 || isPart) {
      return false;
    }
    return rules.isCopyUnderOtherName(delivery, twin);
  }

  /**
   * Blocks an old file that has been put back. If values really go back to what they were, the file
   * is newly written.
   */
  private void doubtIfRestored(Delivery delivery, Delivery atPath, List<Delivery> twins) {
    if (wasWrittenBefore(delivery, atPath)
        && rules.load.displacesRows()
        && !order.statesSameDrop(delivery, atPath)) {
      twins.stream()
          .filter(twin -> order.modified(twin).equals(order.modified(delivery)))
          .map(twin -> "it is the file of " + twin + " again, with its old time")
          .findFirst()
          .ifPresent(finding -> rules.doubtIfOld(delivery, finding));
    }
  }

  private boolean wasWrittenBefore(Delivery one, Delivery other) {
    return order
        .modified(one)
        .flatMap(own -> order.modified(other).filter(own::isBefore))
        .isPresent();
  }
}
