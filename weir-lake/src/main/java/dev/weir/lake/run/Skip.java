package dev.weir.lake.run;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Lease;
import java.util.List;

/** Gives up on a delivery, so that it holds nothing any longer. Its raw copy stays. */
public final class Skip {
  private Skip() {}

  /** Skips the open delivery with this number or path. */
  public static Outcome execute(Settings settings, String which) {
    try (Lake lake = Lake.require(settings.lake());
        Lease lease = lake.lock(settings.engine().progress())) {
      List<Delivery> open = lake.deliveries().open();
      List<Delivery> named =
          open.stream()
              .filter(
                  delivery ->
                      which.equals(String.valueOf(delivery.id())) || which.equals(delivery.path()))
              .toList();
      if (named.size() != 1) {
        throw WeirException.invalid(
            named.isEmpty()
                ? "'"
                    + which
                    + "' is not a delivery that is blocked or waiting. "
                    + (open.isEmpty() ? "There are none." : "These are: " + Names.list(open) + ".")
                : "Several deliveries have that path. Give the number of one: "
                    + Names.list(named)
                    + ".");
      }
      Outcome skipped = named.get(0).outcome(State.SKIPPED, "It was skipped with weir skip.", null);
      lease.write(() -> lake.deliveries().update(skipped));
      return skipped;
    }
  }
}
