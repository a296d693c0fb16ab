package dev.weir.core.typing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/** Reads a column of JSON text as lists and structs, with a decision for each leaf. */
final class NestedColumnTyper {
  private static final String TEXTS = "texts";

  private NestedColumnTyper() {}

  static TypingDecision decide(
      EngineSession session, Relation rows, TargetColumn column, DecimalMarks marks) {
    NestedPart root = NestedPartResolver.of(column);
    if (root instanceof NestedPart.Leaf) {
      return TypingDecision.TEXT;
    }
    List<NestedPart.Values> leaves = root.leaves(Sql.call(Fn.LIST, Sql.column(TEXTS)));
    List<TargetColumn> wanted = new ArrayList<>();
    for (NestedPart.Values values : leaves) {
      NestedPart.Leaf leaf = values.leaf();
      // By number, because a key with a dot can give two leaves one path.
      String name = Position.RESERVED_PREFIX + wanted.size();
      Spelling parse = column.spelling();
      boolean isParsed = parse != null && leaf.declared() != null && parse.suits(leaf.declared());
      wanted.add(
          new TargetColumn(
              name,
              values.texts(),
              Type.TEXT,
              leaf.declared(),
              isParsed ? parse : null,
              column.adjustment(),
              leaf.shape(),
              List.of(),
              leaf.path(),
              column.memory()));
    }
    Relation texts =
        session.materialize(rows.select(texts(root, column, column.text()).as(TEXTS))).rows();
    TextValueCounter counter = new TextValueCounter(session.engine(), texts, true);
    Map<String, TypingDecision> decisions = TypingDecision.of(counter, wanted);
    decisions.putAll(marks.settle(counter, wanted));
    Map<NestedPart.Leaf, TextConverter> converters = new HashMap<>();
    Map<String, Shown> shown = new HashMap<>();
    StringJoiner spellings = new StringJoiner(", ");
    StringJoiner doubts = new StringJoiner("; ");
    for (int i = 0; i < leaves.size(); i++) {
      NestedPart.Leaf leaf = leaves.get(i).leaf();
      TypingDecision decision = requireNonNull(decisions.get(wanted.get(i).name()));
      converters.put(leaf, decision.converter());
      shown.putAll(decision.shown());
      String note = decision.converter().of(Sql.NULL).note();
      if (decision.doubt() != null) {
        doubts.add(decision.doubt() + ". The `parse` for it goes on " + column.name());
      } else if (note != null) {
        spellings.add(note + " in " + leaf.path());
      }
    }
    return new TypingDecision(
        text -> {
          Conversion conversion =
              conversion(root, column, text, leaf -> requireNonNull(converters.get(leaf)));
          return spellings.length() == 0 ? conversion : conversion.noted(spellings.toString());
        },
        doubts.length() == 0 ? null : doubts.toString(),
        decisions.values().stream().allMatch(TypingDecision::settled),
        shown);
  }

  private static Conversion conversion(
      NestedPart root,
      TargetColumn column,
      Expr text,
      Function<NestedPart.Leaf, TextConverter> converters) {
    Type type = root.type(Sql.NULL, converters).type();
    return new Conversion(
        type,
        text,
        texts(root, column, text),
        texts -> {
          NestedPart.Typed typed = root.type(texts, converters);
          return typed.value().onlyIf(Sql.not(typed.fails()));
        },
        true,
        Sql.literal(
            "not a "
                + type
                + " (that shape, with no other field and no value that its type would change)"
                + column.adjustment().caveat()),
        null);
  }

  /** Parses the text into lists and structs of texts, or null if it has another structure. */
  private static Expr texts(NestedPart root, TargetColumn column, Expr text) {
    ColumnShape shape = column.shape();
    JsonLeafQuoter rewrite =
        new JsonLeafQuoter(root.form(column.missing()), shape.isMarkup(), shape.isNested());
    return Sql.call(
        Fn.FROM_JSON,
        Sql.call(Fn.APPLY, text, Sql.literal(rewrite)),
        Sql.literal(root.type(Sql.NULL, leaf -> TextConverter.TEXT).type()));
  }
}
