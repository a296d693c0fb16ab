package dev.weir.core.result;

import dev.weir.core.ExitCode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes what one run did.
 *
 * @param release the release that it made, if it made one
 * @param latestRelease the release that readers now see, or 0 if there is none
 * @param outcomes none if there was nothing new
 * @param notices sentences about what is not ready, such as a file that is still being written
 */
public record RunResult(
    @Nullable Long release, long latestRelease, List<Outcome> outcomes, List<String> notices) {
  public static final String AFTER_CRASH =
      "The run before this one did not finish. It published a whole release or nothing.";

  public ExitCode exitCode() {
    return ExitCode.worstOf(outcomes.stream().map(Outcome::exitCode));
  }

  public RunResult withNotices(List<String> more) {
    return new RunResult(
        release, latestRelease, outcomes, Stream.concat(notices.stream(), more.stream()).toList());
  }

  public boolean hasNews() {
    return !outcomes.isEmpty() || !notices.isEmpty();
  }
}
