package dev.weir.duckdb;

import static dev.weir.duckdb.DuckDbQueryInspector.word;

import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds where users' SQL reads the clock, and sets the time that it sees. A macro hides the
 * built-in function of its name, and DuckDB turns keywords such as {@code current_date} into calls
 * of these functions, so no SQL is rewritten.
 */
final class DuckDbClock {
  /** Maps each function that reads the clock to what it gives at the moment {@code $}. */
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "now", "() AS $",
          "get_current_timestamp", "() AS $",
          "transaction_timestamp", "() AS $",
          "current_localtimestamp", "() AS $::TIMESTAMP",
          "get_current_time", "() AS $::TIMETZ",
          "current_localtime", "() AS $::TIMESTAMP::TIME",
          "current_date", "() AS $::DATE",
          "today", "() AS $::DATE",
          "age", "(a) AS system.main.age($::DATE, a), (a, b) AS system.main.age(a, b)");

  /** DuckDB turns these built-in macros and keywords into calls of those functions. */
  private static final Set<String> MACROS =
      Set.of("ago", "pg_conf_load_time", "pg_postmaster_start_time");

  private static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");
  private static final Set<String> DAILY = Set.of("current_date", "today", "age");

  private final Consumer<String> execute;
  private @Nullable Instant time;

  DuckDbClock(Consumer<String> execute) {
    this.execute = execute;
  }

  /** Returns the finest use of the clock in a parse tree. */
  static ClockUse useIn(Node tree) {
    if (tree.kind() == Node.Kind.LIST) {
      return finest(tree.items());
    }
    if (tree.kind() != Node.Kind.MAP) {
      return ClockUse.NONE;
    }
    boolean isCastToDate =
        tree.get("cast_type").filter(type -> word(type, "id").equals("date")).isPresent();
    if (isCastToDate && isNow(tree.require("child"))) {
      return ClockUse.DAY;
    }
    return ownUse(tree).or(finest(tree.members().values()));
  }

  private static ClockUse finest(Collection<Node> trees) {
    return trees.stream().map(DuckDbClock::useIn).reduce(ClockUse.NONE, ClockUse::or);
  }

  private static boolean isNow(Node node) {
    return ownUse(node) != ClockUse.NONE && !node.has("children");
  }

  private static ClockUse ownUse(Node node) {
    String name = word(node, "function_name");
    boolean reads = FUNCTIONS.containsKey(name) || MACROS.contains(name);
    if (word(node, "type").equals("column_ref")) {
      List<Node> parts = node.require("column_names").items();
      name = parts.get(parts.size() - 1).text().toLowerCase(Locale.ROOT);
      reads = KEYWORDS.contains(name);
    } else if (name.equals("age")) {
      reads = node.items("children").size() < 2;
    }
    return !reads ? ClockUse.NONE : DAILY.contains(name) ? ClockUse.DAY : ClockUse.MOMENT;
  }

  void set(Instant now) {
    if (!now.equals(time)) {
      String moment = "'" + now + "'::TIMESTAMPTZ";
      StringJoiner macros = new StringJoiner("; ");
      FUNCTIONS.forEach(
          (name, body) ->
              macros.add("CREATE OR REPLACE MACRO \"" + name + '"' + body.replace("$", moment)));
      execute.accept(macros.toString());
      time = now;
    }
  }
}
