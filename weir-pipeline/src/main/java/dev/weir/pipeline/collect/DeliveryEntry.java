package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.origin.Source;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.store.RawCopy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Enters a file or a folder that has been kept in the catalog. It is compared with the earlier ones
 * at its path before the transaction, because that can take long.
 */
final class DeliveryEntry {
  private final CollectContext context;
  private final String table;
  private final Source.Arrival file;
  private final RawCopy copy;
  private final @Nullable Delivery announced;
  private final OverwrittenFile overwritten;

  DeliveryEntry(CollectContext context, String table, Source.Arrival file, RawCopy copy) {
    this.context = context;
    this.table = table;
    this.file = file;
    this.copy = copy;
    List<Delivery> earlier = context.deliveries().atPath(table, file.path());
    this.announced =
        Lists.find(earlier, its -> its.isAbsent() && its.state().isOpen()).orElse(null);
    this.overwritten =
        new OverwrittenFile(
            context.view(),
            Lists.filter(earlier, its -> !its.isAbsent()),
            Delivery.unnumbered(table, file, copy, context.lake().clock()));
  }

  void write() {
    Lake lake = context.lake();
    for (Delivery old : overwritten.superseded()) {
      String noun = old.isFolder() ? "version of the folder" : "file";
      context.supersede(old, "A newer " + noun + " took its path.");
      context.notice(
          table, "a newer " + noun + " took the place of " + old + ", which was never published.");
    }
    if (!overwritten.isNewDelivery()) {
      return;
    }
    Optional<Delivery> first = overwritten.superseded().stream().findFirst();
    long arrival = first.map(Delivery::arrival).orElse(context.arrival());
    long id =
        announced == null ? lake.deliveries().add(table, file, arrival, copy) : announced.id();
    if (announced != null) {
      lake.deliveries().fill(announced, copy);
    }
    if (announced == null || announced.isFolder()) {
      file.modified().ifPresent(time -> lake.identities().setModified(id, time));
    }
    first.ifPresent(old -> lake.identities().setCorrection(id, old.id()));
  }
}
