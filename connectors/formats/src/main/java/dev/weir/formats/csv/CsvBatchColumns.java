package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ExpectedColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Collects the columns of a batch of CSV files: each name that any header has, in the order in
 * which they first come. Whether the files may differ is for the gate to say.
 */
final class CsvBatchColumns {
  static final int ABSENT = -1;

  private static final class Column {
    /** This is empty for a column without a name, which is known by its place. */
    final String name;

    final int place;
    final BitSet files = new BitSet();
    boolean isKept;

    Column(String name, int place) {
      this.name = name;
      this.place = place;
      isKept = !name.isEmpty();
    }
  }

  private final ExpectedColumns expected;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> byLowerCase = new HashMap<>();
  private final Map<Integer, Integer> unnamedByPlace = new HashMap<>();
  private int files;

  CsvBatchColumns(ExpectedColumns expected) {
    this.expected = expected;
  }

  /** Adds the next file, and returns each column's field in it, or {@link #ABSENT}. */
  int[] add(String file, CsvHeader header) {
    List<String> names = header.names();
    int[] fields = new int[columns.size() + names.size()];
    Arrays.fill(fields, ABSENT);
    List<Integer> unpaired = new ArrayList<>();
    for (int field = 0; field < names.size(); field++) {
      String name = names.get(field);
      Integer column = name.isEmpty() ? unnamedByPlace.get(field) : byLowerCase.get(lower(name));
      if (column == null) {
        unpaired.add(field);
      } else {
        fields[column] = field;
      }
    }
    int known = columns.size();
    for (int field : unpaired) {
      int column = spelledOtherwise(names.get(field), fields, known);
      fields[column == ABSENT ? append(names.get(field), field) : column] = field;
    }
    if (columns.size() > CsvFile.MAX_COLUMNS) {
      throw WeirException.badData(
          "%s brings the files to %s, and the limit is %s. Read them apart.",
          file, Plural.of(columns.size(), "column"), Plural.number(CsvFile.MAX_COLUMNS));
    }
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).files.set(files, fields[column] != ABSENT);
    }
    files++;
    return Arrays.copyOf(fields, columns.size());
  }

  /** Finds a column of earlier files that is still free and means the same as a name. */
  private int spelledOtherwise(String name, int[] fields, int known) {
    ExpectedColumns wanted = ExpectedColumns.named(List.of(name));
    for (int column = 0; column < known && !name.isEmpty(); column++) {
      String other = columns.get(column).name;
      if (fields[column] == ABSENT
          && !other.isEmpty()
          && wanted.find(other).isPresent()
          && expected.find(name).equals(expected.find(other))) {
        return column;
      }
    }
    return ABSENT;
  }

  private int append(String name, int field) {
    if (name.isEmpty()) {
      unnamedByPlace.put(field, columns.size());
    } else {
      byLowerCase.put(lower(name), columns.size());
    }
    columns.add(new Column(name, field));
    return columns.size() - 1;
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Keeps an unnamed field, in which a value was found. */
  void keep(int field) {
    columns.get(requireNonNull(unnamedByPlace.get(field))).isKept = true;
  }

  /** Returns a name for each column of the staging file. */
  List<String> staged() {
    Set<String> used = new HashSet<>(byLowerCase.keySet());
    List<String> names = new ArrayList<>();
    for (Column column : columns) {
      String name = column.name;
      if (name.isEmpty()) {
        name = Names.byPlace(column.place);
        while (!used.add(name)) {
          name += " (unnamed)";
        }
      }
      names.add(name);
    }
    return names;
  }

  /** Describes all columns, in order, but the unnamed ones that have no values. */
  Map<String, ColumnShape> shapes() {
    Map<String, ColumnShape> shapes = new LinkedHashMap<>();
    List<String> names = staged();
    for (int at = 0; at < names.size(); at++) {
      Column column = columns.get(at);
      if (column.isKept) {
        ColumnShape shape = ColumnShape.empty(false);
        for (int file = column.files.nextClearBit(0);
            file < files;
            file = column.files.nextClearBit(file + 1)) {
          shape.addFileWithout(file);
        }
        shapes.put(names.get(at), shape);
      }
    }
    return shapes;
  }
}
