package dev.weir.lake.verify;

import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.damage.Damage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks that the catalog accounts for every record of each published delivery. */
record DeliveryCounts(Lake lake) {
  List<Damage> miscounts() {
    List<Damage> damage = new ArrayList<>();
    long latest = lake.history().latestRelease();
    lake.history()
        .tables()
        .forEach(
            (table, state) -> {
              Map<Long, LoadRecord> loads = lake.loads().of(table, latest);
              for (Delivery delivery : lake.deliveries().published(table)) {
                problemOf(delivery, loads.remove(delivery.id()))
                    .ifPresent(
                        problem -> damage.add(miscount(table, delivery.id(), problem, latest)));
              }
              loads.values().stream()
                  .filter(LoadRecord::isLoaded)
                  .forEach(
                      load ->
                          damage.add(
                              miscount(
                                  table,
                                  load.delivery(),
                                  "as loaded, but not as published",
                                  latest)));
            });
    return damage;
  }

  private static Optional<String> problemOf(Delivery delivery, @Nullable LoadRecord load) {
    if (load == null || !load.isLoaded()) {
      return Optional.of("as published, but no release has loaded it");
    }
    if (!Objects.equals(delivery.loaded(), load.loaded())
        || !Objects.equals(delivery.quarantined(), load.quarantined())) {
      return Optional.of(
          "with %s loaded and %s quarantined records, but its release has %s and %s"
              .formatted(
                  delivery.loaded(), delivery.quarantined(), load.loaded(), load.quarantined()));
    }
    return Objects.equals(delivery.delivered(), load.loaded() + load.quarantined())
        ? Optional.empty()
        : Optional.of(
            "with %s delivered records, but %s loaded and %s quarantined"
                .formatted(delivery.delivered(), load.loaded(), load.quarantined()));
  }

  private static Damage miscount(String table, long delivery, String problem, long release) {
    return new Damage(
        "tables/" + table,
        Damage.Kind.COUNTS,
        "has delivery " + delivery + " in the catalog " + problem,
        List.of(table),
        List.of(release),
        List.of(delivery));
  }
}
