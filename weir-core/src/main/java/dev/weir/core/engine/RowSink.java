package dev.weir.core.engine;

/** Receives the rows of one result. */
public interface RowSink {
  void row(Row row);

  /** This is called after the last row. */
  void finish();
}
