package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.Engine;
import dev.weir.core.lineage.ColumnDemand;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A table of which a test may know only some columns, and only some types.
 *
 * @param rows they need not have the columns whose type is {@link #UNTYPED}
 * @param guessed the columns whose type rests on an untyped column further upstream
 * @param isOpen whether the real table may have other columns
 */
record PartialTable(Relation rows, Schema schema, Set<String> guessed, boolean isOpen) {
  /** The type of a column that is null throughout, and of which nothing else is known. */
  static final Type UNTYPED = DeliveredColumns.OPEN;

  /** Returns a table without rows. */
  static PartialTable empty(Schema schema, boolean isOpen) {
    List<Field> typed = Lists.filter(schema.fields(), field -> !field.type().equals(UNTYPED));
    Relation rows = new Relation.Empty(new Schema(typed).with(Position.FIELD));
    return new PartialTable(rows, schema, Set.of(), isOpen);
  }

  /** Returns the table without its rows, and so without the types that were only guessed. */
  PartialTable emptied() {
    return empty(untyping(guessed).schema(), isOpen);
  }

  /** Returns a table of these columns that holds the rows which a test gives. */
  PartialTable holding(WrittenRows given, String table) {
    Map<String, Field> fields = new LinkedHashMap<>();
    untyping(guessed).schema().fields().forEach(field -> fields.put(field.name(), field));
    for (Node column : given.columns()) {
      Field known =
          isOpen
              ? WrittenRows.find(column.text(), schema).orElse(new Field(column.text(), UNTYPED))
              : WrittenRows.require(column, table, schema);
      List<Node> values = given.values(known.name());
      if (known.type().equals(UNTYPED) || guessed.contains(known.name())) {
        boolean keepsGuess =
            !known.type().equals(UNTYPED) && WrittenValues.fit(values, known.type());
        Type type =
            WrittenValues.infer(values).map(own -> keepsGuess ? known.type() : own).orElse(UNTYPED);
        fields.put(known.name(), new Field(known.name(), type));
      }
    }
    Schema typed =
        new Schema(Lists.filter(fields.values(), field -> !field.type().equals(UNTYPED)));
    Relation relation =
        given.relation(
            typed,
            field -> Lists.map(given.values(field.name()), value -> literal(value, table, field)));
    return new PartialTable(relation, new Schema(List.copyOf(fields.values())), Set.of(), isOpen);
  }

  private static Expr literal(Node written, String table, Field column) {
    Object value = WrittenValues.read(written, column.type());
    if (value instanceof WrittenValues.Misfit) {
      throw written.error(
          "'%s' does not fit %s.%s, which is %s. Write the value as the table would hold it.",
          WrittenValues.text(written), table, column.name(), column.type());
    }
    return WrittenValues.literal(value, column.type());
  }

  List<String> untyped() {
    return Lists.map(
        Lists.filter(schema.fields(), field -> field.type().equals(UNTYPED)), Field::name);
  }

  /** Tells whether a column's type, or that of any column for a star, is not surely known. */
  boolean isUnsure(ColumnName column) {
    List<String> unsure = Sql.concat(guessed, untyped());
    return column.isAny() ? !unsure.isEmpty() : unsure.contains(column.column());
  }

  /** Returns the guessed columns that have the type which the engine gives to a bare NULL. */
  List<String> typedAsNull(Engine engine) {
    if (guessed.isEmpty()) {
      return List.of();
    }
    Relation bare = new Relation.Empty(Schema.of(Position.FIELD)).select(Sql.NULL.as("bare"));
    Type type = engine.describe(bare).fields().get(0).type();
    return Lists.filter(guessed, name -> schema.fields().contains(new Field(name, type)));
  }

  /** Drops the types of columns that are null throughout. */
  PartialTable untyping(Collection<String> columns) {
    return withFields(
        Lists.map(
            schema.fields(),
            field -> columns.contains(field.name()) ? new Field(field.name(), UNTYPED) : field));
  }

  /** Returns the table with these columns, of which the new ones are null. */
  PartialTable withColumns(List<String> names) {
    return withFields(Lists.map(names, name -> schema.find(name).orElse(new Field(name, UNTYPED))));
  }

  private PartialTable withFields(List<Field> fields) {
    return new PartialTable(rows, new Schema(fields), guessed, isOpen);
  }

  /**
   * Returns the rows for an engine. An untyped column is a bare NULL, which SQL takes for whatever
   * type it needs, unless {@code typeOf} has a type for it.
   */
  Dataset dataset(Function<String, Optional<Type>> typeOf) {
    List<Select.Item> items = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    // SQL has no table without columns.
    for (Field field :
        schema.fields().isEmpty() ? List.of(new Field("unknown", UNTYPED)) : schema.fields()) {
      String name = field.name();
      boolean isTyped = !field.type().equals(UNTYPED);
      Optional<Type> type = isTyped ? Optional.of(field.type()) : typeOf.apply(name);
      items.add((isTyped ? Sql.column(name) : type.map(Sql.NULL::cast).orElse(Sql.NULL)).as(name));
      fields.add(new Field(name, type.orElse(Type.TEXT)));
    }
    return new Dataset(rows.select(items), new Schema(fields));
  }

  /** Starts to collect the columns that queries need of these tables. */
  static ColumnDemand demandOn(Map<String, PartialTable> tables) {
    Map<String, List<String>> known = new HashMap<>();
    tables.forEach((name, table) -> known.put(name, table.schema().names()));
    return new ColumnDemand(
        known,
        Set.copyOf(
            Lists.filter(tables.keySet(), name -> requireNonNull(tables.get(name)).isOpen())));
  }
}
