package dev.weir.formats.typed;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.DamagedFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands the rows of files that have a schema to the engine, with their types. */
public final class TypedBatch implements AutoCloseable {
  /** The one column of a file whose rows are not records. */
  public static final String LONE_COLUMN = "value";

  private static final int MOST_CHARACTERS = 2 << 20;
  private static final int MOST_RAW_CHARACTERS = 1 << 20;

  // Staging makes null of empty text, so that is staged as a mark, and the mark itself is escaped.
  private static final String MARK = "\1";
  private static final String EMPTY = MARK + "0";
  private static final String ESCAPED_MARK = MARK + "1";

  private final EngineSession bench;
  private final StagingWriter malformed;
  private final List<Part> parts = new ArrayList<>();
  private long count;
  private long malformedCount;

  /** One file's rows, which the engine has yet to read. */
  private record Part(String name, Relation rows, long count) {}

  private record Staged(List<Part> parts, Relation malformed, long malformedCount) {}

  private TypedBatch(EngineSession bench) {
    this.bench = bench;
    malformed = new StagingWriter(bench.scratch(), List.of(Records.RAW, Records.REASON));
  }

  /** Adds the next file. */
  public <T> void add(DataFile file, Map<String, ColumnDecoder<T>> columns, Iterator<T> rows) {
    if (columns.isEmpty()) {
      throw WeirException.badData(file.name() + " has no columns. Have it written again.");
    }
    List<String> names = List.copyOf(columns.keySet());
    List<ColumnDecoder<T>> decoders = List.copyOf(columns.values());
    BitSet marked = new BitSet();
    long expected = count;
    Relation staged;
    try (StagingWriter out = new StagingWriter(bench.scratch(), names)) {
      for (long line = 1; rows.hasNext(); line++) {
        stage(Position.of(parts.size(), line), rows.next(), names, decoders, marked, out);
      }
      staged = out.relation();
    }
    List<Select.Item> items = new ArrayList<>(List.of(Position.VALUE.as(Position.COLUMN)));
    for (Field field : ColumnDecoder.fields(columns)) {
      items.add(typed(field, marked.get(items.size() - 1)).as(field.name()));
    }
    parts.add(new Part(file.name(), staged.select(items), count - expected));
  }

  private <T> void stage(
      long position,
      T row,
      List<String> names,
      List<ColumnDecoder<T>> decoders,
      BitSet marked,
      StagingWriter out) {
    List<@Nullable Object> values = new ArrayList<>(decoders.size());
    List<@Nullable String> texts = new ArrayList<>(decoders.size());
    String fault = null;
    long length = 0;
    for (int column = 0; column < decoders.size(); column++) {
      Object value = null;
      try {
        value = decoders.get(column).read(row);
      } catch (UnfitValueException e) {
        fault =
            (fault == null ? "" : fault + "; ")
                + "has "
                + e.getMessage()
                + " in "
                + names.get(column);
      }
      String text = value == null ? null : value instanceof String plain ? plain : json(value);
      if (text != null && (text.isEmpty() || text.contains(MARK))) {
        text = text.isEmpty() ? EMPTY : text.replace(MARK, ESCAPED_MARK);
        marked.set(column);
      }
      length += text == null ? 0 : text.length();
      values.add(value);
      texts.add(text);
    }
    if (fault == null && length <= MOST_CHARACTERS) {
      out.add(position, texts);
      count++;
      return;
    }
    Map<String, @Nullable Object> record = new LinkedHashMap<>();
    names.forEach(name -> record.put(name, values.get(record.size())));
    String raw = json(record);
    int end =
        raw.offsetByCodePoints(
            0, Math.min(MOST_RAW_CHARACTERS, raw.codePointCount(0, raw.length())));
    malformed.add(
        position,
        List.of(
            raw.substring(0, end), fault == null ? "is longer than the limit of 2 MiB" : fault));
    malformedCount++;
  }

  private static String json(Object value) {
    StringBuilder json = new StringBuilder();
    append(json, value);
    return json.toString();
  }

  /** Numbers are strings here too, or the engine would pass them through a double. */
  private static void append(StringBuilder json, @Nullable Object value) {
    String comma = "";
    if (value instanceof List<?> list) {
      json.append('[');
      for (Object element : list) {
        append(json.append(comma), element);
        comma = ",";
      }
      json.append(']');
    } else if (value instanceof Map<?, ?> map) {
      json.append('{');
      for (Map.Entry<?, ?> member : map.entrySet()) {
        append(json.append(comma), member.getKey());
        append(json.append(':'), member.getValue());
        comma = ",";
      }
      json.append('}');
    } else if (value == null) {
      json.append("null");
    } else {
      JsonStringEncoder.getInstance().quoteAsString(value.toString(), json.append('"'));
      json.append('"');
    }
  }

  private static Expr typed(Field field, boolean marked) {
    Expr text = Sql.column(field.name());
    if (marked) {
      text = Sql.call(Fn.REPLACE, text, Sql.literal(EMPTY), Sql.literal(""));
      text = Sql.call(Fn.REPLACE, text, Sql.literal(ESCAPED_MARK), Sql.literal(MARK));
    }
    Type type = field.type();
    return (type.isNested() ? Sql.call(Fn.FROM_JSON, text, Sql.literal(type.ofTexts())) : text)
        .cast(type);
  }

  /** The files' columns match by name, as those of Parquet files do. */
  private static Records finish(Staged staged, EngineSession bench) {
    List<Path> files = new ArrayList<>();
    long count = 0;
    for (Part part : staged.parts()) {
      WrittenFile kept = bench.writer().writeWorkingFile(part.rows());
      if (kept.rows() != part.count()) {
        throw WeirException.couldNotRun(
            "The engine lost rows of "
                + part.name()
                + ". This is a fault in Weir; please report it.");
      }
      files.add(kept.path());
      count += kept.rows();
    }
    Relation rows = new Relation.ParquetFiles(files, false);
    List<Field> fields = bench.engine().describe(rows).fields();
    Records typed = Records.typed(rows, new Schema(fields.subList(1, fields.size())), count);
    return new Records(
        rows,
        typed.schema(),
        count,
        staged.malformedCount() == 0 ? Records.NONE_MALFORMED : staged.malformed(),
        staged.malformedCount(),
        /* untyped= */ false,
        List.of(),
        typed.rawText());
  }

  @Override
  public void close() {
    malformed.close();
  }

  /** Adds one file's rows with a format's library. */
  public interface FileReader extends Serializable {
    void add(DataFile file, TypedBatch batch) throws IOException;
  }

  /** Reads files as one batch; {@code format} names them when one turns out to be damaged. */
  public static Records read(
      List<DataFile> files, String format, EngineSession bench, FileReader reader) {
    return finish(bench.runOnWorker(unused -> stageAll(files, format, bench, reader)), bench);
  }

  private static Staged stageAll(
      List<DataFile> files, String format, EngineSession bench, FileReader reader) {
    try (TypedBatch batch = new TypedBatch(bench)) {
      for (DataFile file : files) {
        try {
          reader.add(file, batch);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
          // The libraries allocate whatever a corrupt length asks for.
          throw DamagedFile.of(file, format, e);
        }
      }
      return new Staged(batch.parts, batch.malformed.relation(), batch.malformedCount);
    }
  }
}
