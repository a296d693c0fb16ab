package dev.weir.pipeline.cache;

import dev.weir.core.Lists;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Leaves out what a follower's last batch has said, so that a lasting block is recorded and
 * reported once.
 */
public final class RepeatFilter {
  private Set<List<?>> outcomes = Set.of();
  private Set<String> notices = Set.of();

  public boolean isNew(Outcome outcome) {
    return !outcomes.contains(gist(outcome));
  }

  /** Returns a result without the outcomes and notices that the last one had. */
  public RunResult news(RunResult result) {
    return new RunResult(
        result.release(),
        result.latestRelease(),
        Lists.filter(result.outcomes(), this::isNew),
        Lists.filter(result.notices(), notice -> !notices.contains(notice)));
  }

  public void remember(RunResult result) {
    outcomes =
        result.outcomes().stream()
            .filter(outcome -> outcome.state().isOpen())
            .map(RepeatFilter::gist)
            .collect(Collectors.toSet());
    notices = Set.copyOf(result.notices());
  }

  private static List<?> gist(Outcome outcome) {
    Verdict verdict = outcome.verdict();
    // Two failures to read a source differ only in their findings.
    return Arrays.asList(
        outcome.table(),
        outcome.delivery(),
        outcome.path(),
        outcome.state(),
        outcome.reason(),
        verdict == null || verdict.isCounted() ? null : verdict.checks());
  }
}
