package dev.weir.report.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.report.ShellCommands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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
   * The {@code command} is how the user calls Weir on this project, such as {@code weir -C shop}.
   */
  public static String of(
      Project project, RunResult run, Path docs, String command, TerminalStyle style) {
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

  private String write(RunResult run, Path docs) {
    List<Outcome> blocked = in(run, DeliveryState.BLOCKED);
    List<Outcome> published = in(run, DeliveryState.PUBLISHED);
    if (replayed.isEmpty()) {
      headline(run, blocked, published);
    } else {
      replayHeadline(Names.list(replayed), run, published);
    }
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
          published.stream()
              .mapToInt(outcome -> TerminalStyle.width(subject(outcome)))
              .max()
              .orElse(0);
      for (List<Outcome> ofTable : byTable(published)) {
        List<Outcome> deliveries =
            ofTable.stream().filter(outcome -> outcome.path() != null).toList();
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
    run.notices()
        .forEach(
            notice ->
                out.append(style.warning("note"))
                    .append(' ')
                    .append(Printable.of(notice))
                    .append('\n'));
    if (!run.outcomes().isEmpty() && !isUnpublished) {
      out.append('\n');
      published.stream()
          .filter(outcome -> rejected(outcome) > 0)
          .findFirst()
          .ifPresent(
              outcome ->
                  out.append("Quarantined records: ")
                      .append(
                          ShellCommands.addressed(
                              ShellCommands.quarantine(outcome.table()), command))
                      .append('\n'));
      out.append("Report: ").append(Printable.of(docs.toString())).append('\n');
    }
    return out.toString();
  }

  private void headline(RunResult run, List<Outcome> blocked, List<Outcome> published) {
    String unchanged =
        run.latestRelease() == 0
            ? "Nothing has been published yet."
            : "Readers see release " + run.latestRelease() + ".";
    String release =
        "Release "
            + run.release()
            + " has new data for "
            + Names.list(
                published.stream()
                    .filter(outcome -> outcome.release() != null)
                    .map(Outcome::table)
                    .distinct()
                    .toList())
            + ".";
    if (!blocked.isEmpty()) {
      out.append(
              style.bad(
                  "BLOCKED "
                      + Names.list(blocked.stream().map(Outcome::table).distinct().toList())
                      + "."))
          .append(' ')
          .append(
              run.release() != null
                  ? release
                  : run.latestRelease() == 0 ? unchanged : "No table changed. " + unchanged);
    } else if (run.release() != null) {
      long waiting =
          published.stream()
              .mapToLong(outcome -> requireNonNull(outcome.verdict()).waiting())
              .sum();
      long rejected = published.stream().mapToLong(RunText::rejected).sum() - waiting;
      out.append(style.good("PUBLISHED."))
          .append(' ')
          .append(release)
          .append(rejected == 0 ? "" : " " + Plural.of(rejected, "record") + " went to quarantine.")
          .append(
              waiting == 0 ? "" : " " + Plural.of(waiting, "record") + " must wait for a parent.");
    } else if (!in(run, DeliveryState.WAITING).isEmpty()) {
      out.append(style.warning("WAITING.")).append(' ').append(unchanged);
    } else if (!published.isEmpty()) {
      out.append(style.warning("JUDGED AGAIN.")).append(" No table changed. ").append(unchanged);
    } else {
      out.append("Nothing new. ").append(unchanged);
    }
    out.append('\n');
  }

  private void replayHeadline(String table, RunResult run, List<Outcome> published) {
    long own =
        published.stream()
            .filter(outcome -> replayed.contains(outcome.table()) && outcome.delivery() != null)
            .count();
    String subject = Printable.of(table) + " from " + Plural.of(own, "delivery") + ".";
    if (own == 0) {
      out.append(style.bad("NOT REPLAYED " + Printable.of(table) + "."))
          .append(" Nothing changed.");
    } else if (isUnpublished) {
      out.append(style.good("DRY RUN."))
          .append(" A replay would rebuild " + subject + " Nothing changed.");
    } else {
      out.append(style.good("REPLAYED."))
          .append(" Release " + run.release() + " rebuilds " + subject);
    }
    out.append('\n');
  }

  private String publishedLabel() {
    return style.good(isUnpublished ? "passed" : "published");
  }

  private String nextStep(Outcome outcome) {
    return replayed.contains(outcome.table()) && outcome.exitCode() == ExitCode.DATA_FAILED
        ? "Change "
            + project.fileOf(outcome.table())
            + ", or skip the delivery if it is unpublished, then: weir replay "
            + String.join(" ", replayed)
        : BlockAdvice.nextStep(outcome, project);
  }

  private void blocked(Outcome outcome) {
    Verdict verdict = requireNonNull(outcome.verdict());
    out.append('\n').append(style.bad("BLOCKED")).append(' ').append(style.bold(subject(outcome)));
    out.append(
        verdict.isCounted() && !isAboutPublishedRows(outcome)
            ? "  "
                + Plural.number(verdict.delivered())
                + (outcome.delivery() == null ? " built" : " delivered")
                + ", none loaded\n"
            : "\n");
    new VerdictText(style, out, "  ").of(outcome, command).write(verdict);
    out.append("  Next: ")
        .append(Printable.of(ShellCommands.addressed(nextStep(outcome), command)))
        .append('\n');
  }

  private void held(List<Outcome> ofTable) {
    Outcome first = ofTable.get(0);
    out.append(style.warning(first.state().toString()))
        .append(' ')
        .append(subject(first))
        .append(ofTable.size() > 1 ? " and " + (ofTable.size() - 1) + " more" : "")
        .append(": ")
        .append(Printable.of(first.reason()))
        .append('\n');
  }

  private void published(Outcome outcome, int width) {
    Verdict verdict = requireNonNull(outcome.verdict());
    String counts =
        outcome.delivery() == null && verdict.rejected() == 0
            ? Plural.of(verdict.accepted(), "row") + " built"
            : VerdictText.accounting(verdict, "loaded", "quarantined");
    out.append(publishedLabel())
        .append(' ')
        .append(TerminalStyle.pad(subject(outcome), width))
        .append("  ")
        .append(isAboutPublishedRows(outcome) ? Printable.of(outcome.reason()) : counts)
        .append('\n');
    if (!outcome.reason().isEmpty() && !isAboutPublishedRows(outcome)) {
      out.append("  ").append(Printable.of(outcome.reason())).append('\n');
    }
    new VerdictText(style, out, "  ").of(outcome, command).write(verdict);
  }

  /** Such as the admission of waiting records, which has no counts of its own. */
  private static boolean isAboutPublishedRows(Outcome outcome) {
    return outcome.path() == null
        && requireNonNull(outcome.verdict()).delivered() == 0
        && !outcome.reason().isEmpty();
  }

  /** One sum, and each check that did not pass as it last ended. */
  private void backlog(List<Outcome> ofTable) {
    long delivered = 0;
    long rejected = 0;
    long waiting = 0;
    long superseded = 0;
    Map<String, List<Outcome>> byCheck = new LinkedHashMap<>();
    for (Outcome outcome : ofTable) {
      Verdict verdict = requireNonNull(outcome.verdict());
      delivered += verdict.delivered();
      rejected += verdict.rejected();
      waiting += verdict.waiting();
      superseded += verdict.superseded();
      verdict.checks().stream()
          .filter(check -> check.status() != Status.PASSED)
          .forEach(
              check ->
                  byCheck.computeIfAbsent(check.name(), unused -> new ArrayList<>()).add(outcome));
    }
    Verdict sum =
        new Verdict(
            delivered, delivered - rejected, rejected, waiting, superseded, List.of(), List.of());
    out.append(publishedLabel())
        .append(' ')
        .append(subject(ofTable.get(0)))
        .append(" and " + (ofTable.size() - 1) + " more  ")
        .append(VerdictText.accounting(sum, "loaded", "quarantined"))
        .append('\n');
    long replacing = ofTable.stream().filter(outcome -> !outcome.reason().isEmpty()).count();
    if (replacing > 0) {
      out.append("  " + replacing + " of them replaced an earlier delivery.\n");
    }
    byCheck.forEach(
        (name, outcomes) -> {
          Outcome last = outcomes.get(outcomes.size() - 1);
          out.append("  in " + Plural.of(outcomes.size(), "delivery") + ", last in ")
              .append(Printable.of(String.valueOf(last.path())))
              .append(":\n");
          requireNonNull(last.verdict()).checks().stream()
              .filter(check -> check.name().equals(name))
              .forEach(new VerdictText(style, out, "    ").of(last, command)::write);
        });
    new VerdictText(style, out, "  ")
        .notes(
            ofTable.stream()
                .flatMap(outcome -> requireNonNull(outcome.verdict()).notes().stream())
                .distinct()
                .toList());
  }

  private static Collection<List<Outcome>> byTable(List<Outcome> outcomes) {
    return outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::table, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static List<Outcome> in(RunResult run, DeliveryState state) {
    return run.outcomes().stream().filter(outcome -> outcome.state() == state).toList();
  }

  private static long rejected(Outcome outcome) {
    return outcome.verdict() == null ? 0 : outcome.verdict().rejected();
  }

  private static String subject(Outcome outcome) {
    return Printable.of(outcome.table() + (outcome.path() == null ? "" : " " + outcome.path()));
  }
}
