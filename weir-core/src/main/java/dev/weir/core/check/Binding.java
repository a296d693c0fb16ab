package dev.weir.core.check;

import dev.weir.core.engine.Engine;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a declaration sees of one check and its data. It applies {@code where} and {@code by}. */
public final class Binding {
  private static final String COPIES_NAME = Position.RESERVED_PREFIX + "copies";

  /** In {@link #frequencies}, how many rows have a key. */
  public static final Expr COPIES = Sql.column(COPIES_NAME);

  private final Check check;
  private final Scope scope;
  private final Engine engine;
  private final List<Operand> groups;
  private final Expr included;
  private boolean readsSensitive;

  Binding(Check check, Scope scope, Engine engine) {
    this.check = check;
    this.scope = scope;
    this.engine = engine;
    this.readsSensitive = !scope.batch().sensitive().isEmpty();
    this.groups =
        check.by().stream()
            .filter(column -> check.type().judges() != CheckType.Judges.QUERY)
            .map(this::column)
            .toList();
    this.included = check.where() == null ? Sql.TRUE : check.where().bind(this).isTrue();
  }

  public Args args() {
    return check.args();
  }

  public <T> T get(Param<T> param) {
    return check.args().get(param);
  }

  public Schema schema() {
    return scope.batch().schema();
  }

  /** The column that the check is about. */
  public Operand column() {
    return column(get(Param.COLUMN));
  }

  public Operand column(Ref.Column ref) {
    Operand column = scope.batch().column(ref.name());
    return ref.asText() && scope.spelled().contains(ref.name())
        ? new Operand(ref.name(), Sql.column(Scope.textColumn(ref.name())), Type.TEXT)
        : column;
  }

  public List<Operand> columns(List<Ref.Column> refs) {
    return refs.stream().map(this::column).toList();
  }

  /** The values of the {@code by} columns. */
  public List<Expr> groups() {
    return groups.stream().map(Operand::value).toList();
  }

  /** The new rows that pass {@code where}. */
  public Relation rows() {
    return scope.batch().rows().where(included);
  }

  /** The rows that the table already has and that pass {@code where}. */
  public Relation earlier() {
    return scope.earlier() instanceof Relation.Empty
        ? scope.earlier()
        : scope.earlier().where(included);
  }

  /** Any table, this one as it would be published; empty if it has not even columns yet. */
  public Optional<Dataset> table(Ref.Other ref) {
    Tables tables = scope.tables();
    Optional<Dataset> table = tables.find(ref.tableAmong(tables.names()));
    readsSensitive |= table.isPresent() && !table.get().sensitive().isEmpty();
    return table;
  }

  public Rule.PerRow rule(Expr judged, Expr accepted, List<Operand> shown) {
    return new Rule.PerRow(
        scope.batch().rows(),
        included,
        judged,
        accepted,
        shown.stream().map(Operand::item).toList(),
        null);
  }

  /** Counts the rows that meet a condition. */
  public Metric count(Expr condition) {
    return new Metric(
        scope.batch().rows(),
        groups(),
        Sql.countIf(condition.equals(Sql.TRUE) ? included : condition.onlyIf(included)));
  }

  /** Aggregates a value over the rows; further operands are constants. */
  public Metric aggregate(Agg agg, Expr value, Expr... constants) {
    return new Metric(
        scope.batch().rows(),
        groups(),
        new Expr.Aggregate(agg, Sql.concat(List.of(value.onlyIf(included)), List.of(constants))));
  }

  /**
   * One row for each distinct key among the rows that meet a condition: the keys and then the
   * groups, named by {@link Sql#keyName}, and {@link #COPIES}.
   */
  public Relation frequencies(List<Expr> keys, Expr condition) {
    List<Expr> all = Sql.concat(keys, groups());
    return rows()
        .where(condition)
        .select(Sql.asKeys(all))
        .select(
            Sql.concat(
                Sql.asKeys(Sql.keyColumns(all.size())), List.of(Sql.COUNT_ROWS.as(COPIES_NAME))))
        .groupBy(Sql.keyColumns(all.size()));
  }

  /** Aggregates over {@link #frequencies} of so many keys, or over a subset of them. */
  public Metric over(Relation frequencies, int keys, Expr aggregate) {
    return new Metric(
        frequencies,
        Sql.keyColumns(keys + groups.size()).subList(keys, keys + groups.size()),
        aggregate);
  }

  /** A user's condition on one row. */
  public Expr condition(Ref.Code code) {
    readsSensitive |= !UserCode.inspect(engine, code).bind(engine, scope).isEmpty();
    Expr condition = new Expr.UserSql(code.sql());
    if (check.type().judges() != CheckType.Judges.QUERY) {
      Type type =
          UserCode.describe(engine, code, scope.batch().visible().select(condition.as("condition")))
              .fields()
              .get(0)
              .type();
      if (!type.equals(Type.BOOLEAN)) {
        throw code.node()
            .error("the SQL must be a condition that is true or false, but it gives " + type + ".");
      }
    }
    return condition;
  }

  /** The columns that a user's SQL names. */
  public List<Operand> mentioned(Ref.Code code) {
    return UserCode.inspect(engine, code).mentioned(schema()).stream()
        .map(scope.batch()::column)
        .toList();
  }

  /** The rows of a user's query that pass {@code where}. */
  public Rule.Query violations(Ref.Code code) {
    UserCode query = UserCode.inspect(engine, code);
    Set<String> sensitive = query.bind(engine, scope);
    readsSensitive |= !sensitive.isEmpty();
    Relation rows = query.query().where(included);
    Schema schema = UserCode.describe(engine, code, rows);
    return new Rule.Query(rows, schema, query.tainted(schema, sensitive));
  }

  /** Whether the engine's errors could quote a sensitive value. */
  boolean readsSensitive() {
    return readsSensitive;
  }
}
