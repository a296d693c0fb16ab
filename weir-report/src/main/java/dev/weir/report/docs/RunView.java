package dev.weir.report.docs;

import dev.weir.core.Names;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows one run or the result of {@code weir check}: first what failed, and then every batch. */
final class RunView {
  static final int MOST_BATCHES = 300;
  private static final int MOST_FINDINGS = 100;
  private static final int TREND = 30;

  /** So many of each table's batches are shown in full. Older ones would only repeat them. */
  private static final int DETAILED_BATCHES = 3;

  final SiteLinks site;

  /** This is the run's number, or 0 for {@code weir check}. */
  final long number;

  final RunResult run;

  /** The open batches come first, and then the newest. */
  final List<Outcome> batches;

  final List<Section> sections;
  private final Map<String, Contract> contracts;
  private final UnaryOperator<String> files;
  private final Function<Outcome, Advice> advice;
  private final Function<String, List<VerdictSummary>> history;
  private final Set<Outcome> detailed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Holds a check that did not simply pass, with the command that fetches its rows. */
  record Finding(
      Outcome outcome,
      CheckResult check,
      @Nullable String owner,
      Optional<BarChart> trend,
      @Nullable String command) {}

  /** Holds the findings of one kind. The {@code count} includes those that are left out. */
  record Section(
      String id,
      String title,
      String meaning,
      Badge.Tone tone,
      int count,
      List<Finding> findings) {}

  private RunView(
      SiteLinks site,
      long number,
      RunResult run,
      Map<String, Contract> contracts,
      UnaryOperator<String> files,
      Function<Outcome, Advice> advice,
      Function<String, List<VerdictSummary>> history) {
    this.site = site;
    this.number = number;
    this.run = run;
    this.contracts = contracts;
    this.files = files;
    this.advice = advice;
    this.history = history;
    this.batches =
        run.outcomes().stream()
            .sorted(
                Comparator.<Outcome, Boolean>comparing(
                        outcome -> outcome.state() != DeliveryState.BLOCKED)
                    .thenComparing(outcome -> !outcome.state().isOpen())
                    .thenComparing(Outcome::table)
                    .thenComparing(outcome -> -Objects.requireNonNullElse(outcome.delivery(), 0L)))
            .toList();
    Map<String, Integer> seen = new HashMap<>();
    for (Outcome batch : batches) {
      if (batch.verdict() != null
          && seen.merge(batch.table(), 1, Integer::sum) <= DETAILED_BATCHES) {
        detailed.add(batch);
      }
    }
    this.sections = sections();
  }

  static RunView of(SiteLinks site, long number, RunResult run, Journal journal) {
    Map<String, List<VerdictSummary>> read = new HashMap<>();
    return new RunView(
        site,
        number,
        run,
        journal.project().contracts(),
        journal.project()::fileOf,
        block -> BlockAdvice.of(block, journal.project()),
        table -> read.computeIfAbsent(table, unused -> journal.digests(table, number, TREND)));
  }

  static RunView ofCheck(String data, Contract contract, Verdict verdict, Clock clock) {
    DeliveryState state = verdict.blocked() ? DeliveryState.BLOCKED : DeliveryState.PUBLISHED;
    Outcome outcome =
        new Outcome(
            contract.table(),
            null,
            data,
            state,
            verdict.reason(),
            verdict,
            null,
            Outcome.timestamp(clock));
    return new RunView(
        new SiteLinks(contract.table(), null, Set.of(), 0, Invocation.PLAIN),
        0,
        new RunResult(null, 0, List.of(outcome), List.of()),
        Map.of(contract.table(), contract),
        table -> "the contract",
        block -> Advice.NONE,
        table -> List.of());
  }

  String contractFile(Outcome outcome) {
    return files.apply(outcome.table());
  }

  Advice advice(Outcome block) {
    return advice.apply(block);
  }

  boolean isCheck() {
    return number == 0;
  }

  String at() {
    return batches.stream().map(Outcome::at).max(Comparator.naturalOrder()).orElse("");
  }

  List<Outcome> in(DeliveryState state) {
    return batches.stream().filter(batch -> batch.state() == state).toList();
  }

  Badge badge() {
    if (isCheck()) {
      return Badge.of(Status.of(run.exitCode()), DeliveryState.PUBLISHED);
    }
    return Badge.of(
        in(DeliveryState.BLOCKED).isEmpty() ? DeliveryState.PUBLISHED : DeliveryState.BLOCKED);
  }

  String headline() {
    if (isCheck()) {
      return batches.get(0).path()
          + switch (run.exitCode()) {
            case PASSED -> " passed";
            case DATA_FAILED -> " failed";
            case COULD_NOT_RUN, INVALID -> " could not be checked in full";
          };
    }
    List<String> blocked = tables(DeliveryState.BLOCKED);
    return blocked.isEmpty()
        ? "Release " + run.release() + " was published"
        : DisplayText.subject(blocked) + " blocked";
  }

  /** Says what readers of the lake saw afterwards. */
  String consequence() {
    List<String> published = tables(DeliveryState.PUBLISHED);
    if (run.latestRelease() == 0 && batches.stream().anyMatch(OutcomeWording::isUndone)) {
      return "A rollback restored an earlier release.";
    }
    if (published.isEmpty()) {
      return run.release() != null
          ? "Release " + run.release() + " was made."
          : "No table changed"
              + (run.latestRelease() == 0
                  ? "."
                  : ", and readers still saw release " + run.latestRelease() + ".");
    }
    return (tables(DeliveryState.BLOCKED).isEmpty() ? "The release" : "Release " + run.release())
        + " has new data for "
        + Names.list(published)
        + ".";
  }

  private List<String> tables(DeliveryState state) {
    return in(state).stream().map(Outcome::table).distinct().toList();
  }

  /** Adds up a count of records over the batches in one state. */
  long sum(DeliveryState state, java.util.function.ToLongFunction<Verdict> count) {
    return RunSummary.deliveriesOrBuilds(batches).stream()
        .filter(batch -> batch.state() == state)
        .map(Outcome::verdict)
        .filter(Objects::nonNull)
        .mapToLong(count)
        .sum();
  }

  boolean isCounted() {
    return batches.stream()
        .map(Outcome::verdict)
        .anyMatch(verdict -> verdict != null && verdict.delivered() > 0);
  }

  long checks(Predicate<Status> which) {
    return batches.stream()
        .flatMap(RunView::checksOf)
        .map(CheckResult::status)
        .filter(which)
        .count();
  }

  static Stream<CheckResult> checksOf(Outcome outcome) {
    return Stream.ofNullable(outcome.verdict()).flatMap(verdict -> verdict.checks().stream());
  }

  boolean isDetailed(Outcome outcome) {
    return detailed.contains(outcome);
  }

  /** Returns the sections that have findings. */
  private List<Section> sections() {
    return Stream.of(
            section(
                "failed",
                "Failed",
                "The data broke these rules.",
                Badge.Tone.BAD,
                status -> status == Status.FAILED),
            section(
                "not-run",
                "Could not run",
                "These say nothing about the data, and never count as passed.",
                Badge.Tone.UNKNOWN,
                Status::couldNotRun),
            section(
                "accepted",
                "Failed and accepted",
                "The data broke these rules, and an operator had it published. The table's page"
                    + " says who and why.",
                Badge.Tone.WARN,
                status -> status == Status.ACCEPTED),
            section(
                "flagged",
                "Warnings and quarantine",
                "These found problems that do not block.",
                Badge.Tone.WARN,
                status -> status.flags() && status != Status.ACCEPTED),
            section(
                "undecided",
                "Undecided",
                "These have nothing to compare with yet.",
                Badge.Tone.WAIT,
                status -> status == Status.UNDECIDED))
        .filter(section -> section.count() > 0)
        .toList();
  }

  private Section section(
      String id, String title, String meaning, Badge.Tone tone, Predicate<Status> which) {
    List<Finding> findings = new ArrayList<>();
    for (Outcome outcome : batches) {
      checksOf(outcome)
          .filter(check -> which.test(check.status()))
          .limit(MOST_FINDINGS - findings.size())
          .forEach(check -> findings.add(finding(outcome, check)));
    }
    return new Section(id, title, meaning, tone, (int) checks(which), findings);
  }

  private Finding finding(Outcome outcome, CheckResult check) {
    Contract contract = contracts.get(outcome.table());
    Long own = outcome.delivery();
    List<VerdictSummary> untilThen =
        history.apply(outcome.table()).stream()
            .filter(
                batch ->
                    batch.run() < number
                        || own == null
                        || batch.delivery() == null
                        || batch.delivery() <= own)
            .toList();
    // A later run may have judged this delivery again, and its summary is then that run's.
    if (untilThen.stream()
        .noneMatch(batch -> batch.run() == number && Objects.equals(batch.delivery(), own))) {
      untilThen = List.of();
    }
    return new Finding(
        outcome,
        check,
        contract == null ? null : contract.owner(),
        BarChart.ofCheck(check.name(), untilThen),
        isCheck() || check.failedRows() == 0
            ? null
            : BlockAdvice.rows(outcome, check.name(), site.weir()));
  }
}
