package dev.weir.core.input;

import dev.weir.core.config.Node;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says which lines of a CSV file or a sheet are its table's rows.
 *
 * @param header whether the table has one; null if it has unless its first line is plainly a record
 * @param skipRows how many lines under the header, or at the top if there is none, are not data
 * @param totalsAreData whether rows that look like totals are loaded as any other
 * @param notesAreData whether lines that look like notes or further header rows are loaded so
 * @param mergedNumbers what the other cells get if a sheet merges an amount over several
 */
public record TableLayout(
    @Nullable Boolean header,
    long skipRows,
    boolean totalsAreData,
    boolean notesAreData,
    MergedNumbers mergedNumbers) {
  public enum MergedNumbers {
    INVALID,
    ONCE,
    REPEAT
  }

  static final TableLayout USUAL = new TableLayout(null, 0, false, false, MergedNumbers.INVALID);

  /** Tells whether the contract says that there is no header. */
  public boolean isHeaderless() {
    return Objects.equals(header, false);
  }

  TableLayout with(Function<String, Optional<Node>> keys) {
    return new TableLayout(
        keys.apply("header").map(TableLayout::isTrue).orElse(header),
        keys.apply("skip_rows").map(Node::count).orElse(skipRows),
        keys.apply("totals").map(TableLayout::isData).orElse(totalsAreData),
        keys.apply("notes").map(TableLayout::isData).orElse(notesAreData),
        keys.apply("merged_numbers")
            .map(node -> node.oneOf("merged_numbers", MergedNumbers.class))
            .orElse(mergedNumbers));
  }

  /** A command's option comes as text. */
  private static boolean isTrue(Node node) {
    if (!node.text().matches("(?i)true|false")) {
      throw node.expected("true or false");
    }
    return Boolean.parseBoolean(node.text());
  }

  private static boolean isData(Node node) {
    if (!List.of("invalid", "data").contains(node.text())) {
      throw node.expected("invalid or data");
    }
    return node.text().equals("data");
  }
}
