package dev.weir.report.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ReadmitResult;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Words the result of {@code weir readmit}. */
public final class ReadmitText {
  private static final int MOST_CHANGES = 200;
  private static final int LONGEST_VALUE = 80;

  private ReadmitText() {}

  public static String of(
      Project project, ReadmitResult result, Path docs, String command, TerminalStyle style) {
    RunResult run = result.run();
    String table = Printable.of(result.table());
    StringBuilder out = new StringBuilder(headline(result, table, style)).append('\n');
    if (!result.changes().isEmpty()) {
      out.append("\nCorrected " + Plural.of(result.changes().size(), "cell") + ":\n");
      result.changes().stream()
          .limit(MOST_CHANGES)
          .map(
              change ->
                  change.record()
                      + ", "
                      + change.column()
                      + ": "
                      + value(change.from())
                      + " -> "
                      + value(change.to()))
          .forEach(line -> out.append("  " + Printable.of(line) + "\n"));
      more(out, result.changes().size() - MOST_CHANGES);
    }
    if (result.staying() > 0) {
      out.append("\nStill in quarantine:\n");
      result
          .failures()
          .forEach(
              failure ->
                  out.append(
                      "  "
                          + Printable.of(
                              failure.record() + ": " + String.join("; ", failure.reasons()))
                          + "\n"));
      more(out, result.staying() - result.failures().size());
      out.append(
          "  To correct them: "
              + new Invocation(command).line("rows", result.table(), "--format", "csv")
              + "\n");
    }
    if (result.delivery() == null && !run.outcomes().isEmpty()) {
      for (Outcome outcome :
          Lists.filter(run.outcomes(), each -> each.state() == DeliveryState.BLOCKED)) {
        out.append("\n" + style.bad("BLOCKED") + " " + style.bold(RunText.subject(outcome)) + "\n");
        new VerdictText(style, out, "  ").write(requireNonNull(outcome.verdict()));
        out.append(
            "  Next: Correct the records or change "
                + Printable.of(project.fileOf(outcome.table()))
                + ", then readmit them again.");
        out.append(
            outcome.failed(Verdict.COLUMNS_CHANGED)
                ? " For the new columns, first: "
                    + new Invocation(command).line("replay", result.table())
                    + "\n"
                : "\n");
      }
      return out.toString();
    }
    // The headline of a run is left out.
    String rest = RunText.of(project, run, docs, command, style);
    return out.append(rest.substring(rest.indexOf('\n') + 1)).toString();
  }

  private static String headline(ReadmitResult result, String table, TerminalStyle style) {
    if (result.delivery() == null) {
      boolean isEmpty = result.staying() == 0 && result.run().outcomes().isEmpty();
      return isEmpty
          ? "Nothing to readmit to " + table + "."
          : style.warning("NOT READMITTED.") + " Nothing changed.";
    }
    String release = " Release " + result.run().release();
    return result.readmitted() == 0
        ? style.warning("NOT READMITTED.")
            + release
            + " keeps the corrections in the quarantine of "
            + table
            + "."
        : style.good("READMITTED.")
            + release
            + " takes "
            + Plural.of(result.readmitted(), "record")
            + " of "
            + table
            + " out of quarantine.";
  }

  private static String value(@Nullable String text) {
    return text == null ? "NULL" : Names.cut(text, LONGEST_VALUE);
  }

  private static void more(StringBuilder out, long count) {
    if (count > 0) {
      out.append("  and " + Plural.number(count) + " more\n");
    }
  }
}
