package dev.weir.postgres;

import dev.weir.core.pushdown.RemoteDatabase.Column;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.stream.Collectors;

/** Spells names, texts and lists in PostgreSQL's SQL. */
final class PostgresSyntax {
  private PostgresSyntax() {}

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns a literal that means the same whatever {@code standard_conforming_strings} says. */
  static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  static String join(String separator, List<?> parts) {
    return parts.stream().map(String::valueOf).collect(Collectors.joining(separator));
  }

  /** Describes a column that our own SQL computes, and that therefore has its type already. */
  static Column computed(String name, Type type) {
    String cast = type.isText() ? "::text" : type.equals(Type.list(Type.TEXT)) ? "::text[]" : "";
    return new Column(name, type, sql -> sql + cast);
  }
}
