package dev.weir.pipeline.read;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Origin;
import dev.weir.core.project.Project;
import dev.weir.lake.Lake;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.TableNamespace;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The tables that a replay builds anew. Those that are damaged start without their damaged parts.
 *
 * @param notices what was damaged
 */
public record ReplayedTables(Set<String> tables, List<String> notices) {
  public static ReplayedTables of(
      Project project, Set<String> named, Lake lake, EngineSession session) {
    Set<String> tables = new LinkedHashSet<>(named);
    List<String> notices = new ArrayList<>();
    for (String table : named) {
      boolean isDamaged = discard(table, lake, session, notices);
      Origin product = project.originOf(table);
      if (project.contract(table).isProduct()) {
        if (!isDamaged) {
          throw WeirException.invalid(
              table
                  + " is a product, so it has no deliveries. weir run rebuilds it when its contract"
                  + " or an input changes.");
        }
        // The earlier versions of rows that it had kept are only in its inputs' deliveries.
        if (product.readsLogs()) {
          for (String input : product.inputs(session.engine(), project.contracts().keySet())) {
            if (!project.contract(input).isProduct() && tables.add(input)) {
              notices.add(input + " is replayed too, because " + table + " keeps its history.");
              var unused = discard(input, lake, session, notices);
            }
          }
        }
      }
    }
    return new ReplayedTables(tables, notices);
  }

  private static boolean discard(
      String table, Lake lake, EngineSession session, List<String> notices) {
    session.progress().step("Verifying " + table);
    List<TableDamage> found = lake.iceberg().repair().discardDamaged(table);
    found.forEach(damage -> notices.add(notice(damage)));
    return !found.isEmpty();
  }

  private static String notice(TableDamage damage) {
    boolean isOfViolations = damage.path().startsWith(Names.of(TableNamespace.VIOLATIONS) + "/");
    return damage.finding()
        + " The replay does not use what is damaged."
        + (isOfViolations
            ? " The history of those violations starts again with this release."
            : "");
  }
}
