package dev.weir.lake.upkeep;

import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Bond;
import dev.weir.lake.catalog.Database;
import dev.weir.lake.catalog.Lease;

/** Makes a lake that was moved or copied usable where it is, in one transaction. */
public final class Relocate {
  private Relocate() {}

  /** Nothing has changed if the lake was usable as it was. */
  public record Result(String from, String to, boolean changed) {}

  /** With {@code takeOver}, even if the lake at the old place loses its catalog by that. */
  public static Result execute(Settings settings, boolean takeOver) {
    try (Lake lake = Lake.requireAnywhere(settings)) {
      Bond bond = lake.bond();
      Database database = lake.database();
      String root = bond.root();
      if (!bond.isMisplaced(database)) {
        return new Result(root, root, false);
      }
      if (!takeOver) {
        bond.refuseShared(database);
      }
      try (Lease lease = Lease.acquire(database, settings.engine().progress())) {
        bond.migrate(database, lease);
        String from = bond.recordedRoot(database);
        settings.engine().progress().step("Rewriting the tables' paths");
        lake.warehouse().repoint(from).apply(lease, () -> bond.adopt(database));
        bond.mark(database);
        return new Result(from, root, true);
      }
    }
  }
}
