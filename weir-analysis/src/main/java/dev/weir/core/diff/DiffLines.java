package dev.weir.core.diff;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a difference into words, for a terminal and for a failed assertion. */
public final class DiffLines {
  private static final int LONGEST_VALUE = 120;
  private static final int SHARED_START = 20;

  /** A line about a single row or column has the kind of its difference. */
  public record Line(Difference.@Nullable Kind kind, String text) {}

  private DiffLines() {}

  /** The first line gives the verdict. */
  public static List<Line> of(Difference difference) {
    String sides = extent(difference.first()) + " and " + extent(difference.second());
    List<Line> lines = new ArrayList<>();
    lines.add(plain((difference.same() ? "Same: " : "Different: ") + sides));
    if (difference.same()) {
      return lines;
    }
    if (!difference.schema().isEmpty()) {
      lines.add(plain(""));
      lines.addAll(columns(difference));
    }
    lines.add(plain(""));
    lines.addAll(rows(difference));
    return lines;
  }

  static List<Line> columns(Difference difference) {
    return difference.schema().isEmpty()
        ? List.of()
        : Sql.concat(List.of(plain("Columns")), Lists.map(difference.schema(), DiffLines::line));
  }

  static List<Line> rows(Difference difference) {
    List<Line> lines = new ArrayList<>();
    String counts =
        Plural.number(difference.unchanged())
            + " the same, "
            + Plural.number(difference.removed())
            + " removed, "
            + Plural.number(difference.added())
            + " added";
    if (difference.changed() == 0) {
      lines.add(plain("Rows: " + counts));
    } else {
      List<String> columns = new ArrayList<>();
      difference
          .changedColumns()
          .forEach((name, rows) -> columns.add(name + " in " + Plural.of(rows, "row")));
      lines.add(plain("Rows: " + counts + ", " + Plural.number(difference.changed()) + " changed"));
      lines.add(plain("Changed: " + Names.list(columns)));
    }
    if (difference.repeatedKeys() > 0) {
      String keys = "The key repeats: " + Plural.of(difference.repeatedKeys(), "key");
      lines.add(plain(keys + " among these had several rows, which were paired by likeness."));
    }

    examples(difference, Difference.Kind.REMOVED, difference.removed(), lines);
    examples(difference, Difference.Kind.ADDED, difference.added(), lines);
    examples(difference, Difference.Kind.CHANGED, difference.changed(), lines);
    if (!difference.examples().isEmpty()) {
      difference.hidden().forEach((column, why) -> lines.add(plain(column + " is hidden: " + why)));
    }
    return lines;
  }

  static Line line(Difference.ColumnChange change) {
    return marked(
        change.kind(),
        Stream.of(change.first(), change.second())
            .filter(Objects::nonNull)
            .map(column -> column.name() + " " + column.type())
            .collect(Collectors.joining(" -> ")));
  }

  private static void examples(
      Difference difference, Difference.Kind kind, long rows, List<Line> lines) {
    long unlisted = rows;
    for (Difference.Example example : difference.examples()) {
      if (example.kind() == kind) {
        lines.add(marked(kind, row(example)));
        unlisted -= example.copies();
      }
    }
    if (unlisted > 0 && unlisted < rows) {
      lines.add(plain("    and " + Plural.number(unlisted) + " more"));
    }
  }

  private static String row(Difference.Example example) {
    Map<String, @Nullable Object> first = example.first();
    Map<String, @Nullable Object> second = example.second();
    String values =
        example.kind() == Difference.Kind.CHANGED
            ? first.keySet().stream()
                .map(name -> name + " " + change(value(first.get(name)), value(second.get(name))))
                .collect(Collectors.joining(", "))
            : values(example.kind() == Difference.Kind.REMOVED ? first : second);
    return Stream.of(values(example.key()), values)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(": "))
        + (example.copies() == 1 ? "" : " (" + Plural.of(example.copies(), "time") + ")");
  }

  static String values(Map<String, @Nullable Object> values) {
    return values.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + cut(value(entry.getValue()), 0))
        .collect(Collectors.joining(", "));
  }

  /** Writes a value as JSON, so that null, "null", "" and a trailing space all look different. */
  private static String value(@Nullable Object value) {
    return Sample.HIDDEN.equals(value) ? Sample.HIDDEN : Json.compact(value);
  }

  /** Long values are shown from shortly before the place where they part. */
  private static String change(String before, String after) {
    int shared = Arrays.mismatch(before.codePoints().toArray(), after.codePoints().toArray());
    int start = shared < LONGEST_VALUE - SHARED_START ? 0 : shared - SHARED_START;
    return cut(before, start) + " -> " + cut(after, start);
  }

  private static String cut(String text, int start) {
    return (start > 0 ? "…" : "")
        + Names.cut(text.substring(text.offsetByCodePoints(0, start)), LONGEST_VALUE);
  }

  private static String extent(Difference.Extent extent) {
    return extent.name() + " (" + Plural.of(extent.rows(), "row") + ")";
  }

  private static Line marked(Difference.Kind kind, String text) {
    String mark =
        switch (kind) {
          case REMOVED -> "  - ";
          case ADDED -> "  + ";
          case CHANGED -> "  ~ ";
        };
    return new Line(kind, mark + text);
  }

  static Line plain(String text) {
    return new Line(null, text);
  }
}
