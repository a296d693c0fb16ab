package dev.weir.kafka.rows;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WorkerTask;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Finds the partition and offset of messages from their positions in a raw copy. */
record MessageLocator(DataFile file, EngineSession session) implements MessageRecords.Locator {
  @Override
  public Relation places(Relation positions) {
    return session
        .runOnWorker(positions, this::write)
        .select(
            Position.ITEM,
            Sql.column(MessageRecords.PARTITION).cast(Type.INT).as(MessageRecords.PARTITION),
            Sql.column(MessageRecords.OFFSET).cast(Type.BIGINT).as(MessageRecords.OFFSET));
  }

  private Relation write(WorkerTask.Positions positions) {
    try (StagingWriter out =
        new StagingWriter(
            session.scratch(), List.of(MessageRecords.PARTITION, MessageRecords.OFFSET))) {
      find(
          positions,
          (position, message) -> out.add(position, List.of(message.partition(), message.offset())));
      return out.relation();
    }
  }

  @Override
  public Map<Long, MessageRecords.Place> places(Set<Long> positions) {
    Map<Long, MessageRecords.Place> places = new HashMap<>();
    find(
        action -> positions.stream().sorted().forEach(action::accept),
        (position, message) ->
            places.put(position, new MessageRecords.Place(message.partition(), message.offset())));
    return places;
  }

  private void find(WorkerTask.Positions positions, BiConsumer<Long, KafkaMessage> found) {
    try (RawCopyReader range = new RawCopyReader(file)) {
      positions.forEach(
          position -> {
            while (range.position() < position) {
              KafkaMessage message = requireNonNull(range.next());
              if (range.position() == position) {
                found.accept(position, message);
              }
            }
          });
    }
  }
}
