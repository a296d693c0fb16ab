package dev.weir.pipeline.plan.path;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathColumns;
import dev.weir.core.input.PathLabels;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the paths of one table with what its contract says of the columns in them. A date is read
 * by its column's {@code parse}, and the 7 of {@code {store}} is no sequence number.
 */
public final class TablePaths {
  private static final String MASK = "#";
  private static final DateTimeFormatter PLAIN_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmmss", Locale.ROOT);

  private final Contract contract;
  private final PathColumns columns;
  private final Map<String, Map<String, PathColumns.Value>> values = new HashMap<>();
  private final Map<String, List<String>> partitions = new HashMap<>();

  public TablePaths(Contract contract) {
    this.contract = contract;
    this.columns = contract.pathColumns();
  }

  /** Returns what a path gives the columns. One that is unclear is reported when it is read. */
  public Map<String, PathColumns.Value> values(String path) {
    return values.computeIfAbsent(path, this::read);
  }

  private Map<String, PathColumns.Value> read(String path) {
    try {
      return columns.of(path);
    } catch (WeirException unclear) {
      return Map.of();
    }
  }

  /** Returns the values that divide a delivery, such as {@code region=east}. */
  public List<String> partition(String path) {
    return partitions.computeIfAbsent(path, this::readPartition);
  }

  private List<String> readPartition(String path) {
    return values(path).entrySet().stream()
        .filter(value -> !isPosition(value.getKey(), value.getValue().text()))
        .map(value -> value.getKey() + "=" + value.getValue().text())
        .sorted()
        .toList();
  }

  private boolean isPosition(String column, @Nullable String text) {
    return contract.column(column).map(ColumnSpec::type).filter(Type::isTime).isPresent()
        || column.equals(contract.load().watermark())
        || PathLabels.isPosition(column, text);
  }

  /** Returns the folder that the partitions of one export share. */
  public String export(String path) {
    return DataFile.beside(rewritten(path, 0, path.length()), "");
  }

  public PathPosition position(Delivery delivery) {
    return position(delivery.path(), delivery.batch(), Instant.parse(delivery.arrivedAt()));
  }

  /** See {@link PathPosition#of(String, String, Instant)}. */
  public PathPosition position(String path, String variable, Instant arrived) {
    int start = PathPosition.startOf(variable, path);
    if (start < 0 || values(path).isEmpty()) {
      return PathPosition.of(path, variable, arrived);
    }
    int after = path.length() - start - variable.length();
    String plain = rewritten(path, start, path.length() - after);
    return PathPosition.of(plain, plain.substring(start, plain.length() - after), arrived)
        .withThings(partition(path));
  }

  /** Returns the path with plain dates, and with a mask for each value that states no position. */
  private String rewritten(String path, int start, int end) {
    NavigableMap<Integer, List<String>> changes = new TreeMap<>();
    values(path)
        .forEach(
            (column, value) -> {
              String text = value.text();
              String plain = text == null ? null : plain(column, text);
              if (text != null && plain != null) {
                placesOf(column, text, path).stream()
                    .filter(at -> at >= start && at + text.length() <= end)
                    .forEach(at -> changes.put(at, List.of(text, plain)));
              }
            });
    StringBuilder result = new StringBuilder(path);
    changes
        .descendingMap()
        .forEach((at, change) -> result.replace(at, at + change.get(0).length(), change.get(1)));
    return result.toString();
  }

  private @Nullable String plain(String column, String text) {
    if (!isPosition(column, text)) {
      // With 'order: path', any number in a path counts.
      return contract.origin().order() == FileOrder.PATH ? null : MASK;
    }
    List<String> readings =
        contract.column(column).map(ColumnSpec::spelling).stream()
            .flatMap(spelling -> spelling.labels().stream())
            .flatMap(pattern -> parse(pattern, text).stream())
            .distinct()
            .toList();
    return readings.size() == 1 ? readings.get(0) : null;
  }

  private static Optional<String> parse(String pattern, String text) {
    try {
      TemporalAccessor time =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .toFormatter(Locale.US)
              .parseBest(text, Instant::from, LocalDateTime::from, LocalDate::from);
      return Optional.of(
          time instanceof LocalDate
              ? time.toString()
              : PLAIN_TIME.withZone(ZoneOffset.UTC).format(time));
    } catch (IllegalArgumentException | DateTimeException otherSpelling) {
      return Optional.empty();
    }
  }

  /** The same text may stand in a path twice. Its place is where a change alters the value. */
  private List<Integer> placesOf(String column, String text, String path) {
    List<Integer> places = new ArrayList<>();
    for (int at = path.indexOf(text); at >= 0; at = path.indexOf(text, at + 1)) {
      places.add(at);
    }
    List<Integer> sure =
        Lists.filter(
            places.size() == 1 ? List.of() : places,
            at -> {
              String other = (text.startsWith("1") ? "2" : "1") + text.substring(1);
              String changed = path.substring(0, at) + other + path.substring(at + text.length());
              PathColumns.Value value = read(changed).get(column);
              return value != null && other.equals(value.text());
            });
    return sure.isEmpty() ? places.stream().limit(1).toList() : sure;
  }
}
