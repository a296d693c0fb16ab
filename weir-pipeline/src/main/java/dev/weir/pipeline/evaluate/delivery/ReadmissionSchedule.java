package dev.weir.pipeline.evaluate.delivery;

import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.read.ReadmissionLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says when a table that is rebuilt repeats each of its readmissions: as soon as it has the
 * deliveries that it had then, so that each record meets the rows that it met before.
 */
record ReadmissionSchedule(ReadmissionLog log, Map<Delivery, List<ReadmissionLog.Entry>> due) {
  /** The {@code deliveries} are the table's, in the order in which they are loaded. */
  static ReadmissionSchedule of(Lake lake, ReadmissionLog log, List<Delivery> deliveries) {
    Map<Delivery, List<ReadmissionLog.Entry>> due = new HashMap<>();
    if (!log.entries().isEmpty() && !deliveries.isEmpty()) {
      Map<Long, LoadRecord> loads = lake.loads().of(deliveries.get(0).table(), Long.MAX_VALUE);
      for (ReadmissionLog.Entry entry : log.entries()) {
        // The readmissions of a dropped table of this name are not among the loads.
        LoadRecord own = loads.get(entry.delivery().id());
        deliveries.stream()
            .filter(
                delivery -> {
                  LoadRecord load = loads.get(delivery.id());
                  return own != null && load != null && load.loadedAt().isBefore(own.loadedAt());
                })
            .reduce((first, second) -> second)
            .ifPresent(last -> due.computeIfAbsent(last, unused -> new ArrayList<>()).add(entry));
      }
    }
    return new ReadmissionSchedule(log, due);
  }

  List<ReadmissionLog.Entry> after(Delivery delivery) {
    return due.getOrDefault(delivery, List.of());
  }
}
