package dev.weir.interop.compat;

import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.sql.Type;
import org.jspecify.annotations.Nullable;

/** Decides whether one type reads all that another does, from text and from typed files alike. */
final class TypeCompatibility {
  private static final int INT_DIGITS = 10;
  private static final int BIGINT_DIGITS = 19;
  private static final int DOUBLE_DIGITS = 15;

  private TypeCompatibility() {}

  /** Compares two types that are not both lists or both structs. A null type is inferred. */
  static ChangeEffect reading(@Nullable Type writer, @Nullable Type reader) {
    if (reader == null || reader.equals(writer)) {
      return ChangeEffect.NONE;
    }
    if (reader.isText()) {
      return ChangeEffect.accepts("text takes any value");
    }
    if (writer == null) {
      return ChangeEffect.breaks("a column without a type may hold values that are not " + reader);
    }
    if (holdsSameNumbers(writer, reader)) {
      return ChangeEffect.accepts(reader + " holds every " + writer);
    }
    if (writer.equals(Type.DATE) && reader.equals(Type.TIMESTAMP)) {
      return ChangeEffect.breaks(
          "a date may be delivered as midnight in UTC, and a timestamp takes no zone");
    }
    if (writer.kind() == Type.Kind.DECIMAL
        && writer.scale() == 0
        && reader.isInteger()
        && writer.precision() < wholeDigits(reader)) {
      return ChangeEffect.breaks("a decimal may be written 007, which is no " + reader);
    }
    return ChangeEffect.breaks("not every " + writer + " value can be read exactly as " + reader);
  }

  static boolean holdsSameNumbers(Type writer, Type reader) {
    if (!writer.isExact()) {
      return false;
    }
    return writer.widensTo(reader)
        || (reader.isFloating() && wholeDigits(writer) + writer.scale() <= DOUBLE_DIGITS)
        || (reader.kind() == Type.Kind.DECIMAL
            && reader.scale() >= writer.scale()
            && wholeDigits(reader) >= wholeDigits(writer));
  }

  private static int wholeDigits(Type type) {
    return type.isInteger()
        ? (type.equals(Type.INT) ? INT_DIGITS : BIGINT_DIGITS)
        : type.precision() - type.scale();
  }
}
