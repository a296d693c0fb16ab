package dev.weir.formats.avro;

import dev.weir.core.Lists;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import dev.weir.formats.typed.ColumnDecoder;
import dev.weir.formats.typed.LegacyCalendar;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.SourceTypes;
import dev.weir.formats.typed.TypedBatch;
import dev.weir.formats.typed.ValueTexts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Maps an Avro schema to Weir's types, with a decoder for each column. */
record AvroDecoders(SchemaLimits limits, LegacyCalendar calendar) {
  AvroDecoders(SchemaLimits limits) {
    this(limits, LegacyCalendar.of(key -> null));
  }

  Map<String, ColumnDecoder<Object>> columns(Schema schema) {
    List<Schema> rows = schema.isUnion() ? branches(schema) : List.of(schema);
    if (rows.isEmpty() || rows.stream().anyMatch(row -> row.getType() != Schema.Type.RECORD)) {
      return Map.of(TypedBatch.LONE_COLUMN, decoder(schema, 0));
    }
    return rows.size() == 1
        ? members(rows.get(0), 0)
        : new AvroRecordUnion(rows, field -> decoder(field, 1)).columns(limits);
  }

  private static List<Schema> branches(Schema union) {
    return Lists.filter(union.getTypes(), branch -> branch.getType() != Schema.Type.NULL);
  }

  /** A branch goes by its short name, unless two share one. */
  static Function<Schema, String> branchNames(List<Schema> branches) {
    return branches.stream().map(Schema::getName).distinct().count() == branches.size()
        ? Schema::getName
        : Schema::getFullName;
  }

  private Map<String, ColumnDecoder<Object>> members(Schema record, int depth) {
    limits.admit(Lists.map(record.getFields(), Schema.Field::name));
    Map<String, ColumnDecoder<Object>> members = new LinkedHashMap<>();
    for (Schema.Field field : record.getFields()) {
      members.put(
          field.name(),
          decoder(field.schema(), depth + 1).within(row -> ((IndexedRecord) row).get(field.pos())));
    }
    return members;
  }

  private ColumnDecoder<Object> decoder(Schema schema, int depth) {
    limits.enter(depth);
    ColumnDecoder<Object> logical = logical(schema);
    if (logical != null) {
      return logical;
    }
    return switch (schema.getType()) {
      case NULL -> ColumnDecoder.of(SourceTypes.NULL, Object::toString);
      case ENUM -> ColumnDecoder.of(Type.TEXT, Object::toString);
      case STRING -> ColumnDecoder.of(Type.TEXT, AvroDecoders::text);
      case BOOLEAN -> ColumnDecoder.of(Type.BOOLEAN, Object::toString);
      case INT -> ColumnDecoder.of(Type.INT, Object::toString);
      case LONG -> ColumnDecoder.of(Type.BIGINT, Object::toString);
      case FLOAT -> ColumnDecoder.of(Type.of(Type.Kind.FLOAT), Object::toString);
      case DOUBLE -> ColumnDecoder.of(Type.DOUBLE, Object::toString);
      case BYTES, FIXED -> ColumnDecoder.of(Type.TEXT, AvroDecoders::binary);
      case RECORD -> ColumnDecoder.struct(members(schema, depth));
      case ARRAY ->
          list(decoder(schema.getElementType(), depth + 1), value -> (Collection<?>) value);
      case MAP -> list(entry(schema, depth), value -> ((Map<?, ?>) value).entrySet());
      case UNION -> union(schema, depth);
    };
  }

  private static ColumnDecoder<Object> list(
      ColumnDecoder<Object> element, Function<Object, Collection<?>> items) {
    return ColumnDecoder.list(element, value -> Lists.map(items.apply(value), element::read));
  }

  private ColumnDecoder<Object> entry(Schema map, int depth) {
    return ColumnDecoder.entry(
        ColumnDecoder.of(Type.TEXT, entry -> text(((Map.Entry<?, ?>) entry).getKey())),
        decoder(map.getValueType(), depth + 1)
            .within(entry -> ((Map.Entry<?, ?>) entry).getValue()));
  }

  private ColumnDecoder<Object> union(Schema union, int depth) {
    List<Schema> branches = branches(union);
    if (branches.isEmpty()) {
      return decoder(Schema.create(Schema.Type.NULL), depth);
    }
    if (branches.size() == 1) {
      return decoder(branches.get(0), depth);
    }
    limits.admit(Lists.map(branches, Schema::getFullName));
    Function<Schema, String> names = branchNames(branches);
    Map<String, ColumnDecoder<Object>> members = new LinkedHashMap<>();
    for (Schema branch : branches) {
      int index = union.getTypes().indexOf(branch);
      members.put(
          names.apply(branch),
          decoder(branch, depth + 1)
              .within(
                  value -> GenericData.get().resolveUnion(union, value) == index ? value : null));
    }
    return ColumnDecoder.struct(members);
  }

  private @Nullable ColumnDecoder<Object> logical(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return ColumnDecoder.decimal(
          decimal.getPrecision(),
          decimal.getScale(),
          value -> new BigDecimal(new BigInteger(bytes(value)), decimal.getScale()));
    }
    return switch (logical == null ? "" : logical.getName()) {
      case "date" ->
          ColumnDecoder.of(
              Type.DATE,
              value ->
                  ValueTexts.date(
                      calendar.hasDates() ? LegacyCalendar.day(whole(value)) : whole(value)));
      case "time-millis" -> timeOfDay(1_000_000);
      case "time-micros" -> timeOfDay(1_000);
      case "timestamp-millis" -> timestamps(Type.TIMESTAMPTZ, 1_000);
      case "timestamp-micros" -> timestamps(Type.TIMESTAMPTZ, 1_000_000);
      case "timestamp-nanos" -> timestamps(Type.TIMESTAMPTZ, 1_000_000_000);
      case "local-timestamp-millis" -> timestamps(Type.TIMESTAMP, 1_000);
      case "local-timestamp-micros" -> timestamps(Type.TIMESTAMP, 1_000_000);
      case "local-timestamp-nanos" -> timestamps(Type.TIMESTAMP, 1_000_000_000);
      case "big-decimal" ->
          ColumnDecoder.of(
              SourceTypes.wideDecimal(UnboundedDecimal.LEAST_SCALE),
              value ->
                  new Conversions.BigDecimalConversion()
                      .fromBytes(ByteBuffer.wrap(bytes(value)), schema, logical)
                      .toPlainString());
      case "uuid" -> ColumnDecoder.of(Type.TEXT, AvroDecoders::uuid);
      default -> null;
    };
  }

  private static ColumnDecoder<Object> timeOfDay(long nanosEach) {
    // The value is clamped, so that a wild one cannot overflow into the day.
    return ColumnDecoder.of(
        Type.TEXT,
        value -> ValueTexts.timeOfDay(Math.max(-1, Math.min(whole(value), 1L << 40)) * nanosEach));
  }

  private ColumnDecoder<Object> timestamps(Type type, long perSecond) {
    Function<Object, Instant> stored =
        value ->
            Instant.ofEpochSecond(
                Math.floorDiv(whole(value), perSecond),
                Math.floorMod(whole(value), perSecond) * (1_000_000_000 / perSecond));
    boolean isLegacy = calendar.hasInstants() && type.equals(Type.TIMESTAMPTZ);
    return ValueTexts.timestamps(type, isLegacy ? stored.andThen(calendar::instant) : stored);
  }

  private static long whole(Object value) {
    return ((Number) value).longValue();
  }

  private static String text(Object value) {
    return value instanceof Utf8 utf8
        ? ValueTexts.text(utf8.getBytes(), 0, utf8.getByteLength())
        : value.toString();
  }

  private static String uuid(Object value) {
    if (value instanceof GenericFixed fixed) {
      ByteBuffer halves = ByteBuffer.wrap(fixed.bytes());
      return new UUID(halves.getLong(), halves.getLong()).toString();
    }
    return text(value);
  }

  private static String binary(Object value) {
    byte[] bytes = bytes(value);
    return ValueTexts.binary(bytes, 0, bytes.length);
  }

  private static byte[] bytes(Object value) {
    if (value instanceof GenericFixed fixed) {
      return fixed.bytes();
    }
    ByteBuffer buffer = ((ByteBuffer) value).duplicate();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
