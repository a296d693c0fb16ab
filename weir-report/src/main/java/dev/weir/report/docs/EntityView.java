package dev.weir.report.docs;

import dev.weir.core.Plural;
import dev.weir.core.journal.TableStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Shows how the records of a resolved table fall into entities. */
record EntityView(String table, long release, TableStatistics.Entities found) {
  private static final long[] LARGEST_OF_BAND = {1, 2, 3, 4, 5, 10, 20, 100, 1_000};

  /** Counts the entities within a range of sizes. */
  record Band(String label, long entities) {}

  static Optional<EntityView> of(String table, TableStatistics survey) {
    return Optional.ofNullable(survey.entities())
        .map(found -> new EntityView(table, survey.release(), found));
  }

  long total() {
    return found.sizes().stream().mapToLong(TableStatistics.Size::entities).sum();
  }

  String headline() {
    return Plural.number(total()) + " in release " + release + ", by their number of records";
  }

  List<Band> bands() {
    Map<Long, List<TableStatistics.Size>> bands = new TreeMap<>();
    for (TableStatistics.Size size : found.sizes()) {
      long band =
          Arrays.stream(LARGEST_OF_BAND).filter(largest -> largest < size.records()).count();
      bands.computeIfAbsent(band, unused -> new ArrayList<>()).add(size);
    }
    return bands.values().stream().map(EntityView::band).toList();
  }

  private static Band band(List<TableStatistics.Size> sizes) {
    String from = sizes.size() > 1 ? Plural.number(sizes.get(0).records()) + " to " : "";
    return new Band(
        from + Plural.of(sizes.get(sizes.size() - 1).records(), "record"),
        sizes.stream().mapToLong(TableStatistics.Size::entities).sum());
  }
}
