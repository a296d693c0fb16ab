package dev.weir.core.typing;

import dev.weir.core.source.Shape;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a nested column. Its JSON first becomes lists and structs of texts, and those texts are
 * then typed as flat columns are.
 */
sealed interface Part {
  /** Whether JSON, which may be null, has this part's shape and nothing besides. */
  Expr fits(Expr json);

  /** The lists and structs of texts that fitting JSON holds. */
  Expr texts(Expr json);

  /** From a list of this part's texts, each leaf with a list of all of its texts. */
  List<Values> leaves(Expr texts);

  /** Types this part's texts. */
  Typed type(Expr texts, Function<Leaf, Reading> readings);

  /** A leaf and a list of its texts. */
  record Values(Leaf leaf, Expr texts) {}

  /** A value, which is whole unless {@code fails}. */
  record Typed(Type type, Expr value, Expr fails) {}

  /** A scalar, or whatever is kept as its JSON. A null type is to be inferred. */
  record Leaf(String path, @Nullable Type declared, Shape shape) implements Part {
    @Override
    public Expr fits(Expr json) {
      return Sql.TRUE;
    }

    @Override
    public Expr texts(Expr json) {
      return Sql.call(Fn.JSON_TEXT, json);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return List.of(new Values(this, texts));
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, Reading> readings) {
      Conversion conversion = readings.apply(this).of(texts);
      Expr value = conversion.value().apply(conversion.attempt());
      return new Typed(conversion.type(), value, conversion.failed(value));
    }
  }

  /**
   * A list.
   *
   * @param takesLone whether any other value stands for a list of itself
   */
  record Items(Part item, boolean takesLone, int depth) implements Part {
    private Expr elements(Expr json) {
      Expr elements = Sql.call(Fn.JSON_ELEMENTS, json);
      return takesLone
          ? Sql.call(Fn.COALESCE, elements, Sql.call(Fn.LIST, json).onlyIf(json.isNotNull()))
          : elements;
    }

    @Override
    public Expr fits(Expr json) {
      return Sql.or(json.isNull(), all(each(elements(json), depth, item::fits)).isTrue());
    }

    @Override
    public Expr texts(Expr json) {
      return each(elements(json), depth, item::texts);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return item.leaves(Sql.call(Fn.FLATTEN, texts));
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, Reading> readings) {
      Typed typed = item.type(variable(depth), readings);
      return new Typed(
          Type.list(typed.type()),
          each(texts, depth, unused -> typed.value()),
          typed.fails().equals(Sql.FALSE)
              ? Sql.FALSE
              : Sql.call(Fn.CONTAINS, each(texts, depth, unused -> typed.fails()), Sql.TRUE)
                  .isTrue());
    }
  }

  /** A struct's field, and the key that it is delivered under. */
  record Member(String name, String key, Part part) {}

  /**
   * A struct.
   *
   * @param takesText whether a scalar stands for the member {@link Shape#OWN_TEXT} alone
   */
  record Members(List<Member> members, boolean takesText, int depth) implements Part {
    private Expr member(Expr json, Member member) {
      Expr value = Sql.call(Fn.JSON_MEMBER, json, Sql.literal(member.key()));
      return takesText && member.key().equals(Shape.OWN_TEXT)
          ? Sql.ifElse(Sql.call(Fn.JSON_KEYS, json).isNull(), json, value)
          : value;
    }

    @Override
    public Expr fits(Expr json) {
      List<Expr> known = members.stream().map(member -> Sql.literal(member.key())).toList();
      Expr keysFit = all(each(Sql.call(Fn.JSON_KEYS, json), depth, key -> Sql.in(key, known)));
      Expr otherwise = takesText ? Sql.call(Fn.JSON_ELEMENTS, json).isNull() : json.isNull();
      return Sql.and(
          Sql.call(Fn.COALESCE, keysFit, otherwise),
          Sql.and(
              members.stream()
                  .map(member -> with(member(json, member), depth, member.part()::fits))));
    }

    @Override
    public Expr texts(Expr json) {
      return struct(
          json,
          members.stream()
              .map(member -> with(member(json, member), depth, member.part()::texts))
              .toList());
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return members.stream()
          .flatMap(
              member ->
                  member
                      .part()
                      .leaves(each(texts, depth, struct -> Sql.field(struct, member.name())))
                      .stream())
          .toList();
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, Reading> readings) {
      List<Typed> typed =
          members.stream()
              .map(member -> member.part().type(Sql.field(texts, member.name()), readings))
              .toList();
      return new Typed(
          Type.struct(
              IntStream.range(0, members.size())
                  .mapToObj(i -> new Field(members.get(i).name(), typed.get(i).type()))
                  .toList()),
          struct(texts, typed.stream().map(Typed::value).toList()),
          Sql.or(typed.stream().map(Typed::fails)));
    }

    private Expr struct(Expr source, List<Expr> values) {
      return new Expr.Struct(members.stream().map(Member::name).toList(), values)
          .onlyIf(source.isNotNull());
    }
  }

  /** An XML element that only wraps a repeated one, and is declared as the list of those. */
  record Wrapper(Member only, int depth) implements Part {
    private Members whole() {
      return new Members(List.of(only), false, depth);
    }

    @Override
    public Expr fits(Expr json) {
      return whole().fits(json);
    }

    @Override
    public Expr texts(Expr json) {
      return with(whole().member(json, only), depth, only.part()::texts);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return only.part().leaves(texts);
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, Reading> readings) {
      return only.part().type(texts, readings);
    }
  }

  /** Computes a value once, however often the body uses it. */
  static Expr with(Expr value, int depth, UnaryOperator<Expr> body) {
    Expr result = body.apply(variable(depth));
    return result instanceof Expr.Literal
        ? result
        : Sql.call(Fn.FIRST_ELEMENT, each(Sql.call(Fn.LIST, value), depth, unused -> result));
  }

  private static Expr each(Expr list, int depth, UnaryOperator<Expr> body) {
    return Sql.call(Fn.TRANSFORM, list, variable(depth), body.apply(variable(depth)));
  }

  private static Expr all(Expr conditions) {
    return Sql.not(Sql.call(Fn.CONTAINS, conditions, Sql.FALSE));
  }

  private static Expr variable(int depth) {
    return Sql.column(Position.RESERVED_PREFIX + "part" + depth);
  }
}
