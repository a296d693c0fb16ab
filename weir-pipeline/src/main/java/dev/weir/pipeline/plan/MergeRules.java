package dev.weir.pipeline.plan;

import dev.weir.core.origin.FileOrder;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.util.List;

/** Plans the files under {@code load: merge}, where a wrong order would undo newer changes. */
final class MergeRules extends FileRules {
  MergeRules(TablePlan plan, DeliveryInspector files) {
    super(plan, files);
  }

  @Override
  void onMixedArchive(Delivery archive, String finding) {
    doubtIfOld(archive, finding);
  }

  /** In a ring of names such as rates_1 to rates_7, new values for the same keys are the latest. */
  @Override
  void onCorrection(Delivery delivery, Delivery earlier, List<Delivery> standing) {
    PathPosition path = order.path(delivery);
    boolean mayBeRing =
        contract.origin().order() == FileOrder.AUTO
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
              + " corrects that file, or 'order: arrival' if names are used again for new data",
          FileOrder.PATH,
          FileOrder.ARRIVAL);
    }
  }
}
