package dev.weir.cli;

import dev.weir.pipeline.fixture.StockIceberg;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Finds a table's files as another engine would, and damages them as a disk or a copy might. */
public final class LakeDamage {
  public enum Kind {
    METADATA,
    MANIFEST_LIST,
    MANIFEST,
    DATA
  }

  public enum Harm {
    LAST_BYTE_CUT,
    CUT,
    EMPTIED,
    BIT_FLIPPED,
    DELETED
  }

  /** A damaged file, and the way to put back what it held. */
  public record Harmed(Path file, Backup backup) {
    public void restore() throws IOException {
      backup.restore();
    }
  }

  public interface Backup {
    void restore() throws IOException;
  }

  private LakeDamage() {}

  /** Returns the files of one kind that the latest release of a table, such as tables.orders, needs. */
  public static List<Path> files(ProjectFolder project, String name, Kind kind) {
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
      Table table = catalog.loadTable(TableIdentifier.parse(name));
      List<String> found = new ArrayList<>();
      switch (kind) {
        case METADATA ->
            found.add(((BaseTable) table).operations().current().metadataFileLocation());
        case MANIFEST_LIST -> found.add(table.currentSnapshot().manifestListLocation());
        case MANIFEST ->
            table
                .currentSnapshot()
                .allManifests(table.io())
                .forEach(each -> found.add(each.path()));
        case DATA -> table.newScan().planFiles().forEach(task -> found.add(task.file().location()));
      }
      return found.stream().map(uri -> Path.of(uri.replaceFirst("^file:", ""))).sorted().toList();
    }
  }

  public static Harmed harm(ProjectFolder project, String table, Kind kind, Harm harm) throws IOException {
    return harm(files(project, table, kind).get(0), harm, new Random(1));
  }

  /** A flipped bit leaves the file's size and time as they were. */
  public static Harmed harm(Path file, Harm harm, Random random) throws IOException {
    byte[] whole = Files.readAllBytes(file);
    switch (harm) {
      case LAST_BYTE_CUT -> Files.write(file, Arrays.copyOf(whole, whole.length - 1));
      case CUT -> Files.write(file, Arrays.copyOf(whole, random.nextInt(whole.length)));
      case EMPTIED -> Files.write(file, new byte[0]);
      case BIT_FLIPPED -> flip(file, random.nextInt(whole.length));
      case DELETED -> Files.delete(file);
    }
    return new Harmed(file, () -> Files.write(file, whole));
  }

  public static void flip(Path file, long offset) throws IOException {
    FileTime time = Files.getLastModifiedTime(file);
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(offset);
      int value = bytes.read();
      bytes.seek(offset);
      bytes.write(value ^ 1);
    }
    Files.setLastModifiedTime(file, time);
  }
}
