package dev.weir.entities;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Fingerprint;
import dev.weir.entities.match.PackedPair;
import dev.weir.entities.values.EncodedColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names entities, so that an id stays with most of the records that had it. */
final class EntityIds {
  private static final int HEX_DIGITS = 12;

  /** Counts the records that had one id and now have another. */
  record Change(String kind, String from, String to, int records) {}

  private record Overlap(String earlier, int entity, int records) {}

  private final @Nullable String[] ids;
  private final List<Change> changes = new ArrayList<>();

  /**
   * Gives each entity an id.
   *
   * @param entities for each record, the lowest record of its entity
   * @param earlier for each record, the id that it had
   * @param used ids that were given before, including those whose records are gone
   */
  EntityIds(RecordPool pool, int[] entities, EncodedColumn earlier, Set<String> used) {
    ids = new String[entities.length];
    List<Overlap> overlaps = overlaps(entities, earlier);
    Set<String> kept = new HashSet<>();
    for (Overlap overlap : overlaps) {
      if (ids[overlap.entity] == null && kept.add(overlap.earlier)) {
        ids[overlap.entity] = overlap.earlier;
      }
    }
    Set<String> taken = new HashSet<>(used);
    for (int record = 0; record < entities.length; record++) {
      for (int attempt = 0; entities[record] == record && ids[record] == null; attempt++) {
        // The letter keeps a spreadsheet from reading it as a number.
        String hash = Fingerprint.of(attempt + pool.ids[record]).replace("-", "");
        String id = "e" + hash.substring(0, HEX_DIGITS);
        ids[record] = taken.add(id) ? id : null;
      }
      ids[record] = ids[entities[record]];
    }
    Map<String, Long> parts =
        overlaps.stream().collect(Collectors.groupingBy(Overlap::earlier, Collectors.counting()));
    for (Overlap overlap : overlaps) {
      if (!overlap.earlier.equals(of(overlap.entity))) {
        String kind = parts.getOrDefault(overlap.earlier, 0L) == 1 ? "merge" : "split";
        changes.add(new Change(kind, overlap.earlier, of(overlap.entity), overlap.records));
      }
    }
  }

  /** Counts the records that each earlier id shares with each entity, the largest count first. */
  private static List<Overlap> overlaps(int[] entities, EncodedColumn earlier) {
    long[] pairs =
        IntStream.range(0, entities.length)
            .filter(record -> earlier.codes()[record] != EncodedColumn.MISSING)
            .mapToLong(record -> (long) earlier.codes()[record] << Integer.SIZE | entities[record])
            .sorted()
            .toArray();
    List<Overlap> overlaps = new ArrayList<>();
    for (int start = 0, end = 1; start < pairs.length; end++) {
      if (end == pairs.length || pairs[end] != pairs[start]) {
        String id = earlier.values()[PackedPair.first(pairs[start])];
        overlaps.add(new Overlap(id, PackedPair.second(pairs[start]), end - start));
        start = end;
      }
    }
    overlaps.sort(Comparator.comparingInt(overlap -> -overlap.records));
    return overlaps;
  }

  String of(int record) {
    return requireNonNull(ids[record]);
  }

  List<Change> changes() {
    return changes;
  }
}
