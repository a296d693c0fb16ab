package dev.weir.core.gate;

import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Checks a table or a query of a database in one read-only snapshot. The checks run inside
 * PostgreSQL, and on the session's engine for any other database. Implementations are found by
 * {@link java.util.ServiceLoader}.
 */
public interface DatabaseCheck {
  /**
   * Checks read the tables in {@code given} first, then the database's own, then {@code fallback}.
   *
   * @param connection as {@code weir.yml} spells one; see {@link #connection}
   */
  Verdict run(
      EngineSession session,
      Node connection,
      Environment environment,
      Selection rows,
      Contract contract,
      Tables given,
      Tables fallback);

  /** Returns the rows that a contract's {@code from} names, if they are a database's. */
  Optional<Selection> sourceOf(Contract contract);

  record Selection(String text, boolean isQuery) {
    /** Selects a table that is named as in SQL, such as {@code public.orders}. */
    public static Selection table(String name) {
      return new Selection(name, false);
    }

    public static Selection query(String sql) {
      return new Selection(sql, true);
    }
  }

  /**
   * Makes a connection from a JDBC or {@code postgresql://} URL, with the driver's properties such
   * as {@code user}.
   */
  static Node connection(String url, Map<String, String> properties) {
    List<Node.Entry> own = new ArrayList<>(List.of(new Node.Entry(text("url"), text(url))));
    List<Node.Entry> drivers = new ArrayList<>();
    properties.forEach(
        (name, value) ->
            (name.equals("query_timeout") ? own : drivers)
                .add(new Node.Entry(text(name), text(value))));
    own.add(new Node.Entry(text("properties"), map(drivers)));
    return map(own);
  }

  private static Node map(List<Node.Entry> entries) {
    return Node.map("the connection", entries);
  }

  private static Node text(String text) {
    return Node.scalar("the connection", Node.Kind.TEXT, text);
  }

  static DatabaseCheck find() {
    return ServiceLoader.load(DatabaseCheck.class, DatabaseCheck.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                WeirException.couldNotRun("To check a database, add weir-jdbc to the class path."));
  }
}
