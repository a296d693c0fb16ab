package dev.weir.lake.upkeep;

import dev.weir.core.WeirException;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.CatalogRecovery;
import dev.weir.lake.catalog.database.CatalogReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks and repairs a lake's catalog, before anything else can be judged by it. */
public final class CatalogRepair {
  private CatalogRepair() {}

  /** Compares the log's files with their checksums, and the catalog with the log. */
  public static CatalogReport check(Settings settings) {
    try (CatalogRecovery recovery = new CatalogRecovery(settings, Lake.rootOf(settings))) {
      return recovery.hasLake() ? recovery.check() : new CatalogReport(List.of(), true, 0, 0);
    } catch (IOException e) {
      throw WeirException.cannot("open the lake", e);
    }
  }

  /**
   * Rebuilds the catalog from the log or the log from the catalog, and returns a sentence for each
   * thing that it did. The caller must not hold the lake's lock.
   */
  public static List<String> execute(Settings settings) {
    CatalogRecovery.Result first = repair(settings);
    List<String> done = new ArrayList<>(first.done());
    if (first.pointsElsewhere()) {
      // Nobody else can be using a catalog that has just been rebuilt.
      Relocation.Result moved = Relocation.execute(settings, first.isRebuilt());
      done.add("Relocated the lake from " + moved.from() + " to " + moved.to() + ".");
    }
    if (first.isRebuilt() || first.pointsElsewhere()) {
      // Only now can the catalog mend its log.
      done.addAll(repair(settings).done());
    }
    return done;
  }

  private static CatalogRecovery.Result repair(Settings settings) {
    try (CatalogRecovery recovery = new CatalogRecovery(settings, folder(settings))) {
      return recovery.hasLake()
          ? recovery.repair()
          : new CatalogRecovery.Result(List.of(), false, false);
    } catch (IOException e) {
      throw WeirException.cannot("open the lake", e);
    }
  }

  /** A lake in a bucket may be new to this machine. */
  private static Path folder(Settings settings) throws IOException {
    return settings.remoteLake().isPresent()
        ? Lake.prepare(settings.lake())
        : Lake.rootOf(settings);
  }
}
