package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Types one part of a nested column. Its JSON first becomes lists and structs of texts, and those
 * texts are then typed as flat columns are.
 */
sealed interface NestedPart {
  /** Returns the structure that its JSON must have. A leaf among {@code missing} is null. */
  JsonStructure form(List<String> missing);

  /** Splits a list of this part's texts into one list of texts for each leaf. */
  List<Values> leaves(Expr texts);

  /** Types this part's texts. */
  Typed type(Expr texts, Function<Leaf, TextConverter> converters);

  record Values(Leaf leaf, Expr texts) {}

  /** Holds a typed value, which is complete unless {@code fails} is true. */
  record Typed(Type type, Expr value, Expr fails) {}

  /** Types a scalar, or a value that is kept as JSON. A null type is to be inferred. */
  record Leaf(String path, @Nullable Type declared, ColumnShape shape) implements NestedPart {
    @Override
    public JsonStructure form(List<String> missing) {
      return new JsonStructure.Text(missing);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return List.of(new Values(this, texts));
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, TextConverter> converters) {
      Conversion conversion = converters.apply(this).of(texts);
      Expr value = conversion.value().apply(conversion.attempt());
      return new Typed(conversion.type(), value, conversion.failed(value));
    }
  }

  /**
   * Types a list.
   *
   * @param takesLone whether any other value stands for a list of itself
   */
  record Items(NestedPart item, boolean takesLone, int depth) implements NestedPart {
    @Override
    public JsonStructure form(List<String> missing) {
      return new JsonStructure.Items(item.form(missing), takesLone);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return item.leaves(Sql.call(Fn.FLATTEN, texts));
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, TextConverter> converters) {
      Typed typed = item.type(variable(depth), converters);
      return new Typed(
          Type.list(typed.type()),
          each(texts, depth, unused -> typed.value()),
          typed.fails().equals(Sql.FALSE)
              ? Sql.FALSE
              : Sql.call(Fn.CONTAINS, each(texts, depth, unused -> typed.fails()), Sql.TRUE)
                  .isTrue());
    }
  }

  /** Pairs a struct's field with the key that it is delivered under. */
  record Member(String name, String key, NestedPart part) {}

  /**
   * Types a struct.
   *
   * @param takesText whether a scalar stands for the member {@link ColumnShape#OWN_TEXT} alone
   */
  record Members(List<Member> members, boolean takesText, int depth) implements NestedPart {
    @Override
    public JsonStructure form(List<String> missing) {
      Map<String, JsonStructure.Member> byKey = new HashMap<>();
      for (Member member : members) {
        byKey.put(
            member.key(),
            new JsonStructure.Member(byKey.size(), member.name(), member.part().form(missing)));
      }
      return new JsonStructure.Members(byKey, takesText);
    }

    @Override
    public List<Values> leaves(Expr texts) {
      List<Values> leaves = new ArrayList<>();
      for (Member member : members) {
        Expr fields = each(texts, depth, struct -> Sql.field(struct, member.name()));
        leaves.addAll(member.part().leaves(fields));
      }
      return leaves;
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, TextConverter> converters) {
      List<Typed> typed =
          Lists.map(
              members, member -> member.part().type(Sql.field(texts, member.name()), converters));
      return new Typed(
          Type.struct(
              IntStream.range(0, members.size())
                  .mapToObj(i -> new Field(members.get(i).name(), typed.get(i).type()))
                  .toList()),
          struct(texts, Lists.map(typed, Typed::value)),
          Sql.or(typed.stream().map(Typed::fails)));
    }

    private Expr struct(Expr source, List<Expr> values) {
      return new Expr.Struct(Lists.map(members, Member::name), values).onlyIf(source.isNotNull());
    }
  }

  /** Types an XML element that only wraps a repeated one, and is declared as a list of those. */
  record Wrapper(String key, NestedPart only) implements NestedPart {
    @Override
    public JsonStructure form(List<String> missing) {
      return new JsonStructure.Wrapper(key, only.form(missing));
    }

    @Override
    public List<Values> leaves(Expr texts) {
      return only.leaves(texts);
    }

    @Override
    public Typed type(Expr texts, Function<Leaf, TextConverter> converters) {
      return only.type(texts, converters);
    }
  }

  private static Expr each(Expr list, int depth, UnaryOperator<Expr> body) {
    return Sql.call(Fn.TRANSFORM, list, variable(depth), body.apply(variable(depth)));
  }

  private static Expr variable(int depth) {
    return Sql.column(Position.RESERVED_PREFIX + "part" + depth);
  }
}
