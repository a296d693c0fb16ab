package dev.weir.pipeline.read;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.Readmission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The readmissions of a table that no rollback has undone, the oldest first. */
public record ReadmissionLog(List<Entry> entries) {
  public static final ReadmissionLog EMPTY = new ReadmissionLog(List.of());

  /** A readmission with its entry among the deliveries. */
  public record Entry(Delivery delivery, Readmission readmission) {}

  public static ReadmissionLog of(Lake lake, String table) {
    List<Entry> entries = new ArrayList<>();
    for (Decision decision : lake.decisions().of(Decision.Kind.READMIT, table)) {
      Delivery delivery = lake.deliveries().byId(requireNonNull(decision.delivery()));
      if (delivery.state() == DeliveryState.APPLIED) {
        entries.add(new Entry(delivery, read(lake.raw().resolve(decision.terms()))));
      }
    }
    return new ReadmissionLog(entries);
  }

  public static Readmission read(Path file) {
    try {
      return Json.read(Files.readString(file), Readmission.class);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  /** Returns the entries that come before one. */
  public ReadmissionLog before(Entry entry) {
    return new ReadmissionLog(entries.subList(0, entries.indexOf(entry)));
  }

  /** Returns the entries that come after one. */
  public ReadmissionLog after(Entry entry) {
    return new ReadmissionLog(entries.subList(entries.indexOf(entry) + 1, entries.size()));
  }

  /** Returns all corrections of a delivery's records. */
  public RecordEdits edits(long delivery) {
    return entries.stream()
        .flatMap(entry -> entry.readmission().parts().stream())
        .filter(part -> part.delivery() == delivery)
        .map(Readmission.Part::edits)
        .reduce(RecordEdits.NONE, RecordEdits::plus);
  }
}
