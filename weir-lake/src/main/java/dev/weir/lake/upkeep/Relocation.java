package dev.weir.lake.upkeep;

import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.CatalogBinding;
import dev.weir.lake.catalog.database.Lease;

/** Makes a lake that was moved or copied usable where it is, in one transaction. */
public final class Relocation {
  private Relocation() {}

  /** Says what was done. Nothing has changed if the lake was usable as it was. */
  public record Result(String from, String to, boolean changed) {}

  /**
   * Relocates the lake. With {@code takeOver}, it does so even if the lake at the old place loses
   * its catalog.
   */
  public static Result execute(Settings settings, boolean takeOver) {
    try (Lake lake = Lake.requireAnywhere(settings)) {
      CatalogBinding bond = lake.binding();

      String root = bond.root();
      if (!bond.isMisplaced()) {
        return new Result(root, root, false);
      }
      if (!takeOver) {
        bond.refuseShared();
      }
      try (Lease lease = Lease.acquire(lake.database(), settings.engine().progress())) {
        bond.migrate(lease);
        String from = bond.recordedRoot();
        settings.engine().progress().step("Rewriting the tables' paths");
        lake.iceberg().relocateFrom(from).apply(lease, () -> bond.adopt());
        bond.mark();
        return new Result(from, root, true);
      }
    }
  }
}
