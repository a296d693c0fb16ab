package dev.weir.report.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.change.RowChanges.Line;
import dev.weir.core.change.RowChanges.Mark;
import dev.weir.core.change.TableChange;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Words what a plan has found for one table. It offers no commands for a block, because they would
 * name deliveries and builds that the lake does not have yet.
 */
final class TableChangeText {
  private static final int MOST_BLOCKS = 5;

  private final Project project;
  private final TableChange table;
  private final Invocation weir;
  private final TerminalStyle style;
  private final List<Line> lines = new ArrayList<>();

  private TableChangeText(
      Project project, TableChange table, Invocation weir, TerminalStyle style) {
    this.weir = weir;
    this.project = project;
    this.table = table;
    this.style = style;
  }

  /** Returns printable lines: why it is affected, its verdicts, and its columns and rows. */
  static List<Line> of(Project project, TableChange table, Invocation weir, TerminalStyle style) {
    TableChangeText text = new TableChangeText(project, table, weir, style);
    table.reasons().forEach(text::line);
    text.verdicts();
    table.checks().forEach(text::check);
    if (table.effect() == TableChange.Effect.EQUAL) {
      text.line("It would be published again with the same columns and rows.");
    } else if (table.effect() == TableChange.Effect.NO_CONTRACT) {
      text.line("Its contract is gone. Readers still see it, but no run updates it.");
    }
    for (Line line : table.difference().lines()) {
      text.lines.add(new Line(line.mark(), Printable.of(line.text())));
    }
    table.sideTables().forEach(text::side);
    return text.lines;
  }

  private void verdicts() {
    Lists.groupBy(table.outcomes(), Outcome::state)
        .forEach(
            (state, outcomes) -> {
              switch (state) {
                case PUBLISHED -> passed(outcomes);
                case BLOCKED -> {
                  outcomes.stream().limit(MOST_BLOCKS).forEach(this::blocked);
                  if (outcomes.size() > MOST_BLOCKS) {
                    line("and " + Plural.number(outcomes.size() - MOST_BLOCKS) + " more blocked");
                  }
                }
                default -> {
                  Outcome first = outcomes.get(0);
                  String more =
                      outcomes.size() == 1 ? "" : " and " + (outcomes.size() - 1) + " more";
                  styled(
                      style.warning(state.toString()), path(first) + more + ": " + first.reason());
                }
              }
            });
  }

  private void blocked(Outcome outcome) {
    styled(style.bad("BLOCKED"), path(outcome));
    Verdict verdict = requireNonNull(outcome.verdict());
    details(
        text -> {
          text.write(verdict);
          text.edits(verdict, project.fileOf(table.table()));
        });
  }

  /** Sums the verdicts up, and shows the last of the worst results of each check. */
  private void passed(List<Outcome> outcomes) {
    List<Verdict> verdicts = Lists.map(outcomes, outcome -> requireNonNull(outcome.verdict()));
    if (outcomes.stream().anyMatch(outcome -> outcome.delivery() != null)) {
      styled(style.good("passed"), ": " + VerdictText.accounting(verdicts));
    } else if (project.contract(table.table()).isProduct()) {
      Verdict build = verdicts.get(verdicts.size() - 1);
      String aside =
          build.rejected() == 0 ? "" : ", " + Plural.number(build.rejected()) + " quarantined";
      styled(style.good("passed"), ": " + Plural.of(build.accepted(), "row") + " built" + aside);
    }
    outcomes.stream()
        .map(Outcome::reason)
        .filter(reason -> !reason.isEmpty())
        .distinct()
        .limit(MOST_BLOCKS)
        .forEach(this::line);
    List<CheckResult> flagged =
        verdicts.stream()
            .flatMap(verdict -> verdict.failuresFirst().stream())
            .filter(check -> check.status() != Status.PASSED)
            .toList();
    for (List<CheckResult> results : Lists.groupBy(flagged, CheckResult::name).values()) {
      details(text -> text.write(results.get(results.size() - 1)));
      if (results.size() > 1) {
        line("      That is the last of " + Plural.of(results.size(), "such result") + ".");
      }
    }
  }

  private void check(TableChange.CheckChange check) {
    String change =
        check.before() == null
            ? "is new: " + check.after()
            : check.after() == null
                ? "is gone"
                : "goes from " + check.before() + " to " + check.after();
    line("The check " + check.check() + " " + change + ".");
  }

  private void side(TableChange.SideChange side) {
    String rows =
        "%s removed, %s added, %s changed"
            .formatted(
                Plural.number(side.removed()),
                Plural.number(side.added()),
                Plural.number(side.changed()));
    boolean hasRows = side.removed() + side.added() + side.changed() > 0;
    line(side.table() + ": " + (hasRows ? rows : "other columns"));
  }

  private static String path(Outcome outcome) {
    return outcome.path() == null ? "" : " " + outcome.path();
  }

  private void details(Consumer<VerdictText> writer) {
    StringBuilder out = new StringBuilder();
    writer.accept(new VerdictText(style, out, "  ", weir, null));
    out.toString().lines().forEach(text -> lines.add(new Line(Mark.NONE, text)));
  }

  private void line(String text) {
    styled("", text);
  }

  private void styled(String label, String text) {
    lines.add(new Line(Mark.NONE, label + Printable.of(text)));
  }
}
