package dev.weir.formats.staging;

import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import java.util.List;
import java.util.Map;

/**
 * Takes the records that a text format has split, for the engine to read. Each is a line of strict
 * CSV in UTF-8: its {@link Position}, then its fields, of which it may leave out the last.
 */
public interface RecordStaging extends AutoCloseable {
  /**
   * Adds whole lines, none with more than {@code width} fields after its position. The delimiter is
   * always the same.
   */
  void add(byte[] lines, int from, int to, char delimiter, int width);

  /**
   * Returns {@link Position#COLUMN} and the columns, as text.
   *
   * @param names one for each field
   * @param shapes the columns to keep, which are told of their {@link PlainValues}
   */
  Relation finish(List<String> names, Map<String, ColumnShape> shapes);

  @Override
  void close();
}
