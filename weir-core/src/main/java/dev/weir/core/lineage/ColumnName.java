package dev.weir.core.lineage;

import java.util.Comparator;

/** Names a column of a table, as the place that a value comes from. */
public record ColumnName(String table, String column) implements Comparable<ColumnName> {
  /** Stands for all columns of a table. */
  public static final String ANY = "*";

  private static final Comparator<ColumnName> ORDER =
      Comparator.comparing(ColumnName::table).thenComparing(ColumnName::column);

  /** Returns the source of a value that could have come from any column of a table. */
  public static ColumnName anyOf(String table) {
    return new ColumnName(table, ANY);
  }

  public boolean isAny() {
    return column.equals(ANY);
  }

  @Override
  public int compareTo(ColumnName other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return table + "." + column;
  }
}
