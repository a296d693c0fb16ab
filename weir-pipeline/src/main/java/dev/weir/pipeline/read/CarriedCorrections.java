package dev.weir.pipeline.read;

import dev.weir.core.Lists;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.Records;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.lake.catalog.Delivery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the corrections that a file takes over from its shorter versions. A file that has only
 * grown has the earlier records at the same places, so what an operator made of them still holds.
 */
final class CarriedCorrections {
  private final LakeView view;
  private final DeliveryReader reader;
  private final Map<Long, RecordEdits> found = new HashMap<>();

  CarriedCorrections(LakeView view, DeliveryReader reader) {
    this.view = view;
    this.reader = reader;
  }

  RecordEdits of(Delivery delivery) {
    return found.computeIfAbsent(delivery.id(), unused -> find(delivery));
  }

  private RecordEdits find(Delivery delivery) {
    ReadmissionLog log = reader.readmissions(delivery.table());

    Set<Long> corrected = new TreeSet<>();
    log.entries().stream()
        .flatMap(entry -> entry.readmission().parts().stream())
        .filter(part -> part.delivery() < delivery.id() && !part.edits().isEmpty())
        .forEach(part -> corrected.add(part.delivery()));
    RecordEdits carried = RecordEdits.NONE;
    for (Delivery earlier : view.lake().deliveries().atPath(delivery.table(), delivery.path())) {
      if (corrected.contains(earlier.id()) && hasGrown(earlier, delivery)) {
        carried = carried.plus(ofUnchangedRecords(log.edits(earlier.id()), earlier, delivery));
      }
    }
    return carried;
  }

  /** A further file would move the positions of the others, so only a single file counts. */
  private boolean hasGrown(Delivery earlier, Delivery later) {
    boolean isReplaced =
        earlier.state() == DeliveryState.REPLACED
            || (earlier.state() == DeliveryState.PUBLISHED && later.state().isOpen());
    return isReplaced
        && new RawCopyInspector(view, reader).hasGrown(earlier, later)
        && !reader.hasSeveralFiles(earlier)
        && !reader.hasSeveralFiles(later);
  }

  /** The sender may have completed the last record, which was then cut off. */
  private RecordEdits ofUnchangedRecords(RecordEdits edits, Delivery earlier, Delivery later) {
    Relation positions = BatchPart.positions(view.session(), edits.positions());
    Map<Long, String> before = texts(earlier, positions);
    Map<Long, String> after = texts(later, positions);
    return new RecordEdits(
        Lists.filter(
            edits.cells(),
            cell ->
                after.containsKey(cell.position())
                    && Objects.equals(before.get(cell.position()), after.get(cell.position()))));
  }

  private Map<Long, String> texts(Delivery delivery, Relation positions) {
    Records records = reader.readAlone(delivery).records();
    Relation sound =
        records.rows().columns(List.of(Position.COLUMN)).where(Position.isIn(positions));
    Map<Long, String> texts = new HashMap<>();
    for (Relation part :
        List.of(
            records.rawText().of(view.session().materialize(sound).rows()),
            records.malformed().where(Position.isIn(positions)))) {
      view.engine()
          .query(
              part.columns(List.of(Position.COLUMN, Records.RAW)),
              row -> texts.put(row.count(Position.COLUMN), String.valueOf(row.get(Records.RAW))));
    }
    return texts;
  }
}
