package dev.weir.formats.csv;

import dev.weir.core.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds the column names of one CSV file.
 *
 * @param line 0 if the file has no header, and the names are the contract's
 * @param names trimmed, and empty for a column that has none
 * @param reach the number of columns up to the last that has a name
 * @param certain whether the line is surely no data, so that messages may quote it
 * @param multilineIsUsual whether many of the first records hold text of several lines
 */
record CsvHeader(
    long line, List<String> names, int reach, boolean certain, boolean multilineIsUsual) {
  int width() {
    return names.size();
  }

  /** Empty fields beyond the header may be there, and unnamed ones at its end may be missing. */
  boolean fits(CsvFields record) {
    return record.count >= reach && (record.count <= width() || record.reach() <= width());
  }

  List<String> named() {
    return names.stream().filter(name -> !name.isEmpty()).toList();
  }

  /** Names some columns in a message. */
  String nameInMessage(List<Integer> columns) {
    List<String> labels = new ArrayList<>();
    for (int column : columns) {
      boolean byName = certain && !names.get(column).isEmpty();
      labels.add(byName ? "'" + names.get(column) + "'" : Names.byPlace(column));
    }
    return Names.list(labels);
  }
}
