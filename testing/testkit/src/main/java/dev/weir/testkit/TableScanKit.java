package dev.weir.testkit;

import static dev.weir.testkit.ReferenceEngine.SESSION;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.TableScan.ScanFile;
import dev.weir.core.sql.Type;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests that an engine which reads tables applies every part of a {@link TableScan}. */
public interface TableScanKit {
  EngineSession open();

  @Test
  default void aScanAppliesDeletesThenPartitionValuesThenItsFilter() {
    // The locations are not in order, and no engine could open them itself.
    Map<String, Path> places =
        new HashMap<>(Map.of("test://c", rows(10), "test://a'", rows(20), "test://b", rows(30)));
    String deleted = "('c', 0), ('a''', 2), ('a''', 2), ('b', 1), ('b', 7), ('bb', 0), ('', 1)";
    String query = "SELECT 'test://' || f AS file_path, n::BIGINT AS pos FROM (VALUES %s) t(f, n)";
    places.put("test://d", write(query.formatted(deleted), deleteColumns()));
    TableScan.Storage storage = location -> requireNonNull(places.get(location));
    Expr march1 = Sql.literal(LocalDate.of(2026, 3, 1));
    Expr march2 = Sql.literal(LocalDate.of(2026, 3, 2));
    List<ScanFile> files =
        List.of(
            new ScanFile("test://c", Map.of("day", march1, "tag", Sql.literal("c"))),
            new ScanFile("test://a'", Map.of("day", march2, "tag", Sql.NULL)),
            new ScanFile("test://b", Map.of()));
    Relation deletes = TableScan.of(deleteColumns(), List.of("test://d"), false, storage);
    StoredSchema table = columns(new Field("day", Type.DATE));

    try (EngineSession session = open()) {
      assertThat(read(session, new TableScan(table, files, deletes, Sql.TRUE, false, storage)))
          .containsExactlyInAnyOrder(
              "[11, c, 2026-03-01]",
              "[12, c, 2026-03-01]",
              "[20, null, 2026-03-02]",
              "[21, null, 2026-03-02]",
              "[30, stored, null]",
              "[32, stored, null]");

      Expr filter = Sql.or(Sql.column("day").gt(march1), Sql.column("id").gt(Sql.literal(30)));
      assertThat(read(session, new TableScan(table, files, deletes, filter, true, storage)))
          .containsExactlyInAnyOrder(
              "[20, null, 2026-03-02, " + Position.of(1, 1) + "]",
              "[21, null, 2026-03-02, " + Position.of(1, 2) + "]",
              "[32, stored, null, " + Position.of(2, 3) + "]");
    }
  }

  @Test
  default void aScanReadsNoFileThatFailsItsVerification() {
    Path file = rows(10);
    TableScan.Storage damaged =
        new TableScan.Storage() {
          @Override
          public Path fetch(String location) {
            return file;
          }

          @Override
          public void verify(List<Path> files) {
            throw WeirException.couldNotRun("damaged: " + files);
          }
        };
    TableScan scan = TableScan.of(columns(), List.of("test://a"), false, damaged);

    try (EngineSession session = open()) {
      assertThatThrownBy(() -> read(session, scan)).hasMessage("damaged: " + List.of(file));
    }
  }

  private static List<String> read(EngineSession session, TableScan scan) {
    return session.engine().rows(scan).stream().map(row -> row.values().toString()).toList();
  }

  private static StoredSchema columns(Field... more) {
    return new StoredSchema(
        Schema.of(new Field("id", Type.BIGINT), new Field("tag", Type.TEXT)).with(more),
        Map.of(List.of("id"), 1, List.of("tag"), 2, List.of("day"), 3));
  }

  /** These are the ids that Iceberg reserves for the columns of a position delete file. */
  private static StoredSchema deleteColumns() {
    return new StoredSchema(
        TableScan.DELETES, Map.of(List.of("file_path"), 2147483546, List.of("pos"), 2147483545));
  }

  private static Path rows(int first) {
    return write("SELECT " + first + " + range AS id, 'stored' AS tag FROM range(3)", columns());
  }

  private static Path write(String query, StoredSchema columns) {
    var spec = new TableWriteSpec(SESSION.scratch().newFile("part"), columns, false, 1);
    return SESSION.writer().writeTable(new Relation.UserQuery(query), spec).get(0).path();
  }
}
