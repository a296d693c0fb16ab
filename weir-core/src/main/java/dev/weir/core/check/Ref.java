package dev.weir.core.check;

import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Points from an argument at a column, a table or SQL, which must be known before a check runs. */
public sealed interface Ref {
  /** Returns the place where the contract gives it. */
  Node node();

  /**
   * Names a column of the table being checked.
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

  /** Names a column of any table, written {@code table.column}, or a whole table. */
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
        throw ParsedUserSql.unknownTable(node, table, known);
      }
      return table;
    }

    @Override
    public String toString() {
      return node.text();
    }
  }

  /**
   * Holds SQL that a user wrote: a whole query, or an expression over one row.
   *
   * @param arguments what its placeholders stand for: each a {@link Ref}, a {@link Node} or a list
   *     of nodes
   */
  record Code(Node node, boolean isQuery, Map<String, Object> arguments) implements Ref {
    public static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z_]\\w*)}");

    /** This table name replaces {@code {batch}}, the rows being checked. */
    static final String BATCH_TABLE = Position.RESERVED_PREFIX + "batch";

    public static Code of(Node node, boolean isQuery) {
      if (node.text().isBlank()) {
        throw node.expected("SQL");
      }
      return new Code(node, isQuery, Map.of());
    }

    public Code with(Map<String, Object> values) {
      return new Code(node, isQuery, values);
    }

    /** Returns the SQL to run. The dialect quotes each argument, so that none can become code. */
    String sql(Engine engine) {
      Map<String, Object> all = new HashMap<>(arguments);
      all.put("batch", BATCH_TABLE);
      return fill(
          node.text(), all, value -> value instanceof String name ? name : quoted(value, engine));
    }

    /** Returns the SQL as a whole query, which an engine can parse. */
    String asQuery(Engine engine) {
      return isQuery ? sql(engine) : "SELECT (" + sql(engine) + "\n)";
    }

    public ClockUse clockUse(Engine engine) {
      return engine.clockUse(asQuery(engine));
    }

    /** Replaces those placeholders that have a value. */
    public static String fill(
        String text, Map<String, Object> values, Function<Object, String> spell) {
      return PLACEHOLDER
          .matcher(text)
          .replaceAll(
              found -> {
                Object value = values.get(found.group(1));
                return Matcher.quoteReplacement(value == null ? found.group() : spell.apply(value));
              });
    }

    private static String quoted(Object value, Engine engine) {
      if (value instanceof List<?> items) {
        return items.isEmpty()
            ? "(NULL)"
            : items.stream()
                .map(item -> quoted(item, engine))
                .collect(Collectors.joining(", ", "(", ")"));
      }
      if (!(value instanceof Node literal)) {
        return engine.print(Sql.column(value.toString()));
      }
      return engine.print(
          switch (literal.kind()) {
            case NUMBER -> Sql.literal(literal.number());
            case BOOLEAN -> Sql.literal(literal.bool());
            case NULL -> Sql.NULL;
            case TEXT, LIST, MAP -> Sql.literal(literal.text());
          });
    }

    @Override
    public String toString() {
      return node.written().strip().replaceAll("\\s+", " ");
    }
  }
}
