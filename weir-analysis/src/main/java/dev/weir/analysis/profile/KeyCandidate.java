package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.analysis.profile.ProfiledTable.Column;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import dev.weir.core.text.TextFormat;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds and holds the columns that seem to identify a row.
 *
 * @param repeats the rows whose key an earlier row has; with any, it is only nearly a key
 * @param perFile whether it is unique in each file, while later files send some rows again
 */
record KeyCandidate(List<Column> columns, long repeats, boolean perFile) {
  private static final double MOST_REPEATS = 0.01;
  private static final int LEAST_ROWS = 20;
  private static final int MANY_TEXTS = 500;
  private static final int PARTS_TRIED = 5;
  private static final int ROWS_PER_KNOWN_VALUE = 4;

  /** Values are unique by design if chance would have made this many pairs equal. */
  private static final int EXPECTED_TWINS = 5;

  /** With {@code separately}, each file will be a delivery of its own. */
  static Optional<KeyCandidate> of(String table, ProfiledTable profiled, boolean separately) {
    long rows = profiled.profile().rows();
    List<Column> all = profiled.columns();
    List<Column> full =
        all.stream()
            .filter(column -> column.values() == rows && rows > 0 && couldBePart(column.type()))
            .toList();
    List<Column> named = full.stream().filter(column -> isOwnId(table, column)).toList();
    List<Column> likely =
        Stream.of(
                named.stream(),
                full.stream()
                    .filter(column -> isCounter(profiled, column, column.equals(all.get(0)))),
                full.stream()
                    .filter(column -> isLikely(profiled, column, column.equals(all.get(0))))
                    .sorted(Comparator.comparing(column -> mayPointElsewhere(profiled, column))))
            .flatMap(columns -> columns)
            .distinct()
            .toList();
    for (Column column : likely) {
      if (column.distinct() == rows) {
        return Optional.of(new KeyCandidate(List.of(column), 0, false));
      }
      if (separately && named.contains(column) && isSentAgain(profiled, column)) {
        return Optional.of(new KeyCandidate(List.of(column), 0, true));
      }
      if (column.words().isIdentifier()
          && (named.contains(column) || column.equals(all.get(0)))
          && rows - column.distinct() <= rows * MOST_REPEATS) {
        return Optional.of(new KeyCandidate(List.of(column), rows - column.distinct(), false));
      }
    }
    return pair(
        profiled, full.stream().filter(KeyCandidate::isDimension).limit(PARTS_TRIED).toList());
  }

  /** Finds further columns that identify a row, such as an order's number beside its id. */
  static List<Column> others(String table, ProfiledTable profiled, @Nullable KeyCandidate key) {
    return profiled.columns().stream()
        .filter(column -> key == null || (!key.perFile && !key.columns.contains(column)))
        .filter(column -> couldBePart(column.type()) && column.values() >= LEAST_ROWS)
        .filter(column -> column.isUnique() && isOwnId(table, column))
        .toList();
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /**
   * Returns whether a key recurs only from file to file, and for the same thing. A row number that
   * starts again in each file recurs too, and a merge by it would lose rows; but no other column
   * follows it.
   */
  private static boolean isSentAgain(ProfiledTable profiled, Column key) {
    if (key.distinct() * profiled.files() < key.values()
        || profiled.repeats(List.of(key.value(), profiled.file())) > 0) {
      return false;
    }
    long repeats = profiled.repeats(List.of(key.value()));
    return profiled.columns().stream()
        .filter(other -> !other.equals(key) && other.distinct() * 2 > key.distinct())
        .anyMatch(other -> profiled.repeats(List.of(key.value(), other.value())) * 2 > repeats);
  }

  private static boolean couldBePart(Type type) {
    return type.isText()
        || type.isTime()
        || (type.isExact() && type.scale() == 0)
        || type.kind() == Type.Kind.FOREIGN;
  }

  private static boolean isOwnId(String table, Column column) {
    NameWords words = NameWords.of(table);
    String own =
        "(?:" + Pattern.quote(words.singular()) + "|" + Pattern.quote(words.subject()) + ")";
    return column
        .words()
        .text()
        .matches("(?:" + own + "s? ?)?(?:id|key|uuid|guid|pk)|" + own + " (?:no|number|code)");
  }

  /** An identifier's name is not enough, because a foreign key is often unique by chance. */
  private static boolean isLikely(ProfiledTable profiled, Column column, boolean isFirst) {
    boolean isUuid = column.formats().share(TextFormat.UUID) == 1;
    if (isFirst) {
      ColumnProfile profile = column.profile();
      boolean isCode =
          profile.maxLength() != null
              && profile.maxLength() - requireNonNull(profile.minLength()) <= 1;
      return column.words().isIdentifier()
          || isUuid
          || isDense(profiled, column)
          || (column.type().isText() && column.distinct() >= MANY_TEXTS && column.isUnique())
          || (column.values() >= LEAST_ROWS
              && (isCode || column.formats().share(TextFormat.EMAIL) == 1));
    }
    return column.words().isIdentifier()
        && column.isUnique()
        && (isDense(profiled, column)
            || (!column.type().isNumber() && column.values() >= LEAST_ROWS));
  }

  /** Chance may keep references to another table apart, but it does not put them in order. */
  private static boolean isCounter(ProfiledTable profiled, Column column, boolean isFirst) {
    return (column.words().isIdentifier() || (isFirst && column.type().isInteger()))
        && !column.type().isTime()
        && column.values() >= LEAST_ROWS
        && column.isUnique()
        && profiled.startsRising(column);
  }

  /** Scattered numbers are what references look like, so any other candidate comes first. */
  private static boolean mayPointElsewhere(ProfiledTable profiled, Column column) {
    return column.type().isNumber()
        && (column.distinct() < column.values() || !isDense(profiled, column));
  }

  private static boolean isDense(ProfiledTable profiled, Column column) {
    Object min = column.profile().min();
    Object max = column.profile().max();
    if (min instanceof Number low && max instanceof Number high) {
      return wouldRepeat(column.values(), high.doubleValue() - low.doubleValue() + 1);
    }
    if (min == null || max == null || !column.type().isTime()) {
      return false;
    }
    // Only a series, of one row for each month, day or hour; events may come at the same moment.
    Expr text = column.value().cast(Type.TEXT);
    boolean isDate = column.type().equals(Type.DATE);
    boolean isRound =
        profiled.count(text.fullMatch(isDate ? ".*-01" : ".*[ T][0-9]{2}:00:00.*"))
            == column.values();
    Duration step =
        (isDate ? (isRound ? ChronoUnit.MONTHS : ChronoUnit.DAYS) : ChronoUnit.HOURS).getDuration();
    return (isDate || isRound)
        && wouldRepeat(
            column.values(),
            Duration.between(ValueOrder.instant(min), ValueOrder.instant(max)).dividedBy(step)
                + 1.0);
  }

  private static boolean wouldRepeat(long rows, double places) {
    return (double) rows * (rows - 1) / (2 * places) >= EXPECTED_TWINS;
  }

  private static boolean isDimension(Column column) {
    boolean isMeasure =
        column.type().isNumber()
            && !column.words().isIdentifier()
            && !column.words().has("line|item|position|seq|version|year|month|week|day");
    return !isMeasure && column.distinct() > 1 && column.distinct() < column.values();
  }

  private static Optional<KeyCandidate> pair(ProfiledTable profiled, List<Column> parts) {
    long rows = profiled.profile().rows();
    for (int second = 1; second < parts.size(); second++) {
      for (Column first : parts.subList(0, second)) {
        Column other = parts.get(second);
        double places = (double) first.distinct() * other.distinct();
        // A part whose values seldom repeat may have far more than were seen.
        boolean areKnown =
            places <= (double) rows * LEAST_ROWS
                || Math.max(first.distinct(), other.distinct()) <= rows / ROWS_PER_KNOWN_VALUE;
        if (places >= rows
            && areKnown
            && wouldRepeat(rows, places)
            && profiled.repeats(List.of(first.value(), other.value())) == 0) {
          return Optional.of(new KeyCandidate(List.of(first, other), 0, false));
        }
      }
    }
    return Optional.empty();
  }
}
