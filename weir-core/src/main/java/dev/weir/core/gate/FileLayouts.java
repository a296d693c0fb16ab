package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Knows which files of a batch have which of its columns. */
public final class FileLayouts {
  private final Records records;
  private final Map<String, BitSet> filesWith = new HashMap<>();

  FileLayouts(Records records, int files) {
    this.records = records;
    for (String name : records.schema().names()) {
      BitSet with = records.shape(name).filesWithout();
      with.flip(0, files);
      filesWith.put(name, with);
    }
  }

  boolean has(int file, Field field) {
    return filesWith(field).get(file);
  }

  BitSet filesWith(Field field) {
    return requireNonNull(filesWith.get(field.name()));
  }

  /**
   * Returns the delivered columns that each expected one takes, with that of its own name first.
   */
  Map<String, List<Field>> match(ExpectedColumns expected) {
    Map<ExpectedColumn, List<Field>> found = new LinkedHashMap<>();
    for (Field field : records.schema().fields()) {
      expected
          .find(field.name())
          .ifPresent(
              column -> found.computeIfAbsent(column, unused -> new ArrayList<>()).add(field));
    }
    Map<String, List<Field>> claimed = new LinkedHashMap<>();
    found.forEach(
        (column, fields) -> {
          List<Field> taken =
              fields.stream()
                  .filter(
                      field -> column.allNames().contains(field.name()) || !hasTwin(field, fields))
                  .sorted(
                      Comparator.comparing(field -> !field.name().equalsIgnoreCase(column.name())))
                  .toList();
          if (!taken.isEmpty()) {
            claimed.put(column.name(), taken);
          }
        });
    return claimed;
  }

  /** A file that has both {@code id} and {@code _id} means two things by them. */
  private boolean hasTwin(Field field, List<Field> fields) {
    return fields.stream()
        .anyMatch(
            other ->
                !other.equals(field)
                    && Names.loose(other.name()).equals(Names.loose(field.name()))
                    && filesWith(other).intersects(filesWith(field)));
  }

  /**
   * Refuses files with different headers, where no contract says which columns may be absent.
   *
   * @throws WeirException with {@code DATA_FAILED} that names two such files
   */
  public static void requireSame(Records records, List<DataFile> files, boolean omitsNulls) {
    if (omitsNulls || !records.untyped() || files.size() < 2) {
      return;
    }
    FileLayouts layouts = new FileLayouts(records, files.size());
    for (int file = 1; file < files.size(); file++) {
      String only = layouts.only(0, file, files) + layouts.only(file, 0, files);
      if (!only.isEmpty()) {
        String differ =
            files.get(file).name() + " and " + files.get(0).name() + " have different columns.";
        String advice =
            " Give them the same header, read them apart, or have 'weir init' draft a contract for"
                + " all.";
        // A first line that is no header would make its values the names.
        throw WeirException.quotingData(differ + only + advice)
            .orWithoutData(WeirException.badData(differ + advice));
      }
    }
  }

  private String only(int file, int other, List<DataFile> files) {
    List<Field> fields =
        Lists.filter(records.schema().fields(), field -> has(file, field) && !has(other, field));
    return fields.isEmpty()
        ? ""
        : " Only "
            + files.get(file).name()
            + " has "
            + Names.list(fields, field -> "'" + field.name() + "'")
            + ".";
  }
}
