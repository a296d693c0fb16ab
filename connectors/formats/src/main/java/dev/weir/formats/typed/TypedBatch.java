package dev.weir.formats.typed;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.DamagedFile;
import dev.weir.formats.MalformedRecords;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands the rows of files that have a schema to the engine, with their types. */
public final class TypedBatch {
  /** This names the only column of a file whose rows are not records. */
  public static final String LONE_COLUMN = "value";

  private static final int MOST_CHARACTERS = 2 << 20;
  private static final int MOST_RAW_CHARACTERS = 1 << 20;

  // Staging makes null of empty text, so that is staged as a mark, and the mark itself is escaped.
  private static final String MARK = "\1";
  private static final String EMPTY = MARK + "0";
  private static final String ESCAPED_MARK = MARK + "1";

  private final EngineSession session;
  private final MalformedRecords malformed;
  private final List<Part> parts = new ArrayList<>();

  private record Part(
      String name, Relation rows, List<Field> fields, long count, Set<String> empty) {}

  /** Tells which columns of a file have had a {@link #MARK}, and which any value. */
  private record Seen(BitSet marked, BitSet filled) {}

  private record Staged(List<Part> parts, Relation malformed, long malformedCount) {}

  private TypedBatch(EngineSession session, MalformedRecords malformed) {
    this.session = session;
    this.malformed = malformed;
  }

  public <T> void add(DataFile file, Map<String, ColumnDecoder<T>> columns, Iterator<T> rows) {
    if (columns.isEmpty()) {
      throw WeirException.badData(file.name() + " has no columns. Have it written again.");
    }
    List<String> names = List.copyOf(columns.keySet());
    List<ColumnDecoder<T>> decoders = List.copyOf(columns.values());
    Seen seen = new Seen(new BitSet(), new BitSet());
    long count = 0;
    Relation staged;
    try (StagingWriter out = new StagingWriter(session.scratch(), names)) {
      for (long line = 1; rows.hasNext(); line++) {
        count +=
            stage(Position.of(parts.size(), line), rows.next(), names, decoders, seen, out) ? 1 : 0;
      }
      staged = out.relation();
    }
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    List<Field> fields = ColumnDecoder.fields(columns);
    Set<String> empty = new HashSet<>();
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      items.add(typed(field, seen.marked().get(column)).as(field.name()));
      if (!seen.filled().get(column)) {
        empty.add(field.name());
      }
    }
    parts.add(new Part(file.name(), staged.select(items), fields, count, empty));
  }

  /** Returns false if the row is malformed. */
  private <T> boolean stage(
      long position,
      T row,
      List<String> names,
      List<ColumnDecoder<T>> decoders,
      Seen seen,
      StagingWriter out) {
    List<@Nullable Object> values = new ArrayList<>(decoders.size());
    List<@Nullable String> texts = new ArrayList<>(decoders.size());
    List<String> faults = new ArrayList<>();
    long length = 0;
    for (int column = 0; column < decoders.size(); column++) {
      Object value = null;
      try {
        value = decoders.get(column).read(row);
      } catch (UnfitValueException e) {
        faults.add("has " + e.getMessage() + " in " + names.get(column));
      }
      // Numbers are strings inside the JSON too, or the engine would pass them through a double.
      String text =
          value == null ? null : value instanceof String plain ? plain : Json.compact(value);
      if (text != null && (text.isEmpty() || text.contains(MARK))) {
        text = text.isEmpty() ? EMPTY : text.replace(MARK, ESCAPED_MARK);
        seen.marked().set(column);
      }
      if (text != null) {
        seen.filled().set(column);
      }
      length += text == null ? 0 : text.length();
      values.add(value);
      texts.add(text);
    }
    if (faults.isEmpty() && length <= MOST_CHARACTERS) {
      out.add(position, texts);
      return true;
    }
    Map<String, @Nullable Object> record = new LinkedHashMap<>();
    names.forEach(name -> record.put(name, values.get(record.size())));
    String raw = Json.compact(record);
    int end =
        raw.offsetByCodePoints(
            0, Math.min(MOST_RAW_CHARACTERS, raw.codePointCount(0, raw.length())));
    malformed.add(
        position,
        raw.substring(0, end),
        faults.isEmpty() ? "is longer than the limit of 2 MiB" : String.join("; ", faults));
    return false;
  }

  private static Expr typed(Field field, boolean marked) {
    Expr text = Sql.column(field.name());
    if (marked) {
      text = text.replace(EMPTY, "");
      text = text.replace(ESCAPED_MARK, MARK);
    }
    Type type = SourceTypes.held(field.type());
    return (type.isNested() ? Sql.call(Fn.FROM_JSON, text, Sql.literal(type.ofTexts())) : text)
        .cast(type);
  }

  private static Records finish(Staged staged, ReadOptions options, EngineSession session) {
    List<Part> all = staged.parts();
    List<Integer> indexes = IntStream.range(0, all.size()).boxed().toList();
    List<TypedPart> parts = new ArrayList<>();
    for (List<Integer> alike : Lists.groupBy(indexes, index -> all.get(index).fields()).values()) {
      Part first = all.get(alike.get(0));
      Set<String> empty = new HashSet<>(first.empty());
      alike.forEach(index -> empty.retainAll(all.get(index).empty()));
      List<Path> files = Lists.map(alike, index -> write(all.get(index), session));
      parts.add(
          new TypedPart(
              new Relation.ParquetFiles(files, false),
              first.fields(),
              Lists.filter(alike, index -> all.get(index).count() > 0),
              empty));
    }
    long count = all.stream().mapToLong(Part::count).sum();
    Records records = TypedUnion.of(session, options.expected(), parts, count);
    return records.with(records.rows(), count, staged.malformed(), staged.malformedCount());
  }

  private static Path write(Part part, EngineSession session) {
    WrittenFile kept = session.writer().writeWorkingFile(part.rows());
    if (kept.rows() != part.count()) {
      throw WeirException.couldNotRun(
          "The engine lost rows of %s. This is a fault in Weir; please report it.", part.name());
    }
    return kept.path();
  }

  /** Adds one file's rows with a format's library. */
  public interface FileReader extends Serializable {
    void add(DataFile file, TypedBatch batch) throws IOException;
  }

  /** Reads files as one batch; {@code format} names them when one turns out to be damaged. */
  public static Records read(
      List<DataFile> files,
      String format,
      ReadOptions options,
      EngineSession session,
      FileReader reader) {
    Staged staged = session.runOnWorker(unused -> stageAll(files, format, session, reader));
    return finish(staged, options, session);
  }

  private static Staged stageAll(
      List<DataFile> files, String format, EngineSession session, FileReader reader) {
    try (MalformedRecords malformed = new MalformedRecords(session.scratch())) {
      TypedBatch batch = new TypedBatch(session, malformed);
      for (DataFile file : files) {
        try {
          reader.add(file, batch);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
          // The libraries allocate whatever a corrupt length asks for.
          throw DamagedFile.of(file, format, e);
        }
      }
      return new Staged(batch.parts, malformed.relation(), malformed.count());
    }
  }
}
