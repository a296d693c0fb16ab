package dev.weir.formats.keyed;

import java.util.List;

/** Reads one file's records in turn. A file that cannot be read as a whole is refused. */
public interface KeyedRecordReader extends AutoCloseable {
  /** Lists, objects or elements may be nested this deep. */
  int DEEPEST = 100;

  /** Puts the next record's values or its fault in the row, and returns false at the end. */
  boolean next(KeyedRow row);

  /** Returns the line on which the latest record starts. */
  long line();

  /** Returns the latest record as it was delivered. */
  String raw();

  /** Whether the file names all its columns, even those that are null. */
  default boolean listsColumns() {
    return false;
  }

  /** Returns what the reader decided about the file. */
  List<String> notes();

  @Override
  void close();
}
