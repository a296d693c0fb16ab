package dev.weir.report.docs;

import dev.weir.core.Plural;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Draws how one check ended in each of a table's latest batches, as SVG paths with a unit for each
 * batch. It is far smaller than a {@link BarChart}, so that every check can have one.
 */
record StatusStrip(int length, Map<Badge.Tone, String> paths, String words) {
  static StatusStrip of(String check, List<VerdictSummary> batches) {
    Map<Badge.Tone, String> paths = new java.util.EnumMap<>(Badge.Tone.class);
    List<Status> statuses =
        batches.stream()
            .flatMap(batch -> batch.point(check).stream())
            .map(VerdictSummary.Point::status)
            .toList();
    int start = 0;
    for (int end = 1; end <= statuses.size(); end++) {
      if (end == statuses.size() || statuses.get(end) != statuses.get(start)) {
        paths.merge(
            Badge.of(statuses.get(start), DeliveryState.PUBLISHED).tone(),
            "M" + start + " 1H" + end,
            String::concat);
        start = end;
      }
    }
    int passed = Collections.frequency(statuses, Status.PASSED);
    String words = "Passed " + passed + " of the last " + Plural.of(statuses.size(), "time");
    return new StatusStrip(statuses.size(), paths, words);
  }
}
