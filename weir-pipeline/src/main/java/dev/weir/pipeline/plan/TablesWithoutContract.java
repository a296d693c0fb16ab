package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.TableStatus;
import dev.weir.core.settings.Invocation;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reports the lake's tables whose contracts are gone. Readers still see them, but they never
 * change.
 */
public final class TablesWithoutContract {
  private TablesWithoutContract() {}

  public static List<TableStatus> of(Project project, Collection<TableState> published) {
    return of(project, published, List.of());
  }

  /** A table that was never published counts too, for as long as it has open deliveries. */
  public static List<TableStatus> of(
      Project project, Collection<TableState> published, List<Delivery> open) {
    Map<String, List<Delivery>> unpublished = Lists.groupBy(open, Delivery::table);
    Map<String, TableState> tables = new TreeMap<>();
    unpublished.keySet().forEach(name -> tables.put(name, TableState.empty(name, 0, false)));
    published.forEach(table -> tables.put(table.name(), table));
    tables.keySet().removeAll(project.contracts().keySet());
    return Lists.map(
        tables.values(),
        table ->
            status(
                table,
                unpublished.getOrDefault(table.name(), List.of()).size(),
                project.settings().invocation()));
  }

  static List<String> notices(Project project, Collection<TableState> published) {
    return Lists.map(
        of(project, published),
        table -> table.table() + ": " + table.reason() + " " + table.advice());
  }

  private static TableStatus status(TableState table, int open, Invocation weir) {
    boolean isPublished = table.release() > 0;
    String reason =
        "Its contract is gone, so no run updates it."
            + (isPublished ? " Readers still see its " + Plural.of(table.rows(), "row") + "." : "")
            + (open == 0 ? "" : " It has " + Plural.of(open, "unpublished delivery") + ".");
    return new TableStatus(
        table.name(),
        null,
        null,
        table.definition() != null,
        List.of(),
        TableStatus.Condition.NO_CONTRACT,
        reason,
        Advice.NONE.and(
            "Put " + table.name() + ".yml back under tables/, or remove the table",
            weir.line("drop", table.name())),
        table.rows(),
        table.quarantined(),
        table.waiting(),
        null,
        isPublished ? table.release() : null,
        null,
        List.of());
  }
}
