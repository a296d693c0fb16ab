package dev.weir.pipeline.collect;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.DeliveryInspector;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.plan.FolderChange;
import dev.weir.pipeline.plan.RecordOverlap;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RawCopyInspector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a new file, or a new version of a folder, means at a path that has had deliveries.
 * It supersedes an open delivery only if it corrects it. If the sender always uses the same path, a
 * blocked delivery must not be lost to the next one.
 */
final class OverwrittenFile {
  private final Lake lake;
  private final Contract contract;
  private final DeliveryInspector contents;
  private final Delivery file;
  private final List<Delivery> superseded = new ArrayList<>();
  private @Nullable Delivery loaded;
  private @Nullable Delivery standing;

  /** The {@code earlier} deliveries are those at the same path, the oldest first. */
  OverwrittenFile(LakeView view, List<Delivery> earlier, Delivery file) {
    this.lake = view.lake();
    this.contract = view.contract(file.table());
    this.contents = new RawCopyInspector(view, new DeliveryReader(view));
    this.file = file;
    for (Delivery delivery : earlier) {
      if (delivery.isLoaded()) {
        loaded = delivery;
        standing = delivery;
      } else if (delivery.state().isOpen() && supersedes(delivery)) {
        superseded.add(delivery);
      } else if (delivery.state().isOpen()) {
        standing = delivery;
      }
    }
  }

  List<Delivery> superseded() {
    return superseded;
  }

  /** Putting back the bytes that were loaded withdraws a change, and is no new delivery. */
  boolean isNewDelivery() {
    return standing == null || !standing.sha256().equals(file.sha256());
  }

  private boolean supersedes(Delivery open) {
    if (open.isUndone()) {
      return false;
    }
    if (contract.redelivery() == Contract.Redelivery.REPLACE
        || lake.manifests().isUnconfirmed(open)
        || restoresLoaded()
        || contents.hasGrown(open, file)) {
      return true;
    }
    if (file.isFolder()) {
      FolderChange change = FolderChange.of(contents, open, file);
      if (change.keepsRecords() && (!change.exchangesFiles() || hasFailed(open))) {
        return true;
      }
    }
    boolean isOnlyFile = contract.redelivery() == Contract.Redelivery.BLOCK && loaded == null;
    if (!isOnlyFile && !hasFailed(open)) {
      return false;
    }
    if (LoadStrategy.of(contract).isSnapshot()) {
      return true;
    }
    // The next drop may come under a new manifest, which has not been read yet.
    DeliveryOrder order = LakeSnapshotReader.order(lake, contract);
    if (order.path(open).isStated()
        && order.namesOneDrop(open)
        && (loaded == null || compare(loaded, RecordOverlap::isCorrection).orElse(false))) {
      return true;
    }
    // If a file cannot be read, nothing shows whose records it had.
    return isMended(open).orElse(loaded == null);
  }

  /** The next window of a feed repeats most records too, but it drops some keys and adds others. */
  private Optional<Boolean> isMended(Delivery blocked) {
    long failed =
        lake.history().verdict(blocked).stream()
            .flatMap(verdict -> verdict.blockers().stream())
            .mapToLong(CheckResult::failedRows)
            .sum();
    return compare(blocked, overlap -> overlap.mends(failed));
  }

  /**
   * Applies a test to the overlap with an earlier file. The result is empty if their records cannot
   * be compared.
   */
  private Optional<Boolean> compare(Delivery earlier, Predicate<RecordOverlap> isCorrection) {
    return contents.content(earlier).bytes() == 0
        ? Optional.of(true)
        : contents
            .overlap(List.of(earlier), file)
            .map(overlap -> overlap.earlier() == 0 || isCorrection.test(overlap));
  }

  /**
   * A delivery that is blocked only as a redelivery, or for damage to its table, has not been
   * judged.
   */
  private boolean hasFailed(Delivery open) {
    return open.state() == DeliveryState.BLOCKED
        && lake.history().verdict(open).filter(OverwrittenFile::isUnjudged).isEmpty();
  }

  private static boolean isUnjudged(Verdict verdict) {
    return verdict.blockers().stream()
        .allMatch(result -> List.of(Verdict.REDELIVERY, Verdict.DAMAGED).contains(result.check()));
  }

  private boolean restoresLoaded() {
    // Every file starts with the header, so one without records proves nothing.
    return loaded != null
        && !Objects.equals(loaded.delivered(), 0L)
        && (contents.content(loaded).sha256().equals(contents.content(file).sha256())
            || contents.hasGrown(loaded, file));
  }
}
