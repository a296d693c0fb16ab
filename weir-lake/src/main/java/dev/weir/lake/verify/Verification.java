package dev.weir.lake.verify;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.catalog.database.CatalogReport;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.upkeep.CatalogRepair;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Checks a whole lake. It works on a private copy of the catalog, so it takes no lock, needs no
 * right to write, and leaves a bucket's cache alone.
 */
public final class Verification {
  private Verification() {}

  public static VerifyReport execute(Settings settings) {
    CatalogReport catalog = CatalogRepair.check(settings);
    VerifyReport files = catalog.isUsable() ? checkFiles(settings) : checkFilesIfPossible(settings);
    List<Damage> ofCatalog =
        Lists.map(
            catalog.findings(),
            found ->
                new Damage(
                    found.path(),
                    Damage.Kind.CATALOG,
                    found.problem(),
                    List.of(),
                    List.of(),
                    List.of()));
    return new VerifyReport(
        files.releases(),
        files.files() + catalog.files(),
        files.bytes() + catalog.bytes(),
        Sql.concat(ofCatalog, files.damage()),
        files.unchecked());
  }

  /** Damage to the catalog can make its readers fail in any way. */
  private static VerifyReport checkFilesIfPossible(Settings settings) {
    try {
      VerifyReport report = checkFiles(settings);
      String doubt =
          "Whether the other findings are complete and right, because they rest on the damaged"
              + " catalog.";
      return report.with(report.damage(), Sql.concat(report.unchecked(), List.of(doubt)));
    } catch (RuntimeException unusable) {
      String all =
          "The tables and the raw copies, because only the catalog says which files they have. A"
              + " repair rebuilds the catalog, and then checks them.";
      return new VerifyReport(0, 0, 0, List.of(), List.of(all));
    }
  }

  private static VerifyReport checkFiles(Settings settings) {
    // Counting needs little, so a project on Spark need not start a cluster for it.
    EngineSettings engine =
        new EngineSettings(EngineProvider.DEFAULT, settings.engine().memoryBytes(), Progress.NONE);
    try (LakeOverlay before = LakeOverlay.ofAnywhere(settings);
        EngineSession session = engine.open(Scratch::temporary)) {
      if (before.lake().deliveries().nextNumber() == 1) {
        // The overlay of a lake that does not exist is empty, and that must not pass as sound.
        Lake.requireAnywhere(settings).close();
      }
      VerifyReport report =
          new LakeVerifier(before.lake(), session, settings.engine().progress()).verify();
      if (report.damage().isEmpty()) {
        return report;
      }
      try (LakeOverlay after = LakeOverlay.ofAnywhere(settings)) {
        return report.with(
            stillNeeded(report.damage(), before.lake(), after.lake()), report.unchecked());
      }
    }
  }

  /**
   * Leaves out the files that another command has given up meanwhile. Each takes a file out of the
   * catalog before it deletes it, so a file that the catalog still has is truly damaged.
   */
  private static List<Damage> stillNeeded(List<Damage> found, Lake before, Lake after) {
    List<String> paths = Lists.map(found, Damage::file);
    Set<String> gone = new HashSet<>(new ChecksumStore(before.database()).of(paths).keySet());
    gone.removeAll(new ChecksumStore(after.database()).of(paths).keySet());
    found.stream()
        .filter(damage -> damage.kind() == Damage.Kind.RAW_COPY)
        .forEach(damage -> gone.add(damage.file()));
    new RawFileIndex(after.database()).forEach(file -> gone.remove(file.path()));
    // A file without a checksum goes when its releases expire.
    Set<Long> kept = Set.copyOf(after.history().kept());
    return Lists.filter(
        found,
        damage ->
            !gone.contains(damage.file())
                && (damage.kind() == Damage.Kind.RAW_COPY
                    || damage.releases().isEmpty()
                    || damage.releases().stream().anyMatch(kept::contains)
                    || !new ChecksumStore(after.database()).of(List.of(damage.file())).isEmpty()));
  }
}
