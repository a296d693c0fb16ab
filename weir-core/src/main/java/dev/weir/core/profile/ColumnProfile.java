package dev.weir.core.profile;

import dev.weir.core.text.PersonalText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the statistics of one column. A sensitive column has only its counts.
 *
 * @param type as a contract spells it
 * @param nulls the number of nulls and NaNs
 * @param distinct null for a list or a struct
 * @param mean the mean of the finite numbers
 * @param minLength in code points for text, and in elements for a list
 * @param common the most frequent first: all values if there are few, or else those that repeat in
 *     at least one row of a thousand
 * @param histogram covers finite numbers, dates and times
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

  /** Counts the rows that have one value. */
  public record Common(Object value, long count) {}

  /** Counts the values from {@code from} up to, but not including, {@code to}. */
  public record Bin(Object from, Object to, long count) {}

  /** Names the first personal or secret value that it shows. Even its type may show keys. */
  public Optional<String> personal() {
    return Stream.concat(Stream.of(min, max, type), common.stream().map(Common::value))
        .filter(String.class::isInstance)
        .flatMap(text -> PersonalText.in((String) text).stream())
        .findFirst();
  }
}
