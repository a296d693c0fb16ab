package dev.weir.core.typing;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one way of writing a kind of value as text. A whole column has one spelling. */
public interface Spelling {
  /** Names a habit of a sender that decides which value a text means. */
  enum Convention {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST
  }

  /** Returns null if no other spelling reads this one's values differently. */
  default @Nullable Convention convention() {
    return null;
  }

  /** Tells whether the two differ in their decimal mark or their order of day and month. */
  default boolean contradicts(Spelling other) {
    return convention() != null && other.convention() != null && convention() != other.convention();
  }

  /** Returns the text by which {@code parse} chooses this spelling. */
  String label();

  /** Tells whether this is the standard spelling, which wins over others that fit as well. */
  boolean isPlain();

  /** Tests that trimmed text is written in this way, whatever its size or precision. */
  Expr fits(Expr text);

  /** Tests that trimmed text can be in this spelling and in no other. */
  default Expr proves(Expr text) {
    return fits(text);
  }

  /** Converts trimmed text, and gives null unless it fits and the type holds it exactly. */
  Expr value(Expr text, Type type);

  /**
   * Returns a cheaper {@link #value} for untrimmed text in this spelling's most common form, with
   * no plus or leading zero. It gives null for any other text.
   */
  default Optional<Expr> usualValue(Expr text, Type type) {
    return Optional.empty();
  }

  /** Tells whether values of this type can be spelled so. */
  boolean suits(Type type);

  /** Completes "the value is not ...". */
  String expectation(Type type);

  /** Returns the standard spelling of a number, a time or a boolean. */
  static Spelling plain(Type type) {
    return type.isNumber()
        ? NumberSpelling.PLAIN
        : type.isTime() ? TimeSpelling.ISO : BooleanSpelling.USUAL;
  }

  /** Returns the spellings that a column of this type may have, the plain one first. */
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

  /** Reads the {@code parse} of a list or struct, which applies to the leaves that it suits. */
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
