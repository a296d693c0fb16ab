package dev.weir.lake.upkeep;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.SnapshotExpiry;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/** Expires old releases, and deletes the tables' files that no kept release needs. */
public final class Cleanup {
  private Cleanup() {}

  /**
   * Says what was done or, in a dry run, what would be.
   *
   * @param expired the number of releases that expired
   * @param kept the number of releases that stay; a follower may have left gaps between them
   */
  public record Result(
      boolean dryRun,
      long expired,
      long kept,
      long oldestRelease,
      long latestRelease,
      long files,
      long bytes) {}

  /** Changes nothing if a table is damaged, since an old release may be the way to repair it. */
  public static Result execute(Settings settings, RetentionPolicy retention, boolean dryRun) {
    return execute(settings, retention, dryRun, settings.engine().progress(), true);
  }

  /**
   * Cleans for a follower, whose other tables must not pile up releases while one is damaged. The
   * damaged table keeps all of its files.
   */
  public static Result executeAroundDamage(
      Settings settings, RetentionPolicy retention, Progress progress) {
    return execute(settings, retention, false, progress, false);
  }

  private static Result execute(
      Settings settings,
      RetentionPolicy retention,
      boolean dryRun,
      Progress progress,
      boolean refusesDamage) {
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(progress)) {
      ReleaseHistory history = lake.history();
      List<Long> expired = retention.expiring(history, lake.clock().instant());
      long latest = history.latestRelease();
      NavigableSet<Long> kept = new TreeSet<>(List.of(latest));
      history.superseded().forEach(release -> kept.add(release.release()));
      expired.forEach(kept::remove);
      progress.step("Finding unneeded files");
      LongPredicate isExpired = release -> release < latest && !kept.contains(release);
      SnapshotExpiry expiry = lake.iceberg().expire(isExpired, Project.tableNames(settings));
      if (refusesDamage && !expiry.damage().isEmpty()) {
        TableDamage damage = expiry.damage().get(0);
        throw WeirException.couldNotRun(
            damage.finding() + " Nothing was expired or deleted. " + damage.repair());
      }
      long staying = latest == 0 ? 0 : kept.size();
      if (!dryRun) {
        progress.step("Deleting");
        expiry.apply(lease, () -> history.expire(expired));
        lake.scratch().close();
        // A follower cleans each minute, so its log waits until a checkpoint is due.
        if (refusesDamage) {
          lease.compactLog();
        }
      }
      return new Result(
          dryRun, expired.size(), staying, kept.first(), latest, expiry.files(), expiry.bytes());
    }
  }
}
