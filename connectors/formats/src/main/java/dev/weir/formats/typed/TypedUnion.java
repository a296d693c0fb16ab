package dev.weir.formats.typed;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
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
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Joins the files of a batch that have schemas of their own. Columns match by name in any letter
 * case, and each gets a type that changes none of its values.
 */
public final class TypedUnion {
  /** Engines plan a union of many more parts slowly, or not at all. */
  private static final int MOST_PARTS = 100;

  /**
   * pandas, DuckDB and R give these types to a column for no other reason than that it is empty.
   */
  private static final Set<Type> GUESSED = Set.of(Type.DOUBLE, Type.INT, Type.BOOLEAN);

  private final EngineSession session;
  private final ExpectedColumns expected;
  private final List<Source> sources;
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, ColumnShape> shapes = new HashMap<>();

  /** Holds a part, its columns by folded name, and what the union selects from it. */
  private record Source(TypedPart part, Map<String, Field> columns, List<Select.Item> items) {
    static Source of(TypedPart part) {
      Map<String, Field> columns = new HashMap<>();
      part.fields().forEach(field -> columns.put(SourceValues.folded(field.name()), field));
      return new Source(part, columns, new ArrayList<>());
    }

    @Nullable Field column(String name) {
      return columns.get(SourceValues.folded(name));
    }
  }

  private TypedUnion(EngineSession session, ExpectedColumns expected, List<TypedPart> parts) {
    this.session = session;
    this.expected = expected;
    this.sources = Lists.map(parts, Source::of);
  }

  /** Returns the records of all the parts, which have {@code count} rows together. */
  public static Records of(
      EngineSession session, ExpectedColumns expected, List<TypedPart> parts, long count) {
    TypedUnion union = new TypedUnion(session, expected, parts);
    SourceValues.distinctNames(parts.stream().flatMap(part -> part.fields().stream()))
        .forEach(union::addColumn);
    return Records.typed(union.rows(), new Schema(union.fields), count, union.shapes);
  }

  private void addColumn(String name) {
    Optional<ExpectedColumn> wanted = expected.find(name);
    Type declared = wanted.map(ExpectedColumn::type).orElse(null);
    SourceValues values = new SourceValues();
    for (Source source : sources) {
      Field own = source.column(name);
      if (own != null) {
        values.add(own.type(), source.part().rows(), Sql.column(own.name()));
      }
    }
    boolean hasZone = wanted.filter(ExpectedColumn::hasZone).isPresent();
    TypeUnifier.Choice choice = new TypeUnifier(session.engine(), hasZone).of(values, declared);

    Type held = SourceTypes.held(choice.type());
    // The gate types JSON leaf by leaf, which also lets leaves without a value take any type.
    boolean asJson =
        held.isNested()
            && ((declared != null && choice.hasSpelledValues())
                || choice.type().leaves().stream().allMatch(SourceTypes.NULL::equals));
    ColumnShape shape =
        asJson
            ? ColumnShape.of(held)
            : (held.isText() && choice.hasSpelledValues())
                ? shapeOfText(values)
                : ColumnShape.empty(false);
    if (choice.type().equals(SourceTypes.NULL) || isEmptyWithGuessedType(name, values, declared)) {
      shape.setAllNull();
    }
    Type type = asJson ? Type.TEXT : held;
    for (Source source : sources) {
      Field own = source.column(name);
      Expr value = Sql.NULL.cast(type);
      if (own == null) {
        source.part().files().forEach(shape::addFileWithout);
      } else {
        value = choice.convert().apply(own.type(), Sql.column(own.name()));
        value = asJson ? ScalarTypeChoice.convert(value, held, Type.TEXT) : value;
      }
      source.items().add(value.as(name));
    }
    fields.add(new Field(name, type));
    shapes.put(name, shape);
  }

  private boolean isEmptyWithGuessedType(
      String name, SourceValues values, @Nullable Type declared) {
    if ((declared != null && !declared.isNested())
        || !values.types().stream()
            .allMatch(type -> GUESSED.contains(type) || type.equals(SourceTypes.NULL))) {
      return false;
    }
    for (Source source : sources) {
      Field own = source.column(name);
      if (own != null && !source.part().seemEmpty().contains(own.name())) {
        return false;
      }
    }
    return values.types().stream()
        .noneMatch(type -> values.hasAny(session.engine(), type, Expr::isNotNull));
  }

  /** Tells the gate what the text stands for, so that it reads no typed value by a spelling. */
  private ColumnShape shapeOfText(SourceValues values) {
    Set<Type> types = values.only(type -> !type.equals(SourceTypes.NULL)).types();
    boolean hasInstants = types.stream().anyMatch(ScalarTypeChoice::isInstant);
    ColumnShape shape =
        types.stream().allMatch(ScalarTypeChoice::isTime)
            ? ColumnShape.of(hasInstants ? Type.TIMESTAMPTZ : Type.TIMESTAMP)
            : ColumnShape.empty(false);
    for (Type type : types) {
      if (type.isNumber()) {
        shape.add(ColumnShape.Kind.NUMBER);
        textLikeThousands(values, type).ifPresent(shape::addNumber);
      } else if (type.isText()) {
        shape.add(ColumnShape.Kind.STRING);
        textLikeThousands(values, type).ifPresent(shape::addText);
      } else if (type.equals(Type.BOOLEAN)) {
        shape.addBoolean();
      } else if (ScalarTypeChoice.isTime(type)) {
        shape.addTime();
      }
    }
    return shape;
  }

  private Optional<String> textLikeThousands(SourceValues values, Type type) {
    String regex = ColumnShape.LIKE_THOUSANDS.pattern();
    return values.first(session.engine(), type, value -> value.cast(Type.TEXT).fullMatch(regex));
  }

  private Relation rows() {
    Source first = sources.get(0);
    if (sources.size() == 1
        && first.items().equals(Sql.keep(new Schema(first.part().fields()).names()))) {
      return first.part().rows();
    }
    List<Relation> parts =
        Lists.map(sources, each -> each.part().rows().select(each.items(), Position.ITEM));
    // Wide decimals are slow to parse, so that is done once and not in each query.
    boolean hasWide =
        sources.stream()
            .flatMap(each -> each.part().fields().stream())
            .flatMap(field -> field.type().leaves().stream())
            .anyMatch(SourceTypes::isWideDecimal);
    if (parts.size() <= MOST_PARTS && !hasWide) {
      return Sql.union(parts);
    }
    List<Relation> joined = new ArrayList<>();
    for (int from = 0; from < parts.size(); from += MOST_PARTS) {
      List<Relation> some = parts.subList(from, Math.min(parts.size(), from + MOST_PARTS));
      joined.add(session.materialize(Sql.union(some)).rows());
    }
    return Sql.union(joined);
  }
}
