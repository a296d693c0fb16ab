package dev.weir.report.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import dev.weir.report.ShellCommands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words a run for someone on call: the verdict, then what is blocked, then what was published. */
public final class RunText {
  /** A table with more published deliveries than this is summed up. */
  private static final int MOST_LISTED = 5;

  private final TerminalStyle style;
  private final Project project;
  private final String command;
  private final StringBuilder out = new StringBuilder();

  private final Set<String> replayed;
  private final boolean isUnpublished;

  private RunText(
      Project project, RunResult run, TerminalStyle style, String command, Set<String> replayed) {
    this.replayed = replayed;
    this.isUnpublished = !replayed.isEmpty() && run.release() == null;
    this.style = style;
    this.project = project;
    this.command = command;
  }

  /**
   * Words a run.
   *
   * @param docs the first page of the Data Docs, or null if the run leaves them as they are
   * @param command how the user calls Weir, such as {@code weir -C shop}
   */
  public static String of(
      Project project, RunResult run, @Nullable Path docs, String command, TerminalStyle style) {
    return new RunText(project, run, style, command, Set.of()).write(run, docs);
  }

  /** Words the replay of a table, or a dry run of it. */
  public static String ofReplay(
      Project project,
      Set<String> tables,
      RunResult run,
      Path docs,
      String command,
      TerminalStyle style) {
    return new RunText(project, run, style, command, tables).write(run, docs);
  }

  private String write(RunResult run, @Nullable Path docs) {
    List<Outcome> blocked = in(run, DeliveryState.BLOCKED);
    List<Outcome> published = in(run, DeliveryState.PUBLISHED);
    line(replayed.isEmpty() ? headline(run, blocked, published) : replayHeadline(run, published));
    blocked.forEach(this::blocked);
    for (DeliveryState state : List.of(DeliveryState.HELD, DeliveryState.WAITING)) {
      List<Outcome> held = in(run, state);
      if (!held.isEmpty()) {
        out.append('\n');
        byTable(held).forEach(this::held);
      }
    }
    if (!published.isEmpty()) {
      out.append('\n');
      int width =
          published.stream().map(RunText::subject).mapToInt(TerminalStyle::width).max().orElse(0);
      for (List<Outcome> ofTable : byTable(published)) {
        List<Outcome> deliveries = Lists.filter(ofTable, outcome -> outcome.path() != null);
        boolean isBacklog = deliveries.size() > MOST_LISTED;
        if (isBacklog) {
          backlog(deliveries);
        }
        ofTable.stream()
            .filter(outcome -> !isBacklog || outcome.path() == null)
            .forEach(outcome -> published(outcome, width));
      }
    }
    if (!run.notices().isEmpty()) {
      out.append('\n');
    }
    run.notices().forEach(notice -> line(note(new Invocation(command).address(notice), style)));
    if (!run.outcomes().isEmpty() && !isUnpublished) {
      List<String> pointers = new ArrayList<>();
      Lists.find(published, outcome -> sum(List.of(outcome), Verdict::rejected) > 0)
          .map(outcome -> ShellCommands.quarantine(outcome.table(), new Invocation(command)))
          .ifPresent(query -> pointers.add("Quarantined records: " + query));
      Lists.find(published, RunText::hasAcceptedQuarantine)
          .map(outcome -> new Invocation(command).line("readmit", outcome.table()))
          .ifPresent(
              readmit ->
                  pointers.add("To judge them again after a change to the contract: " + readmit));
      if (docs != null) {
        pointers.add("Report: " + Printable.of(docs.toString()));
      }
      if (!pointers.isEmpty()) {
        line("\n" + String.join("\n", pointers));
      }
    }
    return out.toString();
  }

  private static boolean hasAcceptedQuarantine(Outcome outcome) {
    Verdict verdict = requireNonNull(outcome.verdict());
    return verdict.rejected() > verdict.waiting()
        && verdict.checks().stream().anyMatch(check -> check.status() == Status.ACCEPTED);
  }

  private String headline(RunResult run, List<Outcome> blocked, List<Outcome> published) {
    String unchanged =
        run.latestRelease() == 0
            ? "Nothing has been published yet."
            : "Readers see release " + run.latestRelease() + ".";
    String changed = tables(published.stream().filter(outcome -> outcome.release() != null));
    String release = "Release " + run.release() + " has new data for " + changed + ".";
    if (!blocked.isEmpty()) {
      String rest = run.latestRelease() == 0 ? unchanged : "No table changed. " + unchanged;
      String verdict = style.bad("BLOCKED " + tables(blocked.stream()) + ".");
      return verdict + " " + (run.release() != null ? release : rest);
    }
    if (run.release() != null) {
      long waiting = sum(published, Verdict::waiting);
      long rejected = sum(published, Verdict::rejected) - waiting;
      return style.good("PUBLISHED.")
          + " "
          + release
          + (rejected == 0 ? "" : " " + Plural.of(rejected, "record") + " went to quarantine.")
          + (waiting == 0 ? "" : " " + Plural.of(waiting, "record") + " must wait for a parent.");
    }
    if (!in(run, DeliveryState.WAITING).isEmpty()) {
      return style.warning("WAITING.") + " " + unchanged;
    }
    return published.isEmpty()
        ? "Nothing new. " + unchanged
        : style.warning("JUDGED AGAIN.") + " No table changed. " + unchanged;
  }

  private static String tables(Stream<Outcome> outcomes) {
    return Names.list(outcomes.map(Outcome::table).distinct().toList());
  }

  private String replayHeadline(RunResult run, List<Outcome> published) {
    String table = Printable.of(Names.list(replayed));
    long own =
        published.stream()
            .filter(outcome -> replayed.contains(outcome.table()) && outcome.delivery() != null)
            .count();
    String subject = table + " from " + Plural.of(own, "delivery") + ".";
    if (own == 0) {
      return style.bad("NOT REPLAYED " + table + ".") + " Nothing changed.";
    }
    return isUnpublished
        ? style.good("DRY RUN.") + " A replay would rebuild " + subject + " Nothing changed."
        : style.good("REPLAYED.") + " Release " + run.release() + " rebuilds " + subject;
  }

  private String publishedLabel() {
    return style.good(isUnpublished ? "passed" : "published");
  }

  private void blocked(Outcome outcome) {
    Verdict verdict = requireNonNull(outcome.verdict());
    String counts =
        Plural.number(verdict.delivered()) + (outcome.delivery() == null ? " built" : " delivered");
    boolean isCounted = verdict.isCounted() && !isAboutPublishedRows(outcome);
    out.append("\n" + style.bad("BLOCKED") + " " + style.bold(subject(outcome)));
    line(isCounted ? "  " + counts + ", none loaded" : "");
    new VerdictText(style, out, "  ").of(outcome, command).write(verdict);
    new VerdictText(style, out, "  ").edits(verdict, project.fileOf(outcome.table()));
    new VerdictText(style, out, "  ").advice(BlockAdvice.ofReplay(outcome, project, replayed));
  }

  private void held(List<Outcome> ofTable) {
    Outcome first = ofTable.get(0);
    line(
        style.warning(first.state().toString())
            + " "
            + subject(ofTable)
            + ": "
            + Printable.of(first.reason()));
  }

  private void published(Outcome outcome, int width) {
    Verdict verdict = requireNonNull(outcome.verdict());
    String counts =
        outcome.delivery() == null && verdict.rejected() == 0
            ? Plural.of(verdict.accepted(), "row") + " built"
            : VerdictText.accounting(verdict, "loaded", "quarantined");
    String summary = isAboutPublishedRows(outcome) ? Printable.of(outcome.reason()) : counts;
    line(publishedLabel() + " " + TerminalStyle.pad(subject(outcome), width) + "  " + summary);
    if (!outcome.reason().isEmpty() && !isAboutPublishedRows(outcome)) {
      line("  " + Printable.of(outcome.reason()));
    }
    new VerdictText(style, out, "  ").of(outcome, command).write(verdict);
  }

  /** Tells whether it has no counts of its own, as when waiting records are admitted. */
  private static boolean isAboutPublishedRows(Outcome outcome) {
    return outcome.path() == null
        && requireNonNull(outcome.verdict()).delivered() == 0
        && !outcome.reason().isEmpty();
  }

  /** Sums many deliveries up, and shows the last result of each check that did not pass. */
  private void backlog(List<Outcome> ofTable) {
    String counts =
        VerdictText.accounting(Lists.map(ofTable, outcome -> requireNonNull(outcome.verdict())));
    line(publishedLabel() + " " + subject(ofTable) + "  " + counts);
    long replacing = ofTable.stream().filter(outcome -> !outcome.reason().isEmpty()).count();
    if (replacing > 0) {
      line("  " + replacing + " of them replaced an earlier delivery.");
    }
    Map<String, List<Outcome>> byCheck = new LinkedHashMap<>();
    Set<String> notes = new LinkedHashSet<>();
    for (Outcome outcome : ofTable) {
      Verdict verdict = requireNonNull(outcome.verdict());
      notes.addAll(verdict.notes());
      for (CheckResult check : verdict.checks()) {
        if (check.status() != Status.PASSED) {
          byCheck.computeIfAbsent(check.name(), unused -> new ArrayList<>()).add(outcome);
        }
      }
    }
    byCheck.forEach(
        (name, outcomes) -> {
          Outcome last = outcomes.get(outcomes.size() - 1);
          String path = Printable.of(String.valueOf(last.path()));
          line("  in " + Plural.of(outcomes.size(), "delivery") + ", last in " + path + ":");
          requireNonNull(last.verdict()).checks().stream()
              .filter(check -> check.name().equals(name))
              .forEach(new VerdictText(style, out, "    ").of(last, command)::write);
        });
    new VerdictText(style, out, "  ").notes(List.copyOf(notes));
  }

  private static Collection<List<Outcome>> byTable(List<Outcome> outcomes) {
    return outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::table, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static List<Outcome> in(RunResult run, DeliveryState state) {
    return Lists.filter(run.outcomes(), outcome -> outcome.state() == state);
  }

  private static long sum(List<Outcome> outcomes, ToLongFunction<Verdict> count) {
    return outcomes.stream().map(Outcome::verdict).filter(Objects::nonNull).mapToLong(count).sum();
  }

  private void line(String text) {
    out.append(text).append('\n');
  }

  static String note(String notice, TerminalStyle style) {
    return style.warning("note") + " " + Printable.of(notice);
  }

  private static String subject(List<Outcome> alike) {
    return subject(alike.get(0)) + (alike.size() > 1 ? " and " + (alike.size() - 1) + " more" : "");
  }

  static String subject(Outcome outcome) {
    return Printable.of(outcome.table() + (outcome.path() == null ? "" : " " + outcome.path()));
  }
}
