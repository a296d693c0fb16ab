package dev.weir.postgres;

import static dev.weir.postgres.RelationRewriter.pruned;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableName;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.QueryTree;
import dev.weir.core.pushdown.PushdownEngine;
import dev.weir.core.pushdown.RemoteDatabase;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import dev.weir.postgres.PostgresDialect.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the SQL tree inside a snapshot of PostgreSQL. The embedded engine computes whatever
 * PostgreSQL cannot, from the columns that it needs. Queries take turns on one connection.
 */
final class PostgresEngine implements PushdownEngine {
  private static final Pattern OWN_TABLE_FUNCTIONS =
      Pattern.compile("jsonb?_\\w+|regexp_\\w+|string_to_table|generate_subscripts");

  /** Stands for the unlimited numeric that a user's query gives. */
  private static final Type COMPUTED_DECIMAL = Type.decimal(Type.MAX_PRECISION, 18);

  private final RemoteDatabase database;
  private final Engine local;
  private final PostgresDialect dialect;
  private final LocalFallback fallback;
  private final Map<String, Relation> bound = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<Relation, Materialized> fetched = new HashMap<>();
  private final Set<String> limits = new TreeSet<>();

  PostgresEngine(RemoteDatabase database, Engine local) {
    this.database = database;
    this.local = local;
    this.dialect = new PostgresDialect(database, this::tablesOf);
    this.fallback = new LocalFallback(this, local, this::fetch);
    // Compiling a long list of checks takes longer than running it. And where the planner expects
    // few keys, a nested loop would compare each key with every other.
    database.execute(
        "SELECT set_config(name, 'off', true) FROM pg_settings WHERE name IN ('jit',"
            + " 'enable_nestloop')");
  }

  @Override
  public Dataset dataset(RemoteDatabase.Table table) {
    Relation rows = dialect.adopt(new Query("SELECT * FROM " + table.source(), table.columns()));
    return new Dataset(rows, describe(rows));
  }

  @Override
  public Optional<Records> records(
      RemoteDatabase.Table table, Optional<String> rowId, Contract contract) {
    return new InPlaceTable(database, table, contract).records(rowId, dialect);
  }

  @Override
  public String note() {
    return fetched.isEmpty()
        ? "checked inside PostgreSQL"
        : "checked inside PostgreSQL, but "
            + Plural.of(fetched.values().stream().mapToLong(Materialized::count).sum(), "row")
            + " of some columns came out because it cannot "
            + String.join(" or ", limits);
  }

  @Override
  public synchronized void bind(TableName name, Relation relation) {
    bound.put(name.toString(), relation);
  }

  /** Returns the bound tables that a query reads. PostgreSQL itself finds qualified names. */
  Map<String, Relation> tablesOf(String query) {
    Map<String, Relation> tables = new TreeMap<>();
    Set<TableName> read = inspect(query).tables();
    bound.forEach(
        (name, rows) -> {
          if (read.contains(TableName.of(name.toLowerCase(Locale.ROOT)))) {
            tables.put(name, pruned(rows));
          }
        });
    return tables;
  }

  boolean readsDatabase(Relation relation) {
    return hasSql(relation, query -> true);
  }

  /** Tells whether a relation holds a user's expression, or a whole query that meets the test. */
  private static boolean hasSql(Relation relation, Predicate<Relation> counts) {
    return RelationRewriter.all(relation).stream()
        .anyMatch(
            part ->
                part instanceof Select select
                    ? RelationRewriter.hasUserSql(select)
                    : part instanceof Relation.UserQuery && counts.test(part));
  }

  /** Returns nothing if the database cannot compute the relation. */
  Optional<Schema> schemaInDatabase(Relation relation) {
    return attempt(relation, /* isLastResort= */ false, PostgresEngine::schema);
  }

  private static Schema schema(Query query) {
    return new Schema(
        Lists.map(query.columns(), column -> new Field(column.name(), visible(column.type()))));
  }

  static Type visible(Type type) {
    return type.kind() == Type.Kind.LIST
        ? Type.list(visible(type.element()))
        : type.equals(UnboundedDecimal.TYPE)
            ? COMPUTED_DECIMAL
            : type.equals(TypedSql.UNKNOWN) ? Type.TEXT : type;
  }

  /** Takes an error, such as an overflow, for a limit while a simpler query is left to try. */
  private <T> Optional<T> attempt(
      Relation relation, boolean isLastResort, Function<Query, T> work) {
    try {
      return readsDatabase(relation)
          ? Optional.of(work.apply(dialect.print(relation)))
          : Optional.empty();
    } catch (PostgresLimitException e) {
      limits.add(String.valueOf(e.getMessage()));
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE || isLastResort) {
        throw e;
      }
      limits.add("compute a value");
    }
    return Optional.empty();
  }

  /** Tells whether an error in fetching it comes from the user or the data, not from a check. */
  private boolean isLastResort(Relation relation) {
    boolean onlyPassesOn =
        !(relation instanceof Select select)
            || (select.filter().equals(Sql.TRUE)
                && select.items().stream()
                    .map(Select.Item::value)
                    .allMatch(item -> item instanceof Expr.Column || item instanceof Expr.UserSql));
    return onlyPassesOn
        && (hasSql(relation, query -> !dialect.isAdopted(query)) || isPlainRead(relation));
  }

  private boolean isPlainRead(Relation relation) {
    return relation instanceof Select select
        ? select.isPlainProjection() && isPlainRead(select.source())
        : dialect.isAdopted(relation);
  }

  @Override
  public synchronized Schema describe(Relation relation) {
    Relation ready = pruned(relation);
    try {
      return schema(dialect.print(ready));
    } catch (PostgresLimitException limit) {
      try {
        return local.describe(
            new LocalFallback(this, local, part -> schemaInDatabase(part).map(Relation.Empty::new))
                .of(ready));
      } catch (EngineException e) {
        throw limit.getCause() instanceof EngineException refusal
            ? new EngineException(EngineException.Fault.QUERY, refusal.getMessage(), null)
            : e;
      }
    }
  }

  @Override
  public synchronized List<Row> rows(Relation relation) {
    Relation ready = pruned(relation);
    return attempt(
            ready, /* isLastResort= */ false, query -> database.rows(query.converted().sql()))
        .or(() -> ready instanceof Select select ? inTwoParts(select) : Optional.empty())
        .orElseGet(() -> local.rows(fallback.withLocalLastStep(ready)));
  }

  /** Splits a shared scan, so that the database still computes the aggregates that it can. */
  private Optional<List<Row>> inTwoParts(Select select) {
    boolean hasFixedRows =
        select.groups().equals(select.order())
            && select.items().stream()
                .map(Select.Item::value)
                .allMatch(
                    value -> value instanceof Expr.Aggregate || select.groups().contains(value));
    if (!hasFixedRows) {
      return Optional.empty();
    }
    Map<Boolean, List<Select.Item>> inDatabase =
        select.items().stream()
            .collect(
                Collectors.partitioningBy(
                    item -> schemaInDatabase(pruned(select.withItems(List.of(item)))).isPresent()));
    if (inDatabase.containsValue(List.of())) {
      return Optional.empty();
    }
    List<List<Row>> parts = Lists.map(inDatabase.values(), items -> rows(select.withItems(items)));
    List<String> names = Lists.map(select.items(), Select.Item::name);
    Map<String, Integer> indexes = Row.indexesOf(names);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < parts.get(0).size(); i++) {
      Row one = parts.get(0).get(i);
      Row other = parts.get(1).get(i);
      List<@Nullable Object> values = new ArrayList<>();
      names.forEach(name -> values.add((one.indexes().containsKey(name) ? one : other).get(name)));
      rows.add(new Row(indexes, values));
    }
    return Optional.of(rows);
  }

  private Optional<Relation> fetch(Relation relation) {
    if (!fetched.containsKey(relation)) {
      attempt(
              relation,
              isLastResort(relation),
              query -> database.copyOut(query.sql(), schema(query).fields()))
          .ifPresent(copy -> fetched.put(relation, copy));
    }
    return Optional.ofNullable(fetched.get(relation)).map(Materialized::rows);
  }

  /** Within a snapshot the database gives the same rows each time, so they need no copy. */
  @Override
  public synchronized Materialized materialize(Relation relation) {
    return readsDatabase(relation)
        ? new Materialized(relation, count(relation))
        : local.materialize(relation);
  }

  @Override
  public synchronized void query(Relation relation, Consumer<Row> rows) {
    local.query(fallback.of(pruned(relation)), rows);
  }

  @Override
  public QueryReferences inspect(String query) {
    QueryReferences reads;
    QueryTree tree;
    try {
      reads = local.inspect(query);
      tree = new QueryTree.UsingFirst(reads.tree());
    } catch (EngineException e) {
      // The embedded engine's parser descends from PostgreSQL's, but has no ? among its operators.
      reads = local.inspect(query.replace('?', '^'));
      // A name may have changed too, so any column may be among those read.
      tree = new QueryTree.Unknown();
    }
    Set<String> external = new HashSet<>(reads.externalFunctions());
    external.removeIf(OWN_TABLE_FUNCTIONS.asMatchPredicate());
    String statement = query.substring(0, reads.statement().length());
    return new QueryReferences(reads.tables(), reads.columns(), tree, external, statement);
  }

  @Override
  public String print(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() instanceof Double number
        ? "'" + number + "'::float8"
        : local.print(expr);
  }

  /** Whoever opened the snapshot and the embedded engine closes them. */
  @Override
  public void close() {}
}
