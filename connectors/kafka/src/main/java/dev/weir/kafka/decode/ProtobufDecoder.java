package dev.weir.kafka.decode;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.ColumnDecoder;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.formats.typed.ValueTexts;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes Protobuf messages into Weir's types. An unset field with presence is null. */
final class ProtobufDecoder implements MessageDecoder {
  private static final Pattern WRAPPER =
      Pattern.compile("google\\.protobuf\\.(Double|Float|U?Int32|U?Int64|Bool|String|Bytes)Value");
  private static final int MOST_SCALE = 1_000;

  private final Descriptor descriptor;
  private final SchemaLimits limits;
  private final Map<String, ColumnDecoder<Object>> columns;
  // The message types that are being built are kept here, to find one that contains itself.
  private final Map<Descriptor, Map<String, ColumnDecoder<Object>>> open = new HashMap<>();

  ProtobufDecoder(Descriptor descriptor, SchemaLimits limits) {
    this.descriptor = descriptor;
    this.limits = limits;
    this.columns = members(descriptor);
  }

  @Override
  public Schema fields() {
    return MessageDecoder.schemaOf(columns);
  }

  @Override
  public Map<String, @Nullable Object> read(byte[] bytes, int from) throws IOException {
    DynamicMessage.Builder message =
        DynamicMessage.newBuilder(descriptor).mergeFrom(bytes, from, bytes.length - from);
    if (!message.isInitialized()) {
      throw new IOException("a required field is missing");
    }
    return values(columns, message.build());
  }

  private static Map<String, @Nullable Object> values(
      Map<String, ColumnDecoder<Object>> members, Object message) {
    if (!((DynamicMessage) message).getUnknownFields().asMap().isEmpty()) {
      throw new UnfitValueException("a field that its schema does not describe");
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    members.forEach((name, member) -> values.put(name, member.read(message)));
    return values;
  }

  private Map<String, ColumnDecoder<Object>> members(Descriptor message) {
    limits.enter(open.size());
    limits.admit(message.getFields().stream().map(FieldDescriptor::getName).toList());
    Map<String, ColumnDecoder<Object>> members = new LinkedHashMap<>();
    open.put(message, members);
    for (FieldDescriptor field : message.getFields()) {
      ColumnDecoder<Object> one = decoder(field);
      ColumnDecoder<Object> whole =
          field.isRepeated()
              ? ColumnDecoder.list(one, items -> ((List<?>) items).stream().map(one::read).toList())
              : one;
      members.put(field.getName(), whole.within(parent -> valueOf((DynamicMessage) parent, field)));
    }
    open.remove(message);
    return members;
  }

  private static @Nullable Object valueOf(DynamicMessage message, FieldDescriptor field) {
    boolean isUnset =
        field.hasPresence()
            && !message.hasField(field)
            && !field.hasDefaultValue()
            && !message.getDescriptorForType().getOptions().getMapEntry();
    return isUnset ? null : message.getField(field);
  }

  private ColumnDecoder<Object> decoder(FieldDescriptor field) {
    return switch (field.getType()) {
      case BOOL -> ColumnDecoder.of(Type.BOOLEAN, Object::toString);
      case INT32, SINT32, SFIXED32 -> ColumnDecoder.of(Type.INT, Object::toString);
      case INT64, SINT64, SFIXED64 -> ColumnDecoder.of(Type.BIGINT, Object::toString);
      case UINT32, FIXED32 ->
          ColumnDecoder.of(Type.BIGINT, value -> Integer.toUnsignedString((Integer) value));
      case UINT64, FIXED64 ->
          ColumnDecoder.of(Type.decimal(20, 0), value -> Long.toUnsignedString((Long) value));
      case FLOAT, DOUBLE -> ColumnDecoder.of(Type.DOUBLE, Object::toString);
      case STRING -> ColumnDecoder.of(Type.TEXT, Object::toString);
      case BYTES -> ColumnDecoder.of(Type.TEXT, value -> escaped((ByteString) value));
      case ENUM -> ColumnDecoder.of(Type.TEXT, value -> nameOrNumber((EnumValueDescriptor) value));
      case MESSAGE, GROUP -> message(field.getMessageType());
    };
  }

  private ColumnDecoder<Object> message(Descriptor type) {
    if (WRAPPER.matcher(type.getFullName()).matches()) {
      return decoder(type.findFieldByNumber(1)).within(wrapper -> part(wrapper, 1));
    }
    return switch (type.getFullName()) {
      case "google.protobuf.Timestamp" ->
          ValueTexts.timestamps(Type.TIMESTAMPTZ, ProtobufDecoder::instant);
      case "google.type.Date" -> ColumnDecoder.of(Type.DATE, ProtobufDecoder::date);
      case "confluent.type.Decimal" -> ColumnDecoder.of(ANY, ProtobufDecoder::decimal);
      default -> struct(type);
    };
  }

  /** A struct cannot contain itself, so a recursive message becomes JSON text from there on. */
  private ColumnDecoder<Object> struct(Descriptor type) {
    Map<String, ColumnDecoder<Object>> around = open.get(type);
    if (around != null) {
      return ColumnDecoder.of(Type.TEXT, value -> values(around, value));
    }
    Map<String, ColumnDecoder<Object>> members = members(type);
    return new ColumnDecoder<>(
        ColumnDecoder.struct(members).type(), value -> values(members, value));
  }

  private static String escaped(ByteString bytes) {
    return ValueTexts.binary(bytes.toByteArray(), 0, bytes.size());
  }

  private static String nameOrNumber(EnumValueDescriptor value) {
    return value.getIndex() < 0 ? String.valueOf(value.getNumber()) : value.getName();
  }

  private static Object part(Object message, int number) {
    DynamicMessage whole = (DynamicMessage) message;
    return whole.getField(whole.getDescriptorForType().findFieldByNumber(number));
  }

  private static Instant instant(Object time) {
    try {
      return Instant.ofEpochSecond((Long) part(time, 1), (Integer) part(time, 2));
    } catch (DateTimeException | ArithmeticException e) {
      throw new UnfitValueException("a time outside the years 1 to 9999");
    }
  }

  private static String date(Object date) {
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d",
        (int) part(date, 1),
        (int) part(date, 2),
        (int) part(date, 3));
  }

  private static String decimal(Object decimal) {
    byte[] digits = ((ByteString) part(decimal, 1)).toByteArray();
    int scale = (Integer) part(decimal, 3);
    if (scale > MOST_SCALE || scale < -MOST_SCALE || digits.length > MOST_SCALE) {
      throw new UnfitValueException("a decimal with more digits than any type");
    }
    return new BigDecimal(digits.length == 0 ? BigInteger.ZERO : new BigInteger(digits), scale)
        .toPlainString();
  }
}
