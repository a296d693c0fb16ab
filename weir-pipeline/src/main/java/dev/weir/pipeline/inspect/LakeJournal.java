package dev.weir.pipeline.inspect;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.journal.AlertOutbox;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.TableCounter;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.SummaryStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.plan.TablesWithoutContract;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a locked lake for reports. It reads nothing until it is asked. */
public final class LakeJournal implements Journal {
  private final Project project;
  private final TableDependencies dependencies;
  private final Lake lake;
  private final Lease lease;
  private final EngineSession session;
  private final Supplier<ProjectStatus> reader;
  private @Nullable RunResult made;
  private @Nullable ProjectStatus status;
  private @Nullable Project guarded;
  private @Nullable Disclosure disclosure;
  private @Nullable String secrecy;
  private boolean isSummarised;
  private Predicate<String> wasRead = table -> false;

  public LakeJournal(
      Project project,
      TableDependencies dependencies,
      Lake lake,
      Lease lease,
      EngineSession session,
      Supplier<ProjectStatus> status) {
    this.project = project;
    this.dependencies = dependencies;
    this.lake = lake;
    this.lease = lease;
    this.session = session;
    this.reader = status;
  }

  /** Takes the tables whose sources the run has read. */
  public LakeJournal havingRead(Predicate<String> tables) {
    wasRead = tables;
    return this;
  }

  @Override
  public boolean isUnread(String table) {
    // The status looks into an inbox itself.
    return !wasRead.test(table) && project.originOf(table).asSource().isEmpty();
  }

  /** Takes the run that was just recorded, of which the catalog has only the verdicts. */
  public LakeJournal after(RunResult run) {
    made = run.outcomes().stream().anyMatch(outcome -> outcome.verdict() != null) ? run : null;
    return this;
  }

  private SummaryStore summaries() {
    if (!isSummarised) {
      new RunSummariser(project, lake, lease).catchUp(made);
      isSummarised = true;
    }
    return lake.summaries();
  }

  @Override
  public Project project() {
    if (guarded == null) {
      guarded = disclosure().project();
    }
    return guarded;
  }

  @Override
  public ProjectStatus status() {
    if (status == null) {
      status = reader.get();
    }
    return status;
  }

  @Override
  public List<TableStatus> withoutContract() {
    return TablesWithoutContract.of(
        project, lake.history().tables().values(), lake.deliveries().open());
  }

  @Override
  public Set<String> reads(String table) {
    return dependencies.reads(table);
  }

  @Override
  public long latestRun() {
    return lake.history().latestRun();
  }

  @Override
  public int openDeliveries() {
    return lake.deliveries().open().size();
  }

  @Override
  public String secrecy() {
    if (secrecy == null) {
      secrecy = disclosure().secrecy();
    }
    return secrecy;
  }

  private Disclosure disclosure() {
    if (disclosure == null) {
      disclosure = Disclosure.of(project, lake);
    }
    return disclosure;
  }

  @Override
  public RunResult run(long number) {
    if (made != null && number == latestRun()) {
      return made;
    }
    RunResult rest = summaries().restOf(number);
    List<Outcome> outcomes = Sql.concat(lake.history().outcomesOf(number), rest.outcomes());
    return disclosure()
        .ofKept(new RunResult(rest.release(), rest.latestRelease(), outcomes, rest.notices()));
  }

  @Override
  public List<RunSummary> runs(long until, int most) {
    return summaries().runs(until, most);
  }

  @Override
  public List<VerdictSummary> digests(String table, long until, int most) {
    long before = lake.history().generations().lastRunBefore(table);
    return reversed(
        Lists.filter(summaries().latest(table, until, most), each -> each.run() > before));
  }

  @Override
  public List<Entry> entries(String table, List<VerdictSummary> digests, int most) {
    if (project.contract(table).isProduct()) {
      return reversed(digests).stream()
          .map(
              build ->
                  new Entry(
                      new Outcome(table, null, null, build.state(), "", null, null, build.at()),
                      build))
          .toList();
    }
    Map<@Nullable Long, VerdictSummary> byDelivery = new HashMap<>();
    digests.forEach(digest -> byDelivery.put(digest.delivery(), digest));
    return lake.deliveries().recent(table, most).stream()
        .limit(most)
        .map(delivery -> new Entry(delivery.currentOutcome(null), byDelivery.get(delivery.id())))
        .toList();
  }

  @Override
  public @Nullable String publishedAt(TableStatus table) {
    return table.release() == null ? null : lake.history().publishedAt(table.release());
  }

  @Override
  public Outcome outcome(VerdictSummary digest) {
    return disclosure()
        .ofKept(lake.history().outcome(digest.run(), digest.table(), digest.delivery()));
  }

  @Override
  public List<Day> days(int most) {
    return reversed(summaries().days(most));
  }

  @Override
  public Map<String, Map<TableCounter, Long>> totals() {
    return summaries().totals();
  }

  @Override
  public Optional<TableStatistics> survey(String table) {
    return lake.summaries().statistics(table, secrecy());
  }

  @Override
  public Set<String> surveyTables(TableStatistics.Effort effort) {
    return new TableStatisticsCollector(this, lake, lease, session, effort).survey();
  }

  @Override
  public AlertOutbox outbox() {
    return lake.outbox(lease);
  }

  private static <T> List<T> reversed(List<T> items) {
    List<T> reversed = new ArrayList<>(items);
    Collections.reverse(reversed);
    return reversed;
  }

  @Override
  public List<Decision> decisions(@Nullable String table, int most) {
    return lake.decisions().latest(table, most);
  }
}
