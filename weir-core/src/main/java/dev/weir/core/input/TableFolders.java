package dev.weir.core.input;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the files of a Delta Lake, Iceberg or Hudi table from plain ones. Such a table keeps files
 * and rows that its log has removed, so its files read one by one give wrong rows.
 */
public final class TableFolders {
  private static final Set<String> DATA_EXTENSIONS = Set.of("parquet", "orc", "avro");

  /** A table's own files are among the first in its log's folder, so one page of keys is enough. */
  private static final int MOST_KEYS = 1000;

  private record Table(String folder, TableFormat format) {}

  private final BiPredicate<String, TableFormat> hasLog;
  private final Map<String, Optional<Table>> byFolder = new HashMap<>();
  private final Map<Path, String> realFolders = new HashMap<>();

  /** {@code hasLog} is asked once for each folder, which is given with a slash at its end. */
  private TableFolders(BiPredicate<String, TableFormat> hasLog) {
    this.hasLog = hasLog;
  }

  /** Returns the files that belong to no table, and reports each table once. */
  public static List<DataFile> plainAmong(List<DataFile> files, Consumer<String> refusal) {
    TableFolders folders = new TableFolders(TableFolders::hasLogOnDisk);
    Set<Table> reported = new HashSet<>();
    List<DataFile> plain = new ArrayList<>();
    for (DataFile file : files) {
      Table table =
          mayBelong(file.name()) ? folders.above(folders.realFolderOf(file)).orElse(null) : null;
      if (table == null) {
        plain.add(file);
      } else if (reported.add(table)) {
        refusal.accept(table.format().refusal(file.name(), table.folder()));
      }
    }
    return plain;
  }

  /** Returns the files, unless one of them belongs to a table. */
  static List<DataFile> requirePlain(List<DataFile> files) {
    return plainAmong(
        files,
        refusal -> {
          throw WeirException.badData(refusal);
        });
  }

  /** Finds the tables of a bucket. Those below a listed folder cost no further request. */
  static final class InStore {
    private final ObjectStore store;
    private final Set<Table> listed = new HashSet<>();

    InStore(ObjectStore store) {
      this.store = store;
    }

    /** Takes note of an object of the listing, whether or not the pattern finds it. */
    void see(String location) {
      for (TableFormat format : TableFormat.values()) {
        int log = location.lastIndexOf(format.logFolder());
        if (log > 0
            && location.charAt(log - 1) == '/'
            && format.isLogFile(location.substring(log + format.logFolder().length()))) {
          listed.add(new Table(location.substring(0, log), format));
        }
      }
    }

    /**
     * Returns the objects, unless one of them belongs to a table.
     *
     * @param base the folder whose objects have all been seen, or null if none was listed
     */
    List<ObjectStore.Entry> requirePlain(List<ObjectStore.Entry> objects, @Nullable String base) {
      TableFolders folders =
          new TableFolders(
              (folder, format) ->
                  (base != null && folder.startsWith(base))
                      ? listed.contains(new Table(folder, format))
                      : hasLog(folder, format));
      for (ObjectStore.Entry object : objects) {
        String location = object.location();
        Optional<Table> table =
            mayBelong(location) ? folders.above(DataFile.beside(location, "")) : Optional.empty();
        if (table.isPresent()) {
          throw WeirException.badData(table.get().format().refusal(location, table.get().folder()));
        }
      }
      return objects;
    }

    private boolean hasLog(String folder, TableFormat format) {
      String log = folder + format.logFolder();
      try {
        return store
            .list(log)
            .limit(MOST_KEYS)
            .anyMatch(object -> format.isLogFile(object.location().substring(log.length())));
      } catch (WeirException e) {
        // Keys often give the right to list one folder alone.
        if (e.getCause() instanceof ObjectStore.DeniedException) {
          return false;
        }
        throw e;
      }
    }
  }

  /** Other files, such as a CSV file in a table's folder, are no part of it and cost no look. */
  private static boolean mayBelong(String name) {
    if (DATA_EXTENSIONS.contains(DataFile.extensionOf(name))) {
      return true;
    }
    String folder = "/" + DataFile.beside(name, "");
    for (TableFormat format : TableFormat.values()) {
      if (folder.endsWith("/" + format.logFolder()) && format.isLogFile(DataFile.baseName(name))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the table in this folder, or in the nearest one above it. */
  private Optional<Table> above(String folder) {
    if (folder.isEmpty() || folder.equals(ObjectStore.SCHEME)) {
      return Optional.empty();
    }
    if (!byFolder.containsKey(folder)) {
      Optional<Table> table =
          Stream.of(TableFormat.values())
              .filter(format -> hasLog.test(folder, format))
              .findFirst()
              .map(format -> new Table(folder, format))
              .or(() -> above(DataFile.beside(folder.substring(0, folder.length() - 1), "")));
      byFolder.put(folder, table);
    }
    return byFolder.get(folder);
  }

  /** A link may lead to a folder in the middle of a table. */
  private String realFolderOf(DataFile file) {
    Path folder = requireNonNull(file.path().toAbsolutePath().getParent());
    return realFolders.computeIfAbsent(
        folder,
        unused -> {
          try {
            return FileNames.of(folder.toRealPath()) + "/";
          } catch (IOException removedMeanwhile) {
            return "";
          }
        });
  }

  private static boolean hasLogOnDisk(String folder, TableFormat format) {
    Path log = FileNames.path(folder + format.logFolder()).orElse(null);
    if (log == null || !log.toFile().isDirectory()) {
      return false;
    }
    if (format != TableFormat.ICEBERG) {
      return true;
    }
    try (Stream<Path> files = Files.list(log)) {
      return files.anyMatch(file -> format.isLogFile(String.valueOf(file.getFileName())));
    } catch (IOException unreadable) {
      return false;
    }
  }
}
