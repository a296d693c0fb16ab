package dev.weir.api;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes one check of a {@link Suite} that is built in code. The common checks have a method,
 * and {@link #that} gives any other. Each option returns a new check.
 *
 * <pre>{@code
 * between(0, 100).where("status <> 'refunded'").mostly(0.99).warn()
 * that("mean", Map.of("column", "amount", "min", 10)).by("country")
 * }</pre>
 */
public final class Expect {
  private final Map<String, Object> entry;

  private Expect(Map<String, Object> entry) {
    this.entry = entry;
  }

  /** Returns any check, by the name and the parameters that it has in a contract. */
  public static Expect that(String check, Map<String, ?> parameters) {
    return new Expect(Map.of(check, new LinkedHashMap<>(parameters)));
  }

  /** Returns any check that takes no parameters, such as {@code not_blank}. */
  public static Expect that(String check) {
    return that(check, Map.of());
  }

  public static Expect notNull() {
    return that("not_null");
  }

  /** Expects unique values. With no arguments, it judges the column that it stands under. */
  public static Expect unique(String... columns) {
    return that("unique", columns.length == 0 ? Map.of() : Map.of("columns", List.of(columns)));
  }

  /** Both ends are accepted, and a null end is open. */
  public static Expect between(@Nullable Object min, @Nullable Object max) {
    return range("between", min, max);
  }

  /** Returns the check that a contract calls {@code in}. */
  public static Expect oneOf(Object... values) {
    return that("in", Map.of("values", Arrays.asList(values.clone())));
  }

  /** The regular expression is found in each value, so anchor it to match the whole. */
  public static Expect matches(String regex) {
    return that("matches", Map.of("regex", regex));
  }

  /** Each value is in another table's column, given as {@code table.column}. */
  public static Expect references(String parentKey) {
    return that("references", Map.of("to", parentKey));
  }

  /** A condition in the engine's SQL is true of each row, or null. */
  public static Expect holds(String condition) {
    return that("holds", Map.of("condition", condition));
  }

  /** A null end is open. */
  public static Expect rowCount(@Nullable Number min, @Nullable Number max) {
    return range("row_count", min, max);
  }

  private static Expect range(String check, @Nullable Object min, @Nullable Object max) {
    Map<String, Object> ends = new LinkedHashMap<>();
    if (min != null) {
      ends.put("min", min);
    }
    if (max != null) {
      ends.put("max", max);
    }
    return that(check, ends);
  }

  /** Sets the name under which {@link Validation#check} finds its result. */
  public Expect named(String name) {
    return with("name", name);
  }

  /** Judges only the rows for which a SQL condition is true. */
  public Expect where(String condition) {
    return with("where", condition);
  }

  /** Judges each group by itself. */
  public Expect by(String... columns) {
    return with("by", List.of(columns));
  }

  /** Passes if this share of the judged rows does. */
  public Expect mostly(double share) {
    return with("mostly", share);
  }

  public Expect maxFailures(long rows) {
    return with("max_failures", rows);
  }

  /** A failure is reported, but the data passes. */
  public Expect warn() {
    return with("on_fail", "warn");
  }

  /** A failure is only reported up to the end of this day in UTC, and counts as usual after it. */
  public Expect warnUntil(LocalDate day) {
    return with("warn_until", day.toString());
  }

  /** Failing rows are set aside, and the data passes unless they are too many. */
  public Expect quarantine() {
    return with("on_fail", "quarantine");
  }

  private Expect with(String option, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(entry);
    changed.put(option, value);
    return new Expect(changed);
  }

  /** Returns the check as it would stand in a contract's list. */
  Map<String, Object> entry() {
    return entry;
  }
}
