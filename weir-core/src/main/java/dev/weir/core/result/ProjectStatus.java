package dev.weir.core.result;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes where all tables of a project stand.
 *
 * @param project the name of its folder
 * @param releases the most recent, the newest first
 */
public record ProjectStatus(String project, List<TableStatus> tables, List<Release> releases) {
  /** Keeps only the named tables and those that they are built from. */
  public ProjectStatus of(List<String> names) {
    Map<String, TableStatus> byName =
        tables.stream().collect(Collectors.toMap(TableStatus::table, table -> table));
    Set<String> chosen = new HashSet<>();
    Deque<String> next = new ArrayDeque<>(names);
    while (!next.isEmpty()) {
      String name = next.pop();
      TableStatus table = byName.get(name);
      if (table == null) {
        throw WeirException.invalid(
            "There is no table '" + name + "'. " + Names.suggest(name, byName.keySet()));
      }
      if (chosen.add(name)) {
        next.addAll(table.inputs());
      }
    }
    return new ProjectStatus(
        project, Lists.filter(tables, table -> chosen.contains(table.table())), releases);
  }

  public ExitCode readiness() {
    return readiness(List.of());
  }

  /**
   * Works as {@link #exitCode}, but a table that waits, is late or is stale fails too. One without
   * a contract fails only if the user has named it.
   */
  public ExitCode readiness(List<String> named) {
    boolean isReady =
        tables.stream()
            .filter(
                table ->
                    table.condition() != TableStatus.Condition.NO_CONTRACT
                        || named.contains(table.table()))
            .allMatch(table -> table.condition() == TableStatus.Condition.PUBLISHED);
    return ExitCode.worstOf(
        Stream.of(exitCode(), isReady ? ExitCode.PASSED : ExitCode.DATA_FAILED));
  }

  public ExitCode exitCode() {
    return ExitCode.worstOf(
        tables.stream().flatMap(table -> table.outcomes().stream()).map(Outcome::exitCode));
  }
}
