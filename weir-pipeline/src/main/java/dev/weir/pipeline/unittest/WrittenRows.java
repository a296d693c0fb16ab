package dev.weir.pipeline.unittest;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Rows as a test writes them.
 *
 * @param columns the first mention of each column that some row names
 * @param rows each with its values by column, in any case of letters
 */
record WrittenRows(Node place, List<Node> columns, List<Map<String, Node>> rows) {
  /** The rows reach the engine as literals, and it takes long to plan a query with many. */
  private static final int MOST_VALUES = 50_000;

  static WrittenRows read(Node place, Node list) {
    if (list.kind() != Node.Kind.LIST) {
      throw list.expected("a list of rows such as [{id: 1}], or [] for none");
    }
    Map<String, Node> columns = new LinkedHashMap<>();
    List<Map<String, Node>> rows = new ArrayList<>();
    for (Node item : list.items()) {
      if (item.kind() != Node.Kind.MAP) {
        throw item.expected("a row such as {id: 1}");
      }
      Map<String, Node> row = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (Node.Entry cell : item.entries()) {
        requireColumn(cell);
        if (row.put(cell.name(), cell.value()) != null) {
          throw cell.key().error("the row names '%s' twice, in other letter case.", cell.name());
        }
        columns.putIfAbsent(cell.name().toLowerCase(Locale.ROOT), cell.key());
      }
      rows.add(row);
    }
    if ((long) rows.size() * Math.max(1, columns.size()) > MOST_VALUES) {
      throw place.error(
          "these rows hold over %s. Keep those that the test is about.",
          Plural.of(MOST_VALUES, "value"));
    }
    return new WrittenRows(place, List.copyOf(columns.values()), rows);
  }

  private static void requireColumn(Node.Entry cell) {
    if (cell.name().isBlank() || Position.isReserved(cell.name())) {
      throw cell.key()
          .error("a column's name cannot be empty or start with %s.", Position.RESERVED_PREFIX);
    }
    // Between braces, YAML takes what follows a comma for a further key, and so too id:1.
    if (cell.value().isNull() && cell.value().spelling().isEmpty()) {
      throw cell.key()
          .error(
              "'%s' has no value. Write null for none, put a space after each colon, and put a"
                  + " value that holds a comma in quotes.",
              cell.name());
    }
  }

  /** Returns a column's value in each row. It is a null node where the row leaves it out. */
  List<Node> values(String column) {
    Node absent = Node.scalar(place.location(), Node.Kind.NULL, "");
    return Lists.map(rows, row -> row.getOrDefault(column, absent));
  }

  /**
   * Refuses a likely slip in a table whose columns nothing lists: a column that nothing reads, and
   * whose name is near to one that is {@code needed} and left out.
   */
  void refuseNearMisses(List<String> needed, Predicate<String> isRead) {
    List<String> leftOut =
        Lists.filter(needed, name -> rows.stream().noneMatch(row -> row.containsKey(name)));
    for (Node column : Lists.filter(columns, each -> !isRead.test(each.text()))) {
      Optional<String> near = Lists.find(leftOut, name -> isSlip(column.text(), name));
      if (near.isPresent()) {
        throw column.error(
            "nothing reads the column '%s', and no row gives '%s'. Correct the name, or add %<s:"
                + " null to a row.",
            column, near.get());
      }
    }
  }

  /** A name with a further word, as order_id is beside id, is more likely another column's. */
  private static boolean isSlip(String written, String needed) {
    return Math.abs(Names.letters(written).length() - Names.letters(needed).length()) <= 1
        && Names.mayBeRenamed(written, needed);
  }

  /** Returns the field that a named column stands for, or throws with the nearest name. */
  static Field require(Node column, String table, Schema schema) {
    return find(column.text(), schema)
        .orElseThrow(
            () ->
                column.error(
                    "%s has no column '%s'. %s",
                    table, column, Names.suggest(column.text(), schema.names())));
  }

  /** Finds a column as SQL does, whatever the case of its letters. */
  static Optional<Field> find(String column, Schema schema) {
    return Lists.find(schema.fields(), field -> field.name().equalsIgnoreCase(column));
  }

  /** Returns these rows as a relation with {@link Position#COLUMN}, given each field's values. */
  Relation relation(Schema schema, Function<Field, List<Expr>> valuesOf) {
    Schema positioned = schema.with(Position.FIELD);
    if (rows.isEmpty()) {
      return new Relation.Empty(positioned);
    }
    List<List<Expr>> byColumn = Lists.map(schema.fields(), valuesOf);
    List<Expr> structs = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      int row = i;
      List<Expr> position = List.of(Sql.literal(row + 1).cast(Position.FIELD.type()));
      structs.add(
          new Expr.Struct(
              positioned.names(),
              Sql.concat(Lists.map(byColumn, column -> column.get(row)), position)));
    }
    String each = Sql.keyName(0);
    // Counting no rows gives the one row from which all engines can select constants.
    return new Relation.Empty(Schema.of(Position.FIELD))
        .select(Sql.COUNT_ROWS.as(each))
        .select(Sql.call(Fn.EXPLODE, new Expr.Call(Fn.LIST, structs)).as(each))
        .select(Lists.map(positioned.names(), name -> Sql.field(Sql.column(each), name).as(name)));
  }
}
