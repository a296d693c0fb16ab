package dev.weir.lake.iceberg;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/**
 * Reads and writes the tags of releases. Release N is the tag {@code release_N} on every table. A
 * table with damaged metadata misses the releases that other tables make meanwhile. It counts as
 * unchanged in those, and gets their tags once it is repaired.
 */
final class ReleaseTags {
  private static final String PREFIX = "release_";
  private static final Pattern RELEASE = Pattern.compile(PREFIX + "[0-9]{1,18}");

  /** This table property names the last release that rebuilt the table after damage. */
  static final String REBUILT_IN = "weir.rebuilt-in-release";

  /**
   * This key of a snapshot's summary marks the empty snapshot of a dropped table. The table stays
   * in the catalog for the tags of earlier releases.
   */
  static final String DROPPED = "weir.dropped";

  private ReleaseTags() {}

  static boolean isDropped(Snapshot snapshot) {
    return snapshot.summary().containsKey(DROPPED);
  }

  static String of(long release) {
    return PREFIX + release;
  }

  static OptionalLong releaseOf(String tag) {
    return RELEASE.matcher(tag).matches()
        ? OptionalLong.of(Long.parseLong(tag.substring(PREFIX.length())))
        : OptionalLong.empty();
  }

  /** Returns the last release that the table has a tag for, or 0 if it has none. */
  static long last(TableMetadata table) {
    return table.refs().keySet().stream()
        .flatMapToLong(name -> releaseOf(name).stream())
        .max()
        .orElse(0);
  }

  static Optional<Snapshot> snapshot(TableMetadata table, long release) {
    return Optional.ofNullable(table.ref(of(release))).map(tag -> table.snapshot(tag.snapshotId()));
  }

  /** Adds a tag for each of these releases, on the snapshot with the given id. */
  static TableMetadata with(TableMetadata table, Map<Long, Long> snapshots) {
    TableMetadata.Builder tagged = TableMetadata.buildFrom(table);
    snapshots.forEach(
        (release, id) -> tagged.setRef(of(release), SnapshotRef.tagBuilder(id).build()));
    return tagged.build();
  }

  /** Returns the last release that rebuilt the table, or 0 if none did. */
  static long rebuiltIn(TableMetadata table) {
    return table.propertyAsLong(REBUILT_IN, 0);
  }

  /** Tells whether a rebuild has left a snapshot behind, so that damage to it is settled. */
  static boolean isBeforeRebuild(TableMetadata table, Snapshot snapshot) {
    return table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().snapshotId() == snapshot.snapshotId())
        .allMatch(ref -> releaseOf(ref.getKey()).orElse(Long.MAX_VALUE) < rebuiltIn(table));
  }
}
