package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.read.LakeView;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the tables and outcomes that the evaluate step has prepared so far. It is immutable.
 *
 * @param drafts the tables to publish, by name
 * @param baselines what history checks have measured
 * @param identities what planning has found out about files
 * @param fingerprints by table, what its rows were built or judged on; see {@link
 *     FingerprintTracker}
 * @param visited the products that have had their turn, whether or not they were built
 */
public record PendingChanges(
    Map<String, DraftTable> drafts,
    List<Outcome> outcomes,
    List<String> notices,
    List<BaselineStore.Entry> baselines,
    List<DeliveryIdentityStore.Findings> identities,
    Map<String, Map<String, InputFingerprint>> fingerprints,
    Set<String> visited) {

  public static final PendingChanges NONE = of(List.of(), List.of(), List.of());

  public static PendingChanges of(Outcome outcome) {
    return of(List.of(), List.of(outcome), List.of());
  }

  public static PendingChanges of(
      Collection<DraftTable> drafts, List<Outcome> outcomes, List<BaselineStore.Entry> baselines) {
    Map<String, DraftTable> byName = new TreeMap<>();
    drafts.forEach(draft -> byName.put(draft.contract().table(), draft));
    return new PendingChanges(
        Collections.unmodifiableMap(byName),
        List.copyOf(outcomes),
        List.of(),
        List.copyOf(baselines),
        List.of(),
        Map.of(),
        Set.of());
  }

  public PendingChanges plus(PendingChanges more) {
    return new PendingChanges(
        merged(drafts, more.drafts),
        Sql.concat(outcomes, more.outcomes),
        Sql.concat(notices, more.notices),
        Sql.concat(baselines, more.baselines),
        Sql.concat(identities, more.identities),
        merged(fingerprints, more.fingerprints),
        more.visited.isEmpty()
            ? visited
            : Stream.concat(visited.stream(), more.visited.stream())
                .collect(Collectors.toUnmodifiableSet()));
  }

  public PendingChanges plus(TablePlan.Report report) {
    return plus(
        new PendingChanges(
            Map.of(),
            report.outcomes(),
            report.notices(),
            List.of(),
            List.of(report.identities()),
            Map.of(),
            Set.of()));
  }

  public PendingChanges withDrafts(Collection<DraftTable> more) {
    return plus(of(more, List.of(), List.of()));
  }

  public PendingChanges withOutcomes(List<Outcome> more) {
    return plus(of(List.of(), more, List.of()));
  }

  public PendingChanges withNotice(String notice) {
    return new PendingChanges(
        drafts,
        outcomes,
        Sql.concat(notices, List.of(notice)),
        baselines,
        identities,
        fingerprints,
        visited);
  }

  public PendingChanges withFingerprints(String table, Map<String, InputFingerprint> own) {
    return new PendingChanges(
        drafts,
        outcomes,
        notices,
        baselines,
        identities,
        merged(fingerprints, Map.of(table, own)),
        visited);
  }

  public PendingChanges visiting(Set<String> products) {
    return plus(
        new PendingChanges(
            Map.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), products));
  }

  /** Returns a table as the new release would leave it, or null if it has never been published. */
  public @Nullable TableState state(String table, LakeView view) {
    DraftTable draft = drafts.get(table);
    return draft != null ? draft.state() : view.states().get(table);
  }

  /** Returns the versions that the tables would have in the new release. */
  public FingerprintTracker.TableVersions versions(LakeView view) {
    return table -> Optional.ofNullable(state(table, view)).map(TableState::release).orElse(0L);
  }

  /** Returns those versions of some tables and of all that they read. */
  public Map<String, Long> versionsReadBy(List<String> tables, LakeView view) {
    Set<String> read = new HashSet<>(tables);
    tables.forEach(table -> read.addAll(view.dependencies().upstream(table)));
    return FingerprintTracker.select(read, versions(view));
  }

  /**
   * Tells whether a table has a delivery or a build that is blocked, or is a product that is held.
   */
  public boolean isStuck(String table) {
    return outcomes.stream()
        .anyMatch(outcome -> outcome.table().equals(table) && outcome.holdsProducts());
  }

  /** Tells whether these changes publish nothing and close no delivery. */
  public boolean areOnlyBlocks() {
    return drafts.isEmpty()
        && fingerprints.isEmpty()
        && outcomes.stream().allMatch(outcome -> outcome.state().isOpen());
  }

  private static <T> Map<String, T> merged(Map<String, T> first, Map<String, T> second) {
    if (second.isEmpty()) {
      return first;
    }
    Map<String, T> both = new TreeMap<>(first);
    both.putAll(second);
    return Collections.unmodifiableMap(both);
  }
}
