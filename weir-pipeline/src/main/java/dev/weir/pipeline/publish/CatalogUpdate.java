package dev.weir.pipeline.publish;

import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run records in the catalog, whether or not it makes a release.
 *
 * @param holds the blocks and waits that belong to no delivery; null to keep the stored ones
 * @param fingerprints what each version of a table was built or judged on
 * @param identities what planning has found out about files
 * @param moments the time as of which a delivery was judged, where that has changed
 * @param decisions what an operator decided to bring this about
 */
public record CatalogUpdate(
    List<Outcome> outcomes,
    @Nullable List<Outcome> holds,
    Map<TableState, Map<String, InputFingerprint>> fingerprints,
    List<DeliveryIdentityStore.Findings> identities,
    Map<Delivery, Instant> moments,
    List<Decision> decisions) {
  public CatalogUpdate {
    outcomes = List.copyOf(outcomes);
    holds = holds == null ? null : List.copyOf(holds);
    identities = List.copyOf(identities);
    fingerprints = Map.copyOf(fingerprints);
    moments = Map.copyOf(moments);
    decisions = List.copyOf(decisions);
  }

  public static CatalogUpdate of(List<Outcome> outcomes, @Nullable List<Outcome> holds) {
    return new CatalogUpdate(outcomes, holds, Map.of(), List.of(), Map.of(), List.of());
  }

  CatalogUpdate with(List<Outcome> shownOutcomes, @Nullable List<Outcome> shownHolds) {
    return new CatalogUpdate(
        shownOutcomes, shownHolds, fingerprints, identities, moments, decisions);
  }

  /** Returns this update with further decisions, which are recorded with its release. */
  public CatalogUpdate deciding(List<Decision> more) {
    return new CatalogUpdate(
        outcomes, holds, fingerprints, identities, moments, Sql.concat(decisions, more));
  }

  boolean isEmpty() {
    return outcomes.isEmpty() && holds == null && fingerprints.isEmpty() && decisions.isEmpty();
  }
}
