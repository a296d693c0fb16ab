package dev.weir.core.check;

import dev.weir.core.WeirException;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Holds a column, or a value computed from one, with its type. */
public record Operand(String name, Expr value, Type type) {
  public Expr isNaN() {
    return type.isFloating() ? Sql.call(Fn.IS_NAN, value) : Sql.FALSE;
  }

  /** Tests for null or NaN. */
  public Expr isMissing() {
    return Sql.or(value.isNull(), isNaN());
  }

  /** Returns the value with null for NaN, as aggregates need it. */
  public Expr present() {
    return value.onlyIf(Sql.not(isNaN()));
  }

  /** Tests that it is one of the literals. One that a type such as UUID cannot hold never is. */
  public Expr isAmong(List<Expr> members) {
    return type.kind() == Type.Kind.FOREIGN
        ? Sql.in(value, members.stream().map(member -> member.cast(type)).toList()).isTrue()
        : Sql.in(value, members);
  }

  public Expr text() {
    return type.isText() ? value : value.cast(Type.TEXT);
  }

  /** Reads it as a number: true is 1, and text that does not parse is null. */
  public Operand numeric() {
    if (type.equals(Type.BOOLEAN)) {
      return new Operand(name, value.cast(Type.INT), Type.INT);
    }
    if (!type.isText() && !type.isNumber()) {
      throw mismatch("numbers");
    }
    return type.isText() ? parsedAs(Type.DOUBLE) : this;
  }

  /** Converts this text to a type, with null where it does not convert exactly. */
  public Operand parsedAs(Type target) {
    return new Operand(name, Spelling.standardValue(value.trim(), target), target);
  }

  /** Converts it to compare with the other operand. Text that does not parse is null. */
  public Operand comparableTo(Operand other) {
    Type theirs = other.type;
    if (type.isText() && (theirs.isNumber() || theirs.isTime() || theirs.equals(Type.BOOLEAN))) {
      return parsedAs(theirs);
    }
    if (type.kind() == Type.Kind.FOREIGN) {
      return new Operand(name, text(), Type.TEXT);
    }
    if (!comparesWith(other)) {
      throw mismatch("values that compare with " + other.name + " (" + theirs + ")");
    }
    return this;
  }

  public boolean comparesWith(Operand other) {
    Type theirs = other.type;
    boolean isFlat = !type.isNested() && !theirs.isNested();
    return type.kind() == theirs.kind()
        || (isFlat && (type.isText() || theirs.isText()))
        || (type.isNumber() && theirs.isNumber())
        || (type.isTime() && theirs.isTime());
  }

  /** Reads it as a date or a time. Text that does not parse is null. */
  public Operand temporal() {
    if (!type.isText() && !type.isTime()) {
      throw mismatch("dates or times");
    }
    return type.isText() ? parsedAs(Type.TIMESTAMP) : this;
  }

  /** Returns a moment as a literal that compares with this date or time. */
  public Expr literal(Instant moment) {
    OffsetDateTime time = moment.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    return Sql.literal(type.equals(Type.TIMESTAMPTZ) ? time : time.toLocalDateTime());
  }

  public WeirException mismatch(String needed) {
    return WeirException.badData(
        "the check needs " + needed + ", but " + name + " is " + type + ".");
  }

  public Select.Item item() {
    return value.as(name);
  }
}
