package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one delivery that an operator has corrected. They take the place of the delivered
 * values once those are typed, so every other value of a record stays exactly as it was read.
 *
 * @param cells in the order in which they were made; the last of a cell counts
 */
public record RecordEdits(List<Cell> cells) {
  public static final RecordEdits NONE = new RecordEdits(List.of());

  /** How the text of a corrected cell is read. */
  public enum Reading {
    /** It is a plain number, a time in ISO 8601 or the like, whatever the sender writes. */
    PLAIN,
    /** It is spelled as the delivery's own values are. */
    SPELLED,
    /** There is no text, because the cell has its delivered value again. */
    RESTORED
  }

  /** One corrected cell of the record at a position. A null text empties it. */
  public record Cell(long position, String column, @Nullable String text, Reading reading) {}

  public RecordEdits plus(RecordEdits later) {
    return new RecordEdits(Sql.concat(cells, later.cells));
  }

  public boolean isEmpty() {
    return cells.isEmpty();
  }

  public Set<Long> positions() {
    return new TreeSet<>(Lists.map(cells, Cell::position));
  }

  /** Returns the cells that count, by position and column. */
  public Map<Long, Map<String, Cell>> latest(UnaryOperator<String> columnOf) {
    Map<Long, Map<String, Cell>> latest = new TreeMap<>();
    for (Cell cell : cells) {
      latest
          .computeIfAbsent(cell.position(), unused -> new TreeMap<>())
          .put(columnOf.apply(cell.column()), cell);
    }
    latest.values().forEach(own -> own.values().removeIf(it -> it.reading() == Reading.RESTORED));
    latest.values().removeIf(Map::isEmpty);
    return latest;
  }
}
