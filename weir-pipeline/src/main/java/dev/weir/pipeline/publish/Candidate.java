package dev.weir.pipeline.publish;

import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.Decision;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A release that is ready to publish, with its outcomes. Sensitive values are not hidden yet.
 *
 * @param release null if no table changes
 * @param lineage the sources of the columns that were built or loaded
 * @param notices what to tell the user in any case
 * @param releaseNotices what to tell the user once it is published
 * @param isAbandoned whether it must not be published, because a table could not be rebuilt
 * @param moment what its products and checks took for now
 */
public record Candidate(
    @Nullable StagedRelease release,
    CatalogUpdate update,
    Map<ColumnName, Set<ColumnName>> lineage,
    List<String> notices,
    List<String> releaseNotices,
    boolean isAbandoned,
    Instant moment) {
  public Candidate {
    notices = List.copyOf(notices);
    releaseNotices = List.copyOf(releaseNotices);
    lineage = Collections.unmodifiableMap(new LinkedHashMap<>(lineage));
  }

  /** Returns this candidate with decisions, which are recorded only if it is published. */
  public Candidate deciding(List<Decision> decisions) {
    return new Candidate(
        release, update.deciding(decisions), lineage, notices, releaseNotices, isAbandoned, moment);
  }
}
