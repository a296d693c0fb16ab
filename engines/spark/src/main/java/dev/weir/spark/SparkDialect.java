package dev.weir.spark;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Dialect;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.JavaRegex;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints the SQL tree for a session from {@link SparkSessions}, one instance for each SELECT. */
final class SparkDialect extends Dialect {
  private static final String ITEM = Position.RESERVED_PREFIX + "item";

  private static final Set<Fn> MIXES_NUMBERS =
      Set.of(Fn.EQ, Fn.NE, Fn.LT, Fn.LE, Fn.GT, Fn.GE, Fn.SAME, Fn.ADD, Fn.SUBTRACT, Fn.MULTIPLY);

  private final DataFrameBuilder frames;
  private final SparkFunctions functions;
  private final SparkTypeResolver types;
  private final List<Expr> lookups;

  SparkDialect(DataFrameBuilder frames, SparkFunctions functions) {
    this(frames, functions, new Relation.Empty(Schema.NONE), List.of());
  }

  private SparkDialect(
      DataFrameBuilder frames, SparkFunctions functions, Relation source, List<Expr> lookups) {
    this.frames = frames;
    this.functions = functions;
    this.types = new SparkTypeResolver(frames, source);
    this.lookups = lookups;
  }

  @Override
  public String name(String name) {
    return quoted(name);
  }

  static String quoted(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  static String text(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  @Override
  public String type(Type type) {
    return SparkCasts.type(type);
  }

  @Override
  public String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null || value instanceof Boolean || value instanceof Long) {
      return "(" + value + ")";
    }
    if (value instanceof BigDecimal number) {
      BigDecimal plain = number.setScale(Math.max(0, number.scale()));
      return "(" + plain.toPlainString() + (plain.scale() == 0 ? ")" : "BD)");
    }
    if (value instanceof String string) {
      return text(string);
    }
    return "CAST(" + text(literal.text()) + " AS " + type(requireNonNull(literal.type())) + ")";
  }

  @Override
  public String call(Expr.Call call) {
    List<Expr> operands =
        MIXES_NUMBERS.contains(call.fn()) ? types.unified(call.operands()) : call.operands();
    return switch (call.fn()) {
      case EQ, NE, LT, LE, GT, GE, SAME, AND, OR, ADD, SUBTRACT, MULTIPLY ->
          infix(operator(call.fn()), operands);
      case NOT, IS_NULL, IN, IF -> condition(call.fn(), operands);
      case DIVIDE -> "try_divide(" + real(operands.get(0)) + ", " + real(operands.get(1)) + ")";
      case EPOCH_MICROS -> "unix_micros(CAST(" + first(call) + " AS TIMESTAMP_LTZ))";
      case HASH -> function("xxhash64", operands);
      // The hash passes over a null, so each operand says whether it is one.
      case DIGEST ->
          function(
              "xxhash64",
              operands.stream().flatMap(operand -> Stream.of(operand.isNull(), operand)).toList());
      case LIKE ->
          "(%s LIKE replace(%s, %s, %s))"
              .formatted(first(call), print(operands.get(1)), text("\\"), text("\\\\"));
      // Spark's isnan is false for null. In Spark, NaN equals itself and exceeds infinity.
      case IS_NAN -> "(" + first(call) + " = double('NaN'))";
      case IS_FINITE -> "(abs(" + real(operands.get(0)) + ") < double('Infinity'))";

      case COALESCE, ABS, SQRT, HEX, LENGTH, REPLACE, SIZE, MAP_ENTRIES, EXPLODE ->
          function(Names.of(call.fn()), operands);
      case STARTS_WITH -> function("startswith", operands);
      case LOWER -> function(functions.lower(), operands);
      case TRIM -> "btrim(" + first(call) + ", ' \t\r\n\u00A0')";

      case FULL_MATCH -> "(" + first(call) + " RLIKE " + regex("\\A(?:%s)\\z", call) + ")";
      case REMOVE_MATCHES -> "regexp_replace(" + first(call) + ", " + regex("%s", call) + ", '')";
      case SEARCH -> applied(functions.test(new JavaRegex(call.constant(String.class))), call);
      case TEST -> applied(functions.test(call.constant(TextTest.class)), call);
      case APPLY -> applied(functions.apply(call.constant(TextFunction.class)), call);
      case PARSE_TIME ->
          "CAST(timestamp_micros("
              + applied(functions.parseTime(call.constant(TimePattern.class)), call)
              + ") AS "
              + type(requireNonNull(types.of(call)))
              + ")";
      case LIST -> function("array", operands);
      case WITHOUT_NULLS -> withoutNulls(first(call));
      case TRANSFORM ->
          "transform(" + first(call) + ", " + join(" -> ", operands.subList(1, 3)) + ")";
      // Spark's array_contains is null for a list that has a null and lacks the value.
      case CONTAINS -> "(" + function("array_position", operands) + " > 0)";
      case FLATTEN -> "flatten(" + withoutNulls(first(call)) + ")";
      case FROM_JSON ->
          "from_json(" + first(call) + ", " + text(type(call.constant(Type.class))) + ")";
      case FIELD -> "(" + first(call) + ")." + name(call.constant(String.class));
      case TO_JSON -> function(functions.json(), operands);
    };
  }

  /** Under (?d), as in RE2, only a line feed ends a line. */
  private static String regex(String form, Expr.Call call) {
    return text("(?d)" + form.formatted(call.constant(String.class)));
  }

  private String applied(String function, Expr.Call call) {
    return function + "(" + first(call) + ")";
  }

  private String real(Expr value) {
    return "CAST(" + print(value) + " AS DOUBLE)";
  }

  private static String withoutNulls(String list) {
    return "filter(" + list + ", " + ITEM + " -> " + ITEM + " IS NOT NULL)";
  }

  @Override
  public String cast(Expr.Cast cast) {
    return cast.value().equals(Sql.NULL)
        ? "CAST(NULL AS " + type(cast.type()) + ")"
        : new SparkCasts(functions).print(print(cast.value()), types.of(cast.value()), cast.type());
  }

  @Override
  public String struct(Expr.Struct struct) {
    return IntStream.range(0, struct.names().size())
        .mapToObj(i -> text(struct.names().get(i)) + ", " + print(struct.operands().get(i)))
        .collect(Collectors.joining(", ", "named_struct(", ")"));
  }

  @Override
  public String aggregate(Expr.Aggregate aggregate) {
    List<Expr> operands = aggregate.operands();
    return switch (aggregate.agg()) {
      case COUNT_ROWS -> "count(*)";
      case COUNT_IF -> "count(CASE WHEN " + print(operands.get(0)) + " THEN 1 END)";
      case COUNT_DISTINCT, COUNT_DISTINCT_BETWEEN ->
          "count(DISTINCT " + print(operands.get(0)) + ")";
      // Spark's sum of bigints is a bigint, which could overflow.
      case SUM ->
          Type.BIGINT.equals(types.of(operands.get(0)))
              ? "sum(CAST(" + print(operands.get(0)) + " AS DECIMAL(28,0)))"
              : function("sum", operands);
      case MEAN -> "avg(" + real(operands.get(0)) + ")";
      case STDEV -> "stddev_samp(" + real(operands.get(0)) + ")";
      case CORRELATION -> correlation(operands.get(0), operands.get(1));
      case QUANTILES ->
          quantiles(print(operands.get(0)), join(", ", operands.subList(1, operands.size())));
      case INTERPOLATED_QUANTILE ->
          "percentile(" + real(operands.get(0)) + ", " + real(operands.get(1)) + ")";
      case DISTINCT_VALUES ->
          "CASE WHEN count(%1$s) > 0 THEN slice(sort_array(collect_set(%1$s)), 1, %2$s) END"
              .formatted(print(operands.get(0)), print(operands.get(1)));
      case CONCAT_LISTS -> "flatten(" + function("collect_list", operands) + ")";
      case PREVIOUS -> function("lag", operands);
      case NEXT -> function("lead", operands);
      case COUNT, MIN, MAX -> function(Names.of(aggregate.agg()), operands);
    };
  }

  /** Spark's corr fails on a column whose values are all equal. */
  private String correlation(Expr one, Expr other) {
    return "try_divide(covar_pop(%s, %s), sqrt(var_pop(%s)) * sqrt(var_pop(%s)))"
        .formatted(
            real(one),
            real(other),
            real(one.onlyIf(other.isNotNull())),
            real(other.onlyIf(one.isNotNull())));
  }

  /** Spark's percentile_disc rounds to doubles. The planner uses this only for few values. */
  private static String quantiles(String value, String fractions) {
    return """
    CASE WHEN count(%1$s) > 0 THEN transform(array(sort_array(collect_list(%1$s))), %3$ss ->
      transform(array(%2$s), %3$s -> %3$ss[int(greatest(ceil(%3$s * size(%3$ss)), 1)) - 1]))[0] END\
    """
        .formatted(value, fractions, ITEM);
  }

  @Override
  public String lookup(Expr.Lookup lookup) {
    return name(found(lookups.indexOf(lookup)));
  }

  /** Spark takes no subquery inside an aggregate, so each lookup becomes a column of the source. */
  @Override
  public String select(Select select) {
    List<Expr> wanted =
        select.expressions().filter(Expr.Lookup.class::isInstance).distinct().toList();
    SparkDialect own = new SparkDialect(frames, functions, select.source(), wanted);
    if (select.items().size() == 1
        && select.equals(select.source().select(select.items()))
        && select.items().get(0).value() instanceof Expr.Aggregate count
        && count.agg() == Agg.COUNT_DISTINCT
        && own.types.is(count.operands().get(0), Type::isInteger)) {
      return distinctAsBits(select.source(), count.operands().get(0), select.items().get(0).name());
    }
    return own.plainly(
        new Select(
            wanted.isEmpty()
                ? select.source()
                : new Relation.UserQuery(own.withLookups(select.source())),
            wanted.isEmpty() || !select.items().isEmpty()
                ? select.items()
                : Sql.keep(frames.describe(select.source()).names()),
            select.filter(),
            select.groups().stream().map(SparkDialect::neverOrdinal).toList(),
            select.order().stream().map(SparkDialect::neverOrdinal).toList(),
            Math.min(select.limit(), Integer.MAX_VALUE)));
  }

  /** Neighbouring integers share a word, so up to 64 times fewer rows are grouped and shuffled. */
  private String distinctAsBits(Relation rows, Expr value, String result) {
    return """
    SELECT coalesce(sum(bit_count(word)), 0) AS %s FROM
      (SELECT bit_or(shiftleft(1L, int(v & 63))) AS word FROM (%s) GROUP BY shiftright(v, 6))\
    """
        .formatted(name(result), print(rows.select(value.cast(Type.BIGINT).as("v"))));
  }

  private String plainly(Select select) {
    return super.select(select);
  }

  private static Expr neverOrdinal(Expr key) {
    return key instanceof Expr.Literal ? key.orElse(key) : key;
  }

  private String withLookups(Relation source) {
    StringBuilder probes = new StringBuilder("SELECT *");
    StringBuilder results = new StringBuilder("SELECT *");
    for (int i = 0; i < lookups.size(); i++) {
      Expr.Lookup lookup = (Expr.Lookup) lookups.get(i);
      StringJoiner same = new StringJoiner(" AND ");
      for (int key = 0; key < lookup.operands().size(); key++) {
        String probe = name(found(i) + "_" + key);
        probes.append(", ").append(print(lookup.operands().get(key))).append(" AS ").append(probe);
        String equals = lookup.operands().size() == 1 ? " = l." : " <=> l.";
        same.add("r." + name(Sql.keyName(key)) + equals + probe);
      }
      results.append(
          ", EXISTS (SELECT 1 FROM (%s) AS r WHERE %s) AS %s"
              .formatted(print(lookup.keys()), same, name(found(i))));
    }
    return results + " FROM (" + probes + " FROM (" + print(source) + ")) AS l";
  }

  private static String found(int lookup) {
    return Position.RESERVED_PREFIX + "found" + lookup;
  }

  @Override
  public String parquetFiles(Relation.ParquetFiles files) {
    return frames.scan(files);
  }

  @Override
  protected String dataFiles(TableScan scan) {
    return frames.scan(scan);
  }

  @Override
  public String textFile(Relation.TextFile file) {
    return frames.scan(file);
  }
}
