package dev.weir.core.change;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says how the columns and rows of two versions of a table differ. It holds no sensitive value.
 *
 * @param same whether the columns and the rows are equal
 * @param lines the difference in words, with examples
 * @param details the difference for programs, by JSON key
 */
public record RowChanges(
    boolean same,
    long added,
    long removed,
    long changed,
    List<Line> lines,
    Map<String, @Nullable Object> details) {

  /** Says what a line is about. */
  public enum Mark {
    NONE,
    REMOVED,
    ADDED,
    CHANGED
  }

  /** One line of text, which is not escaped yet. */
  public record Line(Mark mark, String text) {}
}
