package dev.weir.formats.csv;

import dev.weir.core.sql.Position;
import java.io.Serializable;
import java.util.Arrays;

/** Remembers where some CSV records start, so that a later search can skip those before them. */
final class RecordOffsetIndex implements Serializable {
  private static final int MOST = 1 << 19;

  private long[] positions = new long[16];
  private long[] offsets = new long[16];
  private int count;
  private long spacing = 16;
  private long next;

  /** Offers the current record. Positions must rise. */
  void offer(long position, CsvRecordSplitter record) {
    if (position < next || !record.startsAfresh()) {
      return;
    }
    if (count == MOST) {
      thin();
    } else if (count == positions.length) {
      positions = Arrays.copyOf(positions, 2 * count);
      offsets = Arrays.copyOf(offsets, 2 * count);
    }
    positions[count] = position;
    offsets[count++] = record.buffer.offset();
    next = position + spacing;
  }

  /** Moves a file's splitter ahead, to the last remembered record up to a position. */
  void skipTowards(long position, CsvRecordSplitter records) {
    int found = Arrays.binarySearch(positions, 0, count, position);
    int index = found >= 0 ? found : -found - 2;
    if (index >= 0 && Position.fileIndex(positions[index]) == Position.fileIndex(position)) {
      records.skipTo(offsets[index], Position.line(positions[index]));
    }
  }

  /** Keeps every second entry, so that memory stays bounded. */
  private void thin() {
    count /= 2;
    spacing *= 2;
    for (int i = 0; i < count; i++) {
      positions[i] = positions[2 * i];
      offsets[i] = offsets[2 * i];
    }
  }
}
