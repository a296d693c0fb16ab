package dev.weir.pipeline.plan;

import dev.weir.core.contract.Contract;
import dev.weir.lake.catalog.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the plan of one table depends on, apart from the bytes of its files.
 *
 * @param deliveries those to plan: any published ones that are loaded again, and then the open ones
 * @param notReady by delivery, why one cannot be judged yet
 * @param confirmed the deliveries that a manifest has proved whole
 * @param unfinishedPath the path of a file that is still being written, if there is one
 */
public record TablePlanInput(
    Contract contract,
    List<Delivery> deliveries,
    DeliveryLog log,
    Map<Long, NotReady> notReady,
    Set<Long> confirmed,
    @Nullable String unfinishedPath) {
  public TablePlanInput {
    deliveries = List.copyOf(deliveries);
    notReady = Map.copyOf(notReady);
    confirmed = Set.copyOf(confirmed);
  }
}
