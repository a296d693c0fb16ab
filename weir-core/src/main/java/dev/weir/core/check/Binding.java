package dev.weir.core.check;

import dev.weir.core.Lists;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.plan.Metric;
import dev.weir.core.plan.MetricPlanner;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Gives a {@link CheckType} one check's arguments and rows, after its where and by options. */
public final class Binding {
  /** Says what becomes of a listed value that the column's type cannot hold. */
  public enum Values {
    /** It is an error, where the contract itself declares the type. */
    STRICT,
    /** It matches nothing. */
    LENIENT
  }

  private final Check check;
  private final CheckScope scope;
  private final Tables tables;
  private final Engine engine;
  private final MetricPlanner planner;
  private final Values values;
  private final Instant now;
  private final List<Operand> groups;
  private final Expr included;
  private final ResultLineage sources;

  /** Binds a check to the data whose columns {@code sources} traces. */
  public Binding(
      Check check,
      ResultLineage sources,
      Engine engine,
      MetricPlanner planner,
      Values values,
      Instant now) {
    CheckScope given = sources.scope();
    this.now = now;
    this.check = check;
    this.tables = given.tables();
    this.scope = given.withPaths(Lists.map(check.refs(Ref.Column.class), Ref.Column::name));
    this.engine = engine;
    this.planner = planner;
    this.values = values;
    this.sources = sources;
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

  /** Returns the rule of another kind of check, on the same rows and in the same groups. */
  public Rule ruleOf(CheckType type, Args args) {
    return new Binding(check.as(type, args), sources, engine, planner, values, now).rule();
  }

  /** Returns the moment as of which the check is judged. */
  public Instant now() {
    return now;
  }

  public Schema schema() {
    return scope.batch().schema();
  }

  /** Returns the column that the check is about. */
  public Operand column() {
    return column(get(Param.COLUMN));
  }

  public Operand column(Ref.Column ref) {
    Operand column = column(ref.name());
    return ref.asText() && isInferred(ref)
        ? new Operand(ref.name(), Sql.column(CheckScope.textColumn(ref.name())), Type.TEXT)
        : column;
  }

  public Operand column(String name) {
    return scope.batch().column(name);
  }

  public List<Operand> columns(List<Ref.Column> refs) {
    return Lists.map(refs, this::column);
  }

  /** Tells whether a column's type was only inferred from its delivered text. */
  public boolean isInferred(Ref.Column ref) {
    return scope.spelled().contains(ref.name());
  }

  /** Returns the listed values that the column could hold, as literals. Null has no effect. */
  public List<Expr> members(List<Node> listed, Operand column) {
    return listed.stream()
        .filter(value -> !value.isNull())
        .flatMap(value -> member(value, column).stream())
        .distinct()
        .toList();
  }

  public Optional<Expr> member(Node value, Operand column) {
    return values == Values.STRICT
        ? Literals.member(Literals.require(value, column), column.type())
        : Literals.as(value, column.type()).flatMap(typed -> Literals.member(typed, column.type()));
  }

  /** Returns the values of the {@code by} columns. */
  public List<Expr> groups() {
    return Lists.map(groups, Operand::value);
  }

  /** Returns the {@code by} columns of another table. */
  public List<Expr> groupsIn(Dataset other) {
    return Lists.map(groups, group -> other.column(group.name()).comparableTo(group).value());
  }

  public boolean isFiltered() {
    return check.where() != null;
  }

  /** Returns the new rows that pass {@code where}. */
  public Relation rows() {
    return scope.batch().rows().where(included);
  }

  /** Returns the rows that the table already has and that pass {@code where}. */
  public Relation earlier() {
    return scope.earlier().isKnownEmpty() ? scope.earlier() : scope.earlier().where(included);
  }

  /** Selects columns and groups from new and earlier rows. Only new rows have a position. */
  public Relation withEarlier(List<Operand> columns) {
    List<Select.Item> items = carried(columns);
    Relation fresh = rows().select(items, Position.ITEM);
    if (earlier().isKnownEmpty()) {
      return fresh;
    }
    Select.Item noPosition = Sql.NULL.cast(Type.BIGINT).as(Position.COLUMN);
    return Sql.union(fresh, earlier().select(items, noPosition));
  }

  private List<Select.Item> carried(List<Operand> columns) {
    return Sql.keep(Sql.concat(columns, groups).stream().map(Operand::name).distinct().toList());
  }

  /** Finds a table, this one as it would be published, unless it has no columns yet. */
  public Optional<Dataset> table(Ref.Other ref) {
    Optional<Dataset> table = tables.find(ref.tableAmong(tables.names()));
    table.ifPresent(found -> sources.addOther(ref, found.schema()));
    return ref.column() == null
        ? table
        : table.map(found -> found.withPaths(List.of(ref.column())));
  }

  public Rule.PerRow rule(Expr judged, Expr accepted, List<Operand> shown) {
    return new Rule.PerRow(scope.batch().rows(), included, judged, accepted, items(shown), null);
  }

  /**
   * Returns a rule that compares each row with others, through windows.
   *
   * @param rows those to compare, from {@link #rows} or {@link #withEarlier}; only new ones are
   *     judged
   * @param windows each becomes a column that {@code accepted} may read
   */
  public Rule.PerRow rule(
      Relation rows, List<Operand> shown, List<Select.Item> windows, Expr accepted) {
    List<Select.Item> items =
        Sql.concat(carried(shown), Sql.keep(List.of(Position.COLUMN)), windows);
    Relation fresh = rows.select(items).where(Position.VALUE.isNotNull());
    return new Rule.PerRow(fresh, Sql.TRUE, Sql.TRUE, accepted, items(shown), null);
  }

  private static List<Select.Item> items(List<Operand> shown) {
    return Lists.map(shown, Operand::item);
  }

  /** Adds a value to a rule's samples. It is as sensitive as the column that it comes from. */
  public Rule.PerRow showing(Rule.PerRow rule, Select.Item item, Operand origin) {
    sources.addLabel(item.name(), origin.name());
    List<Select.Item> shown = Sql.concat(rule.shown(), List.of(item));
    return new Rule.PerRow(
        rule.rows(), rule.included(), rule.judged(), rule.accepted(), shown, rule.shortcut());
  }

  /** Counts the rows that meet a condition. */
  public Metric count(Expr condition) {
    return new Metric(
        scope.batch().rows(),
        groups(),
        Sql.countIf(condition.equals(Sql.TRUE) ? included : condition.onlyIf(included)));
  }

  /** Aggregates a value over the rows; further operands are passed as they are. */
  public Metric aggregate(Agg agg, Expr value, Expr... more) {
    return new Metric(
        scope.batch().rows(),
        groups(),
        new Expr.Aggregate(agg, Sql.concat(List.of(value.onlyIf(included)), List.of(more))));
  }

  /** Returns the keys that repeat within a group, with their counts, where a condition holds. */
  public Relation repeatedKeys(List<Expr> keys, Expr condition) {
    return planner.repeatedKeys(rows().where(condition), Sql.concat(keys, groups()));
  }

  /** Tests that a value lies within the range that the column has in the new rows. */
  public Expr span(Operand column, Expr value) {
    return ValueRangeFilter.of(engine, rows(), column, value);
  }

  /** Tells whether the new rows are so few that a further pass over them costs nothing. */
  public boolean isSmall() {
    return scope.size() > 0 && scope.size() < PlannerSettings.DEFAULT.leastRows();
  }

  /** Returns the group columns of a relation that has this many key columns before them. */
  public List<Expr> groupsAfter(int keys) {
    return Sql.keyColumns(keys + groups.size()).subList(keys, keys + groups.size());
  }

  /** Binds a user's condition on one row. */
  public Expr condition(Ref.Code code) {
    ParsedUserSql sql = ParsedUserSql.inspect(engine, code);
    sql.bind(engine, scope);
    sources.addInputs(sql.inputs());
    Expr condition = new Expr.UserSql(code.sql(engine));
    if (check.type().judges() != CheckType.Judges.QUERY) {
      Relation probe = scope.batch().visible().select(condition.as("condition"));
      Type type = sql.describe(engine, probe).fields().get(0).type();
      if (!type.equals(Type.BOOLEAN)) {
        throw code.node()
            .error("the SQL must be a condition that is true or false, but it gives " + type + ".");
      }
    }
    return condition;
  }

  /** Returns the columns that a user's SQL names. */
  public List<Operand> mentioned(Ref.Code code) {
    return Lists.map(ParsedUserSql.inspect(engine, code).mentioned(schema()), this::column);
  }

  /** Binds a user's query. If the query is the check itself, {@code where} filters its rows. */
  public Rule.Query query(Ref.Code code) {
    ParsedUserSql query = ParsedUserSql.inspect(engine, code);
    query.bind(engine, scope);
    sources.addInputs(query.inputs());
    Relation rows =
        check.type().judges() == CheckType.Judges.QUERY
            ? query.query().where(included)
            : query.query();
    Schema schema = query.describe(engine, rows, check.refs(Ref.Code.class));
    Rule.Query found = new Rule.Query(rows, schema, query.lineage(schema));
    sources.addQuery(found);
    return found;
  }

  /** Runs the check's declaration on this binding. */
  public Rule rule() {
    return check.type().rule(this);
  }

  public Check check() {
    return check;
  }

  public CheckScope scope() {
    return scope;
  }

  public ResultLineage sources() {
    return sources;
  }
}
