package dev.weir.pipeline.read;

import dev.weir.core.contract.Contract;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathTimes;
import dev.weir.pipeline.plan.path.TablePaths;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells which day a delivery is about, so that a backfill is spread over its own days. */
public record DeliveryDays(Lake lake, Map<String, Contract> contracts) {

  /** Returns the date in its path, or else in its manifest's watermark. */
  private Optional<LocalDate> stated(Delivery delivery) {
    Contract contract =
        contracts.getOrDefault(delivery.table(), Contract.of(delivery.table(), List.of()));
    PathPosition path = new TablePaths(contract).position(delivery);
    if (path.readings().size() > 1) {
      path = LakeSnapshotReader.order(lake, contract).path(delivery);
    }
    Optional<LocalDate> day = path.readings().size() == 1 ? path.day() : Optional.empty();
    Instant now = lake.clock().instant();
    return day.or(
        () -> lake.manifests().watermark(delivery).flatMap(its -> PathTimes.dayIn(its, now)));
  }

  /** Returns the day that it states, or else the one on which it came. */
  public LocalDate of(Delivery delivery) {
    return stated(delivery).orElseGet(() -> dayOf(delivery.arrivedAt()));
  }

  public static LocalDate dayOf(String moment) {
    return LocalDate.ofInstant(Instant.parse(moment), ZoneOffset.UTC);
  }
}
