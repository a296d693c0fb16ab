package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.Outcome;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.fingerprint.Fingerprints;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a run has decided so far: the tables to publish, and what became of each delivery. */
public final class Changes {
  public final Map<String, DraftTable> drafts = new TreeMap<>();
  public final List<Outcome> outcomes = new ArrayList<>();
  public final List<BaselineStore.Entry> baselines = new ArrayList<>();
  public final List<String> notices = new ArrayList<>();
  public final List<DeliveryIdentityStore.Findings> identities = new ArrayList<>();

  /** By table, what its rows were built or judged on; see {@link Fingerprints}. */
  public final Map<String, Map<String, InputFingerprint>> bases = new TreeMap<>();

  /** The products that have had their turn, whether or not they were built. */
  public final Set<String> settled = new HashSet<>();

  /**
   * Of the products that were built, whether they passed or not. A copy adds to it too, as results
   * may quote a trial build.
   */
  public final Map<ColumnName, Set<ColumnName>> lineage;

  public Changes() {
    this(new TreeMap<>());
  }

  private Changes(Map<ColumnName, Set<ColumnName>> lineage) {
    this.lineage = lineage;
  }

  public Changes copy() {
    Changes copy = new Changes(lineage);
    copy.addAll(this);
    copy.settled.addAll(settled);
    return copy;
  }

  /** The versions that the new release would have. */
  public Fingerprints.TableVersions versions(LakeView run) {
    return table -> Optional.ofNullable(state(table, run)).map(TableState::release).orElse(0L);
  }

  public void addAll(Changes more) {
    lineage.putAll(more.lineage);
    drafts.putAll(more.drafts);
    outcomes.addAll(more.outcomes);
    baselines.addAll(more.baselines);
    notices.addAll(more.notices);
    identities.addAll(more.identities);
    bases.putAll(more.bases);
  }

  /** The table as the new release would leave it; null if it has never been published. */
  public @Nullable TableState state(String table, LakeView run) {
    DraftTable draft = drafts.get(table);
    return draft != null ? draft.state() : run.states().get(table);
  }

  /** Whether the table has a delivery or a build that is blocked, or is a product that is held. */
  public boolean isStuck(String table) {
    return outcomes.stream()
        .anyMatch(outcome -> outcome.table().equals(table) && outcome.holdsProducts());
  }
}
