package dev.weir.pipeline.plan;

import dev.weir.core.gate.RecordEdits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One use of {@code weir readmit}, as the lake keeps it for a replay to repeat.
 *
 * @param at the moment as of which its records are judged
 * @param parts in the order in which their deliveries were loaded
 */
public record Readmission(String at, List<Part> parts) {
  /**
   * The records of one delivery to judge again.
   *
   * @param positions null for all that are in quarantine and do not wait
   */
  public record Part(long delivery, @Nullable List<Long> positions, RecordEdits edits) {}

  public boolean hasEdits() {
    return parts.stream().anyMatch(part -> !part.edits().isEmpty());
  }
}
