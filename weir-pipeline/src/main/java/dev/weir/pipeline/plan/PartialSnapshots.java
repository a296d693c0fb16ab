package dev.weir.pipeline.plan;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathLabels;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Blocks a snapshot that may be only a part of its table, and so would replace the other parts. */
record PartialSnapshots(
    TablePlan plan,
    DeliveryInspector inspector,
    DeliveryOrder order,
    SnapshotGroups groups,
    SnapshotVersions versions) {
  /** Compares each open snapshot with the one before it. The first is compared with the table's. */
  void find(@Nullable Delivery current) {
    Delivery before = current;
    for (Delivery next : plan.open().stream().sorted(order.sorted()).toList()) {
      if (next.isUndone() || order.watermark(next).isPresent()) {
        continue;
      }
      if (before != null && !versions.areAllWhole() && mayBeParts(before, next)) {
        // Of two that came together, neither is published.
        boolean isFirst = before.awaitsFirstLoad() && before.arrival() == next.arrival();
        versions.doubtParts(isFirst ? before : next, isFirst ? next : before);
        return;
      }
      if (before != null && !plan.contract().load().allowsLoss()) {
        doubtLostPartitions(before, next);
        doubtLateFiles(before, next);
      }
      before = next;
    }
  }

  /** Two versions of a table have keys in common, and two parts of it have none. */
  private boolean mayBeParts(Delivery first, Delivery next) {
    if (first.path().equals(next.path()) || areOneSnapshot(first, next)) {
      return false;
    }
    PathPosition path = order.path(first);
    boolean isLater = first.arrival() != next.arrival();
    boolean statesLater =
        order.statesOtherPosition(first, next) && (path.isDated() || path.certain() > 0);
    if (!statesLater && !partitionFolders(first).equals(partitionFolders(next))) {
      return true;
    }
    // Folders such as day=2026-03-01/ may hold a snapshot each, or divide one by its column day.
    boolean areOfTwoDays =
        path.isDated()
            && !path.day().equals(order.path(next).day())
            && folders(first).stream()
                .noneMatch(step -> step.contains("=") && !PathLabels.isPartition(step));
    boolean isNamedAsNext =
        statesLater
            || path.isStated() != order.path(next).isStated()
            || order.words(first).namesSameFile(order.words(next))
            || groups.isStatedWhole(next);
    if (areOfTwoDays || (isLater && isNamedAsNext)) {
      return false;
    }
    // Numbers that count deliveries are doubted only if they start at 0, as those of parts do, or
    // if the files are too large to differ in every key by chance.
    boolean isCounted = !path.isDated() && path.certain() > 0 && path.numbers().get(0).signum() > 0;
    boolean comparesKeys = isLater || path.isStated();
    return inspector
        .overlap(plan.files(first), next)
        .filter(overlap -> Math.min(overlap.earlier(), overlap.later()) >= (isCounted ? 3 : 1))
        .filter(its -> (its.isKeyKnown() || comparesKeys ? its.recurring() : its.repeated()) == 0)
        .isPresent();
  }

  /** Tells whether they have been compared file by file, or the later has the earlier's files. */
  private boolean areOneSnapshot(Delivery first, Delivery next) {
    List<?> snapshot = groups.snapshot(next);
    return (first.arrival() != next.arrival()
            && !snapshot.isEmpty()
            && snapshot.equals(groups.snapshot(first)))
        || plan.files(next).contains(first)
        || (next.isFolder()
            && inspector.files(next).stream().anyMatch(file -> file.path().equals(first.path())));
  }

  /** Returns folders such as {@code region=east}, of a snapshot that lies in only one of them. */
  private List<String> partitionFolders(Delivery snapshot) {
    List<List<String>> all =
        plan.files(snapshot).stream()
            .map(file -> Lists.filter(folders(file), PathLabels::isPartition))
            .distinct()
            .toList();
    return all.size() == 1 ? all.get(0) : List.of();
  }

  /** Partitions may come one by one, and the first must not replace the others. */
  private void doubtLostPartitions(Delivery before, Delivery next) {
    if (groups.isStatedWhole(next)
        || (next.isFolder() && groups.partition(next.path()).isEmpty())) {
      return;
    }
    Set<List<String>> own =
        new HashSet<>(Lists.map(plan.files(next), its -> groups.partition(its.path())));
    plan.files(before).stream()
        .filter(file -> !groups.partition(file.path()).isEmpty())
        .filter(file -> !own.contains(groups.partition(file.path())))
        .findFirst()
        .ifPresent(
            lost ->
                versions.doubtWhole(
                    next,
                    ("it has nothing in place of %s, whose rows it would remove. Deliver that part"
                            + " too. If each export comes whole in one folder, set 'delivery:"
                            + " folder' under 'from' in the contract. If the rows are meant to go,"
                            + " set 'allow_loss: true'")
                        .formatted(lost.path()),
                    ContractEdit.ofFrom("delivery", "folder").onlyIf("each export has a folder")));
  }

  /** A loaded folder may have been cleared away before its last files came. */
  private void doubtLateFiles(Delivery before, Delivery next) {
    if (next.isFolder()
        && before.path().equals(next.path())
        && order.namesOneDrop(next)
        && !plan.input().confirmed().contains(next.id())
        && !inspector.isMarkedWhole(next)
        && FolderChange.of(inspector, before, next).pairs().isEmpty()
        && inspector
            .overlap(List.of(before), next)
            .filter(its -> its.earlier() > 0 && its.recurring() == 0)
            .isPresent()) {
      versions.doubtWhole(
          next,
          ("it has none of the files and none of the keys of %s. If its files are further parts,"
                  + " put the earlier ones back. If it is whole, write a _SUCCESS marker into it or"
                  + " set 'allow_loss: true' in the contract")
              .formatted(before));
    }
  }

  private static List<String> folders(Delivery delivery) {
    return List.of(DataFile.beside(delivery.path(), "").split("/", -1));
  }
}
