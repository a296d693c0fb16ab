package dev.weir.formats.typed;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Holds the values of a column, or of a part of a nested one, by the type that files give them. */
final class SourceValues {
  private static final String NAME = Position.RESERVED_PREFIX + "value";
  private static final Expr VALUE = Sql.column(NAME);

  private final Map<Type, List<Relation>> byType = new LinkedHashMap<>();

  void add(Type type, Relation rows, Expr value) {
    byType.computeIfAbsent(type, unused -> new ArrayList<>()).add(rows.select(value.as(NAME)));
  }

  Set<Type> types() {
    return byType.keySet();
  }

  SourceValues only(Predicate<Type> test) {
    SourceValues kept = new SourceValues();
    Lists.filter(types(), test).forEach(type -> kept.byType.put(type, relationsOf(type)));
    return kept;
  }

  /** Asks the engine whether a value of this type meets a condition. */
  boolean hasAny(Engine engine, Type type, UnaryOperator<Expr> condition) {
    return first(engine, type, condition).isPresent();
  }

  /** Returns the text of a value of this type that meets a condition, which null must fail. */
  Optional<String> first(Engine engine, Type type, UnaryOperator<Expr> condition) {
    Relation found =
        rowsOf(type).where(condition.apply(VALUE)).select(VALUE.cast(Type.TEXT).as(NAME));
    return engine.rows(Select.from(found).first(1)).stream()
        .findFirst()
        .map(row -> String.valueOf(row.get(NAME)));
  }

  /** Asks the engine for the most of some measures of the values of this type. */
  List<Long> most(Engine engine, Type type, List<UnaryOperator<Expr>> measures) {
    List<Expr> maxima = Lists.map(measures, measure -> Sql.max(measure.apply(VALUE)));
    List<Select.Item> items = Sql.asKeys(maxima);
    Row row = engine.rows(rowsOf(type).select(items)).get(0);
    return Lists.map(items, item -> row.count(item.name()));
  }

  /** A map counts as the list of its entries. */
  boolean areLists() {
    return types().stream().allMatch(type -> type.kind() == Type.Kind.LIST || type.isMap());
  }

  boolean areStructs() {
    return types().stream().allMatch(type -> type.kind() == Type.Kind.STRUCT);
  }

  SourceValues elements() {
    SourceValues elements = new SourceValues();
    for (Type list : types()) {
      elements.add(
          SourceTypes.elementOf(list),
          rowsOf(list),
          Sql.call(Fn.EXPLODE, SourceTypes.asList(VALUE, list)));
    }
    return elements;
  }

  /** Returns the fields of all the structs, each spelled as where it comes first. */
  Collection<String> fieldNames() {
    return distinctNames(types().stream().flatMap(struct -> struct.members().stream()));
  }

  static Collection<String> distinctNames(Stream<Field> fields) {
    Map<String, String> names = new LinkedHashMap<>();
    fields.forEach(field -> names.putIfAbsent(folded(field.name()), field.name()));
    return names.values();
  }

  static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  SourceValues fields(String name) {
    SourceValues fields = new SourceValues();
    for (Type struct : types()) {
      field(struct, name)
          .ifPresent(own -> fields.add(own.type(), rowsOf(struct), Sql.field(VALUE, own.name())));
    }
    return fields;
  }

  static Optional<Field> field(Type struct, String name) {
    return Lists.find(struct.members(), member -> folded(member.name()).equals(folded(name)));
  }

  private Relation rowsOf(Type type) {
    return Sql.union(relationsOf(type));
  }

  private List<Relation> relationsOf(Type type) {
    return requireNonNull(byType.get(type));
  }
}
