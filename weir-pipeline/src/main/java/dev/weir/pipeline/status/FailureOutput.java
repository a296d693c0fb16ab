package dev.weir.pipeline.status;

import dev.weir.core.Lists;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.RowSink;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams the failing rows of many batches as one result, each with where it came from. */
final class FailureOutput {
  private static final String FILE = "file";
  private static final List<String> IN_FILE = List.of("delivery", "line");
  private static final List<String> IN_ARCHIVE = List.of("delivery", "line", FILE);
  private static final List<String> OF_MESSAGE = List.of("delivery", "partition", "offset");

  private final Engine engine;
  private final Function<Schema, RowSink> sinks;
  private final Map<String, Integer> indexes = new HashMap<>();
  private Schema expected = Schema.NONE;
  private List<String> shown = List.of();
  private List<String> origin = IN_FILE;
  private @Nullable RowSink sink;

  FailureOutput(Engine engine, Function<Schema, RowSink> sinks) {
    this.engine = engine;
    this.sinks = sinks;
  }

  /**
   * Sets the columns before the first row. Those that say where a record is are its partition and
   * offset for a message, and its file too if a delivery is an archive.
   *
   * @param columns those that later batches may have although the first does not
   */
  void expect(Schema columns, boolean hasMessages, boolean hasArchives) {
    expected = columns;
    origin = hasMessages ? OF_MESSAGE : hasArchives ? IN_ARCHIVE : IN_FILE;
  }

  long add(FailedRows failures, long delivery, Batch batch) {
    MessageRecords messages = batch.messages();
    Relation rows = failures.rows();
    if (messages != null && failures.positioned() && !(rows instanceof Relation.Empty)) {
      rows = Select.from(messages.located(rows)).orderBy(Position.KEY);
    }
    return add(
        new FailedRows(rows, failures.schema(), failures.positioned()),
        delivery,
        batch.reading().files());
  }

  private static @Nullable Object valueOf(Row row, String name) {
    return row.indexes().containsKey(name) ? row.get(name) : null;
  }

  long add(FailedRows failures, @Nullable Long delivery, List<String> files) {
    boolean hasLine = delivery != null && failures.positioned();
    List<Field> later =
        Lists.filter(
            expected.fields(),
            field -> failures.positioned() && failures.schema().find(field.name()).isEmpty());
    RowSink out =
        start(
            new Schema(Sql.concat(failures.schema().fields(), later)),
            hasLine ? origin : origin.subList(0, delivery != null ? 1 : 0));
    AtomicLong found = new AtomicLong();
    engine.query(
        failures.rows(),
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          if (delivery != null) {
            values.add(delivery);
          }
          if (hasLine && origin.equals(OF_MESSAGE)) {
            values.add(valueOf(row, MessageRecords.PARTITION));
            values.add(valueOf(row, MessageRecords.OFFSET));
          } else if (hasLine) {
            values.add(Position.line(row.count(Position.COLUMN)));
          }
          if (hasLine && origin.contains(FILE)) {
            values.add(files.get(Position.fileIndex(row.count(Position.COLUMN))));
          }
          shown.forEach(name -> values.add(valueOf(row, name)));
          out.row(new Row(indexes, values));
          found.incrementAndGet();
        });
    return found.get();
  }

  /** Ends the output. The columns make the header if there was no batch. */
  void finish(Schema columns, boolean delivered) {
    start(columns, delivered ? origin : List.of()).finish();
  }

  private RowSink start(Schema columns, List<String> leading) {
    if (sink == null) {
      shown = columns.names();
      List<Field> fields = new ArrayList<>();
      for (String name : leading) {
        // The table may have a column of that name.
        boolean isTaken = shown.stream().anyMatch(name::equalsIgnoreCase);
        fields.add(
            new Field(
                isTaken ? Position.RESERVED_PREFIX + name : name,
                name.equals(FILE) ? Type.TEXT : Type.BIGINT));
      }
      fields.addAll(columns.fields());
      fields.forEach(field -> indexes.put(field.name(), indexes.size()));
      sink = sinks.apply(new Schema(fields));
    }
    return sink;
  }
}
