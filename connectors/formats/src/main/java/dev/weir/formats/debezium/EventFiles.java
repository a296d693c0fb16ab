package dev.weir.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.ChangeEventReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.json.JsonFormat;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.typed.UnfitValueException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/** Recognises files of Debezium's change events, and reads the rows inside them. */
public final class EventFiles implements ChangeEventReader {
  private static final int HEAD_BYTES = 4096;
  private static final int FIRST_RECORDS = 20;

  /** JSON whose start has none of this is spared a closer look. */
  private static final Pattern SIGN =
      Pattern.compile("\"(?:op|before|after|payload|ts_ms|struct|event_count)\"|\\Anull\\s");

  @Override
  public Records read(
      Format format,
      List<DataFile> files,
      ReadOptions options,
      Contract contract,
      EngineSession session) {
    EventTable table = EventTable.of(contract, options.expectedColumns());
    if (table.keepsEvents()) {
      return format.read(files, options, session);
    }
    if (format instanceof JsonFormat) {
      ReadOptions whole = at(pathOfEvents(options.record(), table), options);
      if (files.stream().anyMatch(file -> startsWithEvents(file, whole, table, session))) {
        return new Unwrapped(table, null).read(files, whole, session);
      }
    }
    Records records = format.read(files, options, session);
    return holdsEvents(records, table) ? unwrap(records, files, options, table, session) : records;
  }

  /** A {@code record} that leads into the events would leave a merge without their deletes. */
  private static List<String> pathOfEvents(@Nullable List<String> record, EventTable table) {
    List<String> path = record == null ? List.of() : record;
    for (String inner : table.isMerged() ? List.of("after", "payload") : List.<String>of()) {
      if (!path.isEmpty() && path.get(path.size() - 1).equalsIgnoreCase(inner)) {
        path = List.copyOf(path.subList(0, path.size() - 1));
      }
    }
    return path;
  }

  private static ReadOptions at(List<String> path, ReadOptions options) {
    Node record =
        Node.scalar("record", Node.Kind.TEXT, path.isEmpty() ? "$" : String.join(".", path));
    return options.with(key -> Optional.of(record).filter(unused -> key.equals("record")));
  }

  private static boolean startsWithEvents(
      DataFile file, ReadOptions options, EventTable table, EngineSession session) {
    try (InputStream in = Files.newInputStream(file.path())) {
      if (!SIGN.matcher(new String(in.readNBytes(HEAD_BYTES), UTF_8)).find()) {
        return false;
      }
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
    EventUnwrapper events = new EventUnwrapper(table);
    KeyedRow row = new KeyedRow(false);
    boolean hasTombstone = false;
    try (KeyedRecordReader records =
        JsonFormat.records(
            new KeyedFormat.Text(file, new AtomicLong(), session.scratch()), options)) {
      for (int n = 0; n < FIRST_RECORDS && records.next(row); n++) {
        if (row.fault() == null) {
          return events.recognises(JsonTree.parse(records.raw()));
        }
        if (!records.raw().strip().equals("null")) {
          hasTombstone = false;
        } else if (n == 0) {
          hasTombstone = table.isMerged();
        }
        row.clear();
      }
      return hasTombstone;
    } catch (WeirException | UnfitValueException reportedWhenRead) {
      return false;
    }
  }

  private static boolean holdsEvents(Records records, EventTable table) {
    Schema schema = records.schema();
    Optional<Type> payload =
        schema.find("payload").map(Field::type).filter(type -> type.kind() == Type.Kind.STRUCT);
    Schema event =
        payload.isPresent() && schema.fields().size() <= 2
            ? new Schema(payload.get().members())
            : schema;
    return records.count() > 0
        && event.has("op")
        && new EventUnwrapper(table).describesEvents(event);
  }

  private static Records unwrap(
      Records records,
      List<DataFile> files,
      ReadOptions options,
      EventTable table,
      EngineSession session) {
    List<DataFile> copies = new ArrayList<>();
    Map<String, RowSchema> schemas = new HashMap<>();
    for (DataFile file : files) {
      DataFile copy = CopiedRecords.write(records, copies.size(), file, session);
      copies.add(copy);
      RowSchema own =
          file.extension().equals("avro")
              ? RowSchema.ofAvro(avroSchema(file), true)
              : RowSchema.NONE;
      schemas.put(copy.path().toString(), own.orTypesIn(records.schema()));
    }
    Records rows = new Unwrapped(table, schemas).read(copies, options, session);
    List<String> columns = List.of(Position.COLUMN, Records.RAW, Records.REASON);
    List<Relation> malformed =
        Stream.of(rows.malformed(), records.malformed())
            .map(part -> part.isKnownEmpty() ? part : part.columns(columns))
            .toList();
    return rows.with(
        rows.rows(),
        rows.count(),
        Sql.union(malformed),
        rows.malformedCount() + records.malformedCount());
  }

  /** Only the file's own schema has the names that Debezium gives to its encodings. */
  private static String avroSchema(DataFile file) {
    try (DataFileReader<Object> reader =
        new DataFileReader<>(file.path().toFile(), new GenericDatumReader<>())) {
      return reader.getSchema().toString();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  /** Stages the rows inside events. */
  private static final class Unwrapped extends KeyedFormat {
    private final EventTable table;

    /** The schema of each file by its path, if they are {@link CopiedRecords} and not JSON. */
    private final @Nullable Map<String, RowSchema> copies;

    Unwrapped(EventTable table, @Nullable Map<String, RowSchema> copies) {
      this.table = table;
      this.copies = copies;
    }

    @Override
    public List<String> extensions() {
      return List.of("json");
    }

    @Override
    protected boolean isMarkup() {
      return false;
    }

    @Override
    protected KeyedRecordReader open(Text text, ReadOptions options) {
      List<String> required =
          Stream.concat(table.key().stream(), Stream.ofNullable(table.watermark()))
              .filter(
                  name -> options.expected().find(name).filter(ExpectedColumn::optional).isEmpty())
              .toList();
      return copies == null
          ? new EventRecordReader(
              JsonFormat.records(text, options), table, RowSchema.NONE, required)
          : new EventRecordReader(
              new CopiedRecords(text.file()),
              table,
              requireNonNull(copies.get(text.file().path().toString())),
              required);
    }
  }
}
