package dev.weir.vault;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a vault table, which keeps the rows that it has published and only gains new ones. */
abstract class VaultTable implements Product {
  static final Field LOAD_TIME = new Field("load_time", Type.TIMESTAMPTZ);
  static final Field RECORD_SOURCE = new Field("record_source", Type.TEXT);

  /** This is one table that feeds it, under the name that the contract has for it. */
  record SourceTable(Node table, HashKeys keys) {}

  final List<SourceTable> feeds;
  private final Node place;

  VaultTable(Node place, List<SourceTable> feeds) {
    this.place = place;
    this.feeds = feeds;
  }

  /** Returns the rows that the published ones lack. Their first column is the hash key. */
  abstract Dataset additions(EngineSession session, ProductHistory past);

  /** Returns the hashes that tell which row a version of a source's row gives, the key first. */
  List<Operand> hashes(HashKeys keys, ProductHistory.Log log) {
    return List.of(keys.hash(log.versions()));
  }

  @Override
  public final Function<Schema, Expr> erasedRows(
      EngineSession session,
      Function<String, Optional<ProductHistory.Log>> erased,
      Function<String, Optional<ProductHistory.Log>> kept) {
    Dataset gone = hashesOf(erased, session).orElse(null);
    if (gone == null) {
      return columns -> Sql.FALSE;
    }
    Relation left = hashesOf(kept, session).map(Dataset::rows).orElse(Position.NONE);
    List<String> all = gone.schema().names();
    // The key alone also finds the rows whose attributes were others when they were hashed.
    return columns ->
        Sql.or(
            Stream.of(all.subList(0, 1), all)
                .distinct()
                .filter(columns.names()::containsAll)
                .map(Sql::columns)
                .map(by -> Sql.foundIn(by, gone.rows().where(Sql.not(Sql.foundIn(by, left))))));
  }

  private Optional<Dataset> hashesOf(
      Function<String, Optional<ProductHistory.Log>> logs, EngineSession session) {
    List<Dataset> parts = new ArrayList<>();
    for (SourceTable feed : feeds) {
      ProductHistory.Log log = logs.apply(feed.table().text()).orElse(null);
      if (log != null) {
        List<Operand> hashes = hashes(feed.keys().orKeyOf(log.load(), feed.table()), log);
        parts.add(
            new Dataset(
                log.versions().rows().select(Lists.map(hashes, Operand::item)), schemaOf(hashes)));
      }
    }
    return parts.stream()
        .findFirst()
        .map(
            first ->
                first.with(session.materialize(Sql.union(Lists.map(parts, Dataset::rows))).rows()));
  }

  @Override
  public final List<String> inputs(Engine engine, Set<String> known) {
    return feeds.stream().map(feed -> feed.table().oneOf("table", known)).toList();
  }

  @Override
  public final Declaration declaration() {
    return new Declaration("vault", place);
  }

  @Override
  public final boolean readsLogs() {
    return true;
  }

  @Override
  public final List<String> hashKeys() {
    return feeds.get(0).keys().names();
  }

  @Override
  public final Dataset build(EngineSession session, Tables tables, ProductHistory past) {
    Dataset published = publishedRows(past).orElse(null);
    past.products().forEach(this::requireJoinable);
    if (published != null) {
      requireSameKeys(published, session.engine());
    }
    for (SourceTable feed : feeds) {
      KeyCaseGuard letters = new KeyCaseGuard(feed, past.log(feed.table().text()), session);
      letters.requireDecided();
      if (published != null && past.isRedefined() && letters.differsFrom(published)) {
        throw changed("case_sensitive");
      }
    }
    Dataset added = additions(session, past);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : added.schema().names()) {
      if (!seen.add(name)) {
        throw place.error(
            "the table would have two columns named "
                + name
                + ". Rename the hub, or rename the column in a product of its own.");
      }
    }
    if (published == null) {
      return added;
    }
    Map<String, Field> fields = new LinkedHashMap<>();
    Sql.concat(published.schema().fields(), added.schema().fields())
        .forEach(field -> fields.merge(field.name(), field, Field::holdingAlso));
    Schema schema = new Schema(List.copyOf(fields.values()));
    return Dataset.built(
        Sql.union(published.as(schema), added.as(schema)), schema, added.lineage());
  }

  static Optional<Dataset> publishedRows(ProductHistory past) {
    return past.published().filter(rows -> !rows.rows().isKnownEmpty());
  }

  private void requireJoinable(String table, Product product) {
    HashKeys own = feeds.get(0).keys();
    if (product instanceof VaultTable other) {
      HashKeys theirs = other.feeds.get(0).keys();
      if (!Collections.disjoint(own.names(), theirs.names())
          && (!own.algorithm().equals(theirs.algorithm()) || own.texts() != theirs.texts())) {
        throw place.error(
            "it shares a hash key with "
                + table
                + ", and the two would not join. Give both the same 'hash' and 'case_sensitive'.");
      }
    }
  }

  private void requireSameKeys(Dataset published, Engine engine) {
    HashKeys keys = feeds.get(0).keys();
    String column = HashKeys.hashColumn(keys.name());
    int length = new VaultHash(keys.algorithm(), keys.texts(), List.of()).apply("[]").length();
    Relation first = published.rows().columns(List.of(column)).first(1);
    if (published.schema().find(column).isEmpty()
        || String.valueOf(engine.rows(first).get(0).get(column)).length() != length) {
      throw changed("name or hash");
    }
  }

  WeirException changed(String what) {
    return place.error(
        "a vault table only gains rows, so its "
            + what
            + " cannot change. Undo the change, or give the contract's file a new name.");
  }

  /** Returns the lineage of a column made of these. A hash counts, as its value can be guessed. */
  static Set<ColumnName> sourcesOf(SourceTable feed, List<Operand> read) {
    return read.stream()
        .map(column -> new ColumnName(feed.table().text(), column.name()))
        .collect(Collectors.toSet());
  }

  /** Starts a lineage with the columns of {@link #origin}, which hold nothing of the data. */
  static Map<String, Set<ColumnName>> newLineage() {
    return new HashMap<>(Map.of(LOAD_TIME.name(), Set.of(), RECORD_SOURCE.name(), Set.of()));
  }

  /** Returns a value from the previous or the next row of the same key. */
  static Expr neighbour(Agg side, Expr value, List<Expr> key, List<Expr> order) {
    return Sql.aggregate(side, value).over(key, order);
  }

  static Schema schemaOf(List<Operand> columns) {
    return new Schema(
        columns.stream().map(column -> new Field(column.name(), column.type())).toList());
  }

  static List<Operand> origin(SourceTable feed) {
    return List.of(
        new Operand(LOAD_TIME.name(), Sql.column(ProductHistory.LOADED_AT), LOAD_TIME.type()),
        new Operand(RECORD_SOURCE.name(), Sql.literal(feed.table().text()), RECORD_SOURCE.type()));
  }
}
