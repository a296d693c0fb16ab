package dev.weir.pipeline.evaluate.draft;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.Trend;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Writes {@code violations.TABLE__RULE}, which holds for each release the rows that broke a named
 * rule.
 */
public final class ViolationTables {
  private static final Field RELEASE = new Field("release", Type.BIGINT);
  private static final Field FIRST_RELEASE = new Field("first_release", Type.BIGINT);
  private static final Field VERSION = new Field("rule_version", Type.TEXT);
  private static final List<Field> OWN = List.of(RELEASE, FIRST_RELEASE, VERSION);
  private static final String IDENTITY = Position.RESERVED_PREFIX + "identity";

  private final EngineSession session;
  private final Contract contract;
  private final Map<String, TableState.Ruling> published;
  private final long release;
  private final Function<TableName, StagedTable> tables;
  private final Map<String, TableState.Ruling> rulings;
  private final Map<String, List<Dataset>> pending = new TreeMap<>();

  ViolationTables(
      EngineSession session,
      Contract contract,
      Map<String, TableState.Ruling> published,
      long release,
      Function<TableName, StagedTable> tables) {
    this.session = session;
    this.contract = contract;
    this.published = published;
    this.release = release;
    this.tables = tables;
    this.rulings = new TreeMap<>(published);
  }

  /** Tells whether each result of a rule has all of its violations, and not just a delivery's. */
  public static boolean isWhole(Contract contract, Check rule, Engine engine) {
    return contract.isProduct()
        || LoadStrategy.of(contract).isSnapshot()
        || rule.judgesWholeTable(engine);
  }

  /** Returns the rows that a rule found in one release, without the columns that Weir adds. */
  public static Dataset foundIn(TableContents stored, long release) {
    Schema own = new Schema(Lists.filter(stored.schema().fields(), field -> !OWN.contains(field)));
    Expr isFound = Sql.column(RELEASE.name()).eq(Sql.literal(release));
    return new Dataset(
        stored.count() == 0 ? new Relation.Empty(own) : stored.rows().where(isFound), own);
  }

  Map<String, TableState.Ruling> rulings() {
    return rulings;
  }

  /** Keeps what a passing verdict's rules found, and returns it with their trends. */
  public Verdict keep(Verdict verdict, ViolationCollector seen) {
    Map<String, Trend> trends = new HashMap<>();
    for (Check rule : contract.checks()) {
      seen.of(rule).ifPresent(rows -> trends.put(rule.name(), keep(rule, rows)));
    }
    return verdict.map(
        result ->
            trends.containsKey(result.name()) ? result.with(trends.get(result.name())) : result);
  }

  private Trend keep(Check rule, Dataset seen) {
    Engine engine = session.engine();
    TableContents stored = table(rule.name()).contents().orElse(null);
    Dataset found = renamed(seen, stored == null ? Schema.NONE : stored.schema());
    long count = engine.count(found.rows());
    List<Dataset> parts = pending.computeIfAbsent(rule.name(), unused -> new ArrayList<>());
    rulings.put(rule.name(), new TableState.Ruling(rule.version(), release));
    Expr now = Sql.literal(release);
    if (!isWhole(contract, rule, engine)) {
      parts.add(stamped(found, rule, now));
      return new Trend(count, null, null);
    }
    parts.clear();
    TableState.Ruling last = published.get(rule.name());
    if (last == null || stored == null || stored.count() == 0) {
      parts.add(stamped(found, rule, now));
      return new Trend(count, 0L, 0L);
    }
    Expr identity = identity(found.schema(), stored.schema());
    Relation open = stored.rows().where(Sql.column(RELEASE.name()).eq(Sql.literal(last.release())));
    Expr first = Sql.column(FIRST_RELEASE.name());
    Relation before =
        open.select(identity.as(IDENTITY), first.as(FIRST_RELEASE.name()))
            .columns(List.of(IDENTITY), Sql.aggregate(Agg.MIN, first).as(FIRST_RELEASE.name()))
            .groupBy(List.of(Sql.column(IDENTITY)));
    Relation identified = found.rows().columns(found.schema().names(), identity.as(IDENTITY));
    Relation matched = new Relation.LeftJoin(identified, before, List.of(IDENTITY));
    parts.add(
        stamped(count == 0 ? found : found.with(matched), rule, Sql.call(Fn.COALESCE, first, now)));
    long stillOpen = engine.count(matched.where(first.isNotNull()));
    long fixed =
        engine.count(
            open.where(Sql.not(Sql.foundIn(List.of(identity), found.rows(), List.of(identity)))));
    return new Trend(count - stillOpen, stillOpen, fixed);
  }

  /** Returns what identifies a violation: its key, or else all the columns that it still has. */
  private Expr identity(Schema found, Schema stored) {
    List<String> shared = Lists.filter(found.names(), name -> stored.find(name).isPresent());
    List<String> key = contract.load().key();
    boolean hasKey = !key.isEmpty() && shared.containsAll(key);
    List<String> names = Lists.filter(shared, name -> !hasKey || key.contains(name));
    List<Expr> texts = Lists.map(names, name -> Sql.column(name).cast(Type.TEXT));
    return names.isEmpty()
        ? Sql.literal("")
        : Sql.call(Fn.TO_JSON, new Expr.Struct(names, texts)).cast(Type.TEXT);
  }

  /**
   * Spells the columns as the stored table does, and renames any that has a name which that table
   * reserves.
   */
  private static Dataset renamed(Dataset seen, Schema stored) {
    List<Select.Item> items = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (Field field : seen.schema().fields()) {
      String own =
          OWN.stream().anyMatch(taken -> taken.name().equalsIgnoreCase(field.name()))
              ? "row_" + field.name()
              : field.name();
      String name = Lists.find(stored.names(), own::equalsIgnoreCase).orElse(own);
      items.add(Sql.column(field.name()).as(name));
      fields.add(new Field(name, field.type()));
    }
    return selected(seen, items, new Schema(fields));
  }

  private static Dataset selected(Dataset from, List<Select.Item> items, Schema schema) {
    boolean isEmpty = from.rows() instanceof Relation.Empty;
    return new Dataset(isEmpty ? new Relation.Empty(schema) : from.rows().select(items), schema);
  }

  private Dataset stamped(Dataset found, Check rule, Expr firstRelease) {
    Schema schema = new Schema(Sql.concat(found.schema().fields(), OWN));
    List<Select.Item> stamps =
        List.of(
            Sql.literal(release).as(RELEASE.name()),
            firstRelease.as(FIRST_RELEASE.name()),
            Sql.literal(rule.version()).as(VERSION.name()));
    return selected(found, Sql.concat(Sql.keep(found.schema().names()), stamps), schema);
  }

  void write() {
    pending.forEach((rule, parts) -> parts.forEach(rows -> add(table(rule), rows)));
  }

  /**
   * A column whose type a new version of the rule has changed becomes text, so that none is lost.
   */
  private void add(StagedTable table, Dataset rows) {
    Optional<TableContents> stored = table.contents();
    Map<String, Field> fields = new LinkedHashMap<>();
    stored.ifPresent(
        contents -> contents.schema().fields().forEach(field -> fields.put(field.name(), field)));
    rows.schema().fields().forEach(field -> fields.merge(field.name(), field, Field::holdingAlso));
    Schema schema = new Schema(List.copyOf(fields.values()));
    if (stored.isPresent()
        && stored.get().schema().fields().stream()
            .anyMatch(old -> !old.type().widensTo(requireNonNull(fields.get(old.name())).type()))) {
      Dataset earlier = stored.get().ranked();
      table.replace(schema);
      table.add(earlier, stored.get().count(), session);
    }
    table.evolve(schema);
    table.add(rows, session.engine().count(rows.rows()), session);
  }

  private StagedTable table(String rule) {
    return tables.apply(TableNamespace.VIOLATIONS.of(contract.violationsOf(rule)));
  }
}
