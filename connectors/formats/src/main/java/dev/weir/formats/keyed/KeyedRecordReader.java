package dev.weir.formats.keyed;

import java.util.List;

/** Reads one file's records in turn. A file that cannot be read as a whole is refused. */
public interface KeyedRecordReader extends AutoCloseable {
  /** The most levels of lists, objects or elements in a file. */
  int DEEPEST = 100;

  /** Puts the next record's values or its fault in the row; false at the end. */
  boolean next(KeyedRow row);

  /** The line on which the latest record starts. */
  long line();

  /** The latest record as it was delivered. */
  String raw();

  /** What was decided about the file. */
  List<String> notes();

  @Override
  void close();
}
