package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.util.List;

/** Plans the files under {@code load: replace}, so that the newest whole snapshot loads last. */
final class ReplaceRules extends FileRules {
  ReplaceRules(TablePlan plan, DeliveryInspector files) {
    super(plan, files);
  }

  @Override
  void settleOrder() {
    SnapshotGroups groups = new SnapshotGroups(this);
    SnapshotVersions versions = new SnapshotVersions(plan, files, order, groups);
    var byPath = Lists.groupBy(order.all(), Delivery::path);
    new SnapshotAssembler(this, plan, order, groups, versions, byPath).join();
    super.settleOrder();
    DeliveryOrder.Sorted sorted = order.sorted();
    Delivery current = plan.published().stream().max(sorted).orElse(null);
    for (Delivery delivery : plan.open()) {
      if (current != null
          && plan.doubts(delivery).isEmpty()
          && sorted.compare(delivery, current) < 0) {
        plan.closeOutdated(delivery, current);
      }
    }
    new PartialSnapshots(plan, files, order, groups, versions).find(current);
  }

  @Override
  void onNewFile(Delivery delivery, List<Delivery> atPath, CorrectionFinder earlier) {
    Delivery current = earlier.latest().orElse(null);
    if (current != null && delivery.isFolder() && files.files(delivery).contains(current)) {
      // The file was loaded on its own before, and its name may state more than its folder's.
      plan.place(delivery, current);
      return;
    }
    if (current == null
        || (atPath.isEmpty() && order.compare(delivery, current) == RelativeOrder.EARLIER)) {
      return;
    }
    PathPosition path = order.path(delivery);
    List<String> partition = order.paths().partition(delivery.path());
    if (!partition.equals(order.paths().partition(current.path()))
        || cuts.isCutOff(delivery, current, false)
        || !partition.isEmpty()
        || atPath.isEmpty()
        || path.isDated()
        || path.part() != null
        || order.watermark(delivery).isPresent()
        || contract.load().watermark() != null) {
      return;
    }
    Delivery old = atPath.get(atPath.size() - 1);
    if (!old.equals(current) && !order.statesSameDrop(old, current)) {
      compareAtOldPath(delivery, old, current);
    }
  }

  /**
   * Decides whether a file corrects an old snapshot, or is a new snapshot under a name that is used
   * again.
   */
  private void compareAtOldPath(Delivery delivery, Delivery old, Delivery current) {
    long fromOld = difference(old, delivery);
    long fromCurrent = difference(current, delivery);
    if (fromOld < fromCurrent) {
      plan.place(delivery, old);
    } else if (fromOld == fromCurrent && !contract.load().allowsLoss()) {
      String finding =
          "it has the path of %s, which is older than %s. If it corrects that old snapshot, skip"
              + " it. If it is the newest, deliver it under a new name or set 'allow_loss: true' in"
              + " the contract";
      plan.doubtOrder(delivery, finding.formatted(old, current));
    }
  }

  private long difference(Delivery earlier, Delivery later) {
    return files
        .overlap(List.of(earlier), later)
        .map(RecordOverlap::difference)
        .orElse(Long.MAX_VALUE);
  }
}
