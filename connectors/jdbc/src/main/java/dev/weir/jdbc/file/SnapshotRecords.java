package dev.weir.jdbc.file;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.Row;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads a {@link SnapshotFile} as records. A column is cast at once if all its values are sure to
 * survive that. Any other stays text, to be converted strictly and as the contract declares.
 */
public final class SnapshotRecords {
  private static final String UNFIT = Position.RESERVED_PREFIX + "unfit";
  private static final Expr ELEMENT = Sql.column(Position.RESERVED_PREFIX + "element");

  private final SnapshotFile file;
  private final EngineSession session;
  private final Set<Integer> asText = new HashSet<>();

  private SnapshotRecords(SnapshotFile file, EngineSession session) {
    this.file = file;
    this.session = session;
  }

  public static Records read(DataFile file, EngineSession session) {
    return new SnapshotRecords(SnapshotFile.read(file), session).read();
  }

  public static void requireUsable(List<String> names) {
    Set<String> taken = new HashSet<>();
    for (String name : names) {
      if (Position.isReserved(name) || !taken.add(name.toLowerCase(Locale.ROOT))) {
        throw WeirException.badData(
            "the column '"
                + name
                + "' has the name of another, or one that Weir reserves. Rename it in a query.");
      }
    }
    if (names.isEmpty()) {
      throw WeirException.badData("there are no columns to read.");
    }
  }

  private Records read() {
    List<SnapshotColumn> columns = file.columns();
    requireUsable(columns.stream().map(SnapshotColumn::name).toList());
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).isEnforced() || columns.get(i).scalar().equals(UnboundedDecimal.TYPE)) {
        asText.add(i);
      }
    }
    Relation kept = cast();
    if (markUnfit(kept)) {
      kept = cast();
    }
    List<Field> fields = new ArrayList<>();
    Map<String, ColumnShape> shapes = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      SnapshotColumn column = columns.get(i);
      fields.add(new Field(column.name(), asText.contains(i) ? Type.TEXT : column.type()));
      if (asText.contains(i)) {
        shapes.put(column.name(), shape(column, kept));
      }
    }
    Schema schema = new Schema(fields);
    Relation rows = kept.columns(Sql.concat(List.of(Position.COLUMN), schema.names()));
    return new Records(
        rows,
        schema,
        file.count(),
        Records.NONE_MALFORMED,
        0,
        /* untyped= */ false,
        List.of(),
        Records.typed(rows, schema, file.count()).rawText(),
        shapes);
  }

  /** Casts the columns in two layers of SQL, so that each cast is computed once. */
  private Relation cast() {
    List<Select.Item> attempts = new ArrayList<>(Sql.keep(List.of(Position.COLUMN)));
    List<Select.Item> output = new ArrayList<>(attempts);
    for (int i = 0; i < file.columns().size(); i++) {
      Type type = file.columns().get(i).type();
      Expr text = SnapshotFile.text(i);
      Expr typed = Sql.column(Sql.keyName(i));
      attempts.add(text.as(SnapshotFile.slot(i)));
      attempts.add((isCast(i) ? typed(text, type) : text).as(Sql.keyName(i)));
      output.add(typed.as(file.columns().get(i).name()));
      if (isCast(i)) {
        output.add(isUnfit(text, typed, type).as(UNFIT + i));
      }
    }
    Materialized kept = session.materialize(file.texts().select(attempts).select(output));
    if (kept.count() != file.count()) {
      throw WeirException.couldNotRun(
          "The engine read %s of a snapshot's %s. This is a fault in Weir; please report it.",
          Plural.of(kept.count(), "row"), Plural.number(file.count()));
    }
    return kept.rows();
  }

  private boolean isCast(int column) {
    return !asText.contains(column) && !file.columns().get(column).type().isText();
  }

  private static Expr typed(Expr text, Type type) {
    return type.isNested() ? eachElement(text, ELEMENT.cast(type.element())) : text.cast(type);
  }

  private static Expr eachElement(Expr json, Expr becomes) {
    return Sql.call(
        Fn.TRANSFORM,
        Sql.call(Fn.FROM_JSON, json, Sql.literal(Type.list(Type.TEXT))),
        ELEMENT,
        becomes);
  }

  /** Finds values such as a decimal's NaN, a year before Christ, or a nested array. */
  private static Expr isUnfit(Expr text, Expr typed, Type type) {
    if (type.isNested()) {
      Expr elements =
          eachElement(text, isUnfit(ELEMENT, ELEMENT.cast(type.element()), type.element()));
      return Sql.or(
              Sql.call(Fn.STARTS_WITH, text, Sql.literal("[[")),
              Sql.call(Fn.CONTAINS, elements, Sql.TRUE))
          .isTrue();
    }
    Expr isEarly = type.isTime() ? Sql.call(Fn.LIKE, text, Sql.literal("% BC")) : Sql.FALSE;
    return Sql.and(text.isNotNull(), Sql.or(typed.isNull(), isEarly));
  }

  private boolean markUnfit(Relation kept) {
    List<Integer> cast =
        IntStream.range(0, file.columns().size()).filter(this::isCast).boxed().toList();
    if (cast.isEmpty()) {
      return false;
    }
    var counted = cast.stream().map(i -> Sql.countIf(Sql.column(UNFIT + i)).as(UNFIT + i));
    Row counts = session.engine().rows(kept.select(counted.toList())).get(0);
    return asText.addAll(cast.stream().filter(i -> counts.count(UNFIT + i) > 0).toList());
  }

  private ColumnShape shape(SnapshotColumn column, Relation kept) {
    Type type = column.type();
    if (column.scalar().equals(UnboundedDecimal.TYPE)) {
      type =
          type.isNested()
              ? Type.list(UnboundedDecimal.holding(0, 0))
              : measure(Sql.column(column.name()), kept);
    }
    ColumnShape shape = ColumnShape.of(type);
    if (column.type().isNumber()) {
      shape.add(ColumnShape.Kind.NUMBER);
    }
    return shape;
  }

  private Type measure(Expr number, Relation kept) {
    Select.Item whole = longestWithout(number, "^-?0*|[^0-9].*").as("whole");
    Select.Item fraction = longestWithout(number, "^[^.]*[.]?|0+$").as("fraction");
    Row most = session.engine().rows(kept.select(whole, fraction)).get(0);
    return UnboundedDecimal.holding(most.count("whole"), most.count("fraction"));
  }

  private static Expr longestWithout(Expr text, String pattern) {
    return Sql.max(text.without(pattern).length());
  }
}
