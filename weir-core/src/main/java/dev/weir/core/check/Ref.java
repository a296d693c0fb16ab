package dev.weir.core.check;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.SqlTokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
        throw node.error(ParsedUserSql.unknownTable(table, known));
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
      return PLACEHOLDER
          .matcher(node.text())
          .replaceAll(found -> Matcher.quoteReplacement(filled(found, engine)));
    }

    private String filled(MatchResult placeholder, Engine engine) {
      Object value =
          placeholder.group(1).equals("batch") ? BATCH_TABLE : arguments.get(placeholder.group(1));
      return value == null
          ? placeholder.group()
          : value instanceof String name ? name : quoted(value, engine);
    }

    /**
     * Returns where the user wrote what an engine has failed on, if it says that and it is here.
     */
    public Optional<SourceText.Place> placeOf(WeirException failure, Engine engine) {
      if (!(failure instanceof EngineException ofEngine)) {
        return Optional.empty();
      }
      SourceText sql = node.source().replace(PLACEHOLDER, found -> filled(found, engine));
      return ofEngine.offsetIn(sql.text(), isQuery).stream().mapToObj(sql::placeOf).findFirst();
    }

    /** Returns an engine's failure with its place in this SQL, and without variables' values. */
    public WeirException explain(WeirException failure, Engine engine) {
      WeirException hidden = failure.reworded(node::hideVariables);
      SourceText.Place place = placeOf(failure, engine).orElse(null);
      if (place == null) {
        return hidden;
      }
      UnaryOperator<String> located = message -> place.location() + ": " + place.within(message);
      String withoutData =
          "the SQL fails here, and the engine's message is hidden because it may quote a sensitive"
              + " value.";
      return hidden
          .reworded(located)
          .orWithoutData(new WeirException(failure.exitCode(), located.apply(withoutData), null))
          .at(place.location());
    }

    /** Returns an error at the place of an engine's failure, or else at the start of the SQL. */
    public WeirException error(WeirException failure, Engine engine, String message) {
      return placeOf(failure, engine)
          .map(place -> node.errorAt(place, message))
          .orElseGet(() -> node.error(message));
    }

    /**
     * Returns an error at the name of a table or a function, which a parse tree has no place for.
     */
    WeirException errorAtName(String name, String message) {
      SourceText sql = node.source();
      SqlTokens tokens = SqlTokens.of(sql.text());
      String first = name.replaceFirst("\\..*", "");
      List<Integer> uses =
          IntStream.range(0, tokens.size())
              .filter(
                  at ->
                      tokens.name(at).equalsIgnoreCase(name)
                          || tokens.name(at).equalsIgnoreCase(first))
              .boxed()
              .toList();
      return Lists.find(uses, at -> tokens.is(at - 1, "from", "join"))
          .or(() -> Lists.find(uses, at -> !tokens.is(at + 1, ".")))
          .map(at -> node.errorAt(sql.placeOf(tokens.get(at).start()), message))
          .orElseGet(() -> node.error(message));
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
