package dev.weir.core.typing;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way of writing a kind of value as text. A column has one, never one for each value. */
public interface Spelling {
  /** A habit of a sender, by which the same text means one value or another. */
  enum Convention {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST
  }

  /** Null if no other spelling reads this one's values differently. */
  default @Nullable Convention convention() {
    return null;
  }

  /** Whether the two have different decimal marks, or different orders of day and month. */
  default boolean contradicts(Spelling other) {
    return convention() != null && other.convention() != null && convention() != other.convention();
  }

  /** What {@code parse} says to choose it. */
  String label();

  /** Whether it is the standard spelling, which is preferred to any other that fits as well. */
  boolean isPlain();

  /** Whether trimmed text is written in this way, whatever its size or precision. */
  Expr fits(Expr text);

  /** Whether trimmed text shows that this spelling is in use, and could not be another. */
  default Expr proves(Expr text) {
    return fits(text);
  }

  /** The value of trimmed text, or null unless it fits and the type holds it exactly. */
  Expr value(Expr text, Type type);

  /**
   * A cheaper {@link #value} for untrimmed text in this spelling's most common form, with no plus
   * or leading zero. It is null for any other text.
   */
  default Optional<Expr> usualValue(Expr text, Type type) {
    return Optional.empty();
  }

  /** Whether values of this type can be spelled so. */
  boolean suits(Type type);

  /** Completes "the value is not ...". */
  String expectation(Type type);

  /** The standard spelling of a number, a time or a boolean. */
  static Spelling plain(Type type) {
    return type.isNumber()
        ? NumberSpelling.PLAIN
        : type.isTime() ? TimeSpelling.ISO : BooleanSpelling.USUAL;
  }

  /** The spellings that a column of this type may turn out to have, the plain one first. */
  static List<? extends Spelling> candidates(Type type) {
    return type.isNumber()
        ? List.of(NumberSpelling.values())
        : type.isTime() ? TimeSpelling.candidates() : List.of(BooleanSpelling.USUAL);
  }

  /** Reads a contract's {@code parse}. */
  static Spelling declared(Node parse, Type type) {
    if (type.isNested()) {
      return ofLeaves(parse, type);
    }
    try {
      if (type.isNumber()) {
        return NumberSpelling.like(parse.text());
      }
      if (type.isTime()) {
        return parse.text().startsWith(EpochSpelling.PREFIX)
            ? EpochSpelling.declared(parse.text())
            : TimeSpelling.declared(parse.text(), type);
      }
      if (type.equals(Type.BOOLEAN)) {
        return BooleanSpelling.of(parse.text());
      }
      throw new IllegalArgumentException(
          "it applies to numbers, dates, times and booleans, not to " + type);
    } catch (IllegalArgumentException e) {
      throw parse.error("cannot use 'parse: " + parse.text() + "': " + e.getMessage() + ".");
    }
  }

  /** A list's or a struct's {@code parse} is for those of its leaves that it can be meant for. */
  private static Spelling ofLeaves(Node parse, Type type) {
    for (Type leaf :
        type.leaves().stream().sorted(Comparator.comparing(one -> !one.isTime())).toList()) {
      try {
        return declared(parse, leaf);
      } catch (WeirException notForThisLeaf) { // Another leaf may take it.
      }
    }
    String reason = "it spells no number, date, time or boolean that " + type + " holds";
    throw parse.error("cannot use 'parse: " + parse.text() + "': " + reason + ".");
  }
}
