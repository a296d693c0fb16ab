package dev.weir.formats.parquet;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Position;
import dev.weir.formats.typed.LegacyCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Holds all that decides how a Parquet file's values are read. Files of one layout are read
 * together.
 *
 * @param rangeIndex the name of a column that pandas has left out, as {@link PandasIndex} tells
 */
record ParquetLayout(
    List<ParquetFooter.Column> columns,
    LegacyCalendar calendar,
    boolean isBySpark,
    @Nullable String rangeIndex) {
  /** Far more than any real decimal has, and few enough to spell. */
  private static final int MOST_SCALE = 10_000;

  static List<SchemaElement> leavesOf(List<SchemaElement> elements) {
    return Lists.filter(elements, each -> each.isSetType() && each.getNum_children() == 0);
  }

  List<SchemaElement> leaves() {
    return columns.stream().flatMap(column -> leavesOf(column.elements()).stream()).toList();
  }

  /** Returns the leaves that an engine may misread, by their number in the schema. */
  Map<Integer, Misreading> misreadings(ExpectedColumns expected, Engine engine) {
    Map<Integer, Misreading> found = new HashMap<>();
    int number = 0;
    for (ParquetFooter.Column column : columns) {
      Optional<ExpectedColumn> wanted = expected.find(column.top().getName());
      for (SchemaElement leaf : leavesOf(column.elements())) {
        Misreading misreading = Misreading.of(leaf, this, wanted, engine).orElse(null);
        if (misreading != null) {
          found.put(number, misreading);
        }
        if (misreading == Misreading.WIDE_DECIMAL
            && Math.abs((long) Misreading.scaleOf(leaf)) > MOST_SCALE) {
          throw WeirException.badData(
              "the column '%s' is a decimal with a scale of over %s. Have the file written again.",
              column.top().getName(), Plural.number(MOST_SCALE));
        }
        number++;
      }
    }
    return found;
  }

  /** Engines ignore letter case, and would rename the second of two such columns without a word. */
  void verifyNames(DataFile file) {
    Set<String> names = new HashSet<>();
    for (ParquetFooter.Column column : columns) {
      if (Position.isReserved(column.top().getName())) {
        throw WeirException.badData(
            "the column '"
                + column.top().getName()
                + "' has a name that Weir reserves. Rename it.");
      }
      verifyNames(file, column.elements().iterator(), "", names);
    }
  }

  private static void verifyNames(
      DataFile file, Iterator<SchemaElement> elements, String parent, Set<String> siblings) {
    SchemaElement element = elements.next();
    String path = parent + element.getName();
    if (!siblings.add(element.getName().toLowerCase(Locale.ROOT))) {
      throw WeirException.badData(
          "%s has the column '%s' twice, if letter case is ignored. Rename one of them.",
          file.name(), path);
    }
    Set<String> children = new HashSet<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      verifyNames(file, elements, path + ".", children);
    }
  }
}
