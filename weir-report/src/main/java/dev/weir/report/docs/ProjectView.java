package dev.weir.report.docs;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.Check;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Release;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds what the overview page shows of a project. */
final class ProjectView {
  private static final int DAYS = 30;
  private static final int RUNS = 6;
  private static final int DECISIONS = 10;

  final SiteLinks site;

  /** The worst tables come first, and equals are in the order of the project. */
  final List<TableStatus> tables;

  final List<TableStatus> withoutContract;
  final List<Release> releases;
  final List<RunSummary> runs;
  final List<Journal.Day> days;
  final LineageMap lineage;
  final List<Decision> decisions;
  private final Map<String, Contract> contracts;
  private final Map<String, @Nullable String> updated = new HashMap<>();

  /** The {@code runs} are the latest ones, the newest first. */
  ProjectView(SiteLinks site, Journal journal, List<RunSummary> runs) {
    this.contracts = journal.project().contracts();
    this.site = site;
    this.tables =
        journal.status().tables().stream()
            .sorted(Comparator.comparing(TableStatus::condition).reversed())
            .toList();
    this.withoutContract = journal.withoutContract();
    this.releases = journal.status().releases();
    this.runs = runs.stream().limit(RUNS).toList();
    this.decisions = journal.decisions(null, DECISIONS);
    this.days = journal.days(DAYS);
    this.lineage = new LineageMap(journal.status().tables(), journal::reads);
    tables.forEach(table -> updated.put(table.table(), journal.publishedAt(table)));
  }

  Condition worst() {
    return tables.get(0).condition();
  }

  String headline() {
    List<String> names = Lists.map(in(worst()), TableStatus::table);
    return worst() == Condition.PUBLISHED && names.size() > 1
        ? "All " + Plural.of(names.size(), "table") + " are published"
        : DisplayText.subject(names) + " " + worst();
  }

  /** Returns the conditions that some table is in, the worst first. */
  List<Condition> conditions() {
    return tables.stream().map(TableStatus::condition).distinct().toList();
  }

  List<TableStatus> in(Condition condition) {
    return Lists.filter(tables, table -> table.condition() == condition);
  }

  long sum(java.util.function.ToLongFunction<TableStatus> count) {
    return tables.stream().mapToLong(count).sum();
  }

  String passRate() {
    long checks = days.stream().mapToLong(Journal.Day::checks).sum();
    return checks == 0
        ? "–"
        : Plural.percent(days.stream().mapToLong(Journal.Day::passed).sum(), checks);
  }

  /** Returns when a table last got new data. */
  @Nullable String updated(TableStatus table) {
    return updated.get(table.table());
  }

  /** Returns the page of the run that last judged a table's block. */
  @Nullable String blockingRun(TableStatus table) {
    return Lists.find(runs, run -> run.blocked().contains(table.table()))
        .map(run -> site.run(run.run()))
        .orElse(null);
  }

  static List<CheckResult> causes(TableStatus table) {
    return table.block().map(Outcome::verdict).stream()
        .flatMap(verdict -> verdict.failuresFirst().stream())
        .filter(check -> check.status().blocks())
        .toList();
  }

  /** Returns the words by which a search finds a table, beside those that its row shows. */
  String words(TableStatus table) {
    Contract contract = requireNonNull(contracts.get(table.table()));
    return Stream.concat(
            contract.columns().stream().map(ColumnSpec::name),
            contract.checks().stream().filter(Check::named).map(Check::name))
        .collect(Collectors.joining(" "));
  }
}
