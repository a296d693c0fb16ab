package dev.weir.pipeline.plan;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides which delivery each new file is and where it belongs. This class has the rules that all
 * kinds of {@code load} share, and its three subclasses have those that differ.
 */
abstract sealed class FileRules permits AppendRules, MergeRules, ReplaceRules {
  final TablePlan plan;
  final DeliveryInspector files;
  final DeliveryOrder order;
  final Contract contract;
  final LoadStrategy load;
  final TruncatedFiles cuts;

  FileRules(TablePlan plan, DeliveryInspector files) {
    this.plan = plan;
    this.files = files;
    this.order = plan.order();
    this.contract = plan.contract();
    this.load = LoadStrategy.of(contract);
    this.cuts = new TruncatedFiles(this, plan, files);
  }

  static FileRules of(TablePlan plan, DeliveryInspector files) {
    return switch (plan.contract().load().mode()) {
      case APPEND -> new AppendRules(plan, files);
      case MERGE -> new MergeRules(plan, files);
      case REPLACE -> new ReplaceRules(plan, files);
    };
  }

  final void apply() {
    if (!load.isSnapshot()) {
      closeEmptyParts();
    }
    new DuplicateFinder(this, plan, files, order).find();
    new CorrectionFinder(this).find();
    new RepeatedFiles(this, plan, files, order).find();
    settleOrder();
  }

  /** A part of no bytes cannot be read on its own, and adds nothing to the rest of its export. */
  private void closeEmptyParts() {
    for (Delivery delivery : plan.open()) {
      PathPosition.Part part = order.path(delivery).part();
      if (part != null
          && files.content(delivery).bytes() == 0
          && order.all().stream()
              .filter(other -> files.content(other).bytes() > 0)
              .map(other -> order.path(other).part())
              .anyMatch(its -> its != null && its.export().equals(part.export()))) {
        plan.close(delivery, DeliveryState.SUPERSEDED, "It is a part of an export, and is empty.");
      }
    }
  }

  /** Blocks the deliveries whose place among the others is unclear. */
  void settleOrder() {
    DeliveryOrder.Sorted sorted = order.sorted();
    for (Delivery delivery : plan.open()) {
      order
          .doubtAboutFuture(delivery)
          .or(() -> Optional.ofNullable(sorted.doubts().get(delivery)))
          .ifPresent(doubt -> plan.doubtOrder(delivery, doubt));
    }
  }

  /** Tells whether the contract says that every file adds its rows, whatever it repeats. */
  boolean addsEveryFile() {
    return false;
  }

  /**
   * Returns the setting that lets a file lack records of its earlier version, or nothing if it is
   * set.
   */
  Optional<String> settingForShorterFile() {
    return contract.load().allowsLoss() ? Optional.empty() : Optional.of("allow_loss: true");
  }

  /**
   * Tells whether a file is a copy of a twin with the same content, although their names are
   * unalike.
   */
  boolean isCopyUnderOtherName(Delivery delivery, Delivery twin) {
    return order.path(twin).isStated()
        || order.all().stream()
            .filter(other -> other.id() > twin.id() && other.id() < delivery.id())
            .noneMatch(other -> isLoadedOrOpen(other) && other.state() != DeliveryState.DUPLICATE);
  }

  /** Settles a file that has the content of a twin and is not known to be its copy. */
  void onRepeatedContent(Delivery delivery, Delivery twin, String finding) {
    if (!order.statesOtherPosition(delivery, twin)
        && order.path(delivery).part() == null
        && !namesOtherThing(delivery, twin)) {
      doubtIfOld(delivery, finding + ", and later deliveries have come since");
    }
  }

  /** Settles a loaded file that was moved to a path which gives its rows other values. */
  void onOtherValues(Delivery delivery, Delivery original, String finding) {
    if (!load.isSnapshot()) {
      doubtIfOld(delivery, finding);
    }
  }

  /** Settles an archive that holds both new files and files that have come before. */
  void onMixedArchive(Delivery archive, String finding) {}

  /** Looks again at a file that has been found to correct a loaded one. */
  void onCorrection(Delivery delivery, Delivery corrected, List<Delivery> standing) {}

  /**
   * Settles a file that corrects no other. The deliveries {@code atPath} had its path before it.
   */
  void onNewFile(Delivery delivery, List<Delivery> atPath, CorrectionFinder earlier) {}

  /** Tells whether a delivery's records are in the table or on their way there. */
  static boolean isLoadedOrOpen(Delivery delivery) {
    return delivery.state() != DeliveryState.SKIPPED
        && delivery.state() != DeliveryState.SUPERSEDED;
  }

  /** Two stores may well have the same stock, so store_7.csv is no copy of store_8.csv. */
  final boolean namesOtherThing(Delivery delivery, Delivery other) {
    return !order.path(delivery).things().equals(order.path(other).things())
        || !order.haveSameValues(delivery, other);
  }

  final boolean shares(Delivery earlier, Delivery later, Predicate<RecordOverlap> enough) {
    return files.overlap(List.of(earlier), later).filter(enough).isPresent();
  }

  /**
   * Blocks a file that may take the table back to older values, unless the contract allows that.
   */
  final void doubtIfOld(Delivery delivery, String found) {
    if (!contract.load().allowsLoss()) {
      plan.doubtOrder(
          delivery,
          found
              + ". If it is only a repeat, skip it. If the table is meant to go back to these"
              + " values, set 'allow_loss: true' in the contract");
    }
  }
}
