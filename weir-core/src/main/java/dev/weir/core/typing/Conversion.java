package dev.weir.core.typing;

import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Describes in SQL how one source column becomes a typed one, without loss or not at all.
 *
 * @param source the value as delivered, null where it is missing
 * @param attempt a cheap first try, which {@code value} may test and use
 * @param value turns the attempt's result into the typed value, or null if the source does not
 *     convert
 * @param fallible whether some source value might not convert
 * @param reason completes "the value is ..." for one that does not convert
 * @param note how the column is spelled, if not in the plain way
 */
record Conversion(
    Type type,
    Expr source,
    Expr attempt,
    UnaryOperator<Expr> value,
    boolean fallible,
    Expr reason,
    @Nullable String note) {
  /** Returns a conversion that cannot fail. */
  static Conversion total(Type type, Expr source, Expr value) {
    return new Conversion(type, source, value, UnaryOperator.identity(), false, Sql.NULL, null);
  }

  /** Reads text by its spelling. */
  static Conversion spelled(Expr text, Spelling spelling, Type type) {
    return spelled(text, spelling, type, ValueAdjustment.NONE, Sql.TRUE);
  }

  /** Reads text by its spelling. Text that does not print as written must meet the condition. */
  static Conversion spelled(
      Expr text, Spelling spelling, Type type, ValueAdjustment adjustment, Expr condition) {
    Expr trimmed = text.trim();
    Expr careful = spelling.value(trimmed, type, adjustment).onlyIf(condition);
    String note = spelling.isPlain() ? null : spelling.label();
    boolean printsAsRead =
        spelling.isPlain()
            && (type.isExact() || type.equals(Type.DATE) || type.equals(Type.TIMESTAMP));
    Expr reason = reason(spelling.objection(trimmed, type, adjustment), spelling.expectation(type));
    if (!printsAsRead) {
      Optional<Expr> usual =
          adjustment.forType(type).zone() == null
              ? spelling.usualValue(text, type)
              : Optional.empty();
      UnaryOperator<Expr> value =
          typed -> usual.isEmpty() ? typed : Sql.ifElse(typed.isNull(), careful, typed);
      return new Conversion(type, text, usual.orElse(careful), value, true, reason, note);
    }
    // Most values print as they were written, which is far cheaper to test than a pattern.
    UnaryOperator<Expr> value =
        typed ->
            Sql.ifElse(
                Sql.and(printsAs(typed, type, text), isOrdinary(typed, type)), typed, careful);
    return new Conversion(type, text, text.cast(type), value, true, reason, note);
  }

  /** Gives the objection to a value if there is one, and otherwise says what was expected. */
  static Expr reason(Expr objection, String expectation) {
    Expr usual = Sql.literal("not " + expectation);
    return objection.equals(Sql.NULL) ? usual : objection.orElse(usual);
  }

  /** A decimal may print with more zeros at its end. */
  private static Expr printsAs(Expr typed, Type type, Expr text) {
    return Sql.call(type.scale() > 0 ? Fn.STARTS_WITH : Fn.EQ, typed.cast(Type.TEXT), text);
  }

  /** Rules out infinity and years without four digits, which also print as they were written. */
  private static Expr isOrdinary(Expr typed, Type type) {
    return !type.isTime()
        ? Sql.TRUE
        : Sql.and(
            typed.ge(Sql.literal(LocalDate.of(1, 1, 1))),
            typed.lt(Sql.literal(LocalDate.of(9999, 12, 31))));
  }

  /** Uses the values that the format has parsed already, if they are what this would give. */
  Conversion using(@Nullable PlainValues plain) {
    if (plain == null || !fallible || note != null || !plain.castsTo(type)) {
      return this;
    }
    // The source is an expression where the contract calls some texts missing.
    Expr known =
        plain.as(type).onlyIf(source instanceof Expr.Column ? Sql.TRUE : source.isNotNull());
    UnaryOperator<Expr> orRest = typed -> Sql.ifElse(typed.isNull(), value.apply(attempt), typed);
    return plain.isAll(type)
        ? total(type, source, known)
        : new Conversion(type, source, known, orRest, true, reason, null);
  }

  Conversion noted(String text) {
    return new Conversion(type, source, attempt, value, fallible, reason, text);
  }

  /** Tests that a source value is present and gave no typed value. Spaces alone are missing. */
  Expr failed(Expr typed) {
    return !fallible
        ? Sql.FALSE
        : Sql.ifElse(
            Sql.and(typed.isNull(), source.isNotNull()),
            source.cast(Type.TEXT).trim().ne(Sql.literal("")),
            Sql.FALSE);
  }
}
