package dev.weir.lake.catalog.database;

import dev.weir.core.Pause;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Copies a SQLite catalog as of one moment, while runs may be writing to it. SQLite itself cannot
 * do that without a trace: even to read, it creates or changes two files beside the database.
 *
 * <p>SQLite changes the database only by moving pages there from its write-ahead log. So a copy is
 * whole if it comes with that log, or if nothing was moved.
 */
final class SqliteFileCopy {
  /** The header changes whenever the log starts again. */
  private static final int LOG_HEADER_BYTES = 32;

  private static final int ATTEMPTS = 50;

  /** The connections that this process has, with their files. */
  private static final Map<Connection, Path> OPEN = new ConcurrentHashMap<>();

  private SqliteFileCopy() {}

  static void noteOpened(Connection connection, Path database) {
    OPEN.put(connection, database);
  }

  static void noteClosed(Connection connection) {
    OPEN.remove(connection);
  }

  /**
   * A process that closes a file loses all its POSIX locks on it, those of SQLite too. So while it
   * has a connection, only SQLite may open the file.
   */
  private static void copyThroughSqlite(Path database, Path target) {
    try (CatalogDatabase source =
        new CatalogDatabase(new SqliteBackend(database), Clock.systemUTC())) {
      source.update("VACUUM INTO ?", target.toString());
    }
  }

  static void copy(Path database, Path target) {
    if (OPEN.containsValue(database)) {
      copyThroughSqlite(database, target);
      return;
    }
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        // SQLite keeps the log beside the file that a link leads to.
        if (copiesWhole(database.toRealPath(), target)) {
          return;
        }
        Pause.of(Duration.ofMillis(20));
      }
    } catch (IOException e) {
      throw WeirException.cannot("read the catalog " + database, e);
    }
    throw WeirException.couldNotRun(
        "Cannot read the catalog " + database + ": runs keep rewriting it. Try again.");
  }

  private static boolean copiesWhole(Path database, Path target) throws IOException {
    Files.deleteIfExists(logOf(target));
    FileTime modified = Files.getLastModifiedTime(database);
    byte[] header = logHeader(database);
    copyBytes(database, target);
    if (header.length < LOG_HEADER_BYTES) {
      return modified.equals(Files.getLastModifiedTime(database));
    }
    try {
      copyBytes(logOf(database), logOf(target));
    } catch (NoSuchFileException removedByTheLastRun) {
      return false;
    }
    return Arrays.equals(header, logHeader(database));
  }

  private static byte[] logHeader(Path database) throws IOException {
    try (InputStream log = Files.newInputStream(logOf(database))) {
      return log.readNBytes(LOG_HEADER_BYTES);
    } catch (NoSuchFileException notInUse) {
      return new byte[0];
    }
  }

  /** A copy takes the permissions of its original, which may be read-only. */
  private static void copyBytes(Path from, Path to) throws IOException {
    Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING).toFile().setWritable(true);
  }

  private static Path logOf(Path database) {
    return Path.of(database + "-wal");
  }
}
