package dev.weir.formats.staging;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.Type;
import java.util.HashMap;
import java.util.Map;

/** Encodes lines as Parquet row groups, one after another, and reuses its buffers. */
final class RowGroupEncoder {
  final LineTransposer transposer;
  private final DictionaryEncoder dictionary = new DictionaryEncoder();
  private final Map<Integer, ColumnBuffer> parsed = new HashMap<>();

  RowGroupEncoder(char delimiter, boolean keepsEmptyText) {
    transposer = new LineTransposer(delimiter, keepsEmptyText);
  }

  static String textName(int column) {
    return Position.RESERVED_PREFIX + "text" + column;
  }

  static String plainName(int column) {
    return Position.RESERVED_PREFIX + "plain" + column;
  }

  /** Returns the types of the columns that look like numbers, times or booleans. */
  Map<Integer, Type> plainTypes() {
    Map<Integer, Type> types = new HashMap<>();
    for (int column = 0; column < transposer.columns.length; column++) {
      Type type = transposer.columns[column].plainType();
      if (type != null) {
        types.put(column, type);
      }
    }
    return types;
  }

  /** Adds the table to the pages, and returns its chunks by name. */
  Map<String, RowGroupPages.Chunk> encode(Map<Integer, Type> plainTypes, RowGroupPages pages) {
    Map<String, RowGroupPages.Chunk> chunks = new HashMap<>();
    chunks.put(Position.COLUMN, pages.add(transposer.positions));
    for (int column = 0; column < transposer.columns.length; column++) {
      ColumnBuffer texts = transposer.columns[column];
      Type type = plainTypes.get(column);
      if (type == null) {
        chunks.put(
            textName(column),
            dictionary.encode(texts) ? pages.add(texts, dictionary) : pages.add(texts));
      } else {
        ColumnBuffer values = parsed.computeIfAbsent(column, unused -> new ColumnBuffer());
        values.parse(texts, type);
        chunks.put(textName(column), pages.add(values.replacesTexts ? new ColumnBuffer() : texts));
        chunks.put(plainName(column), pages.add(values));
      }
    }
    return chunks;
  }
}
