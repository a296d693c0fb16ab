package dev.weir.report.text;

import dev.weir.core.ExitCode;
import dev.weir.core.Printable;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Invocation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Words a plan for a terminal: the verdict, a summary, each table, and then the replay. */
public final class PlanText {
  private static final List<Boolean> RIGHT_ALIGNED =
      List.of(false, false, true, true, true, true, true);

  private final Project project;
  private final Invocation weir;
  private final TerminalStyle style;
  private final StringBuilder out = new StringBuilder();

  private PlanText(Project project, TerminalStyle style) {
    this.project = project;
    this.weir = project.settings().invocation();
    this.style = style;
  }

  public static String of(Project project, PlanResult plan, TerminalStyle style) {
    PlanText text = new PlanText(project, style);
    Set<String> toReplay = plan.replayReasons().keySet();
    String label =
        plan.run().exitCode() != ExitCode.PASSED
            ? style.bad("PLAN: BLOCKED.")
            : plan.replayFails() ? style.bad("PLAN: REPLAY FAILS.") : style.good("PLAN.");
    text.line(label + " " + PlanWording.ofRun(plan));
    text.step(plan.run(), toReplay);
    PlanResult.Step replay = plan.replay();
    if (replay != null) {
      text.line("");
      text.line(style.warning("REPLAY NEEDED.") + " " + PlanWording.ofReplay(replay));
      plan.replayReasons()
          .forEach((table, why) -> text.line("  " + Printable.of(table + ": " + why)));
      text.line("  To replay: " + Printable.of(plan.replayCommand(text.weir)));
      text.step(replay, Set.of());
    }
    return text.out.toString();
  }

  private void step(PlanResult.Step step, Set<String> toReplay) {
    List<List<String>> summary = new ArrayList<>();
    for (TableChange table : step.tables()) {
      List<String> cells = PlanWording.cells(table, toReplay.contains(table.table()));
      summary.add(Sql.concat(List.of(Printable.of(table.table())), cells));
    }
    if (!summary.isEmpty()) {
      line("");
      new TextTable(PlanWording.HEADER, RIGHT_ALIGNED, summary).write(out, style);
    }
    for (TableChange table : step.tables()) {
      List<RowChanges.Line> lines = TableChangeText.of(project, table, weir, style);
      if (!lines.isEmpty()) {
        line("");
        line(style.bold(Printable.of(table.table())));
        lines.forEach(each -> line("  " + painted(each)));
      }
    }
    if (!step.notices().isEmpty()) {
      line("");
    }
    step.notices().forEach(notice -> line(RunText.note(weir.address(notice), style)));
  }

  private String painted(RowChanges.Line line) {
    return switch (line.mark()) {
      case NONE -> line.text();
      case REMOVED -> style.bad(line.text());
      case ADDED -> style.good(line.text());
      case CHANGED -> style.warning(line.text());
    };
  }

  private void line(String text) {
    out.append(text).append('\n');
  }
}
