package dev.weir.report.text;

import dev.weir.core.Names;
import dev.weir.core.Printable;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words a follower's batch for a log: a line for each table, and in full what is held up. */
public final class FollowerText {
  private FollowerText() {}

  /** Returns empty text if there is nothing to tell. */
  public static String of(
      Project project,
      RunResult news,
      @Nullable Path docs,
      String command,
      TerminalStyle style,
      Clock clock) {
    String now = style.dim(Outcome.timestamp(clock)) + " ";
    if (news.outcomes().stream().anyMatch(outcome -> outcome.state() == DeliveryState.BLOCKED)) {
      return now + RunText.of(project, news, docs, command, style);
    }
    StringBuilder out = new StringBuilder();
    for (Outcome outcome : news.outcomes()) {
      String state =
          outcome.release() == null
              ? style.warning(outcome.state().toString())
              : style.good("release " + outcome.release());
      out.append(now + state + " " + RunText.subject(outcome));
      out.append("  " + Printable.of(summary(outcome)) + "\n");
    }
    news.notices().forEach(notice -> out.append(now + RunText.note(notice, style) + "\n"));
    return out.toString();
  }

  private static String summary(Outcome outcome) {
    Verdict verdict = outcome.verdict();
    if (verdict == null || verdict.delivered() == 0) {
      return outcome.reason();
    }
    List<String> flagged =
        verdict.checks().stream()
            .filter(check -> check.status() != Status.PASSED)
            .map(check -> check.name() + " " + Names.of(check.status()))
            .toList();
    return VerdictText.accounting(verdict, "loaded", "quarantined")
        + (flagged.isEmpty() ? "" : "; " + Names.list(flagged));
  }
}
