package dev.weir.entities;

import dev.weir.core.config.Node;
import java.util.List;

/**
 * Says how an entity's value is chosen from those of its records. The most frequent wins a tie.
 *
 * @param operands for {@code LATEST} the column to go by, for {@code SOURCE} the best sources first
 */
record GoldenRule(Choice choice, List<Node> operands) {
  static final GoldenRule DEFAULT = new GoldenRule(Choice.MOST_FREQUENT, List.of());

  /** A contract names the rule by one of these. */
  public enum Choice {
    MOST_FREQUENT,
    LONGEST,
    LATEST,
    SOURCE
  }

  static GoldenRule read(Node node) {
    boolean isMap = node.kind() == Node.Kind.MAP && node.entries().size() == 1;
    Node.Entry entry = isMap ? node.entries().iterator().next() : new Node.Entry(node, node);
    Choice choice = entry.key().oneOf("rule", Choice.class);
    List<Node> operands = isMap ? entry.value().oneOrMore() : List.of();
    if (isMap != (choice == Choice.LATEST || choice == Choice.SOURCE)
        || (choice == Choice.LATEST && operands.size() > 1)) {
      throw node.expected("most_frequent, longest, {latest: COLUMN} or {source: [BEST, NEXT]}");
    }
    return new GoldenRule(choice, operands);
  }
}
