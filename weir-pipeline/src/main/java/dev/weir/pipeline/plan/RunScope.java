package dev.weir.pipeline.plan;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Lists the tables that a run must update or rebuild. Any other table is built or judged only if
 * the release changes something that it reads.
 *
 * @param refreshed the tables to bring up to date, and whose {@code max_wait} may run out
 * @param rebuilt the delivered tables that start empty, and the products that are built in any case
 * @param standingBlocks the tables that stay blocked by an earlier run, unless this one changes
 *     them
 * @param leftOut the tables that stay as they are, with their blocks, whatever else changes
 */
public record RunScope(
    Set<String> refreshed, Set<String> rebuilt, Set<String> standingBlocks, Set<String> leftOut) {
  public RunScope {
    leftOut = Set.copyOf(leftOut);
    standingBlocks = Set.copyOf(standingBlocks);
    refreshed = Collections.unmodifiableSet(new LinkedHashSet<>(refreshed));
    rebuilt = Collections.unmodifiableSet(new LinkedHashSet<>(rebuilt));
  }

  public static final RunScope NONE = new RunScope(Set.of(), Set.of(), Set.of(), Set.of());
}
