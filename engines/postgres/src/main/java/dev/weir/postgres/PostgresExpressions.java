package dev.weir.postgres;

import static dev.weir.postgres.PostgresSyntax.join;
import static dev.weir.postgres.TypedSql.condition;

import dev.weir.core.Names;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Dialect;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Prints expressions over one relation's rows, or throws {@link PostgresLimitException}. */
record PostgresExpressions(Input input) implements Expr.Visitor<TypedSql> {

  /** Supplies what expressions read: columns, users' SQL and other relations. */
  interface Input {
    TypedSql column(String name);

    TypedSql userSql(String text);

    TypedSql lookup(List<TypedSql> keys, Relation relation);

    /** Returns an aggregate of the rows that share these keys with a row. */
    TypedSql ofGroup(Expr aggregate, List<Expr> keys);
  }

  TypedSql print(Expr expr) {
    return expr.accept(this);
  }

  private List<TypedSql> print(List<Expr> operands) {
    return operands.stream().map(this::print).toList();
  }

  @Override
  public TypedSql column(Expr.Column column) {
    return input.column(column.name());
  }

  /** Each literal has a cast, since a query cannot group by a bare constant. */
  @Override
  public TypedSql literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return new TypedSql("NULL", TypedSql.UNKNOWN);
    }
    if (value instanceof BigDecimal number) {
      BigDecimal plain = number.setScale(Math.max(0, number.scale()));
      Type type =
          UnboundedDecimal.decimalOrOpen(Math.max(plain.precision(), plain.scale()), plain.scale());
      return plain.scale() == 0 && plain.precision() < 19
          ? print(Sql.literal(plain.longValue()))
          : new TypedSql(plain.toPlainString(), type).as(type);
    }
    String text = literal.text();
    if (text.indexOf(0) >= 0
        || (value instanceof java.time.temporal.Temporal
            && !text.matches("(?!0000)[0-9]{4}-[^.]*(?:[.][0-9]{1,6}(?![0-9]).*)?"))) {
      throw new PostgresLimitException("hold one of the listed values");
    }
    Type type = literal.type();
    if (type == null) {
      throw new PostgresLimitException("run Java code");
    }
    return new TypedSql(PostgresSyntax.literal(text), type).as(type);
  }

  @Override
  public TypedSql call(Expr.Call call) {
    return switch (call.fn()) {
      case EQ, NE, LT, LE, GT, GE, SAME ->
          condition(infix(call, TypedSql.comparable(print(call.operands()))));
      case AND, OR -> condition(infix(call, print(call.operands())));
      case NOT -> condition("NOT " + first(call));
      case IS_NULL -> condition(first(call) + " IS NULL");
      case IS_NAN -> condition(first(call).as(Type.DOUBLE) + " = 'NaN'");
      case IS_FINITE ->
          condition(
              first(call).type().isTime()
                  ? "isfinite(" + first(call) + ")"
                  : "abs(" + first(call).as(Type.DOUBLE) + ") < 'Infinity'");
      case IN -> among(call.operands());
      case IF -> {
        List<TypedSql> results = TypedSql.alike(print(call.operands().subList(1, 3)));
        yield new TypedSql(
            "CASE WHEN " + first(call) + " THEN " + join(" ELSE ", results) + " END",
            results.get(0).type());
      }
      case COALESCE -> {
        List<TypedSql> operands = TypedSql.alike(print(call.operands()));
        yield new TypedSql("coalesce(" + join(", ", operands) + ")", operands.get(0).type());
      }
      case ADD, SUBTRACT, MULTIPLY -> arithmetic(call);
      case DIVIDE -> {
        TypedSql divisor = print(call.operands().get(1)).as(Type.DOUBLE);
        yield new TypedSql(
            "(" + first(call).as(Type.DOUBLE) + " / nullif(" + divisor + ", 0))", Type.DOUBLE);
      }
      case ABS -> new TypedSql("abs(" + first(call) + ")", first(call).type());
      case SQRT -> new TypedSql("sqrt(" + first(call).as(Type.DOUBLE) + ")", Type.DOUBLE);
      case EPOCH_MICROS ->
          new TypedSql("(extract(epoch FROM " + first(call) + ") * 1000000)::bigint", Type.BIGINT);
      case LIKE -> condition(join(" LIKE ", print(call.operands())) + " ESCAPE ''");
      case LENGTH -> new TypedSql("length(" + first(call) + ")", Type.INT);
      case TRIM -> new TypedSql("btrim(" + first(call) + ", ' \t\r\n\u00A0')", Type.TEXT);
      case REPLACE ->
          new TypedSql("replace(" + join(", ", print(call.operands())) + ")", Type.TEXT);
      case FULL_MATCH ->
          PostgresRegex.search(first(call), "\\A(?:" + call.constant(String.class) + ")\\Z");
      case SEARCH -> PostgresRegex.search(first(call), call.constant(String.class));
      case LIST -> {
        List<TypedSql> elements = TypedSql.alike(print(call.operands()));
        yield new TypedSql(
            "ARRAY[" + join(", ", elements) + "]", Type.list(elements.get(0).type()));
      }
      case SIZE -> new TypedSql("cardinality(" + first(call) + ")", Type.INT);
      case EXPLODE -> new TypedSql("unnest(" + first(call) + ")", first(call).type().element());
      case TEST -> throw new PostgresLimitException("run Java code");
      // Leaving an operation out is safe: the embedded engine then computes it.
      default -> throw new PostgresLimitException("compute " + Names.of(call.fn()));
    };
  }

  private TypedSql first(Expr.Call call) {
    return print(call.operands().get(0));
  }

  private static String infix(Expr.Call call, List<TypedSql> operands) {
    return join(" " + Dialect.operator(call.fn()) + " ", operands);
  }

  private TypedSql among(List<Expr> operands) {
    List<Expr> members = operands.subList(1, operands.size());
    if (operands.get(0) instanceof Expr.Call lower && lower.fn() == Fn.LOWER) {
      return condition(lowered(first(lower), members) + " IN (" + join(", ", print(members)) + ")");
    }
    List<TypedSql> all = TypedSql.comparable(print(operands));
    return condition(all.get(0) + " IN (" + join(", ", all.subList(1, all.size())) + ")");
  }

  /** PostgreSQL's own lower() depends on the locale. Only letters of the members matter here. */
  private String lowered(TypedSql text, List<Expr> members) {
    BitSet wanted = new BitSet();
    for (Expr member : members) {
      if (!(member instanceof Expr.Literal literal)) {
        throw new PostgresLimitException("compute lower");
      }
      String.valueOf(literal.value()).codePoints().forEach(wanted::set);
    }
    int[] capitals =
        IntStream.range(0, 0x20000)
            .filter(c -> Character.toLowerCase(c) != c && wanted.get(Character.toLowerCase(c)))
            .toArray();
    int[] small = IntStream.of(capitals).map(Character::toLowerCase).toArray();
    List<Expr> letters =
        List.of(
            Sql.literal(new String(capitals, 0, capitals.length)),
            Sql.literal(new String(small, 0, small.length)));
    return "translate(" + text + ", " + join(", ", print(letters)) + ")";
  }

  private TypedSql arithmetic(Expr.Call call) {
    List<TypedSql> operands = TypedSql.alike(print(call.operands()));
    Type type = operands.get(0).type();
    if (!type.isNumber()) {
      throw new PostgresLimitException("calculate with " + type);
    }
    return new TypedSql(
        "(" + infix(call, operands) + ")",
        type.kind() == Type.Kind.DECIMAL ? UnboundedDecimal.TYPE : type);
  }

  @Override
  public TypedSql cast(Expr.Cast cast) {
    if (cast.type().equals(Type.DOUBLE)
        && cast.value() instanceof Expr.Cast spelled
        && spelled.type().isText()) {
      TypedSql number = print(spelled.value());
      if (number.type().isFloating()) {
        // The digits are the same as elsewhere, though their spelling is not.
        return number.as(Type.TEXT).as(Type.DOUBLE);
      }
    }
    return print(cast.value()).cast(cast.type());
  }

  @Override
  public TypedSql struct(Expr.Struct struct) {
    throw new PostgresLimitException("hold a struct");
  }

  @Override
  public TypedSql aggregate(Expr.Aggregate aggregate) {
    return PostgresAggregates.print(aggregate, print(aggregate.operands()), "");
  }

  @Override
  public TypedSql window(Expr.Window window) {
    Expr.Aggregate aggregate = (Expr.Aggregate) window.aggregate();
    if (aggregate.agg() == Agg.INTERPOLATED_QUANTILE && window.order().isEmpty()) {
      // PostgreSQL has no percentile over a window.
      return input.ofGroup(aggregate, window.partition());
    }

    String keys = clause("PARTITION BY", window.partition()) + clause("ORDER BY", window.order());
    String over = " OVER (" + keys + window.frame().sql + ")";
    return PostgresAggregates.print(aggregate, print(aggregate.operands()), over);
  }

  /** Prints nothing if there are no keys. Nulls sort last by default. */
  String clause(String keyword, List<Expr> keys) {
    return keys.isEmpty() ? "" : " " + keyword + " " + join(", ", print(keys));
  }

  @Override
  public TypedSql lookup(Expr.Lookup lookup) {
    return input.lookup(print(lookup.operands()), lookup.keys());
  }

  @Override
  public TypedSql userSql(Expr.UserSql sql) {
    return input.userSql(sql.text());
  }
}
