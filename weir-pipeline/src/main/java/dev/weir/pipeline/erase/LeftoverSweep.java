package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.lake.iceberg.SnapshotExpiry;
import dev.weir.lake.store.BucketStorage;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deletes all that a lake no longer needs, and so all that may still hold erased values. It needs
 * to know nothing of them, so any later {@code weir erase} finishes one that was killed.
 */
public final class LeftoverSweep {
  private LeftoverSweep() {}

  /** Returns the number of the tables' files that it has deleted. */
  public static long execute(Settings settings, Lake lake, Lease lease) {
    settings.engine().progress().step("Deleting the old files");
    // The lake's own reader remembers the releases as they were before the erasure.
    IcebergTables tables = new IcebergTables(lake.database(), lake.storage(), lake.damage());
    SnapshotExpiry unneeded = tables.expire(release -> false, Project.tableNames(settings));
    unneeded.apply(lease, () -> {});
    if (unneeded.files() > 0
        && tables.expire(release -> false, Project.tableNames(settings)).files() > 0) {
      throw WeirException.couldNotRun(
          "Cannot delete old files of the tables, so the erasure is not finished. Let Weir write to"
              + " all folders of %s, and repeat this command.",
          lake.storage().root());
    }
    RawErasure.sweep(lake);
    lake.scratch().close();
    lake.storage().bucket().ifPresent(BucketStorage::emptyCache);
    lease.purge();
    // The terms of an erasure name the tables that it has rewritten.
    List<String> rewritten =
        lake.decisions().all().stream()
            .filter(decision -> decision.kind() == Decision.Kind.ERASE)
            .flatMap(decision -> Stream.of(decision.terms().split(" ")))
            .toList();
    TableDamage damage =
        Lists.find(unneeded.damage(), each -> rewritten.contains(each.table())).orElse(null);
    if (damage != null) {
      throw WeirException.couldNotRun(
          "%s Its old files were not deleted, so the erasure is not finished. %s Then repeat this"
              + " command.",
          damage.finding(), damage.repair());
    }
    return unneeded.files();
  }
}
