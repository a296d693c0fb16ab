package dev.weir.pipeline.plan;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathWords;
import java.util.List;
import java.util.Optional;

/** Plans the files under {@code load: append}, where loading one twice would double its rows. */
final class AppendRules extends FileRules {
  private final Contract.Redelivery redelivery;

  AppendRules(TablePlan plan, DeliveryInspector files) {
    super(plan, files);
    this.redelivery = contract.redelivery();
  }

  /** Appended rows are the same in any order, but a manifest's watermark moves the table's. */
  @Override
  void settleOrder() {
    for (Delivery delivery : plan.open()) {
      order
          .watermark(delivery)
          .flatMap(unused -> order.doubtAboutFuture(delivery))
          .ifPresent(doubt -> plan.doubtOrder(delivery, doubt));
    }
  }

  @Override
  boolean addsEveryFile() {
    return redelivery == Contract.Redelivery.APPEND;
  }

  @Override
  Optional<String> settingForShorterFile() {
    return redelivery == Contract.Redelivery.BLOCK
        ? Optional.of("redelivery: replace")
        : Optional.empty();
  }

  @Override
  boolean isCopyUnderOtherName(Delivery delivery, Delivery twin) {
    return redelivery == Contract.Redelivery.REPLACE
        || !RecordOverlap.declaredKey(contract).isEmpty()
        || (files.isGone(twin)
            && PathWords.ofName(twin.path()).namesSameFile(PathWords.ofName(delivery.path())));
  }

  @Override
  void onRepeatedContent(Delivery delivery, Delivery twin, String finding) {
    boolean isLoaded = twin.state() == DeliveryState.PUBLISHED || twin.state().isOpen();
    settleRedelivery(delivery, isLoaded ? List.of(twin) : List.of(), finding);
  }

  @Override
  void onOtherValues(Delivery delivery, Delivery original, String finding) {
    onRepeatedContent(delivery, original, finding);
  }

  @Override
  void onMixedArchive(Delivery archive, String finding) {
    if (!addsEveryFile()) {
      doubt(archive, finding + ". Deliver it without that file");
    }
  }

  @Override
  void onNewFile(Delivery delivery, List<Delivery> atPath, CorrectionFinder earlier) {
    if (!atPath.isEmpty()) {
      settleRedelivery(
          delivery,
          atPath,
          "other bytes were loaded from this path as delivery "
              + atPath.get(atPath.size() - 1).id());
    } else if (!addsEveryFile() && RecordOverlap.declaredKey(contract).isEmpty()) {
      // If keys must be unique, that check finds a file that repeats earlier records.
      earlier
          .latest()
          .filter(latest -> order.haveSameValues(latest, delivery))
          .filter(latest -> files.hasGrown(latest, delivery) && files.count(latest) > 1)
          .or(() -> earlier.nearCopy(delivery))
          .ifPresent(
              rival ->
                  settleRedelivery(delivery, List.of(rival), "it repeats records of " + rival));
    }
  }

  private void settleRedelivery(Delivery delivery, List<Delivery> repeated, String finding) {
    if (redelivery == Contract.Redelivery.REPLACE) {
      plan.replace(delivery, repeated);
    } else if (redelivery == Contract.Redelivery.BLOCK) {
      doubt(
          delivery,
          finding
              + ". In the contract, set 'redelivery: replace' if this one takes its place, or"
              + " 'redelivery: append' if it adds rows. If each file is the whole table, set 'load:"
              + " replace' instead");
    }
  }

  private void doubt(Delivery delivery, String finding) {
    plan.doubt(delivery, Verdict.REDELIVERY, "a delivery must be new", finding);
  }
}
