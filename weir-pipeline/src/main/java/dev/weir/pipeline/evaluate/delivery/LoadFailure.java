package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.gate.DamagedPages;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.Verdict;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The blocking verdict that has ended a {@link LoadAttempt}.
 *
 * @param delivery null if the table's waiting records have failed
 * @param together whether the fault may as well lie in an earlier open delivery of its table
 * @param orphans those of the verdict's findings that are about rows without parents
 */
record LoadFailure(
    String table,
    @Nullable Delivery delivery,
    Verdict verdict,
    boolean together,
    List<OrphanFinder.Finding> orphans) {
  LoadFailure(Delivery delivery, Verdict verdict) {
    this(delivery.table(), delivery, verdict, false, List.of());
  }

  /**
   * Does a step, and turns an error into a block of this delivery or of the table's waiting rows.
   */
  static Optional<LoadFailure> catching(
      LakeView view,
      String table,
      @Nullable Delivery delivery,
      Supplier<Optional<LoadFailure>> step) {
    Optional<LoadFailure> block;
    try {
      block = step.get();
    } catch (WeirException e) {
      Verdict verdict = Gate.stopped(e, view.contract(table));
      block = Optional.of(new LoadFailure(table, delivery, verdict, false, List.of()));
    }
    return block.map(found -> found.withDamagedFileNamed(view));
  }

  /** Does a step for each item, until one gives a block. */
  static <T> Optional<LoadFailure> first(List<T> items, Function<T, Optional<LoadFailure>> step) {
    return items.stream().map(step).filter(Optional::isPresent).findFirst().flatMap(block -> block);
  }

  LoadFailure with(Verdict other) {
    return new LoadFailure(table, delivery, other, together, orphans);
  }

  private LoadFailure withDamagedFileNamed(LakeView view) {
    if (delivery == null || verdict.exitCode() != ExitCode.COULD_NOT_RUN) {
      return this;
    }
    List<DataFile> files =
        Lists.map(FolderListing.filesOf(view.lake(), delivery), view.lake().raw()::file);
    Verdict named = DamagedPages.judge(view.session(), view.contract(table), files, verdict);
    return with(named);
  }
}
