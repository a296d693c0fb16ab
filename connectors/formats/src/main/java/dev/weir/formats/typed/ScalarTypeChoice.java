package dev.weir.formats.typed;

import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Chooses one type for single values of several types, and asks the values where the types alone
 * cannot tell whether one would change. Text is the type of last resort.
 *
 * @param hasZone whether the contract gives the column's local times a zone
 */
record ScalarTypeChoice(Engine engine, boolean hasZone) {
  private static final Type NANOS = Type.of(Type.Kind.TIMESTAMP_NS);

  /** A greater scale is kept only if values need it, so that later files have room to grow. */
  private static final int MOST_UNUSED_SCALE = 18;

  /** A double gives back any number of so many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /**
   * Holds the chosen type.
   *
   * @param parsedAs a type that holds the digits of the wide decimals, and is quick to parse
   */
  record Chosen(Type type, Type parsedAs) {
    Chosen(Type type) {
      this(type, type);
    }

    Expr convert(Expr value, Type from) {
      if (!SourceTypes.isWideDecimal(from) || !type.isExact()) {
        return ScalarTypeChoice.convert(value, from, type);
      }
      return value.cast(parsedAs).cast(type);
    }
  }

  Chosen of(SourceValues sources) {
    return sources.types().stream().allMatch(Type::isExact)
        ? exact(sources)
        : new Chosen(inexact(sources));
  }

  private Type inexact(SourceValues sources) {
    Set<Type> types = sources.types();
    if (types.stream().allMatch(Type::isNumber)) {
      return types.stream().allMatch(type -> fitsDouble(sources, type)) ? Type.DOUBLE : Type.TEXT;
    }
    return types.stream().allMatch(ScalarTypeChoice::isTime) ? time(sources) : Type.TEXT;
  }

  static boolean isTime(Type type) {
    return type.isTime() || SourceTypes.hasNanos(type);
  }

  static boolean isInstant(Type type) {
    return type.equals(Type.TIMESTAMPTZ) || type.equals(SourceTypes.INSTANT_NANOS);
  }

  private Chosen exact(SourceValues sources) {
    Set<Type> types = sources.types();
    if (types.stream().allMatch(Type::isInteger)) {
      return new Chosen(Type.BIGINT);
    }
    int scale = types.stream().mapToInt(Type::scale).max().orElseThrow();
    int whole = types.stream().mapToInt(Type::wholeDigits).max().orElseThrow();
    if (whole + scale <= Type.MAX_PRECISION) {
      return new Chosen(Type.decimal(whole + scale, scale));
    }
    long usedWhole = 0;
    long usedScale = 0;
    for (Type type : types) {
      List<Long> most =
          sources.most(
              engine, type, List.of(digitsWithout("^-?0*|[.].*"), digitsWithout("^[^.]*[.]?|0+$")));
      usedWhole = Math.max(usedWhole, most.get(0));
      usedScale = Math.max(usedScale, most.get(1));
    }
    Type type = UnboundedDecimal.holding(usedWhole, usedScale, Math.min(scale, MOST_UNUSED_SCALE));
    // DuckDB parses a decimal that fits in a long a hundred times as fast as a wider one.
    boolean isShort = usedWhole + usedScale <= Type.SHORT_PRECISION;
    return new Chosen(type, isShort ? Type.decimal(Type.SHORT_PRECISION, (int) usedScale) : type);
  }

  private static UnaryOperator<Expr> digitsWithout(String regex) {
    return number -> number.cast(Type.TEXT).without(regex).length();
  }

  private boolean fitsDouble(SourceValues sources, Type type) {
    UnaryOperator<Expr> digits = digitsWithout(type.scale() > 0 ? "^[-0.]+|[.]|0+$" : "^-");
    return type.isFloating()
        || type.equals(Type.INT)
        || !sources.hasAny(
            engine, type, number -> digits.apply(number).gt(Sql.literal(DOUBLE_DIGITS)));
  }

  private Type time(SourceValues sources) {
    Set<Type> types = sources.types();
    boolean hasInstants = types.stream().anyMatch(ScalarTypeChoice::isInstant);
    boolean hasNanos =
        types.stream().anyMatch(SourceTypes::hasNanos)
            || (types.contains(NANOS)
                && sources.hasAny(
                    engine, NANOS, time -> time.cast(Type.TIMESTAMP).cast(NANOS).ne(time)));
    // Only text can tell the gate which of the times are local, and so are in the column's zone.
    if (hasZone
        && hasInstants
        && (hasNanos || !types.stream().allMatch(ScalarTypeChoice::isInstant))) {
      return Type.TEXT;
    }
    if (!hasNanos) {
      return hasInstants ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
    }
    return holdsNanos(engine) && types.stream().allMatch(type -> fitsNanos(sources, type))
        ? NANOS
        : Type.TEXT;
  }

  private static boolean holdsNanos(Engine engine) {
    Relation one = Position.NONE.select(Sql.NULL.cast(NANOS).as("time"));
    return engine.describe(one).fields().get(0).type().equals(NANOS);
  }

  /** Nanoseconds since 1970 reach only from 1677 to 2262. */
  private boolean fitsNanos(SourceValues sources, Type type) {
    return !sources.hasAny(
        engine, type, time -> Sql.and(time.isNotNull(), convert(time, type, NANOS).isNull()));
  }

  /** Converts a value to a type that {@link #of} has chosen for it, or to text. */
  static Expr convert(Expr value, Type from, Type to) {
    if (to.isText()) {
      return text(value, from);
    }
    if (to.equals(Type.DOUBLE) && !from.isInteger() && !from.equals(to)) {
      // By its digits, or the float 0.1 would become 0.10000000149.
      return value.cast(Type.TEXT).cast(to);
    }
    boolean needsStep = to.equals(NANOS) && from.isTime() && !from.equals(to);
    return (needsStep ? value.cast(Type.TIMESTAMP) : value).cast(to);
  }

  private static Expr text(Expr value, Type from) {
    Expr text = (from.isNested() ? Sql.call(Fn.TO_JSON, value) : value).cast(Type.TEXT);
    return from.equals(SourceTypes.INSTANT_NANOS)
        ? Sql.call(Fn.APPLY, text, Sql.literal(new InUtc()))
        : text;
  }

  /** An engine's type for nanoseconds has no zone, so its text has no offset. */
  private record InUtc() implements TextFunction {
    @Override
    public String apply(String time) {
      return time.endsWith(ValueTexts.UTC) ? time : time + ValueTexts.UTC;
    }
  }
}
