package dev.weir.pipeline.publish;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.project.KeptContract;
import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ContractStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.MultiTableCommit;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.read.TableSpellings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The publish step. It is the only code that makes a release, and it does so in one transaction of
 * the catalog, so that a release moves all its tables or none.
 */
public record Publisher(Lake lake, Lease lease, Progress progress) {

  /** Publishes a candidate. Of its outcomes, only those that are new go into the history. */
  public RunResult publish(Candidate candidate, Project project, Predicate<Outcome> isNew) {
    return publish(candidate, project, isNew, () -> {});
  }

  /** Does the same, and first makes an {@code entry} that must exist only with the release. */
  public RunResult publish(
      Candidate candidate, Project project, Predicate<Outcome> isNew, Runnable entry) {
    StagedRelease release = candidate.release();
    List<String> notices = new ArrayList<>(candidate.notices());
    // This comes first, so that no release has a product whose sources are unknown.
    Disclosure disclosure = Disclosure.of(project, lake, candidate.lineage());
    disclosure.remember(lease).ifPresent(notices::add);
    CatalogUpdate update = candidate.update();
    List<Outcome> outcomes =
        update.outcomes().stream()
            .map(disclosure::ofNew)
            .map(outcome -> in(release, outcome))
            .toList();
    if (release != null || !update.isEmpty()) {
      List<Outcome> holds =
          update.holds() == null ? null : Lists.map(update.holds(), disclosure::ofNew);
      commit(
          release,
          update.with(Lists.filter(outcomes, isNew), holds),
          () -> {
            entry.run();
            keepContracts(project, candidate.moment());
          });
    }
    notices.addAll(candidate.releaseNotices());
    Long number = release == null ? null : release.number();
    return new RunResult(number, lake.history().latestRelease(), outcomes, notices);
  }

  /** A repair needs them to make the next release's files again. */
  private void keepContracts(Project project, Instant moment) {
    Map<String, KeptContract> kept = new TreeMap<>();
    project
        .contracts()
        .forEach(
            (table, contract) ->
                KeptContract.of(contract, project.settings())
                    .ifPresent(its -> kept.put(table, its)));
    new ContractStore(lake.database()).add(lake.history().latestRelease() + 1, kept, moment);
  }

  /** Returns a candidate's outcomes as they may be shown, and changes nothing. */
  public RunResult preview(Candidate candidate, Project project) {
    Disclosure disclosure = Disclosure.of(project, lake, candidate.lineage());
    List<Outcome> shown = Lists.map(candidate.update().outcomes(), disclosure::ofNew);
    return new RunResult(null, lake.history().latestRelease(), shown, candidate.notices());
  }

  private static Outcome in(@Nullable StagedRelease release, Outcome outcome) {
    if (release == null || outcome.state() != DeliveryState.PUBLISHED) {
      return outcome;
    }
    boolean isChanged =
        release.tables().stream().anyMatch(its -> its.name().equals(outcome.table()));
    return isChanged || outcome.delivery() != null ? outcome.in(release.number()) : outcome;
  }

  /** Uses up a release's number on an overlay. Tables count as unchanged even without its tag. */
  public void passOver() {
    lease.write(
        () -> lake.history().addRelease(lake.history().latestRelease() + 1, List.of(), null));
  }

  /** Makes a release in which no table changes, to record decisions and an {@code entry}. */
  public void publishUnchanged(List<Decision> decisions, Runnable entry) {
    long number = lake.history().latestRelease() + 1;
    commit(
        new StagedRelease(number, null, List.of(), Map.of(), List.of(), List.of(), List.of()),
        CatalogUpdate.of(List.of(), null).deciding(decisions),
        entry);
  }

  void commit(@Nullable StagedRelease release, CatalogUpdate update) {
    commit(release, update, () -> {});
  }

  private void commit(@Nullable StagedRelease release, CatalogUpdate update, Runnable entry) {
    if (release == null) {
      lease.write(
          () -> {
            record(update);
            update.decisions().forEach(lake.decisions()::add);
          });
      return;
    }
    progress.step("Publishing release " + release.number());
    lake.iceberg()
        .prepare(release.files(), release.number())
        .apply(
            lease,
            () -> {
              entry.run();
              record(release);
              record(update);
              update.decisions().forEach(each -> lake.decisions().add(each.in(release.number())));
            });
  }

  /**
   * Puts rewritten versions of kept releases in their place, in one transaction with their record.
   */
  public void amend(MultiTableCommit rewritten, Runnable record) {
    rewritten.apply(lease, record);
  }

  private void record(StagedRelease release) {
    long number = release.number();
    lake.history().addRelease(number, release.tables(), release.restores());
    for (TableSpellings.Update table : release.spellings()) {
      lake.spellings().add(number, table.table(), table.afterEach(), table.latest());
    }
    release.baselines().forEach(entry -> lake.baselines().add(number, entry));
    release.loads().forEach(load -> lake.loads().add(number, load));
    // This comes last, because the loads name their tables as they were filed before.
    release
        .generations()
        .forEach(
            (table, generation) -> lake.history().generations().change(number, table, generation));
  }

  private void record(CatalogUpdate update) {
    update.fingerprints().forEach(lake.fingerprints()::put);
    update.identities().forEach(lake.identities()::add);
    if (update.holds() != null) {
      lake.loads().setHolds(update.holds());
    }
    Set<Long> recorded = new HashSet<>();
    for (Outcome outcome : update.outcomes()) {
      if (outcome.delivery() != null) {
        lake.deliveries().update(outcome);
        recorded.add(outcome.delivery());
      }
    }
    update.moments().entrySet().stream()
        .filter(moment -> recorded.contains(moment.getKey().id()))
        .forEach(moment -> lake.fingerprints().setJudgedAsOf(moment.getKey(), moment.getValue()));
    lake.history().addRun(update.outcomes());
  }
}
