package dev.weir.pipeline.evaluate.draft;

import static java.util.stream.Collectors.toMap;

import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.plan.Acceptance;
import dev.weir.pipeline.read.LakeView;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
 * @param acceptances those that are not recorded yet
 */
public record PendingChanges(
    Map<String, DraftTable> drafts,
    List<Outcome> outcomes,
    List<String> notices,
    List<BaselineStore.Entry> baselines,
    List<DeliveryIdentityStore.Findings> identities,
    Map<String, Map<String, InputFingerprint>> fingerprints,
    Set<String> visited,
    List<Acceptance> acceptances) {

  public static final PendingChanges NONE =
      new PendingChanges(
          Map.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), Set.of(), List.of());

  public static PendingChanges of(Outcome outcome) {
    return NONE.withOutcomes(List.of(outcome));
  }

  public PendingChanges plus(PendingChanges more) {
    return new PendingChanges(
        merged(drafts, more.drafts),
        Sql.concat(outcomes, more.outcomes),
        Sql.concat(notices, more.notices),
        Sql.concat(baselines, more.baselines),
        Sql.concat(identities, more.identities),
        merged(fingerprints, more.fingerprints),
        visiting(more.visited).visited,
        withAcceptances(more.acceptances).acceptances);
  }

  public PendingChanges withDrafts(Collection<DraftTable> more) {
    Map<String, DraftTable> all =
        merged(
            drafts,
            more.stream().collect(toMap(draft -> draft.contract().table(), draft -> draft)));
    return new PendingChanges(
        all, outcomes, notices, baselines, identities, fingerprints, visited, acceptances);
  }

  public PendingChanges withOutcomes(List<Outcome> more) {
    List<Outcome> all = Sql.concat(outcomes, more);
    return new PendingChanges(
        drafts, all, notices, baselines, identities, fingerprints, visited, acceptances);
  }

  public PendingChanges withNotices(List<String> more) {
    List<String> all = Sql.concat(notices, more);
    return new PendingChanges(
        drafts, outcomes, all, baselines, identities, fingerprints, visited, acceptances);
  }

  public PendingChanges withBaselines(List<BaselineStore.Entry> more) {
    List<BaselineStore.Entry> all = Sql.concat(baselines, more);
    return new PendingChanges(
        drafts, outcomes, notices, all, identities, fingerprints, visited, acceptances);
  }

  public PendingChanges withIdentities(DeliveryIdentityStore.Findings found) {
    List<DeliveryIdentityStore.Findings> all = Sql.concat(identities, List.of(found));
    return new PendingChanges(
        drafts, outcomes, notices, baselines, all, fingerprints, visited, acceptances);
  }

  public PendingChanges withFingerprints(String table, Map<String, InputFingerprint> own) {
    var all = merged(fingerprints, Map.of(table, Collections.unmodifiableMap(new TreeMap<>(own))));
    return new PendingChanges(
        drafts, outcomes, notices, baselines, identities, all, visited, acceptances);
  }

  /** Each takes the place of an earlier one of its delivery. */
  public PendingChanges withAcceptances(List<Acceptance> more) {
    if (more.isEmpty()) {
      return this;
    }
    Map<Long, Acceptance> all = new TreeMap<>();
    Sql.concat(acceptances, more).forEach(each -> all.put(each.delivery(), each));
    return new PendingChanges(
        drafts,
        outcomes,
        notices,
        baselines,
        identities,
        fingerprints,
        visited,
        List.copyOf(all.values()));
  }

  /** Returns the acceptances to record, which are those that have published a delivery. */
  public List<Decision> decisions() {
    return acceptances.stream().flatMap(each -> each.toRecord(outcomes).stream()).toList();
  }

  public PendingChanges withBuild(String product, InputFingerprint built) {
    return withFingerprints(product, Map.of(FingerprintTracker.BUILD, built));
  }

  public PendingChanges visiting(Set<String> products) {
    Set<String> all =
        products.isEmpty()
            ? visited
            : Set.copyOf(Sql.concat(List.copyOf(visited), List.copyOf(products)));
    return new PendingChanges(
        drafts, outcomes, notices, baselines, identities, fingerprints, all, acceptances);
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

  /** Returns the outcomes alone, if these changes publish nothing and close no delivery. */
  Optional<PendingChanges> ifOnlyBlocks() {
    boolean areOpen = outcomes.stream().allMatch(outcome -> outcome.state().isOpen());
    return areOpen && drafts.isEmpty() && fingerprints.isEmpty()
        ? Optional.of(NONE.withOutcomes(outcomes))
        : Optional.empty();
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
