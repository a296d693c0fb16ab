package dev.weir.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Invocation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Words a plan as a comment for a pull request.
 *
 * <p>Users' text stands only in code spans and code blocks. Markdown has no links, images or HTML
 * there, and GitHub looks for no mentions or issues.
 */
public final class PlanMarkdown {
  /** GitHub takes 65,536 characters. The rest is for what a workflow adds. */
  private static final int MOST_BYTES = 60_000;

  private static final int MOST_TABLES = 40;
  private static final int LONGEST_NAME = 60;
  private static final int LONGEST_LINE = 300;

  /** A block's fences and its last line, which says that it was cut, take no more than this. */
  private static final int BLOCK_FRAME = 100;

  /** GitHub shows such a quote as a red box. */
  private static final String CAUTION = "> [!CAUTION]\n> ";

  private static final TerminalStyle PLAIN = new TerminalStyle(false);

  /** Markdown of our own, followed by a code block unless there are no lines. */
  private record Part(String markdown, List<String> lines) {}

  private final List<Part> parts = new ArrayList<>();

  private PlanMarkdown() {}

  public static String of(Project project, PlanResult plan) {
    PlanMarkdown page = new PlanMarkdown();
    Set<String> toReplay = plan.replayReasons().keySet();
    PlanResult.Step replay = plan.replay();
    page.add("## Weir plan");
    boolean fails = plan.run().exitCode() != ExitCode.PASSED || plan.replayFails();
    page.add((fails ? CAUTION : "") + "**" + PlanWording.ofRun(plan) + "**");
    page.step(project, plan.run(), toReplay);
    if (replay != null) {
      List<String> lines = new ArrayList<>();
      lines.add("To replay: " + plan.replayCommand(Invocation.PLAIN));
      plan.replayReasons().forEach((table, why) -> lines.add(table + ": " + why));
      page.add("## Replay");
      page.add("**" + PlanWording.ofReplay(replay) + "**", lines);
      page.step(project, replay, Set.of());
    }
    return page.write();
  }

  /** Says that there is no plan, so that an earlier one is not taken for it. */
  public static String ofFailure(String message) {
    PlanMarkdown page = new PlanMarkdown();
    page.add("## Weir plan");
    page.add(CAUTION + "**Weir could not make a plan.**", message.lines().toList());
    return page.write();
  }

  private void step(Project project, PlanResult.Step step, Set<String> toReplay) {
    // If not all fit, those are kept that need the most attention.
    List<TableChange> chosen =
        step.tables().stream()
            .sorted(Comparator.comparing(TableChange::effect))
            .limit(MOST_TABLES)
            .toList();
    List<TableChange> tables = Lists.filter(step.tables(), chosen::contains);
    if (!tables.isEmpty()) {
      StringJoiner summary = new StringJoiner("\n");
      summary.add(row(PlanWording.HEADER)).add("|---|---|--:|--:|--:|--:|--:|");
      for (TableChange table : tables) {
        List<String> cells = PlanWording.cells(table, toReplay.contains(table.table()));
        summary.add(row(Sql.concat(List.of(code(table.table())), cells)));
      }
      add(summary.toString());
    }
    int leftOut = step.tables().size() - tables.size();
    if (leftOut > 0) {
      add("This leaves out " + Plural.of(leftOut, "more table") + ". `weir plan` shows them all.");
    }
    for (TableChange table : tables) {
      List<RowChanges.Line> lines = TableChangeText.of(project, table, Invocation.PLAIN, PLAIN);
      if (!lines.isEmpty()) {
        parts.add(new Part("### " + code(table.table()), Lists.map(lines, PlanMarkdown::marked)));
      }
    }
    if (!step.notices().isEmpty()) {
      add("### Notes", step.notices());
    }
  }

  private void add(String markdown) {
    add(markdown, List.of());
  }

  private void add(String markdown, List<String> lines) {
    parts.add(new Part(markdown, Lists.map(lines, line -> inBlock("  " + Printable.of(line)))));
  }

  /** GitHub colours a line of a diff by its first character. */
  private static String marked(RowChanges.Line line) {
    return inBlock(
        line.mark() == RowChanges.Mark.NONE ? "  " + line.text() : line.text().stripLeading());
  }

  /** No line can close the block, because none has three backticks in a row. */
  private static String inBlock(String line) {
    return Names.cut(line.replace("```", "``" + escape('`')), LONGEST_LINE);
  }

  /** A backtick would end the span, and a pipe the cell. */
  private static String code(String name) {
    String text = Printable.of(name).replace("`", escape('`')).replace("|", escape('|'));
    return "`" + Names.cut(text, LONGEST_NAME) + "`";
  }

  private static String escape(char character) {
    return "\\u" + HexFormat.of().toHexDigits(character);
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  /** Gives the blocks equal shares of the room, and hands on what a small one does not need. */
  private String write() {
    int room = MOST_BYTES;
    for (Part part : parts) {
      room -= bytes(List.of(part.markdown(), "")) + (part.lines().isEmpty() ? 0 : BLOCK_FRAME);
    }
    int share = room;
    int left = parts.size();
    for (int size : parts.stream().map(part -> bytes(part.lines())).sorted().toList()) {
      share = room / left--;
      if (size > share) {
        break;
      }
      room -= size;
    }
    StringJoiner page = new StringJoiner("\n\n", "", "\n");
    for (Part part : parts) {
      page.add(part.markdown());
      if (!part.lines().isEmpty()) {
        page.add(block(part.lines(), share));
      }
    }
    return page.toString();
  }

  private static String block(List<String> lines, int room) {
    StringJoiner block = new StringJoiner("\n", "```diff\n", "\n```");
    int used = 0;
    for (int i = 0; i < lines.size(); i++) {
      used += bytes(lines.subList(i, i + 1));
      if (used > room) {
        block.add("  and " + Plural.of(lines.size() - i, "more line") + ", which weir plan shows");
        break;
      }
      block.add(lines.get(i));
    }
    return block.toString();
  }

  private static int bytes(List<String> lines) {
    return lines.stream().mapToInt(line -> line.getBytes(UTF_8).length + 1).sum();
  }
}
