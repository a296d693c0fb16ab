package dev.weir.lake.catalog.database;

import dev.weir.core.input.LakeFolders;
import dev.weir.lake.catalog.log.LogDamageException;
import dev.weir.lake.catalog.log.LogFile;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.catalog.log.LogLines;
import dev.weir.lake.catalog.log.LogPosition;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A private SQLite catalog that is built by replaying the log. */
final class CatalogReplica implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 500;

  private final CatalogDatabase database;
  private LogPosition position = LogPosition.START;

  /** The file must be new. */
  CatalogReplica(Path file, Clock clock) {
    this.database = new CatalogDatabase(SqliteBackend.draft(file), clock);
    database.transaction(() -> CatalogSchema.createMissing(database));
  }

  CatalogDatabase database() {
    return database;
  }

  LogPosition position() {
    return position;
  }

  /** Replays verified files, and leaves out the entries after {@code last}. */
  void replay(LogFolder folder, List<LogFile> chain, long last) {
    database.transaction(
        () -> {
          for (LogFile file : chain) {
            try (Reader text = folder.open(file)) {
              replay(text, file.path(), last);
            } catch (IOException e) {
              throw new LogDamageException(file.path(), "cannot be read");
            }
          }
        });
  }

  /** Replays the entries that a catalog has not written to the log yet. */
  void catchUp(LogEntries entries) {
    Consumer<String> replay =
        lines -> {
          try {
            replay(new StringReader(lines), LakeFolders.CATALOG, Long.MAX_VALUE);
          } catch (IOException | LogDamageException e) {
            throw new CatalogDamageException(
                entries.database().backend().name(),
                "has an entry for the log that cannot be read",
                e);
          }
        };
    database.transaction(() -> entries.readAfter(position, replay));
  }

  private void replay(Reader text, String path, long last) throws IOException {
    Replay replay = new Replay(path, last);
    LogLines.read(text, replay);
    replay.run();
  }

  private final class Replay implements LogLines.Listener {
    private final String path;
    private final long last;
    private final List<List<?>> rows = new ArrayList<>();
    private String sql = "";
    private boolean isWanted;

    Replay(String path, long last) {
      this.path = path;
      this.last = last;
    }

    @Override
    public void format(long version) {
      CatalogSchema.verifyVersion(version, "The file " + path);
    }

    @Override
    public void entry(LogPosition next, String after) {
      isWanted = next.entry() > position.entry() && next.entry() <= last;
      if (isWanted) {
        if (!after.equals(position.id())) {
          throw new LogDamageException(
              path, "was written by another copy of the catalog than the file before it");
        }
        position = next;
      }
    }

    /** A row that was deleted by hand and then written again must not stop the replay. */
    @Override
    public void statement(String next) {
      run();
      if (ChangeRecorder.target(next).isEmpty()) {
        throw new LogDamageException(path, "has a statement that Weir did not write");
      }
      sql = next.replaceFirst("^\\s*(INSERT|UPDATE) ", "$1 OR REPLACE ");
    }

    @Override
    public void parameters(List<@Nullable Object> values) {
      if (isWanted) {
        rows.add(values);
      }
      if (rows.size() == ROWS_AT_ONCE) {
        run();
      }
    }

    void run() {
      if (!rows.isEmpty()) {
        try {
          database.updateEach(sql, rows, row -> row);
        } catch (CatalogDamageException e) {
          throw new LogDamageException(
              path, "has a statement that does not fit the catalog's tables");
        }
        rows.clear();
      }
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
