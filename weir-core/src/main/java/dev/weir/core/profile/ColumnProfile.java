package dev.weir.core.profile;

import dev.weir.core.text.PersonalText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column's figures. A sensitive column has only its counts.
 *
 * @param type as a contract spells it
 * @param nulls NaN included
 * @param distinct null for a list or a struct
 * @param mean of the finite numbers
 * @param minLength of text in code points, or of a list in elements
 * @param common the most frequent first: all values if there are few, or else those that repeat in
 *     at least one row of a thousand
 * @param histogram of finite numbers, dates and times
 */
public record ColumnProfile(
    String name,
    String type,
    boolean sensitive,
    long nulls,
    @Nullable Long distinct,
    @Nullable Object min,
    @Nullable Object max,
    @Nullable Double mean,
    @Nullable Long minLength,
    @Nullable Long maxLength,
    List<Common> common,
    List<Bin> histogram) {

  /** A value, and the number of rows that have it. */
  public record Common(Object value, long count) {}

  /** The number of values from {@code from} up to, but without, {@code to}. */
  public record Bin(Object from, Object to, long count) {}

  /** What its first personal or secret value is, of those that it shows. Its type may show keys. */
  public Optional<String> personal() {
    return Stream.concat(Stream.of(min, max, type), common.stream().map(Common::value))
        .flatMap(
            value ->
                value instanceof String text
                    ? PersonalText.in(text).stream()
                    : Stream.<String>empty())
        .findFirst();
  }
}
