package dev.weir.testkit;

import static dev.weir.testkit.ReferenceEngine.SESSION;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Holds a few random rows of the values and names on which engines tend to disagree. */
final class EdgeCaseTable {
  /** Its values are spelled so that both a cast and a contract read them. */
  record Column(String name, Type type, List<String> values) {}

  static final Column GROUP = column("group", Type.TEXT, "a|A|é");
  static final Column FLAG = column("select", Type.BOOLEAN, "true|false");
  static final Column KEPT = column("kept", Type.BOOLEAN, "true|true|false");
  static final Column SMALL = column("a.b", Type.INT, "0|1|2|3|-1|2147483647|-2147483648");
  static final Column LARGE =
      column(
          "it's \"big\"", Type.BIGINT, "0|1|2|9007199254740992|9007199254740993|-9007199254740993");
  static final Column MONEY =
      column("Prix €", Type.decimal(12, 2), "0.10|0.20|0.30|1.00|2.00|-0.01|9999999999.99");
  static final Column WIDE =
      column(
          "100%_x",
          Type.decimal(28, 10),
          "0.1|1|0.0000000001|123456789012345678.0000000001|123456789012345678");
  static final Column REAL =
      column("`x`?", Type.DOUBLE, "0.0|-0.0|0.1|0.30000000000000004|1.0|2.0|-7.5|1e15|NaN");
  static final Column ENDLESS = column("$1", Type.DOUBLE, "1.0|2.5|Infinity|-Infinity|NaN");
  static final Column SINGLE = column("f\\n", Type.of(Type.Kind.FLOAT), "0.1|0.5|1.0|2.0|NaN");
  static final Column DAY =
      column(
          "день", Type.DATE, "1582-10-10|1969-12-31|2024-02-29|2026-03-29|2026-03-30|9999-12-30");
  static final Column LOCAL =
      column(
          "Local Time",
          Type.TIMESTAMP,
          "1969-12-31 23:59:59.999999|2026-03-29 00:00:00|2026-03-29 02:30:00|2026-03-08"
              + " 02:30:00.5|2026-03-30 00:00:00");
  static final Column INSTANT =
      column(
          "時刻",
          Type.TIMESTAMPTZ,
          "2026-03-29 00:00:00+00:00|2026-03-29 05:45:00+05:45|2026-03-28 23:30:00-01:00|2026-10-25"
              + " 02:30:00+02:00|2026-10-25 02:30:00+01:00|1900-01-01 00:00:00+00:00");
  static final Column WORDS =
      column(
          "text; --",
          Type.TEXT,
          "| |a|A|a |B|ab|ab\n"
              + "|a\n"
              + "b|a\r"
              + "|é|e\u0301|É|ß|SS|İ|\u212A|Σς|я|\uFB01|\uD83D\uDE00|\u00A0|\u2003|\u0663|N/A|NULL|a%b|a_b|a\\b|O'Neil|\"q\",|a@b.io|{\"a\":"
              + " 1}|SKU-123");
  static final Column DIGITS =
      column(
          "digits",
          Type.TEXT,
          "1|01|2| 2 |1.0|1.5|-0|+3|1e2|.5|1,5|1_0|0x1|NaN|inf|1e999|1e-999|x|");

  static final List<Column> NUMBERS = List.of(SMALL, LARGE, MONEY, WIDE, REAL, SINGLE);
  static final List<Column> TIMES = List.of(DAY, LOCAL, INSTANT);
  static final List<Column> ALL =
      Sql.concat(List.of(GROUP, FLAG, KEPT, ENDLESS, WORDS, DIGITS), NUMBERS, TIMES);

  private static final int MOST_ROWS = 40;
  private static final int ONE_NULL_IN = 6;

  private final List<List<Expr>> rows = new ArrayList<>();

  EdgeCaseTable(SplittableRandom random) {
    for (int left = 1 + random.nextInt(MOST_ROWS); left > 0; left--) {
      rows.add(
          Lists.map(
              ALL,
              column ->
                  random.nextInt(ONE_NULL_IN) == 0
                      ? Sql.NULL
                      : Sql.literal(column.values().get(random.nextInt(column.values().size())))));
    }
  }

  private static Column column(String name, Type type, String values) {
    return new Column(name, type, List.of(values.split("\\|", -1)));
  }

  /** Writes the table as a Parquet file. */
  Path write() {
    List<Select.Item> typed =
        IntStream.range(0, ALL.size())
            .mapToObj(i -> Sql.column("col" + i).cast(ALL.get(i).type()).as(ALL.get(i).name()))
            .toList();
    return SESSION
        .writer()
        .writeWorkingFile(new Relation.UserQuery(toString()).select(typed))
        .path();
  }

  @Override
  public String toString() {
    return rows.stream()
        .map(
            row ->
                row.stream()
                    .map(SESSION.engine()::print)
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(",\n", "VALUES\n", ""));
  }
}
