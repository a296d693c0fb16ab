package dev.weir.report.docs;

import dev.weir.core.Plural;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import java.util.Comparator;
import java.util.List;

/**
 * A project at a glance.
 *
 * @param tables the worst first, and otherwise in the project's order
 */
record Overview(List<TableStatus> tables) {
  private static final int MOST_NAMED = 3;

  static Overview of(ProjectStatus status) {
    return new Overview(
        status.tables().stream()
            .sorted(Comparator.comparing(TableStatus::condition).reversed())
            .toList());
  }

  Condition worst() {
    return tables.isEmpty() ? Condition.WAITING : tables.get(0).condition();
  }

  String headline() {
    if (tables.isEmpty()) {
      return "No tables yet";
    }
    List<String> names = namesIn(worst());
    int last = names.size() - 1;
    if (last == 0) {
      return names.get(0) + " is " + worst();
    }
    if (worst() == Condition.PUBLISHED) {
      return "All " + Plural.of(names.size(), "table") + " are published";
    }
    String subject =
        names.size() > MOST_NAMED
            ? Plural.of(names.size(), "table")
            : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    return subject + " are " + worst();
  }

  /** Those that some table is in, the worst first. */
  List<Condition> conditions() {
    return tables.stream().map(TableStatus::condition).distinct().toList();
  }

  List<String> namesIn(Condition condition) {
    return tables.stream()
        .filter(table -> table.condition() == condition)
        .map(TableStatus::table)
        .toList();
  }

  long rows() {
    return tables.stream().mapToLong(TableStatus::rows).sum();
  }

  long quarantined() {
    return tables.stream().mapToLong(TableStatus::quarantined).sum();
  }
}
