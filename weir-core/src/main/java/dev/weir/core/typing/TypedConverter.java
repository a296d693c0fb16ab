package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Converts a value that has a type in its source to another type of the same family. */
record TypedConverter(ValueAdjustment adjustment) {
  /**
   * Decimals of so many digits are all different as doubles, and every engine converts them alike.
   */
  private static final int DOUBLE_DIGITS = 15;

  private static final int FLOAT_DIGITS = 6;

  Conversion of(Expr source, Type from, Type to) {
    return of(source, from, to, 0);
  }

  private Conversion of(Expr source, Type from, Type to, int depth) {
    if (from.widensTo(to) || to.isText()) {
      return Conversion.total(to, source, from.equals(to) ? source : source.cast(to));
    }
    if (to.isNested() && from.kind() == to.kind()) {
      return to.kind() == Type.Kind.LIST
          ? list(source, from, to, depth)
          : struct(source, from, to, depth);
    }
    if (from.isNumber() && to.isNumber()) {
      return number(source, from, to);
    }
    ValueAdjustment own = adjustment.forType(to);
    boolean isPlaced = own.zone() != null;
    boolean isRounded = own.rounds() && from.kind() == Type.Kind.TIMESTAMP_NS;
    return from.isTime() && (isPlaced || isRounded)
        ? time(source, to, own)
        : restored(source, from, to);
  }

  /** A value converts if converting it back restores it. */
  private static Conversion restored(Expr source, Type from, Type to) {
    return fallible(
        source, to, source.cast(to), typed -> typed.onlyIf(typed.cast(from).eq(source)));
  }

  private static Conversion fallible(
      Expr source, Type to, Expr attempt, UnaryOperator<Expr> value) {
    return new Conversion(
        to, source, attempt, value, true, Conversion.reason(Sql.NULL, expectation(to)), null);
  }

  private static String expectation(Type type) {
    return "a value that " + type + " holds exactly";
  }

  /**
   * A float or a double means its shortest digits: 0.1, and not the 0.10000000149 that it holds.
   */
  private Conversion number(Expr source, Type from, Type to) {
    Expr digits = source.cast(Type.TEXT);
    if (to.isFloating() && !from.isInteger()) {
      Expr nearest = digits.cast(to);
      return Conversion.total(
          to, source, from.isFloating() ? nearest : nearest(source, from, nearest));
    }
    Expr byDigits = new JsonNumberSpelling().value(digits, to, adjustment);
    if (from.isFloating() && !to.isInteger()) {
      int precision = from.equals(Type.DOUBLE) ? DOUBLE_DIGITS : FLOAT_DIGITS;
      Expr few = source.cast(Type.decimal(precision, Math.min(to.scale(), precision / 3)));
      return fallible(
          source,
          to,
          few,
          typed -> Sql.ifElse(typed.cast(from).eq(source), typed.cast(to), byDigits));
    }
    Conversion exact = restored(source, from, to);
    return adjustment.forType(to).rounds()
        ? fallible(
            source, to, exact.attempt(), typed -> exact.value().apply(typed).orElse(byDigits))
        : exact;
  }

  /**
   * An engine divides a decimal's digits by a power of ten, which rounds twice if they are many.
   */
  private static Expr nearest(Expr decimal, Type type, Expr byDigits) {
    Expr divided = decimal.cast(Type.DOUBLE);
    if (type.precision() <= DOUBLE_DIGITS) {
      return divided;
    }
    Expr isShort = divided.abs().lt(Sql.literal(Math.pow(10, DOUBLE_DIGITS - type.scale())));
    return type.scale() > DOUBLE_DIGITS ? byDigits : Sql.ifElse(isShort, divided, byDigits);
  }

  private static Conversion time(Expr source, Type to, ValueAdjustment own) {
    Expr text = source.cast(Type.TEXT);
    // Without a zone, a typed local time counts as UTC.
    ValueAdjustment placed =
        own.zone() == null ? new ValueAdjustment(ZoneOffset.UTC, own.rounds()).forType(to) : own;
    Expr reason = Conversion.reason(TimeSpelling.ISO.objection(text, to, own), expectation(to));
    return new Conversion(
        to,
        source,
        AdjustedTime.value(text, null, to, placed),
        UnaryOperator.identity(),
        true,
        reason,
        null);
  }

  private Conversion list(Expr source, Type from, Type to, int depth) {
    Expr item = Sql.column(Position.RESERVED_PREFIX + "typed" + depth);
    Part part = part(item, from.element(), to.element(), depth + 1);
    Expr fails =
        part.fails().equals(Sql.FALSE)
            ? Sql.FALSE
            : Sql.call(Fn.CONTAINS, Sql.call(Fn.TRANSFORM, source, item, part.fails()), Sql.TRUE)
                .isTrue();
    return whole(source, to, Sql.call(Fn.TRANSFORM, source, item, part.value()), fails);
  }

  /** Fields match by name. One that the source lacks is null, and one that it adds must be null. */
  private Conversion struct(Expr source, Type from, Type to, int depth) {
    List<Field> unused = new ArrayList<>(from.members());
    List<Expr> values = new ArrayList<>();
    List<Expr> failures = new ArrayList<>();
    for (Field member : to.members()) {
      Field own =
          Lists.find(unused, field -> field.name().equalsIgnoreCase(member.name())).orElse(null);
      if (own == null) {
        values.add(Sql.NULL.cast(member.type()));
      } else {
        unused.remove(own);
        Part part = part(Sql.field(source, own.name()), own.type(), member.type(), depth);
        values.add(part.value());
        failures.add(part.fails());
      }
    }
    unused.forEach(field -> failures.add(Sql.field(source, field.name()).isNotNull()));
    Expr struct = new Expr.Struct(Lists.map(to.members(), Field::name), values);
    return whole(source, to, struct.onlyIf(source.isNotNull()), Sql.or(failures.stream()));
  }

  private Conversion whole(Expr source, Type to, Expr value, Expr fails) {
    Expr reason = Conversion.reason(Sql.NULL, expectation(to) + adjustment.caveat());
    return fails.equals(Sql.FALSE)
        ? Conversion.total(to, source, value)
        : new Conversion(
            to, source, value.onlyIf(Sql.not(fails)), UnaryOperator.identity(), true, reason, null);
  }

  private record Part(Expr value, Expr fails) {}

  private Part part(Expr source, Type from, Type to, int depth) {
    // Spark cannot tell the type of a list's element without the cast.
    Expr known = from.isNumber() || from.isTime() ? source.cast(from) : source;
    Conversion conversion = of(known, from, to, depth);
    Expr value = conversion.value().apply(conversion.attempt());
    return new Part(
        value, conversion.fallible() ? Sql.and(value.isNull(), source.isNotNull()) : Sql.FALSE);
  }
}
