package dev.weir.postgres;

import static dev.weir.postgres.PostgresSyntax.computed;
import static dev.weir.postgres.PostgresSyntax.join;
import static dev.weir.postgres.PostgresSyntax.quoted;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineException;
import dev.weir.core.pushdown.RemoteDatabase;
import dev.weir.core.pushdown.RemoteDatabase.Column;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Prints relations as PostgreSQL's SQL, or throws {@link PostgresLimitException}. A column that is
 * only passed on keeps its own type and collation, so that users' SQL finds it as it is in their
 * table.
 */
final class PostgresDialect {
  private static final String SOURCE = Position.RESERVED_PREFIX + "t";

  private final RemoteDatabase database;
  private final Function<String, Map<String, Relation>> tablesOf;
  private final Map<Relation, Query> own = new HashMap<>();
  private final Map<String, List<Column>> described = new HashMap<>();

  record Query(String sql, List<Column> columns) {
    /** Returns the query with each column converted to its {@link Column#type}. */
    Query converted() {
      String items =
          Lists.join(
              ", ",
              columns,
              each -> TypedSql.read(each, quoted(each.name())) + " AS " + quoted(each.name()));
      return new Query(
          "SELECT " + items + " FROM (" + sql + ") AS " + SOURCE,
          Lists.map(columns, column -> computed(column.name(), column.type())));
    }
  }

  /** Takes a way to find the bound tables that a user's query reads, by name. */
  PostgresDialect(RemoteDatabase database, Function<String, Map<String, Relation>> tablesOf) {
    this.database = database;
    this.tablesOf = tablesOf;
  }

  /** Returns a relation that stands for a query of the database. */
  Relation adopt(Query query) {
    Relation relation = new Relation.UserQuery(query.sql());
    own.put(relation, query);
    return relation;
  }

  boolean isAdopted(Relation relation) {
    return own.containsKey(relation);
  }

  Query print(Relation relation) {
    if (relation instanceof Select select) {
      return new SelectPrinter(select).print();
    }
    if (relation instanceof Relation.UserQuery query) {
      return isAdopted(query) ? requireNonNull(own.get(query)) : userQuery(query.text());
    }
    if (relation instanceof Relation.Union union) {
      return union(Lists.map(union.parts(), part -> print(part).converted()));
    }
    if (relation instanceof Relation.LeftJoin join) {
      return leftJoin(
          print(join.left()).converted(), print(join.right()).converted(), join.using());
    }
    if (relation instanceof Relation.Empty empty) {
      List<Field> fields = empty.schema().fields();
      String nulls =
          Lists.join(
              ", ",
              fields,
              field -> "NULL::" + TypedSql.name(field.type()) + " AS " + quoted(field.name()));
      return new Query(
          "SELECT " + nulls + " WHERE false",
          Lists.map(fields, field -> computed(field.name(), field.type())));
    }
    throw new PostgresLimitException("read a table that is not in the database");
  }

  private static Query union(List<Query> parts) {
    List<Column> columns = new ArrayList<>();
    for (Column first : parts.get(0).columns()) {
      Stream<Type> types = parts.stream().map(part -> part.columns().get(columns.size()).type());
      columns.add(computed(first.name(), types.reduce(TypedSql::common).orElseThrow()));
    }
    return new Query(
        join(" UNION ALL ", Lists.map(parts, part -> "(" + part.sql() + ")")), columns);
  }

  private static Query leftJoin(Query left, Query right, List<String> using) {
    List<Column> columns =
        Sql.concat(
            left.columns(),
            Lists.filter(right.columns(), column -> !using.contains(column.name())));
    return new Query(
        "SELECT %s FROM (%s) AS l LEFT JOIN (%s) AS r USING (%s)"
            .formatted(
                Lists.join(", ", columns, column -> quoted(column.name())),
                left.sql(),
                right.sql(),
                Lists.join(", ", using, PostgresSyntax::quoted)),
        columns);
  }

  private Query userQuery(String text) {
    String sql = with(text) + "SELECT * FROM (" + text + "\n) AS q";
    Set<String> taken = new HashSet<>();
    List<Column> columns = new ArrayList<>();
    for (Column column : describe(sql)) {
      String name = taken.add(column.name()) ? column.name() : column.name() + "_" + columns.size();
      columns.add(new Column(name, column.type(), column.conversion()));
    }
    return new Query(
        sql + "(" + Lists.join(", ", columns, column -> quoted(column.name())) + ")", columns);
  }

  /** Binds tables for one piece of a user's SQL, since a read-only transaction can make no view. */
  private String with(String query) {
    StringJoiner tables = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    tablesOf
        .apply(query)
        .forEach(
            (name, rows) -> {
              String sql = print(rows).sql();
              Stream.of(name, name.toLowerCase(Locale.ROOT))
                  .distinct()
                  .forEach(spelling -> tables.add(quoted(spelling) + " AS (" + sql + ")"));
            });
    return tables.toString();
  }

  private List<Column> describe(String sql) {
    try {
      return described.computeIfAbsent(sql, database::describe);
    } catch (EngineException e) {
      throw e.fault() == EngineException.Fault.MACHINE ? e : new PostgresLimitException(e);
    }
  }

  /** Prints one SELECT, and collects the joins that its expressions need. */
  private final class SelectPrinter implements PostgresExpressions.Input {
    private final Select select;
    private final Query source;
    private final PostgresExpressions expressions = new PostgresExpressions(this);
    private final Map<List<Object>, String> aliases = new HashMap<>();
    private final StringBuilder joins = new StringBuilder();

    SelectPrinter(Select select) {
      this.select = select;
      this.source = PostgresDialect.this.print(select.source());
    }

    Query print() {
      List<Column> columns =
          new ArrayList<>(select.items().isEmpty() ? source.columns() : List.of());
      StringJoiner items = new StringJoiner(", ").setEmptyValue(SOURCE + ".*");
      for (Select.Item item : select.items()) {
        if (item.value() instanceof Expr.Column passed && select.groups().isEmpty()) {
          Column column = find(passed.name());
          items.add(SOURCE + "." + quoted(column.name()) + " AS " + quoted(item.name()));
          columns.add(new Column(item.name(), column.type(), column.conversion()));
        } else {
          TypedSql value = expressions.print(item.value());
          items.add(value + " AS " + quoted(item.name()));
          columns.add(computed(item.name(), value.type()));
        }
      }
      String rest =
          (select.filter().equals(Sql.TRUE) ? "" : " WHERE " + expressions.print(select.filter()))
              + expressions.clause("GROUP BY", select.groups())
              + expressions.clause(
                  "ORDER BY",
                  Lists.map(select.order(), key -> RelationRewriter.unaliased(key, select)))
              + (select.limit() < 0 ? "" : " LIMIT " + select.limit());
      return new Query("SELECT " + items + " FROM " + from() + joins + rest, columns);
    }

    private String from() {
      return "(" + source.sql() + ") AS " + SOURCE;
    }

    private Column find(String name) {
      return Lists.find(source.columns(), column -> column.name().equals(name))
          .orElseThrow(() -> new PostgresLimitException("find the column " + name));
    }

    @Override
    public TypedSql column(String name) {
      return TypedSql.read(find(name), SOURCE + "." + quoted(name));
    }

    @Override
    public TypedSql userSql(String text) {
      String bare = "(" + text + "\n)";
      String tables = with("SELECT " + bare);
      String sql = tables.isEmpty() ? bare : "(" + tables + "SELECT " + bare + ")";
      return TypedSql.read(describe("SELECT " + sql + " FROM " + from()).get(0), sql);
    }

    /** Uses a join, since IN reads all keys again for each row once they outgrow work_mem. */
    @Override
    public TypedSql lookup(List<TypedSql> keys, Relation relation) {
      return TypedSql.condition(joined(keys, relation) + "_0 IS NOT NULL");
    }

    @Override
    public TypedSql ofGroup(Expr aggregate, List<Expr> partition) {
      List<Expr> keys = Sql.concat(partition, List.of(Sql.TRUE));
      Relation groups =
          select
              .source()
              .where(select.filter())
              .select(Sql.asKeys(Sql.concat(keys, List.of(aggregate))))
              .groupBy(keys);
      return new TypedSql(
          joined(Lists.map(keys, expressions::print), groups) + "_" + keys.size(),
          expressions.print(aggregate).type());
    }

    /**
     * Joins a relation by its first columns, and returns what its columns' names start with.
     * Several keys go into arrays, where null equals null and they can still be hashed.
     */
    private String joined(List<TypedSql> keys, Relation relation) {
      return aliases.computeIfAbsent(
          List.of(keys, relation),
          unused -> {
            Query found = PostgresDialect.this.print(relation);
            String alias = Position.RESERVED_PREFIX + "found" + aliases.size();
            StringJoiner items = new StringJoiner(", ");
            StringJoiner on = new StringJoiner(" AND ");
            for (int i = 0; i < found.columns().size(); i++) {
              Column column = found.columns().get(i);
              TypedSql theirs = TypedSql.read(column, quoted(column.name()));
              String item = theirs.sql();
              if (i < keys.size()) {
                List<TypedSql> sides = TypedSql.comparable(List.of(keys.get(i), theirs));
                String wrapped = keys.size() == 1 ? "%s" : "ARRAY[%s]";
                item = wrapped.formatted(sides.get(1));
                on.add(wrapped.formatted(sides.get(0)) + " = " + alias + "_" + i);
              }
              items.add(item + " AS " + alias + "_" + i);
            }
            joins.append(
                " LEFT JOIN (SELECT DISTINCT %s FROM (%s) AS k) AS %s ON %s"
                    .formatted(items, found.sql(), alias, on));
            return alias;
          });
    }
  }
}
