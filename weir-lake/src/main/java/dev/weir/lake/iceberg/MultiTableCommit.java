package dev.weir.lake.iceberg;

import dev.weir.core.WeirException;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.LakePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * Makes new metadata current for several tables at once. The files are written and synced first, so
 * that the catalog's transaction only moves pointers and records checksums.
 */
public final class MultiTableCommit {
  private static final Pattern VERSION = Pattern.compile("^[0-9]{1,18}(?=-)");

  private final LakeFiles files;
  private final MetadataPointers pointers;
  private final List<MetadataPointers.Move> moves = Collections.synchronizedList(new ArrayList<>());

  /** These files are deleted once the commit stands. */
  private final Set<String> obsolete = ConcurrentHashMap.newKeySet();

  MultiTableCommit(PublishedTables tables) {
    this.files = tables.files();
    this.pointers = tables.pointers();
  }

  /**
   * Writes what is to follow a table's metadata, and returns its location.
   *
   * @param pointer the table's metadata file in the catalog; null for a new table
   * @param base what {@code next} was built from, if anything
   */
  String add(
      TableKey table, @Nullable String pointer, @Nullable TableMetadata base, TableMetadata next) {
    Matcher number = VERSION.matcher(pointer == null ? "" : LakePaths.fileName(pointer));
    long version = number.find() ? Long.parseLong(number.group()) + 1 : 0;
    String folder = files.locations().uri(table.folder());
    String location =
        String.format(
            Locale.ROOT, "%s/metadata/%05d-%s.metadata.json", folder, version, UUID.randomUUID());
    TableMetadata written = PartitionHistory.keptReadable(base, next.updateLocation(folder));
    TableMetadataParser.overwrite(written, files.newOutputFile(location));
    files.keepSpare(table, written);
    moves.add(new MetadataPointers.Move(table, pointer, location));
    if (base != null) {
      // Each metadata file lists all earlier releases, so keeping all would take quadratic space.
      base.previousFiles().stream()
          .filter(previous -> !next.previousFiles().contains(previous))
          .flatMap(previous -> files.locations().path(previous.file()).stream())
          .filter(path -> table.holds(path) && path.endsWith(".metadata.json"))
          .forEach(obsolete::add);
    }
    return location;
  }

  /** Makes the tables current in one transaction with other work, once all their files are safe. */
  public void apply(Lease lease, Runnable alongside) {
    IcebergCalls.perform("write the tables' metadata", files::sync);
    lease.write(
        () -> {
          pointers.move(moves);
          files.saveChecksums(obsolete);
          alongside.run();
        });
    try {
      files.delete(obsolete);
    } catch (WeirException afterTheCommit) { // It stands, and weir clean deletes what is left.
    }
  }
}
