package dev.weir.duckdb;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;

/** Reads DuckDB's names of types. */
final class DuckDbTypes {
  private DuckDbTypes() {}

  static Type read(String name) {
    if (name.endsWith("]")) {
      return Type.list(read(name.substring(0, name.lastIndexOf('['))));
    }
    if (name.startsWith("STRUCT(")) {
      List<String> members = arguments(name);
      // The members of an anonymous row have a type and no name.
      return members.stream().allMatch(member -> member.matches("(?s)(\".*\"|\\w+) .+"))
          ? Type.struct(members.stream().map(DuckDbTypes::field).toList())
          : Type.foreign(name);
    }
    if (name.startsWith("MAP(")) {
      List<String> entry = arguments(name);
      return Type.map(name, read(entry.get(0)), read(entry.get(1)));
    }
    if (name.startsWith("DECIMAL(")) {
      List<String> sizes = arguments(name);
      return Type.decimal(Integer.parseInt(sizes.get(0)), Integer.parseInt(sizes.get(1)));
    }
    return switch (name) {
      case "VARCHAR", "\"NULL\"", "NULL" -> Type.TEXT;
      case "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> Type.INT;
      case "BIGINT", "UINTEGER" -> Type.BIGINT;
      case "UBIGINT" -> Type.decimal(20, 0);
      case "HUGEINT" -> Type.decimal(Type.MAX_PRECISION, 0);
      case "FLOAT" -> Type.of(Type.Kind.FLOAT);
      case "DOUBLE" -> Type.DOUBLE;
      case "DATE" -> Type.DATE;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> Type.TIMESTAMP;
      case "TIMESTAMP_NS" -> Type.of(Type.Kind.TIMESTAMP_NS);
      case "TIMESTAMP WITH TIME ZONE" -> Type.TIMESTAMPTZ;
      default -> Type.foreign(name);
    };
  }

  private static Field field(String member) {
    if (!member.startsWith("\"")) {
      int space = member.indexOf(' ');
      return new Field(member.substring(0, space), read(member.substring(space + 1)));
    }
    int close = member.replace("\"\"", "__").indexOf('"', 1);
    return new Field(
        member.substring(1, close).replace("\"\"", "\""), read(member.substring(close + 2)));
  }

  /** Splits the text in the outer brackets at the commas that are not nested or quoted. */
  private static List<String> arguments(String name) {
    List<String> arguments = new ArrayList<>();
    int start = name.indexOf('(') + 1;
    int depth = 0;
    boolean quoted = false;
    for (int at = start; at < name.length(); at++) {
      char next = name.charAt(at);
      quoted ^= next == '"';
      if (!quoted && depth == 0 && (next == ',' || next == ')')) {
        arguments.add(name.substring(start, at).strip());
        start = at + 1;
      } else if (!quoted) {
        depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      }
    }
    return arguments;
  }
}
