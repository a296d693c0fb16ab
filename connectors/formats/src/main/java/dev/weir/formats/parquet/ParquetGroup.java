package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.TypedPart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;

/** Reads the files of a batch that have one layout, and corrects what the engine would misread. */
final class ParquetGroup {
  private final EngineSession session;
  private final List<DeliveredParquet> files;
  private final ParquetLayout layout;
  private final Map<Path, String> names;

  /** {@code names} gains the name of the delivered file for each copy, for use in messages. */
  ParquetGroup(EngineSession session, List<DeliveredParquet> files, Map<Path, String> names) {
    this.session = session;
    this.files = files;
    this.layout = files.get(0).layout();
    this.names = names;
  }

  TypedPart read(ExpectedColumns expected, Consumer<String> notes) {
    Map<Integer, Misreading> leaves = layout.misreadings(expected, session.engine());
    if (leaves.values().stream().anyMatch(Misreading::isRare)) {
      dropHarmless(leaves);
    }
    boolean isCopied = leaves.values().stream().anyMatch(Misreading::needsCopy);
    List<Path> paths = isCopied ? copies(leaves, false) : Lists.map(files, DeliveredParquet::path);
    List<Field> stored = describe(paths);
    Map<String, TypedValue> columns = new LinkedHashMap<>();
    stored.forEach(field -> columns.put(field.name(), valueOf(field)));
    List<SchemaElement> schema = layout.leaves();
    for (Column column : columnsWith(leaves, stored)) {
      Iterator<Integer> numbers = column.leaves().iterator();
      UnaryOperator<TypedValue> correct =
          leaf -> {
            int number = numbers.next();
            Misreading misreading = leaves.get(number);
            return misreading == null
                ? leaf
                : misreading.correct(leaf, schema.get(number), layout.calendar());
          };
      columns.put(column.field().name(), valueOf(column.field()).withLeaves(correct, 0));
    }
    fitPandasIndex(columns, expected, notes);

    List<Field> fields =
        Lists.map(columns.entrySet(), each -> new Field(each.getKey(), each.getValue().type()));
    Relation rows =
        new Relation.ParquetFiles(paths, true, true, Lists.map(files, DeliveredParquet::index));
    if (isCopied || !fields.equals(stored)) {
      List<Select.Item> items =
          Lists.map(columns.entrySet(), each -> each.getValue().value().as(each.getKey()));
      rows = rows.select(items, Position.ITEM);
    }
    // Java decodes what is copied, and should do so once.
    return part(isCopied ? session.materialize(rows).rows() : rows, fields);
  }

  private TypedPart part(Relation rows, List<Field> fields) {
    List<DeliveredParquet> filled = Lists.filter(files, file -> file.rows() > 0);
    Set<String> empty = new HashSet<>(filled.isEmpty() ? Set.of() : filled.get(0).seemEmpty());
    filled.forEach(file -> empty.retainAll(file.seemEmpty()));
    return new TypedPart(rows, fields, Lists.map(filled, DeliveredParquet::index), empty);
  }

  /** Whether pandas writes an index as a column depends on its values, so it comes and goes. */
  private void fitPandasIndex(
      Map<String, TypedValue> columns, ExpectedColumns expected, Consumer<String> notes) {
    if (layout.rangeIndex() != null) {
      Map<Integer, PandasIndex> ranges = new HashMap<>();
      files.forEach(file -> ranges.put(file.index(), requireNonNull(file.rangeIndex())));
      columns.put(layout.rangeIndex(), new TypedValue(PandasIndex.value(ranges), Type.BIGINT));
    }
    TypedValue unnamed = columns.get(PandasIndex.UNNAMED);
    if (unnamed != null
        && unnamed.type().isInteger()
        && columns.size() > 1
        && expected.find(PandasIndex.UNNAMED).isEmpty()) {
      columns.remove(PandasIndex.UNNAMED);
      notes.accept("left out pandas' row numbers, " + PandasIndex.UNNAMED);
    }
  }

  /** Keeps a leaf that is rarely misread only if its column has such a value. */
  private void dropHarmless(Map<Integer, Misreading> leaves) {
    List<Path> copies = copies(leaves, true);
    Map<Integer, Misreading> rare = new HashMap<>(leaves);
    rare.values().removeIf(misreading -> !misreading.isRare());
    List<Column> columns = columnsWith(rare, describe(copies));
    List<Expr> counts = new ArrayList<>();
    for (Column column : columns) {
      Iterator<Integer> numbers = column.leaves().iterator();
      Function<TypedValue, Expr> isAffected =
          leaf -> {
            Misreading misreading = rare.get(numbers.next());
            return misreading == null ? Sql.FALSE : misreading.affects(leaf.value(), leaf.type());
          };
      counts.add(Sql.countIf(valueOf(column.field()).anyLeaf(isAffected, 0)));
    }
    Row affected = session.engine().rows(unnumbered(copies).select(Sql.asKeys(counts))).get(0);
    copies.forEach(copy -> copy.toFile().delete());
    for (int i = 0; i < columns.size(); i++) {
      if (affected.count(Sql.keyName(i)) == 0) {
        columns.get(i).leaves().stream().filter(rare::containsKey).forEach(leaves::remove);
      }
    }
  }

  /** Pairs a column, as the engine reads it, with the numbers of its leaves in the schema. */
  private record Column(Field field, List<Integer> leaves) {}

  private List<Column> columnsWith(Map<Integer, Misreading> leaves, List<Field> fields) {
    List<Column> found = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < layout.columns().size() && !leaves.isEmpty(); i++) {
      ParquetFooter.Column column = layout.columns().get(i);
      int count = ParquetLayout.leavesOf(column.elements()).size();
      List<Integer> numbers = IntStream.range(first, first + count).boxed().toList();
      first += count;
      if (numbers.stream().noneMatch(leaves::containsKey)) {
        continue;
      }
      if (fields.size() == layout.columns().size()
          && TypedValue.leavesOf(fields.get(i).type()) == count) {
        found.add(new Column(fields.get(i), numbers));
      } else if (numbers.stream()
          .map(leaves::get)
          .anyMatch(each -> each != null && each.needsCopy())) {
        throw WeirException.badData(
            "%s nests the column '%s' in a way that keeps Weir from reading its values exactly."
                + " Have it written with plain lists, structs and maps.",
            files.get(0).file().name(), column.top().getName());
      }
    }
    return found;
  }

  private List<Path> copies(Map<Integer, Misreading> leaves, boolean isPartial) {
    List<Path> copies = new ArrayList<>();
    for (DeliveredParquet file : files) {
      Path copy = session.scratch().newFile("relabelled.parquet").toAbsolutePath();
      names.put(copy, file.file().name());
      try {
        RelabelledCopy.write(file.path(), copy, leaves, isPartial);
      } catch (IOException e) {
        throw WeirException.cannot("copy " + file.file().name(), e);
      }
      copies.add(copy);
    }
    return copies;
  }

  private List<Field> describe(List<Path> paths) {
    return session.engine().describe(unnumbered(paths)).fields();
  }

  private static Relation unnumbered(List<Path> paths) {
    return new Relation.ParquetFiles(paths, false, /* outside= */ true);
  }

  private static TypedValue valueOf(Field field) {
    return new TypedValue(Sql.column(field.name()), field.type());
  }
}
