package dev.weir.duckdb;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.sql.Dialect;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.JavaRegex;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TextTest;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints the SQL tree as DuckDB's SQL. */
final class DuckDbDialect extends Dialect {

  private final DuckDbJavaFunctions functions;

  private final DuckDbFileSql files;

  DuckDbDialect(
      DuckDbJavaFunctions functions, Function<Relation, Schema> describer, ScanVerifier scans) {
    this.functions = functions;
    this.files = new DuckDbFileSql(this, describer, scans);
  }

  @Override
  public String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String text(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    // The parser would take a NUL for the end of the query.
    return value.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  @Override
  public String type(Type type) {
    return switch (type.kind()) {
      case TEXT -> "VARCHAR";
      case BOOLEAN, INT, BIGINT, DOUBLE, FLOAT, DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS ->
          type.kind().name();
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case LIST -> type(type.element()) + "[]";
      case STRUCT ->
          type.members().stream()
              .map(field -> name(field.name()) + " " + type(field.type()))
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
      case FOREIGN -> type.foreignName();
    };
  }

  @Override
  public String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null || value instanceof Boolean || value instanceof Long) {
      return "(" + value + ")";
    }
    if (value instanceof BigDecimal number) {
      // The literal gets a type, because DuckDB reads a bare one of many digits as a double.
      BigDecimal plain = number.setScale(Math.max(0, number.scale()));
      return plain.scale() == 0 && plain.precision() < 19
          ? "(" + plain + ")"
          : text(plain.toPlainString())
              + "::"
              + type(Type.decimal(Math.max(plain.precision(), plain.scale()), plain.scale()));
    }
    if (value instanceof String string) {
      return text(string);
    }
    boolean hasNanos =
        value instanceof LocalDateTime time && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    Type type = hasNanos ? Type.of(Type.Kind.TIMESTAMP_NS) : requireNonNull(literal.type());
    return text(literal.text()) + "::" + type(type);
  }

  @Override
  public String call(Expr.Call call) {
    List<Expr> operands = call.operands();
    return switch (call.fn()) {
      case EQ, NE, LT, LE, GT, GE, SAME, AND, OR, ADD, SUBTRACT, MULTIPLY, LIKE ->
          infix(operator(call.fn()), operands);
      case NOT, IS_NULL, IN, IF -> condition(call.fn(), operands);
      case DIVIDE -> "(" + first(call) + "::DOUBLE / nullif(" + print(operands.get(1)) + ", 0))";
      case EPOCH_MICROS -> function("epoch_us", operands);
      case HASH -> "(" + function("hash", operands) + " >> 1)::BIGINT";
      case DIGEST -> digest(operands, call.constant(Long.class).intValue());

      case SIZE -> function("len", operands);

      case IS_NAN -> function("isnan", operands);
      case IS_FINITE -> function("isfinite", operands);

      case COALESCE, STARTS_WITH, ABS, SQRT, HEX, LENGTH, LOWER, REPLACE, TO_JSON ->
          function(Names.of(call.fn()), operands);
      case TRIM -> "trim(" + first(call) + ", ' \t\r\n\u00A0')";
      case FULL_MATCH -> function("regexp_full_match", operands);
      case REMOVE_MATCHES -> "regexp_replace(" + join(", ", operands) + ", '', 'g')";
      case SEARCH -> search(first(call), call.constant(String.class));
      case TEST -> functions.nameOf(call.constant(TextTest.class)) + "(" + first(call) + ")";
      case APPLY -> functions.nameOf(call.constant(TextFunction.class)) + "(" + first(call) + ")";
      case PARSE_TIME -> parseTime(first(call), call.constant(TimePattern.class));
      case LIST -> "[" + join(", ", operands) + "]";
      case WITHOUT_NULLS ->
          "list_filter(" + first(call) + ", lambda _weir_item: _weir_item IS NOT NULL)";
      case TRANSFORM ->
          "list_transform(" + first(call) + ", lambda " + join(": ", operands.subList(1, 3)) + ")";
      case CONTAINS -> function("list_contains", operands);
      case FLATTEN -> function("flatten", operands);
      case FROM_JSON ->
          "from_json(%s, %s)"
              .formatted(first(call), text(Json.compact(type(call.constant(Type.class)))));
      case MAP_ENTRIES -> function("map_entries", operands);
      case EXPLODE -> function("unnest", operands);
      case FIELD -> function("struct_extract", operands);
    };
  }

  /** DuckDB's own hash mixes numbers well, but collides for texts that differ in two letters. */
  private String digest(List<Expr> operands, int textCount) {
    List<Expr> texts = operands.subList(0, textCount);
    StringJoiner parts = new StringJoiner(", ", "(hash(hash(", ")) >> 1)::BIGINT");
    parts.add(join(", ", operands.subList(textCount, operands.size())));
    texts.forEach(text -> parts.add("strlen(" + print(text) + ")"));
    if (!texts.isEmpty()) {
      parts.add("md5_number(" + function("concat", texts) + ")");
    }
    return parts.toString();
  }

  private String search(String value, String regex) {
    Re2Pattern re2 = Re2Pattern.translate(regex).orElse(null);
    String fast = re2 == null ? "" : "regexp_matches(" + value + ", " + text(re2.pattern()) + ")";
    if (re2 != null && !re2.asciiOnly()) {
      return fast;
    }
    String exact = functions.nameOf(new JavaRegex(regex)) + "(" + value + ")";
    return re2 == null
        ? exact
        : "CASE WHEN strlen(%s) > length(%<s) THEN %s ELSE %s END".formatted(value, exact, fast);
  }

  private static String parseTime(String value, TimePattern pattern) {
    // DuckDB's %z does not read Z.
    String spelled =
        pattern.has(TimePattern.Unit.OFFSET) ? "regexp_replace(" + value + ", 'Z$', '+00')" : value;
    String format =
        pattern.parts().stream().map(DuckDbDialect::strptime).collect(Collectors.joining());
    return "try_strptime(" + spelled + ", " + text(format) + ")";
  }

  private static String strptime(TimePattern.Part part) {
    return switch (part.unit()) {
      case TEXT -> part.text().replace("%", "%%");
      case YEAR -> "%Y";
      case SHORT_YEAR -> "%y";
      case MONTH -> "%m";
      case SHORT_MONTH_NAME -> "%b";
      case MONTH_NAME -> "%B";
      case DAY -> "%d";
      case HOUR -> "%H";
      case HALF_DAY_HOUR -> "%I";
      case HALF_DAY -> "%p";
      case MINUTE -> "%M";
      case SECOND -> "%S";
      case FRACTION -> "%f";
      case OFFSET -> "%z";
    };
  }

  /** Compares structs, in which null equals null. EXISTS would first collect all outer keys. */
  @Override
  public String lookup(Expr.Lookup lookup) {
    List<Expr> keys = lookup.operands();
    List<String> names = IntStream.range(0, keys.size()).mapToObj(Sql::keyName).toList();
    return super.lookup(
        keys.size() == 1
            ? lookup
            : new Expr.Lookup(
                List.of(new Expr.Struct(names, keys)),
                lookup.keys().select(new Expr.Struct(names, Sql.columns(names)).as("whole"))));
  }

  @Override
  public String cast(Expr.Cast cast) {
    return "TRY_CAST(" + print(cast.value()) + " AS " + type(cast.type()) + ")";
  }

  @Override
  public String struct(Expr.Struct struct) {
    return IntStream.range(0, struct.names().size())
        .mapToObj(i -> name(struct.names().get(i)) + ": " + print(struct.operands().get(i)))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  @Override
  public String aggregate(Expr.Aggregate aggregate) {
    List<Expr> operands = aggregate.operands();
    return switch (aggregate.agg()) {
      case COUNT_ROWS -> "count(*)";
      case COUNT_IF -> "coalesce(" + function("count_if", operands) + ", 0)";
      case COUNT_DISTINCT -> "count(DISTINCT " + join(", ", operands) + ")";
      case COUNT_DISTINCT_BETWEEN ->
          "coalesce(bit_count(" + function("bitstring_agg", operands) + "), 0)";
      case MEAN -> function("avg", operands);
      case STDEV -> function("stddev_samp", operands);
      case CORRELATION -> function("corr", operands);
      case QUANTILES ->
          "quantile_disc(%s, [%s])"
              .formatted(print(operands.get(0)), join(", ", operands.subList(1, operands.size())));
      case INTERPOLATED_QUANTILE -> function("quantile_cont", operands);
      case DISTINCT_VALUES -> "min(DISTINCT " + join(", ", operands) + ")";
      case CONCAT_LISTS -> "flatten(" + function("list", operands) + ")";
      case PREVIOUS -> function("lag", operands);
      case NEXT -> function("lead", operands);
      case COUNT, SUM, MIN, MAX -> function(Names.of(aggregate.agg()), operands);
    };
  }

  @Override
  public String parquetFiles(Relation.ParquetFiles parquet) {
    return files.parquetFiles(parquet);
  }

  @Override
  protected String dataFiles(TableScan scan) {
    return files.dataFiles(scan);
  }

  @Override
  public String textFile(Relation.TextFile file) {
    return files.textFile(file);
  }

  DuckDbFileSql files() {
    return files;
  }
}
