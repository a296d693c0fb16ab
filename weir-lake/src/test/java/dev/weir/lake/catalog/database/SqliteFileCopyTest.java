package dev.weir.lake.catalog.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SqliteFileCopyTest {
  private static final int ROWS = 2000;

  @Test
  void everyCopyIsOfOneMomentWhileAWriterMovesPagesFromTheLog(@TempDir Path temp) throws Exception {
    Path file = temp.resolve("catalog.db");
    try (CatalogDatabase database = open(file)) {
      database.update(
          "CREATE TABLE t AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE"
              + " i < "
              + ROWS
              + ") SELECT 0 AS version, randomblob(500) AS filler FROM n");
    }
    CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(file));
    Set<Long> versions = new HashSet<>();
    for (int i = 0; !writer.isDone(); i++) {
      Path copy = Files.createDirectory(temp.resolve("copy-" + i)).resolve("catalog.db");
      SqliteFileCopy.copy(file, copy);
      try (CatalogDatabase database = open(copy)) {
        assertThat(database.text("PRAGMA integrity_check")).contains("ok");
        long version = database.number("SELECT max(version) FROM t");
        assertThat(database.number("SELECT count(*) FROM t WHERE version = ?", version))
            .isEqualTo(ROWS);
        versions.add(version);
      }
      Files.delete(copy);
    }
    writer.get();
    assertThat(versions).hasSizeGreaterThan(1);
  }

  /** The log starts again after every fourth change, and is removed with each connection. */
  private static void write(Path file) {
    for (int run = 0; run < 20; run++) {
      try (CatalogDatabase database = open(file)) {
        for (int change = 0; change < 10; change++) {
          database.update("UPDATE t SET version = version + 1, filler = randomblob(500)");
          Pause.of(Duration.ofMillis(2));
        }
      }
    }
  }

  private static CatalogDatabase open(Path file) {
    return new CatalogDatabase(
        SqliteBackend.workingCopy(file, file.getParent()), Clock.systemUTC());
  }
}
