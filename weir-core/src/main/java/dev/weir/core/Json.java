package dev.weir.core;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes and reads the JSON of results. Records become objects with keys in snake_case. */
public final class Json {
  public static final JsonFactory FACTORY = new JsonFactory();

  /** Drivers give an infinite time as the farthest that they can, from this year on. */
  private static final int ENDLESS_YEAR = 290_000;

  private static final ClassValue<Map<String, Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> record) {
          Map<String, Method> byKey = new LinkedHashMap<>();
          for (RecordComponent component : record.getRecordComponents()) {
            byKey.put(
                component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
                component.getAccessor());
          }
          return byKey;
        }
      };

  /** A record whose JSON has further keys, which follow from its components. */
  public interface Derived {
    Map<String, Object> derivedFields();
  }

  private Json() {}

  public static String compact(@Nullable Object value) {
    return write(value, generator -> {});
  }

  public static String pretty(@Nullable Object value) {
    return write(value, JsonGenerator::useDefaultPrettyPrinter);
  }

  /** Reads back a record that {@link #compact} wrote. */
  public static <T> T read(String json, Class<T> type) {
    try (JsonParser parser = new WholeNumbers(Binder.MAPPER.createParser(json))) {
      return Binder.MAPPER.readValue(parser, type);
    } catch (IOException e) {
      throw new WeirException(
          ExitCode.COULD_NOT_RUN,
          "Cannot read a stored result: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          e);
    }
  }

  /** Converts an engine's value to one that JSON holds without loss. Times become ISO 8601. */
  public static @Nullable Object plain(@Nullable Object value) {
    return plain(value, false);
  }

  private static @Nullable Object plain(@Nullable Object value, boolean asGx) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(item -> plain(item, asGx)).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> plain = new LinkedHashMap<>();
      map.forEach((key, member) -> plain.put(String.valueOf(plain(key)), plain(member, asGx)));
      return plain;
    }
    if (value instanceof TemporalAccessor time
        && time.isSupported(ChronoField.YEAR)
        && Math.abs(time.get(ChronoField.YEAR)) >= ENDLESS_YEAR) {
      return time.get(ChronoField.YEAR) > 0 ? "infinity" : "-infinity";
    }
    if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
      // Unlike toString, these never drop the seconds.
      String text =
          (value instanceof LocalDateTime
                  ? DateTimeFormatter.ISO_LOCAL_DATE_TIME
                  : DateTimeFormatter.ISO_OFFSET_DATE_TIME)
              .format((TemporalAccessor) value);
      int nanos = ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND);
      String fraction =
          String.valueOf(1_000_000_000 + nanos).substring(1, nanos % 1000 == 0 ? 7 : 10);
      return asGx ? text.replaceFirst("\\.\\d+", "." + fraction).replace("Z", "+00:00") : text;
    }
    return value instanceof TemporalAccessor
            || (value instanceof Double number && !Double.isFinite(number))
        ? value.toString()
        : value;
  }

  /**
   * Works as {@link #plain} for a value that a check saw, but prints times as Great Expectations
   * does: a fraction has six or nine decimals, and UTC is +00:00.
   */
  public static @Nullable Object observed(@Nullable Object value) {
    return plain(value, true);
  }

  /** Formats a value for people: text stays bare, and lists and maps become JSON. */
  public static String text(@Nullable Object value) {
    Object plain = plain(value);
    return plain instanceof String text ? text : compact(plain);
  }

  /** Returns a record's components by their JSON keys. */
  public static Map<String, @Nullable Object> fields(Record record) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Map.Entry<String, Method> accessor : ACCESSORS.get(record.getClass()).entrySet()) {
      try {
        fields.put(accessor.getKey(), accessor.getValue().invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException("Not a public record: " + record.getClass(), e);
      }
    }
    if (record instanceof Derived derived) {
      fields.putAll(derived.derivedFields());
    }
    return fields;
  }

  // Streaming spares each command the tenth of a second that it takes to start an ObjectMapper.
  private static String write(@Nullable Object value, Consumer<JsonGenerator> style) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      style.accept(out);
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof Record record) {
      write(fields(record), out);
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(text(entry.getKey()));
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (value instanceof BigDecimal number) {
      out.writeNumber(number.toPlainString());
    } else {
      out.writeObject(value instanceof Enum<?> constant ? Names.of(constant) : plain(value));
    }
  }

  /** Reads a whole number as engines give it: as a long, or as a decimal if it is too large. */
  private static final class WholeNumbers extends JsonParserDelegate {
    WholeNumbers(JsonParser parser) {
      super(parser);
    }

    @Override
    public Number getNumberValue() throws IOException {
      return switch (getNumberType()) {
        case INT -> Long.valueOf(getLongValue());
        case BIG_INTEGER -> getDecimalValue();
        default -> super.getNumberValue();
      };
    }
  }

  private static final class Binder {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(com.fasterxml.jackson.databind.MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
  }
}
