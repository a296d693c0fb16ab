package dev.weir.core.check;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Position;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An argument that points at something, which the framework must know of before a check runs. */
public sealed interface Ref {
  /** Where the contract gives it. */
  Node node();

  /**
   * A column of the table being checked.
   *
   * @param asText whether the check reads it as text, and so as it was delivered
   */
  record Column(Node node, boolean asText) implements Ref {
    public String name() {
      return node.text();
    }

    @Override
    public String toString() {
      return name();
    }
  }

  /** A column of any table, written {@code table.column}; or a whole table, with no column. */
  record Other(Node node, String table, @Nullable String column) implements Ref {
    public static Other column(Node node) {
      String[] parts = node.text().split("\\.", 2);
      if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
        throw node.expected("a table and its column, such as customers.customer_id");
      }
      return new Other(node, parts[0], parts[1]);
    }

    String tableAmong(Set<String> known) {
      if (!known.contains(table)) {
        throw UserCode.unknownTable(node, table, known);
      }
      return table;
    }

    @Override
    public String toString() {
      return node.text();
    }
  }

  /** SQL that a user wrote: a whole query, or an expression over one row. */
  record Code(Node node, boolean isQuery) implements Ref {
    /** Stands in a query for the rows being checked. */
    public static final String BATCH = "{batch}";

    static final String BATCH_TABLE = Position.RESERVED_PREFIX + "batch";

    public static Code of(Node node, boolean isQuery) {
      if (node.text().isBlank()) {
        throw node.expected("SQL");
      }
      return new Code(node, isQuery);
    }

    /** The SQL as an engine runs it. */
    public String sql() {
      return node.text().replace(BATCH, BATCH_TABLE);
    }

    @Override
    public String toString() {
      return node.text().strip().replaceAll("\\s+", " ");
    }
  }
}
