package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.input.Records;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records of a range of messages, whose {@link Position}s count from 1 in the order in which
 * they apply. They have a {@link RecordKinds#COLUMN}.
 */
public record MessageRecords(Records records, Locator locator) {
  public static final String PARTITION = Position.RESERVED_PREFIX + "partition";
  public static final String OFFSET = Position.RESERVED_PREFIX + "offset";

  public record Place(int partition, long offset) {}

  /** Finds messages again, which is cheaper than carrying their places along. */
  public interface Locator {
    /**
     * Returns {@link Position#COLUMN}, {@link #PARTITION} and {@link #OFFSET} for each given
     * position.
     */
    Relation places(Relation positions);

    Map<Long, Place> places(Set<Long> positions);
  }

  /** Returns the rows, each with the {@link #PARTITION} and {@link #OFFSET} of its position. */
  public Relation located(Relation rows) {
    List<String> position = List.of(Position.COLUMN);
    return rows.isKnownEmpty()
        ? rows
        : new Relation.LeftJoin(rows, locator.places(rows.columns(position)), position);
  }

  /** Returns a verdict with a partition and an offset in place of each sample's line. */
  Verdict located(Verdict verdict) {
    Set<Long> lines =
        verdict.checks().stream()
            .flatMap(check -> check.samples().stream())
            .map(Sample::line)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    if (lines.isEmpty()) {
      return verdict;
    }
    Map<Long, Place> places = locator.places(lines);
    return verdict.map(
        check ->
            check.with(
                Lists.map(check.samples(), sample -> at(places.get(sample.line()), sample))));
  }

  private static Sample at(@Nullable Place place, Sample sample) {
    return place == null
        ? sample
        : new Sample(
            "partition " + place.partition() + ", offset " + place.offset(),
            null,
            sample.values(),
            sample.reason());
  }
}
