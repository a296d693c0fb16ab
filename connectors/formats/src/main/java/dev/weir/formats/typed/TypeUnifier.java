package dev.weir.formats.typed;

import dev.weir.core.Lists;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type that holds all values of a column, whose files may each give it another. Left to
 * itself, an engine would round. Where no type holds them all, the values become text, and the gate
 * types or rejects them one by one.
 */
final class TypeUnifier {
  private final ScalarTypeChoice scalars;
  private final Engine engine;

  /**
   * Holds the type that was found.
   *
   * @param type may have {@link SourceTypes#NULL} where no file has a value
   * @param convert takes the type of a source and its value
   * @param hasSpelledValues whether numbers or times have become text against the contract's wish
   */
  record Choice(Type type, BiFunction<Type, Expr, Expr> convert, boolean hasSpelledValues) {}

  TypeUnifier(Engine engine, boolean hasZone) {
    this.engine = engine;
    this.scalars = new ScalarTypeChoice(engine, hasZone);
  }

  /** Runs no query if there is one source, of a type that engines have. */
  Choice of(SourceValues sources, @Nullable Type declared) {
    return choose(sources, declared, 0);
  }

  private Choice choose(SourceValues all, @Nullable Type declared, int depth) {
    SourceValues typed = all.only(type -> !type.equals(SourceTypes.NULL));
    // A writer guesses the type of a column without values, so that type has no say.
    SourceValues sources =
        typed.types().size() < 2 || typed.areLists() || typed.areStructs()
            ? typed
            : typed.only(type -> typed.hasAny(engine, type, Expr::isNotNull));
    Choice choice = among(sources, declared, depth);
    Expr none = Sql.NULL.cast(SourceTypes.held(choice.type()));
    return new Choice(
        choice.type(),
        (from, value) ->
            sources.types().contains(from) ? choice.convert().apply(from, value) : none,
        choice.hasSpelledValues());
  }

  private Choice among(SourceValues sources, @Nullable Type declared, int depth) {
    Type first = sources.types().stream().findFirst().orElse(SourceTypes.NULL);
    if (sources.types().isEmpty() || sources.types().equals(Set.of(SourceTypes.held(first)))) {
      return new Choice(first, (from, value) -> value, false);
    }
    boolean wantsText = Type.TEXT.equals(declared);
    if (!wantsText && sources.areLists()) {
      return list(sources, declared, depth);
    }
    if (!wantsText && sources.areStructs()) {
      return struct(sources, declared, depth);
    }
    ScalarTypeChoice.Chosen chosen =
        wantsText ? new ScalarTypeChoice.Chosen(Type.TEXT) : scalars.of(sources);
    return new Choice(
        chosen.type(),
        (from, value) -> chosen.convert(value, from),
        chosen.type().isText() && !wantsText);
  }

  private Choice list(SourceValues lists, @Nullable Type declared, int depth) {
    Type wanted = declared != null && declared.kind() == Type.Kind.LIST ? declared.element() : null;
    Choice element = choose(lists.elements(), wanted, depth + 1);
    Expr item = Sql.column(Position.RESERVED_PREFIX + "element" + depth);
    return new Choice(
        Type.list(element.type()),
        (from, value) ->
            Sql.call(
                Fn.TRANSFORM,
                SourceTypes.asList(value, from),
                item,
                element.convert().apply(SourceTypes.elementOf(from), item)),
        element.hasSpelledValues());
  }

  /** Fields match by name in any letter case, and a field that a file lacks is null there. */
  private Choice struct(SourceValues structs, @Nullable Type declared, int depth) {
    Map<String, Choice> members = new LinkedHashMap<>();
    for (String name : structs.fieldNames()) {
      Type wanted =
          declared == null
              ? null
              : SourceValues.field(declared, name).map(Field::type).orElse(null);
      members.put(name, choose(structs.fields(name), wanted, depth + 1));
    }
    BiFunction<Type, Expr, Expr> convert =
        (from, value) ->
            new Expr.Struct(
                    List.copyOf(members.keySet()),
                    Lists.map(
                        members.entrySet(),
                        each -> member(value, from, each.getKey(), each.getValue())))
                .onlyIf(value.isNotNull());
    return new Choice(
        Type.struct(
            Lists.map(
                members.entrySet(), each -> new Field(each.getKey(), each.getValue().type()))),
        convert,
        members.values().stream().anyMatch(Choice::hasSpelledValues));
  }

  private static Expr member(Expr struct, Type type, String name, Choice choice) {
    return SourceValues.field(type, name)
        .map(own -> choice.convert().apply(own.type(), Sql.field(struct, own.name())))
        .orElse(Sql.NULL.cast(SourceTypes.held(choice.type())));
  }
}
