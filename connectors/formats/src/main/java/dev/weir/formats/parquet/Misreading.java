package dev.weir.formats.parquet;

import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT96;

import dev.weir.core.engine.Engine;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.LegacyCalendar;
import dev.weir.formats.typed.SourceTypes;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;

/**
 * Lists the kinds of Parquet value that an engine would change or give a wrong type, and says how
 * each is read instead.
 */
enum Misreading {
  /** Arrow's null type, which engines take for an integer. */
  NULL_TYPE,
  /** Bytes with no annotation, which is how Impala and older writers store text. */
  BINARY,
  /** A decimal of over 38 digits, or in more bytes than an engine expects. */
  WIDE_DECIMAL,
  /** The old timestamp, whose nanoseconds engines cut off. */
  INT96_NANOS,
  /** An instant in nanoseconds, which DuckDB cuts to microseconds. */
  INSTANT_NANOS,
  /** A time in nanoseconds on Spark, which refuses one that is finer than microseconds. */
  NANOS_TO_ROUND,
  LEGACY_DATE,
  LEGACY_TIME;

  private static final int INT96_BYTES = 12;
  private static final int MOST_DECIMAL_BYTES = 16;
  private static final int LONG_DIGITS = 18;

  /**
   * Returns what the engine would get wrong in a leaf of the schema, if anything.
   *
   * @param wanted what the contract says of the leaf's column
   */
  static Optional<Misreading> of(
      SchemaElement leaf, ParquetLayout layout, Optional<ExpectedColumn> wanted, Engine engine) {
    LegacyCalendar calendar = layout.calendar();
    LogicalType logical = leaf.isSetLogicalType() ? leaf.getLogicalType() : new LogicalType();
    ConvertedType converted = leaf.getConverted_type();
    boolean isBytes = leaf.getType() == BYTE_ARRAY || leaf.getType() == FIXED_LEN_BYTE_ARRAY;
    if (logical.isSetUNKNOWN()) {
      return Optional.of(NULL_TYPE);
    }
    if (isBytes && (logical.isSetDECIMAL() || converted == ConvertedType.DECIMAL)) {
      return WIDE_DECIMAL.onlyIf(isWide(leaf, engine));
    }
    if (leaf.getType() == INT96) {
      // Spark has no nanoseconds to write.
      return layout.isBySpark()
          ? LEGACY_TIME.onlyIf(calendar.hasInt96())
          : Optional.of(INT96_NANOS);
    }
    if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return LEGACY_DATE.onlyIf(calendar.hasDates());
    }
    if (logical.isSetTIMESTAMP()) {
      TimestampType time = logical.getTIMESTAMP();
      if (time.getUnit().isSetNANOS() && engine.cluster().isPresent()) {
        return NANOS_TO_ROUND.onlyIf(wanted.filter(ExpectedColumn::rounds).isPresent());
      }
      return time.getUnit().isSetNANOS()
          ? INSTANT_NANOS.onlyIf(time.isIsAdjustedToUTC())
          : LEGACY_TIME.onlyIf(time.isIsAdjustedToUTC() && calendar.hasInstants());
    }
    if (converted == ConvertedType.TIMESTAMP_MILLIS
        || converted == ConvertedType.TIMESTAMP_MICROS) {
      return LEGACY_TIME.onlyIf(calendar.hasInstants());
    }
    // Bytes can be checked as they are, and become text only for a declared type.
    boolean isBare = isBytes && !leaf.isSetLogicalType() && converted == null;
    return BINARY.onlyIf(isBare && wanted.map(ExpectedColumn::type).isPresent());
  }

  private Optional<Misreading> onlyIf(boolean applies) {
    return applies ? Optional.of(this) : Optional.empty();
  }

  private static boolean isWide(SchemaElement leaf, Engine engine) {
    int precision =
        leaf.isSetLogicalType()
            ? leaf.getLogicalType().getDECIMAL().getPrecision()
            : leaf.getPrecision();
    int bytes = leaf.getType() == FIXED_LEN_BYTE_ARRAY ? leaf.getType_length() : 0;
    // Spark decodes a short decimal as a long, and goes wrong if it may have more bytes than one.
    boolean isOddLong = precision <= LONG_DIGITS && (bytes == 0 || bytes > Long.BYTES);
    return precision > Type.MAX_PRECISION
        || bytes > MOST_DECIMAL_BYTES
        || (isOddLong && engine.cluster().isPresent());
  }

  static int scaleOf(SchemaElement decimal) {
    return decimal.isSetLogicalType()
        ? decimal.getLogicalType().getDECIMAL().getScale()
        : decimal.getScale();
  }

  /** Tells whether the values must be read from a {@link RelabelledCopy}. */
  boolean needsCopy() {
    return this != NULL_TYPE && this != BINARY;
  }

  /** Tells whether only rare values are misread, so that it pays to look for one first. */
  boolean isRare() {
    return needsCopy() && this != WIDE_DECIMAL && this != NANOS_TO_ROUND;
  }

  /** Changes a leaf of a copy's schema, so that engines read the same pages without loss. */
  void relabel(SchemaElement leaf) {
    if (this == WIDE_DECIMAL || this == NANOS_TO_ROUND) {
      leaf.unsetLogicalType();
      leaf.unsetConverted_type();
      leaf.unsetPrecision();
      leaf.unsetScale();
    } else if (this == INT96_NANOS) {
      leaf.setType(FIXED_LEN_BYTE_ARRAY).setType_length(INT96_BYTES);
    } else if (this == INSTANT_NANOS) {
      leaf.getLogicalType().getTIMESTAMP().setIsAdjustedToUTC(false);
    }
  }

  /** Tests whether an engine would misread this value of a relabelled leaf. */
  Expr affects(Expr value, Type type) {
    return switch (this) {
      case NULL_TYPE, BINARY, WIDE_DECIMAL, NANOS_TO_ROUND -> Sql.TRUE;
      case INT96_NANOS -> Sql.call(Fn.TEST, hex(value), Sql.literal(new RawValues.Int96HasNanos()));
      case INSTANT_NANOS -> value.cast(Type.TIMESTAMP).cast(type).ne(value);
      case LEGACY_DATE, LEGACY_TIME -> value.lt(Sql.literal(LegacyCalendar.AGREED_FROM).cast(type));
    };
  }

  /** Returns the true value of a leaf, from what the engine reads once it is relabelled. */
  TypedValue correct(TypedValue read, SchemaElement leaf, LegacyCalendar calendar) {
    Expr value = read.value();
    Type type = read.type();
    return switch (this) {
      case NULL_TYPE -> new TypedValue(Sql.NULL.cast(Type.TEXT), SourceTypes.NULL);
      case BINARY -> {
        Expr text = value.cast(Type.TEXT);
        Expr isPlain = text.fullMatch(RawValues.PLAIN_ASCII);
        yield new TypedValue(
            Sql.ifElse(isPlain, text, apply(new RawValues.BinaryText(), hex(value))), Type.TEXT);
      }
      case WIDE_DECIMAL ->
          new TypedValue(
              apply(new RawValues.DecimalText(scaleOf(leaf)), hex(value)),
              SourceTypes.wideDecimal(scaleOf(leaf)));
      case INT96_NANOS ->
          new TypedValue(
              apply(new RawValues.Int96Text(), hex(value)), SourceTypes.withNanos(Type.TIMESTAMP));
      case INSTANT_NANOS -> new TypedValue(value, SourceTypes.withNanos(Type.TIMESTAMPTZ));
      case NANOS_TO_ROUND -> {
        boolean isInstant = leaf.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC();
        yield new TypedValue(
            apply(new RawValues.NanosText(), value.cast(Type.TEXT)),
            SourceTypes.withNanos(isInstant ? Type.TIMESTAMPTZ : Type.TIMESTAMP));
      }
      case LEGACY_DATE, LEGACY_TIME -> {
        Expr micros = Sql.call(Fn.EPOCH_MICROS, value).cast(Type.TEXT);
        Expr meant = apply(new RawValues.LegacyText(calendar, this == LEGACY_DATE), micros);
        yield new TypedValue(Sql.ifElse(affects(value, type), meant.cast(type), value), type);
      }
    };
  }

  private static Expr hex(Expr bytes) {
    return Sql.call(Fn.HEX, bytes);
  }

  private static Expr apply(TextFunction function, Expr text) {
    return Sql.call(Fn.APPLY, text, Sql.literal(function));
  }
}
