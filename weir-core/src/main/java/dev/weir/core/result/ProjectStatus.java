package dev.weir.core.result;

import dev.weir.core.ExitCode;
import java.util.List;

/**
 * Where a whole project stands.
 *
 * @param project the name of its folder
 * @param releases the most recent, the newest first
 */
public record ProjectStatus(String project, List<TableStatus> tables, List<Release> releases) {
  public ExitCode exitCode() {
    return ExitCode.worstOf(
        tables.stream().flatMap(table -> table.outcomes().stream()).map(Outcome::exitCode));
  }
}
