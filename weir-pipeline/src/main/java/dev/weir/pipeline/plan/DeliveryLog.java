package dev.weir.pipeline.plan;

import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Watermark;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * All deliveries of one table, with what the catalog knows about their files. Each map has the
 * numbers of deliveries as its keys.
 *
 * @param watermarks what their manifests state
 * @param modified when their files were last written
 * @param corrections the delivery that each corrects or repeats
 * @param parts the other files of the export that each has loaded
 * @param manifests the hashes of their manifests
 */
public record DeliveryLog(
    List<Delivery> all,
    Map<Long, Watermark> watermarks,
    Map<Long, Instant> modified,
    Map<Long, Long> corrections,
    Map<Long, List<Long>> parts,
    Map<Long, String> manifests) {
  public DeliveryLog {
    all = List.copyOf(all);
    watermarks = Map.copyOf(watermarks);
    modified = Map.copyOf(modified);
    corrections = Map.copyOf(corrections);
    parts = Map.copyOf(parts);
    manifests = Map.copyOf(manifests);
  }

  static final DeliveryLog EMPTY =
      new DeliveryLog(List.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of());
}
