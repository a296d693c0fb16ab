package dev.weir.report.text;

import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Words the result of {@code weir check}. */
public final class CheckText {
  private CheckText() {}

  public static String of(String data, Verdict verdict, TerminalStyle style) {
    return of(data, verdict, "the contract", style);
  }

  /** Names the contract's file beside the edits that the verdict suggests. */
  public static String of(String data, Verdict verdict, String contractFile, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    String word =
        switch (verdict.exitCode()) {
          case PASSED -> style.good("PASSED");
          case DATA_FAILED -> style.bad("FAILED");
          case COULD_NOT_RUN, INVALID -> style.bad("INCOMPLETE");
        };
    out.append(word + " " + style.bold(Printable.of(data)) + ": " + countsByStatus(verdict) + "\n");
    if (verdict.isCounted()) {
      out.append(
              verdict.rejected() == 0
                  ? Plural.of(verdict.delivered(), "record")
                  : VerdictText.accounting(verdict, "accepted", "rejected"))
          .append('\n');
    }
    StringBuilder details = new StringBuilder();
    VerdictText text = new VerdictText(style, details, "");
    text.write(verdict);
    text.edits(verdict, contractFile);
    return (details.isEmpty() ? out : out.append('\n').append(details)).toString();
  }

  /** Words the steps of {@code --explain}. */
  public static String plan(List<String> steps) {
    return IntStream.range(0, steps.size())
        .mapToObj(i -> "  " + (i + 1) + ". " + Printable.of(steps.get(i)) + "\n")
        .collect(Collectors.joining("", "Plan:\n", "\n"));
  }

  private static String countsByStatus(Verdict verdict) {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (CheckResult check : verdict.failuresFirst()) {
      Status status = check.status();
      String word = status == Status.QUARANTINED ? "set rows aside" : status.toString();
      counts.merge(status.couldNotRun() ? "could not run" : word, 1L, Long::sum);
    }
    String all = Plural.of(verdict.checks().size(), "check");
    return counts.isEmpty()
        ? "its columns and types are the contract's"
        : counts.entrySet().stream()
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(Collectors.joining(", ", "of " + all + ", ", ""));
  }
}
