package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.project.Project;
import dev.weir.core.result.TableStatus;
import dev.weir.lake.catalog.TableState;
import java.util.Collection;
import java.util.List;

/**
 * Reports the published tables whose contracts are gone. Readers still see them, but they never
 * change.
 */
public final class TablesWithoutContract {
  private TablesWithoutContract() {}

  public static List<TableStatus> of(Project project, Collection<TableState> published) {
    return published.stream()
        .filter(table -> table.rows() > 0 && !project.contracts().containsKey(table.name()))
        .map(TablesWithoutContract::status)
        .toList();
  }

  static List<String> notices(Project project, Collection<TableState> published) {
    return Lists.map(
        of(project, published),
        table -> table.table() + " is stale. " + table.reason() + " " + table.nextStep());
  }

  private static TableStatus status(TableState table) {
    return new TableStatus(
        table.name(),
        null,
        null,
        table.definition() != null,
        List.of(),
        TableStatus.Condition.STALE,
        "Its contract is gone, so no run updates it, but readers still see its "
            + Plural.of(table.rows(), "row")
            + ".",
        "To update it again, put " + table.name() + ".yml back under tables/.",
        table.rows(),
        table.quarantined(),
        table.waiting(),
        null,
        table.release(),
        null,
        List.of());
  }
}
