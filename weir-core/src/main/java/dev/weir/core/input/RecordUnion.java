package dev.weir.core.input;

import dev.weir.core.Lists;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Reads a batch of files of which some are {@link ErasedCopy erased copies}. Their format reads the
 * others, and the records are joined by the names of their columns.
 */
public final class RecordUnion {
  /** The records of the batch's files from one index up to another. */
  private record Part(Records records, int from, int to) {
    Optional<Field> column(String name) {
      return Lists.find(records.schema().fields(), field -> field.name().equalsIgnoreCase(name));
    }

    Select.Item position() {
      return Position.VALUE.plus(Sql.literal(Position.of(from, 0))).as(Position.COLUMN);
    }

    Relation texts(Relation wanted) {
      Expr start = Sql.literal(Position.of(from, 0));
      Relation own =
          wanted
              .where(
                  Sql.and(
                      Position.VALUE.ge(start), Position.VALUE.lt(Sql.literal(Position.of(to, 0)))))
              .select(Position.VALUE.minus(start).as(Position.COLUMN));
      return records.rawText().of(own).columns(List.of(Records.RAW), position());
    }
  }

  private final List<Part> parts;
  private final List<List<Select.Item>> items;
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, ColumnShape> shapes = new HashMap<>();

  private RecordUnion(List<Part> parts) {
    this.parts = parts;
    this.items = Lists.map(parts, part -> new ArrayList<>(List.of(part.position())));
  }

  public static Records read(
      List<DataFile> files, Engine engine, Function<List<DataFile>, Records> format) {
    List<Part> parts = new ArrayList<>();
    for (int from = 0, to = 0; from < files.size(); from = to) {
      DataFile first = files.get(from);
      Records records;
      if (first.isErased()) {
        Path folder = ErasedCopy.folderOf(first);
        ErasedCopy copy = ErasedCopy.describing(folder);
        boolean isWhole = from + copy.files().size() <= files.size();
        to += isWhole ? copy.files().size() : 1;
        records = isWhole ? copy.read(folder) : copy.readOne(first, engine);
      } else {
        while (to < files.size() && !files.get(to).isErased()) {
          to++;
        }
        records = format.apply(files.subList(from, to));
      }
      parts.add(new Part(records, from, to));
    }
    return parts.size() == 1 ? parts.get(0).records() : new RecordUnion(parts).records();
  }

  private Records records() {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Part part : parts) {
      part.records().schema().names().stream().filter(taken::add).forEach(this::addColumn);
    }
    List<Relation> rows = new ArrayList<>();
    List<Relation> malformed = new ArrayList<>();
    for (Part part : parts) {
      rows.add(part.records().rows().select(items.get(rows.size())));
      if (part.records().malformedCount() > 0) {
        List<Select.Item> text = Sql.keep(List.of(Records.RAW, Records.REASON));
        malformed.add(
            part.records().malformed().select(Sql.concat(List.of(part.position()), text)));
      }
    }
    List<Part> all = parts;
    return new Records(
        Sql.union(rows),
        new Schema(fields),
        parts.stream().mapToLong(part -> part.records().count()).sum(),
        malformed.isEmpty() ? Records.NONE_MALFORMED : Sql.union(malformed),
        parts.stream().mapToLong(part -> part.records().malformedCount()).sum(),
        parts.stream().allMatch(part -> part.records().untyped()),
        parts.stream().flatMap(part -> part.records().notes().stream()).distinct().toList(),
        wanted -> Sql.union(Lists.map(all, part -> part.texts(wanted))),
        shapes);
  }

  private void addColumn(String name) {
    List<ColumnShape.Stored> seen = new ArrayList<>();
    Set<Type> types = new LinkedHashSet<>();
    Set<Type> filled = new LinkedHashSet<>();
    BitSet lacking = new BitSet();
    for (Part part : parts) {
      Field own = part.column(name).orElse(null);
      if (own == null) {
        lacking.set(part.from(), part.to());
        continue;
      }
      ColumnShape shape = part.records().shape(own.name());
      seen.add(shape.stored(key -> true));
      shape.filesWithout().stream().forEach(file -> lacking.set(part.from() + file));
      (shape.isAllNull() ? types : filled).add(own.type());
    }
    Type type =
        (filled.isEmpty() ? types : filled).stream().reduce(RecordUnion::wider).orElseThrow();
    ColumnShape shape = ColumnShape.joining(seen);
    lacking.stream().forEach(shape::addFileWithout);
    if (type.isText() && filled.stream().anyMatch(Type::isNumber)) {
      shape.add(ColumnShape.Kind.NUMBER);
    }
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Expr value =
          part.column(name)
              .filter(own -> !part.records().shape(own.name()).isAllNull())
              .map(own -> converted(own, type))
              .orElse(Sql.NULL.cast(type));
      items.get(i).add(value.as(name));
    }
    fields.add(new Field(name, type));
    shapes.put(name, shape);
  }

  private static Expr converted(Field own, Type type) {
    Expr value = Sql.column(own.name());
    if (own.type().equals(type)) {
      return value;
    }
    return (own.type().isNested() ? Sql.call(Fn.TO_JSON, value) : value).cast(type);
  }

  /** Text holds what no other type does, and the gate then types each value strictly. */
  private static Type wider(Type one, Type other) {
    if (other.widensTo(one) || (one.equals(Type.DOUBLE) && other.equals(Type.INT))) {
      return one;
    }
    boolean fits = one.widensTo(other) || (one.equals(Type.INT) && other.equals(Type.DOUBLE));
    return fits ? other : Type.TEXT;
  }
}
