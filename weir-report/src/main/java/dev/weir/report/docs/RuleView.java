package dev.weir.report.docs;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shows a business rule: how it last ended, its trend, and its results by group.
 *
 * @param batches the columns of the grid, the oldest first
 * @param groups the rows of the grid, the worst first
 */
record RuleView(
    CheckResult last,
    DeliveryState state,
    Optional<BarChart> trend,
    List<VerdictSummary> batches,
    List<Group> groups,
    int moreGroups) {
  private static final int GRID_BATCHES = 10;
  private static final int GRID_GROUPS = 15;

  /** Holds the results for one value of the rule's {@code by} columns. */
  record Group(Map<String, @Nullable Object> key, List<Cell> cells) {}

  /** Shows a group in one batch. Its text is empty if the group had nothing to judge. */
  record Cell(String text, Badge.Tone tone) {}

  /** Returns the view of a rule, if it has been judged. */
  static Optional<RuleView> of(
      Check rule, List<VerdictSummary> digests, Function<VerdictSummary, Outcome> outcomes) {
    List<VerdictSummary> judged =
        Lists.filter(digests, digest -> digest.point(rule.name()).isPresent());
    if (judged.isEmpty()) {
      return Optional.empty();
    }
    Function<VerdictSummary, CheckResult> result =
        digest ->
            RunView.checksOf(outcomes.apply(digest))
                .filter(check -> check.name().equals(rule.name()))
                .findFirst()
                .orElseThrow();
    VerdictSummary newest = judged.get(judged.size() - 1);
    CheckResult last = result.apply(newest);
    List<VerdictSummary> batches =
        rule.by().isEmpty() && last.groups().isEmpty()
            ? List.of()
            : judged.subList(Math.max(0, judged.size() - GRID_BATCHES), judged.size());
    List<Group> groups =
        grid(Lists.map(batches, result), rule.type().judges() == CheckType.Judges.QUERY);
    return Optional.of(
        new RuleView(
            last,
            newest.state(),
            BarChart.ofCheck(rule.name(), judged),
            batches,
            groups.stream().limit(GRID_GROUPS).toList(),
            Math.max(0, groups.size() - GRID_GROUPS)));
  }

  /** Tells whether a column of the grid has another version of the rule than the one before. */
  boolean changesAt(int column) {
    return column > 0 && !version(column).equals(version(column - 1));
  }

  private Optional<String> version(int column) {
    return batches.get(column).point(last.name()).map(VerdictSummary.Point::version);
  }

  /** A query has groups only where it finds rows, so an absent one is clean. */
  private static List<Group> grid(List<CheckResult> results, boolean isQuery) {
    Map<String, Group> groups = new LinkedHashMap<>();
    for (int column = results.size() - 1; column >= 0; column--) {
      CheckResult result = results.get(column);

      for (GroupResult group : visibleGroups(result)) {
        groups
            .computeIfAbsent(
                Json.compact(group.key()),
                unused -> new Group(group.key(), absent(results, isQuery)))
            .cells()
            .set(column, cell(group, result));
      }
    }
    return groups.values().stream()
        .sorted(
            Comparator.<Group, Badge.Tone>comparing(
                    group -> group.cells().get(results.size() - 1).tone())
                .reversed())
        .toList();
  }

  /** Hidden labels are all alike, and would put different groups in one row. */
  private static List<GroupResult> visibleGroups(CheckResult result) {
    return Lists.filter(result.groups(), each -> !each.key().containsValue(Sample.HIDDEN));
  }

  private static List<Cell> absent(List<CheckResult> results, boolean isQuery) {
    List<Cell> cells = new ArrayList<>();
    for (CheckResult result : results) {
      long listed =
          visibleGroups(result).stream()
              .mapToLong(group -> group.observed() instanceof Number found ? found.longValue() : 0)
              .sum();
      boolean isClean =
          isQuery && result.observed() instanceof Number found && found.longValue() == listed;
      cells.add(new Cell(isClean ? "0" : "", Badge.Tone.QUIET));
    }
    return cells;
  }

  private static Cell cell(GroupResult group, CheckResult result) {
    String text =
        group.rows() != null
            ? Plural.number(group.rows().failed())
            : group.observed() instanceof Number number && Double.isFinite(number.doubleValue())
                ? Plural.about(number.doubleValue())
                : DisplayValue.of(group.observed()).text();
    boolean isTolerated = group.rows() != null && group.rows().failed() > 0;
    return new Cell(
        text,
        !group.passed() && result.status().blocks()
            ? Badge.Tone.BAD
            : !group.passed() || isTolerated ? Badge.Tone.WARN : Badge.Tone.QUIET);
  }
}
