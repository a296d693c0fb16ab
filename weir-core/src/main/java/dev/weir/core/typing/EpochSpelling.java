package dev.weir.core.typing;

import dev.weir.core.Names;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a count of units since 1970 in UTC. It is never guessed: no value shows its unit. */
enum EpochSpelling implements Spelling {
  DAYS("86400e6"),
  SECONDS("1e6"),
  MILLIS("1e3"),
  MICROS("1"),
  NANOS("1e-3");

  static final String PREFIX = "epoch";
  private static final String NUMBER = "-?[0-9]{1,25}(?:[.][0-9]{1,25})?(?:[eE][+-]?[0-9]{1,2})?";

  private final BigDecimal micros;

  EpochSpelling(String micros) {
    this.micros = new BigDecimal(micros);
  }

  static EpochSpelling declared(String label) {
    List<String> labels = Arrays.stream(values()).map(EpochSpelling::label).toList();
    if (!labels.contains(label)) {
      throw new IllegalArgumentException("name the unit, as one of " + Names.list(labels));
    }
    return values()[labels.indexOf(label)];
  }

  @Override
  public String label() {
    return PREFIX + "_" + Names.of(this);
  }

  @Override
  public boolean isPlain() {
    return false;
  }

  @Override
  public Expr fits(Expr text) {
    return text.fullMatch(NUMBER);
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    AsTime asTime = new AsTime(micros, type.kind(), adjustment.forType(type).rounds());
    return Sql.call(Fn.APPLY, text.onlyIf(fits(text)), Sql.literal(asTime)).cast(type);
  }

  @Override
  public boolean suits(Type type) {
    return type.isTime();
  }

  @Override
  public String expectation(Type type) {
    String unit = type.equals(Type.DATE) ? "days" : "microseconds";
    String limits = "in the years 1 to 9999, and in whole " + unit;
    return "a " + type + " written as " + label() + " (" + limits + ")";
  }

  /** Gives ISO 8601, or null for a number that the type does not hold exactly. */
  private record AsTime(BigDecimal micros, Type.Kind kind, boolean rounds) implements TextFunction {
    private static final long DAY_MICROS = 86_400_000_000L;

    @Override
    public @Nullable String apply(String number) {
      long since;
      try {
        BigDecimal exact = new BigDecimal(number).multiply(micros);
        // A half goes to the later time, as it does when the same time is written with a date.
        RoundingMode half = exact.signum() < 0 ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP;
        since = (rounds ? exact.setScale(0, half) : exact).longValueExact();
      } catch (ArithmeticException inexact) {
        return null;
      }
      LocalDateTime time =
          LocalDateTime.ofInstant(Instant.EPOCH.plus(since, ChronoUnit.MICROS), ZoneOffset.UTC);
      if (time.getYear() < 1 || time.getYear() > 9999) {
        return null;
      }
      if (kind == Type.Kind.DATE) {
        return since % DAY_MICROS == 0 ? time.toLocalDate().toString() : null;
      }
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
          + (kind == Type.Kind.TIMESTAMPTZ ? "Z" : "");
    }
  }
}
