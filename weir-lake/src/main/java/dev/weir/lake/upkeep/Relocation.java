package dev.weir.lake.upkeep;

import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.CatalogBinding;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.MultiTableCommit;

/** Makes a lake that was moved or copied usable where it is, in one transaction. */
public final class Relocation {
  private Relocation() {}

  /** Says what was done. Nothing has changed if the lake was usable as it was. */
  public record Result(String from, String to, boolean changed) {}

  /** With {@code takeOver}, it goes ahead even if the lake at the old place loses its catalog. */
  public static Result execute(Settings settings, boolean takeOver) {
    try (Lake lake = Lake.requireAnywhere(settings)) {
      CatalogBinding binding = lake.binding();

      String root = binding.root();
      if (!binding.isMisplaced()) {
        return new Result(root, root, false);
      }
      if (!takeOver) {
        binding.refuseShared();
      }
      try (Lease lease = Lease.acquire(lake.database(), settings.engine().progress())) {
        binding.migrate(lease);
        binding.refuseBehind();
        String from = binding.recordedRoot();
        settings.engine().progress().step("Rewriting the tables' paths");
        MultiTableCommit commit = lake.iceberg().relocateFrom(from);
        // Only now is it certain that the lake is at this place.
        binding.openLog(lease);
        commit.apply(lease, () -> binding.adopt());
        binding.mark();
        return new Result(from, root, true);
      }
    }
  }
}
