package dev.weir.core.origin;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table's deliveries join its published rows.
 *
 * @param key the columns that identify a row; may be empty
 * @param watermark the column that says when a row was written
 * @param allowsLoss whether to publish a delivery that may lose rows or undo updates by accident
 * @param deleteWhen the SQL that is true of a record which removes its key
 */
public record Load(
    Mode mode,
    List<String> key,
    @Nullable String watermark,
    List<Partition> partitions,
    boolean allowsLoss,
    @Nullable Node deleteWhen) {
  public static final Load APPEND = new Load(Mode.APPEND, List.of(), null, List.of(), false, null);

  /**
   * No data can be from this long after its arrival. A year that is mistyped as one too high
   * exceeds it.
   */
  public static final Duration FAR_AHEAD = Duration.ofDays(300);

  public enum Mode {
    APPEND,
    REPLACE,
    MERGE
  }

  /** One entry of {@code partition_by}. */
  public record Partition(String column, Grain grain, Node place) {
    private static final Pattern CALL = Pattern.compile("(?i)(day|month|year)s?\\( *(.+?) *\\)");

    static Partition read(Node entry) {
      Matcher call = CALL.matcher(entry.text());
      return call.matches()
          ? new Partition(call.group(2), Names.constant(Grain.class, call.group(1)), entry)
          : new Partition(entry.text(), Grain.VALUE, entry);
    }
  }

  /** What the rows of one partition share. */
  public enum Grain {
    VALUE,
    DAY,
    MONTH,
    YEAR
  }

  public static Load read(Node contract, Mode usual) {
    Mode mode = contract.choice("load", usual);
    if (mode == Mode.MERGE && contract.get("key").isEmpty()) {
      throw contract
          .require("load")
          .error("a merge needs a 'key': the columns that identify a row, such as key: [order_id]");
    }
    if (mode != Mode.APPEND && contract.get("redelivery").isPresent()) {
      throw contract.require("redelivery").error("'redelivery' is for load: append. Remove it.");
    }
    if (mode == Mode.APPEND && contract.get("allow_loss").isPresent()) {
      throw contract
          .require("allow_loss")
          .error("'allow_loss' is for load: replace or merge. Remove it.");
    }
    if (mode != Mode.MERGE && contract.get("delete_when").isPresent()) {
      throw contract
          .require("delete_when")
          .error("'delete_when' is for load: merge, with a 'key'. Set those, or remove it.");
    }
    return new Load(
        mode,
        contract.oneOrMore("key").stream().map(Node::text).distinct().toList(),
        contract.get("watermark").map(Node::text).orElse(null),
        contract.oneOrMore("partition_by").stream().map(Partition::read).toList(),
        contract.bool("allow_loss", false),
        contract.get("delete_when").orElse(null));
  }

  /** Returns a load with the same key and partitions, and another mode and watermark. */
  public Load as(Mode otherMode, @Nullable String otherWatermark) {
    return new Load(otherMode, key, otherWatermark, partitions, false, null);
  }

  /** Returns the key and the watermark, which together tell one version of a row from another. */
  public List<String> versionColumns() {
    return Stream.concat(key.stream(), Stream.ofNullable(watermark)).distinct().toList();
  }
}
