package dev.weir.formats.typed;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the type of a column or of a part of one, and takes its values from the objects of a
 * format's library.
 *
 * @param type asked for after the last value, since the values decide a time's precision. It may
 *     have {@link SourceTypes}.
 * @param reader gives text that casts exactly to the type, or lists and maps of such text
 */
public record ColumnDecoder<T>(Supplier<Type> type, Function<T, @Nullable Object> reader) {
  public static <T> ColumnDecoder<T> of(Type type, Function<T, @Nullable Object> reader) {
    return new ColumnDecoder<>(() -> type, reader);
  }

  public static <T> ColumnDecoder<T> decimal(
      int precision, int scale, Function<T, BigDecimal> reader) {
    Type type =
        precision > Type.MAX_PRECISION
            ? SourceTypes.wideDecimal(scale)
            : Type.decimal(precision, scale);
    return of(
        type,
        source -> {
          BigDecimal value = reader.apply(source);
          if (value.signum() != 0
              && (value.precision() - value.scale() > precision - scale
                  || (value.scale() > scale && value.stripTrailingZeros().scale() > scale))) {
            throw new UnfitValueException("a decimal with more digits than its type");
          }
          return value.toPlainString();
        });
  }

  public static <T> ColumnDecoder<T> list(
      ColumnDecoder<?> element, Function<T, @Nullable Object> reader) {
    return new ColumnDecoder<>(() -> Type.list(element.type().get()), reader);
  }

  /** The members are read from the same object as the whole. */
  public static <T> ColumnDecoder<T> struct(Map<String, ColumnDecoder<T>> members) {
    if (members.isEmpty()) {
      return of(Type.TEXT, unused -> "{}");
    }
    return new ColumnDecoder<>(
        () -> Type.struct(fields(members)),
        source -> {
          Map<String, @Nullable Object> values = new LinkedHashMap<>();
          members.forEach((name, member) -> values.put(name, member.read(source)));
          return values;
        });
  }

  /** A map is read as a list of these entries. */
  public static <T> ColumnDecoder<T> entry(ColumnDecoder<T> key, ColumnDecoder<T> value) {
    return struct(new TreeMap<>(Map.of("key", key, "value", value)));
  }

  static <T> List<Field> fields(Map<String, ColumnDecoder<T>> members) {
    List<Field> fields = new ArrayList<>();
    members.forEach((name, member) -> fields.add(new Field(name, member.type().get())));
    return fields;
  }

  /** Returns the type, with {@code other} for each part that no engine has a type for. */
  public Type typeOr(Type other) {
    return SourceTypes.withLeaves(
        type.get(), leaf -> SourceTypes.held(leaf).equals(leaf) ? leaf : other);
  }

  /** Returns this decoder for a value that is found inside another, or is null there. */
  public <S> ColumnDecoder<S> within(Function<S, @Nullable T> part) {
    return new ColumnDecoder<>(type, source -> read(part.apply(source)));
  }

  public @Nullable Object read(@Nullable T source) {
    return source == null ? null : reader.apply(source);
  }
}
