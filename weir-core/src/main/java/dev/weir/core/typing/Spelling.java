package dev.weir.core.typing;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a way of writing a kind of value as text. */
public interface Spelling {
  /** In {@code parse}, this names the plain spelling of any type. */
  String ISO = "iso";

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

  /** Returns each entry of {@code parse}. The {@link #label} of several is only for showing. */
  default List<String> labels() {
    return List.of(label());
  }

  /** Returns the part of this spelling that reads a type which it {@link #suits}. */
  default Spelling forType(Type type) {
    return this;
  }

  /** Returns the {@link #candidates} by which a table remembers this spelling's conventions. */
  default List<Spelling> remembered() {
    return convention() == null ? List.of() : List.of(this);
  }

  /** Tells whether this is the standard spelling, which wins over others that fit as well. */
  boolean isPlain();

  /** Tests that trimmed text is written in this way, whatever its size or precision. */
  Expr fits(Expr text);

  /** Tests that trimmed text can be in this spelling and in no other. */
  default Expr proves(Expr text) {
    return fits(text);
  }

  /** Converts trimmed text, and gives null unless it fits and the type holds it exactly. */
  default Expr value(Expr text, Type type) {
    return value(text, type, ValueAdjustment.NONE);
  }

  /** Converts trimmed text, with the changes that the contract allows. */
  Expr value(Expr text, Type type, ValueAdjustment adjustment);

  /** Says why text has no value. It gives null where the {@link #expectation} says enough. */
  default Expr objection(Expr text, Type type, ValueAdjustment adjustment) {
    return Sql.NULL;
  }

  /**
   * Returns a cheaper {@link #value} for untrimmed text in this spelling's most common form, with
   * no plus or leading zero. It gives null for any other text.
   */
  default Optional<Expr> usualValue(Expr text, Type type) {
    return Optional.empty();
  }

  /** Tells whether values of this type can be spelled so. */
  boolean suits(Type type);

  /** Tells whether it can spell a time that has no offset, and so needs a zone. */
  default boolean hasLocalTimes() {
    return false;
  }

  /** Tells whether it reads only percentages, so that digits alone have no clear value. */
  default boolean needsPercentSign() {
    return false;
  }

  /** Completes "the value is not ...". */
  String expectation(Type type);

  /** Returns the standard spelling of a number, a time or a boolean. */
  static Spelling plain(Type type) {
    return type.isNumber()
        ? NumberSpelling.PLAIN
        : type.isTime() ? TimeSpelling.ISO : BooleanSpelling.USUAL;
  }

  /**
   * Converts text that a check compares with another type. Only the standard spelling counts, and
   * every engine can test that by itself.
   */
  static Expr standardValue(Expr text, Type type) {
    return type.isNumber()
        ? NumberSpelling.PLAIN.byEngine(text, type)
        : plain(type).value(text, type);
  }

  /** Returns the spellings that a column of this type may have, the plain one first. */
  static List<? extends Spelling> candidates(Type type) {
    return type.isNumber()
        ? List.of(NumberSpelling.values())
        : type.isTime() ? TimeSpelling.candidates() : List.of(BooleanSpelling.USUAL);
  }

  /** Reads a contract's {@code parse}. */
  static Spelling declared(Node parse, Type type) {
    return ParseReader.read(parse, type);
  }
}
