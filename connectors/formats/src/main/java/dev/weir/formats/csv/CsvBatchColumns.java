package dev.weir.formats.csv;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Holds the columns of a batch of CSV files, which are the first file's, and matches the other
 * files' headers to them.
 */
final class CsvBatchColumns {
  static final int ABSENT = -1;

  private final String firstFile;
  private final CsvHeader first;
  private final boolean[] hasValue;

  CsvBatchColumns(String firstFile, CsvHeader first) {
    this.firstFile = firstFile;
    this.first = first;
    hasValue = new boolean[first.width()];
  }

  /** Returns each column's field in this file, or {@link #ABSENT} for an unnamed one it lacks. */
  int[] fieldsIn(String file, CsvHeader header) {
    int[] fields = new int[first.width()];
    Arrays.fill(fields, ABSENT);
    boolean[] taken = new boolean[header.width()];
    // Names such as "price $" and "price %" are loosely equal, so exact ones are paired first.
    pair(first.names(), header.names(), fields, taken);
    if (!first.names().equals(header.names())) {
      pair(loose(first), loose(header), fields, taken);
    }
    List<Integer> missing = new ArrayList<>();
    for (int column = 0; column < fields.length; column++) {
      if (fields[column] == ABSENT && !first.names().get(column).isEmpty()) {
        missing.add(column);
      } else if (fields[column] == ABSENT && isUnnamed(header, column)) {
        fields[column] = column;
      }
    }
    List<Integer> extra =
        IntStream.range(0, taken.length)
            .filter(at -> !taken[at] && !isUnnamed(header, at))
            .boxed()
            .toList();
    if (!missing.isEmpty() || !extra.isEmpty()) {
      throw differ(file, header, missing, extra);
    }
    return fields;
  }

  private static boolean isUnnamed(CsvHeader header, int field) {
    return field < header.width() && header.names().get(field).isEmpty();
  }

  private static List<String> loose(CsvHeader header) {
    return header.names().stream().map(Names::loose).toList();
  }

  private static void pair(List<String> wanted, List<String> found, int[] fields, boolean[] taken) {
    Map<String, Integer> free = new HashMap<>();
    for (int field = 0; field < taken.length; field++) {
      if (!taken[field] && !found.get(field).isEmpty()) {
        free.putIfAbsent(found.get(field), field);
      }
    }
    for (int column = 0; column < fields.length; column++) {
      Integer field = fields[column] == ABSENT ? free.remove(wanted.get(column)) : null;
      if (field != null) {
        fields[column] = field;
        taken[field] = true;
      }
    }
  }

  /** Keeps an unnamed field of this file, in which a value was found. */
  void keep(String file, CsvHeader header, int field) {
    if (!isUnnamed(first, field)) {
      throw differ(file, header, List.of(), List.of(field));
    }
    hasValue[field] = true;
  }

  private WeirException differ(
      String file, CsvHeader header, List<Integer> missing, List<Integer> extra) {
    String only =
        (missing.isEmpty()
                ? ""
                : " Only " + firstFile + " has " + first.nameInMessage(missing) + ".")
            + (extra.isEmpty()
                ? ""
                : " Only " + file + " has " + header.nameInMessage(extra) + ".");
    return WeirException.badData(
        "%s and %s have different columns.%s Give them the same header, or read them apart."
            .formatted(file, firstFile, only));
  }

  /** Returns a name for each column of the staging file. */
  List<String> staged() {
    Set<String> used = new HashSet<>();
    first.names().forEach(name -> used.add(name.toLowerCase(Locale.ROOT)));
    List<String> names = new ArrayList<>(first.names());
    for (int column = 0; column < first.width(); column++) {
      if (isUnnamed(first, column)) {
        String name = "column " + (column + 1);
        while (!used.add(name)) {
          name += " (unnamed)";
        }
        names.set(column, name);
      }
    }
    return names;
  }

  /** Returns the names of all columns but the unnamed ones that have no values. */
  List<String> kept() {
    return IntStream.range(0, first.width())
        .filter(at -> hasValue[at] || !isUnnamed(first, at))
        .mapToObj(staged()::get)
        .toList();
  }
}
