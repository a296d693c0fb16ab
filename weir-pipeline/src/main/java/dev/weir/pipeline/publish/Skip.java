package dev.weir.pipeline.publish;

import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.database.Lease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gives up on a delivery, so that it holds nothing any longer. Its raw copy stays. */
public final class Skip {
  private Skip() {}

  /**
   * Skips the open deliveries with these numbers or paths, or the waiting records of published
   * ones.
   */
  public static List<Outcome> execute(Settings settings, List<String> names, String reason) {
    Operator operator = Operator.of(settings, reason);
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress())) {
      Stream<Delivery> waiting =
          lake.history().tables().keySet().stream()
              .flatMap(table -> lake.loads().waiting(table).keySet().stream())
              .map(lake.deliveries()::byId);
      List<Delivery> open =
          Stream.concat(lake.deliveries().open().stream(), waiting)
              .distinct()
              .sorted(Comparator.comparingLong(Delivery::id))
              .toList();
      List<Delivery> named =
          names.stream()
              .map(which -> DeliveryNames.find(which, open, settings.root()))
              .distinct()
              .toList();
      List<Outcome> skipped = new ArrayList<>();
      lease.write(() -> named.forEach(delivery -> skipped.add(skip(delivery, lake, operator))));

      return skipped;
    }
  }

  private static Outcome skip(Delivery delivery, Lake lake, Operator operator) {
    boolean isPublished = delivery.state() == DeliveryState.PUBLISHED;
    String details =
        "Gave up " + (isPublished ? "the waiting records of " : "") + delivery.path() + ".";
    lake.decisions()
        .add(operator.decides(Decision.Kind.SKIP, delivery.table(), delivery.id(), details));
    if (isPublished) {
      lake.loads().abandon(delivery);
      String reason = "Its waiting records stay in quarantine for good.";
      return delivery.outcome(DeliveryState.PUBLISHED, reason, null, lake.clock());
    }
    String reason = "It was skipped with weir skip.";
    Outcome skipped = delivery.outcome(DeliveryState.SKIPPED, reason, null, lake.clock());
    lake.deliveries().update(skipped);
    return skipped;
  }
}
