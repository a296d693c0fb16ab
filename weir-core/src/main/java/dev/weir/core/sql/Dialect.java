package dev.weir.core.sql;

import dev.weir.core.Lists;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints the SQL tree. It knows what all engines share, and a subclass adds its engine's own. */
public abstract class Dialect implements Expr.Visitor<String>, Relation.Visitor<String> {
  /** Quotes a name. */
  public abstract String name(String name);

  public abstract String type(Type type);

  public final String print(Expr expr) {
    return expr.accept(this);
  }

  public final String print(Relation relation) {
    return relation.accept(this);
  }

  protected final String join(String separator, List<Expr> operands) {
    StringJoiner joined = new StringJoiner(separator);
    operands.forEach(operand -> joined.add(print(operand)));
    return joined.toString();
  }

  protected final String infix(String operator, List<Expr> operands) {
    return "(" + join(" " + operator + " ", operands) + ")";
  }

  protected final String function(String name, List<Expr> operands) {
    return name + "(" + join(", ", operands) + ")";
  }

  protected final String first(Expr.Call call) {
    return print(call.operands().get(0));
  }

  /** Returns the standard symbol of an infix operation. */
  public static String operator(Fn fn) {
    return switch (fn) {
      case EQ -> "=";
      case NE -> "<>";
      case LT -> "<";
      case LE -> "<=";
      case GT -> ">";
      case GE -> ">=";
      case SAME -> "IS NOT DISTINCT FROM";
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      default -> fn.name();
    };
  }

  /** Prints NOT, IS NULL, IN or IF, which all engines spell alike. */
  protected final String condition(Fn fn, List<Expr> operands) {
    String first = print(operands.get(0));
    List<Expr> rest = operands.subList(1, operands.size());
    return switch (fn) {
      case NOT -> "(NOT " + first + ")";
      case IS_NULL -> "(" + first + " IS NULL)";
      case IN -> "(" + first + " IN " + function("", rest) + ")";
      default -> "CASE WHEN " + first + " THEN " + join(" ELSE ", rest) + " END";
    };
  }

  @Override
  public String column(Expr.Column column) {
    return name(column.name());
  }

  @Override
  public String lookup(Expr.Lookup lookup) {
    List<Expr> keys = lookup.operands();
    if (keys.size() == 1) {
      return "coalesce(" + print(keys.get(0)) + " IN (" + print(lookup.keys()) + "), false)";
    }
    Expr same =
        Sql.and(
            IntStream.range(0, keys.size())
                .mapToObj(i -> Sql.call(Fn.SAME, Sql.column(Sql.keyName(i)), keys.get(i))));
    return "EXISTS (" + print(lookup.keys().where(same)) + ")";
  }

  @Override
  public String window(Expr.Window window) {

    return print(window.aggregate())
        + " OVER ("
        + (window.partition().isEmpty() ? "" : "PARTITION BY " + join(", ", window.partition()))
        + orderBy(window.order())
        + window.frame().sql
        + ")";
  }

  private String orderBy(List<Expr> keys) {
    return keys.isEmpty() ? "" : " ORDER BY " + join(" NULLS LAST, ", keys) + " NULLS LAST";
  }

  @Override
  public String userSql(Expr.UserSql sql) {
    // The line break ends a trailing comment.
    return "(" + sql.text() + "\n)";
  }

  @Override
  public String select(Select select) {
    StringJoiner items = new StringJoiner(", ").setEmptyValue("*");
    select.items().forEach(item -> items.add(print(item.value()) + " AS " + name(item.name())));
    StringBuilder sql =
        new StringBuilder("SELECT " + items + " FROM " + nested(select.source(), "t"));
    if (!select.filter().equals(Sql.TRUE)) {
      sql.append(" WHERE ").append(print(select.filter()));
    }
    if (!select.groups().isEmpty()) {
      sql.append(" GROUP BY ").append(join(", ", select.groups()));
    }
    sql.append(orderBy(select.order()));
    return select.limit() < 0 ? sql.toString() : sql + " LIMIT " + select.limit();
  }

  @Override
  public String union(Relation.Union union) {
    return Lists.join(" UNION ALL ", union.parts(), part -> "(" + print(part) + ")");
  }

  @Override
  public String leftJoin(Relation.LeftJoin join) {
    String using = function("USING ", Sql.columns(join.using()));
    return "SELECT * FROM %s LEFT JOIN %s %s"
        .formatted(nested(join.left(), "l"), nested(join.right(), "r"), using);
  }

  @Override
  public final String tableScan(TableScan scan) {
    return scan.isOnlyDataFiles() ? dataFiles(scan) : print(scan.overDataFiles());
  }

  /** Prints a scan that has no deletes, no partition values and no filter. */
  protected abstract String dataFiles(TableScan scan);

  @Override
  public String userQuery(Relation.UserQuery query) {
    return query.text() + "\n";
  }

  @Override
  public String empty(Relation.Empty empty) {
    return empty.schema().fields().stream()
        .map(field -> "CAST(NULL AS " + type(field.type()) + ") AS " + name(field.name()))
        .collect(Collectors.joining(", ", "SELECT ", " WHERE false"));
  }

  private String nested(Relation relation, String alias) {
    return "(" + print(relation) + ") AS " + name(Position.RESERVED_PREFIX + alias);
  }
}
