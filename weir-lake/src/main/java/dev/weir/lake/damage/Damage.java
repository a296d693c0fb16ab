package dev.weir.lake.damage;

import java.util.Collections;
import java.util.List;

/**
 * Describes one thing that {@code weir verify} found wrong.
 *
 * @param file its path within the lake. For damage that is in no single file, the table's folder
 * @param finding what is wrong, as the rest of a sentence that starts with the file
 * @param tables the project's tables, even if the file belongs to a quarantine or a history
 * @param releases the kept releases that need the file, or that hold the rows of a raw copy
 * @param deliveries those of which it is the raw copy or the manifest, or whose counts are wrong
 */
public record Damage(
    String file,
    Kind kind,
    String finding,
    List<String> tables,
    List<Long> releases,
    List<Long> deliveries) {
  /** Every message about damage offers this command. */
  public static final String REPAIR = "weir verify --repair";

  /** Says what is damaged. */
  public enum Kind {
    /** The catalog, or a file of its log. */
    CATALOG,
    /** The copy of a delivery, a sender's manifest, a folder's listing or a readmission. */
    RAW_COPY,
    DATA_FILE,
    /** An Iceberg manifest, which lists data files. */
    MANIFEST,
    MANIFEST_LIST,
    /** The metadata.json that the catalog points to. */
    METADATA,
    /** A metadata.json that a later one has replaced. Only a repair reads it. */
    EARLIER_METADATA,
    /** A table's entry in the catalog, or its tags, are not those of the releases. */
    TABLE,
    /** The catalog's counts differ from each other, or from the rows that are stored. */
    COUNTS
  }

  /** Tells whether it is in a table's files, and no release from this one on needs them. */
  public boolean isOnlyBefore(long release) {
    return kind != Kind.RAW_COPY
        && kind != Kind.CATALOG
        && kind != Kind.COUNTS
        && !releases.isEmpty()
        && Collections.max(releases) < release;
  }

  public static Damage ofTable(
      String file, Kind kind, String finding, String table, List<Long> releases) {
    return new Damage(file, kind, finding, List.of(table), releases, List.of());
  }
}
