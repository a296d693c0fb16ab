package dev.weir.pipeline.inspect;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.Engine;
import dev.weir.core.engine.TableName;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the entities of a resolved table, and finds its most doubtful pairs. */
final class EntityStatisticsCollector {
  private static final String ENTITY = "entity_id";
  private static final int MOST_DOUBTS = 20;

  private EntityStatisticsCollector() {}

  /** Returns null for a table that is not a resolved one. */
  static TableStatistics.@Nullable Entities of(
      Lake lake, Engine engine, TableState table, Schema schema, Set<String> sensitive) {
    long release = lake.history().latestRelease();
    TableContents doubts =
        schema.find(ENTITY).isEmpty()
            ? null
            : lake.iceberg()
                .read(TableNamespace.ENTITIES.of(EntitySideTable.DOUBTS.of(table.name())), release)
                .orElse(null);
    if (doubts == null) {
      return null;
    }
    Relation records =
        lake.iceberg().read(TableName.of(table.name()), release).orElseThrow().rows();
    Expr size = Sql.column("size");
    Relation sizes =
        records
            .select(Sql.COUNT_ROWS.as("size"))
            .groupBy(List.of(Sql.column(ENTITY)))
            .select(size.as("size"), Sql.COUNT_ROWS.as("entities"))
            .groupBy(List.of(size))
            .orderBy(List.of(size));
    boolean isHidden = sensitive.contains("record_id") || sensitive.contains("source");
    return new TableStatistics.Entities(
        engine.rows(sizes).stream()
            .map(row -> new TableStatistics.Size(row.count("size"), row.count("entities")))
            .toList(),
        doubts.count(),
        isHidden ? List.of() : mostDoubtful(engine, doubts.rows()));
  }

  private static List<TableStatistics.Doubt> mostDoubtful(Engine engine, Relation doubts) {
    Expr certainty =
        Sql.call(Fn.ABS, Sql.call(Fn.SUBTRACT, Sql.column("probability"), Sql.literal(0.5)));
    List<Expr> order = List.of(certainty, Sql.column("a"), Sql.column("b"));
    return engine.rows(Select.from(doubts).orderBy(order).first(MOST_DOUBTS)).stream()
        .map(
            row ->
                new TableStatistics.Doubt(
                    String.valueOf(row.get("a")),
                    String.valueOf(row.get("b")),
                    (Double) requireNonNull(row.get("probability")),
                    Boolean.TRUE.equals(row.get("same_entity"))))
        .toList();
  }
}
