package dev.weir.core.typing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the type and spelling that some rows suggest for a column, and whether that is final.
 *
 * @param doubt a sentence for the user if the spelling is ambiguous, and otherwise null
 * @param settled false if further rows could change it though they all convert
 * @param shown the spellings for the table to remember, by column or by the path of a leaf
 */
record TypingDecision(
    TextConverter converter, @Nullable String doubt, boolean settled, Map<String, Shown> shown) {
  static final TypingDecision TEXT = settled(TextConverter.TEXT);
  static final TypingDecision NO_VALUES = open(TextConverter.TEXT);

  static TypingDecision settled(TextConverter converter) {
    return new TypingDecision(converter, null, true, Map.of());
  }

  static TypingDecision open(TextConverter converter) {
    return new TypingDecision(converter, null, false, Map.of());
  }

  /** Returns this decision with a spelling to remember for the column. */
  TypingDecision showing(TargetColumn column, Spelling spelling) {
    Shown found = new Shown(spelling, column.spelling() != null, false);
    return new TypingDecision(converter, doubt, settled, Map.of(column.path(), found));
  }

  /** Remembers the decimal point, which is proven only by a value that is unlike 1.500. */
  TypingDecision showingPoint(TargetColumn column, boolean isProven) {
    Shown found = new Shown(NumberSpelling.PLAIN, false, !isProven);
    return new TypingDecision(converter, doubt, settled && isProven, Map.of(column.path(), found));
  }

  /** Decides flat columns, or the leaves of nested ones, and returns them by name. */
  static Map<String, TypingDecision> of(TextValueCounter counter, List<TargetColumn> columns) {
    Map<String, TypingDecision> decisions = new HashMap<>();
    columns.forEach(
        column -> withoutRows(column).ifPresent(found -> decisions.put(column.name(), found)));
    List<TargetColumn> open =
        columns.stream().filter(column -> !decisions.containsKey(column.name())).toList();
    List<TargetColumn> untyped = open.stream().filter(column -> column.type() == null).toList();
    List<TypingDecision> inferred = TypeInference.infer(counter, untyped);
    for (int i = 0; i < untyped.size(); i++) {
      decisions.put(untyped.get(i).name(), inferred(untyped.get(i).shape(), inferred.get(i)));
    }
    List<TargetColumn> typed = open.stream().filter(column -> column.type() != null).toList();
    List<Expr> counts = new ArrayList<>();
    for (TargetColumn column : typed) {
      counts.add(SpellingChoice.fitting(column.plain()));
      counts.add(SpellingChoice.showing(column.plain()));
      counts.add(SpellingChoice.PROVEN_POINTS);
    }
    List<TextValueCounter.Counts> columnCounts =
        counter.count(typed.stream().map(TargetColumn::evidence).toList(), counts);
    for (int i = 0; i < typed.size(); i++) {
      decisions.put(typed.get(i).name(), spelled(counter, typed.get(i), columnCounts.get(i)));
    }
    return decisions;
  }

  /** Returns the decision, if the contract and what the format saw of every value give it. */
  static Optional<TypingDecision> withoutRows(TargetColumn column) {
    if (staysText(column)) {
      return Optional.of(TEXT);
    }
    Type type = column.type();
    if (type != null && type.isNumber() && column.shape().hasOnlyNumbers()) {
      return Optional.of(
          settled(TextConverter.spelled(JsonNumberSpelling.of(type), type, column.adjustment())));
    }
    if (type != null && column.spelling() != null) {
      Spelling own = column.spelling().forType(type);
      return Optional.of(read(column, own, type).showing(column, own));
    }
    PlainValues plain = column.shape().plain();
    if (plain == null
        || (type == null ? !plain.complete() || !column.missing().isEmpty() : !plain.isAll(type))) {
      return Optional.empty();
    }
    // Inference would find just this type, since every value is plainly of it.
    Type own = plain.column().type();
    Type found = type == null ? own : type;
    TypingDecision decision = settled(TextConverter.spelled(Spelling.plain(found), found));
    if (own.scale() > 0 && column.hasSpelledText()) {
      if (column.expectsDecimalComma()) {
        return Optional.empty();
      }
      decision = decision.showingPoint(column, own.scale() != 3 || plain.largest() >= 1_000_000);
    }
    return Optional.of(type == null ? inferred(column.shape(), decision) : decision);
  }

  /** A column stays text if another type would confuse 1 with "1", or "" with null. */
  private static boolean staysText(TargetColumn column) {
    Set<ColumnShape.Kind> kinds = column.shape().kinds();
    return column.type() != null
        ? column.type().isText()
        : (kinds.size() > 1 && !column.shape().isMarkup())
            || kinds.contains(ColumnShape.Kind.PADDED_STRING);
  }

  private static TypingDecision inferred(ColumnShape shape, TypingDecision found) {
    Conversion sample = found.converter().of(Sql.NULL);
    // JSON has numbers and booleans of its own, but only strings for times.
    boolean wasQuoted = sample.type().isNumber() || sample.type().equals(Type.BOOLEAN);
    return wasQuoted && shape.kinds().contains(ColumnShape.Kind.STRING) ? TEXT : found;
  }

  private static TypingDecision spelled(
      TextValueCounter counter, TargetColumn column, TextValueCounter.Counts counts) {
    Type type = requireNonNull(column.type());
    // Where fractions are rounded, a column of whole numbers has a decimal mark as any other has.
    Type written = type.isInteger() && column.adjustment().rounds() ? Type.DOUBLE : type;
    Spelling plain = column.plain();
    boolean isProven = counts.of(SpellingChoice.PROVEN_POINTS) > 0;
    boolean hasPoint = type.isNumber() && counts.of(SpellingChoice.showing(plain)) > 0;
    if (counts.isAll(SpellingChoice.fitting(plain))
        && !(hasPoint && column.expectsDecimalComma())) {
      TypingDecision decision = read(column, plain, type);
      // Without a fraction, these rows do not tell which decimal mark the others have.
      return !type.isNumber() || written.isInteger()
          ? decision
          : hasPoint ? decision.showingPoint(column, isProven) : open(decision.converter());
    }
    SpellingChoice choice =
        SpellingChoice.of(counter, column.evidence(), written, column.earlier(type));
    TypingDecision decision = read(column, choice.best(), type);
    return new TypingDecision(
        decision.converter(),
        choice.rival() == null ? decision.doubt() : choice.doubt(column.path()),
        choice.isClear() && (choice.isShown() || !type.isNumber()),
        choice.isShown()
            ? Map.of(
                column.path(),
                new Shown(choice.best(), false, choice.best().isPlain() && !isProven))
            : Map.of());
  }

  /** Reads the column's text by a spelling, and any typed values among it as they are. */
  static TypingDecision read(TargetColumn column, Spelling spelling, Type type) {
    ColumnShape shape = column.shape();
    if (!spelling.isPlain()
        && (type.isTime() ? shape.hasTimes() : !type.isNumber() && shape.hasBooleans())) {
      Spelling ofTyped = type.isTime() ? TimeSpelling.ISO : BooleanSpelling.STRICT;
      return settled(
          TextConverter.spelled(SpellingList.with(spelling, ofTyped), type, column.adjustment()));
    }
    // A workbook's numbers come in the plain spelling, but those of JSON may have exponents.
    boolean isPlainEnough = spelling.isPlain() && !shape.kinds().contains(ColumnShape.Kind.NUMBER);
    if (!type.isNumber() || !shape.hasNumbers() || isPlainEnough) {
      return settled(TextConverter.spelled(spelling, type, column.adjustment()));
    }
    return new TypingDecision(
        TextConverter.spelled(MixedNumberSpelling.of(spelling, shape), type, column.adjustment()),
        MixedNumberSpelling.doubt(spelling, column),
        true,
        Map.of());
  }
}
