package dev.weir.vault;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds a hub or a link, which has one row for each hash key, from the first load that had it. */
final class HubOrLink extends VaultTable {
  private static final String IS_FIRST = Position.RESERVED_PREFIX + "first";

  private final boolean isLink;

  HubOrLink(Node place, List<SourceTable> feeds, boolean isLink) {
    super(place, feeds);
    this.isLink = isLink;
  }

  @Override
  public Optional<String> hubOrLink() {
    return Optional.of(feeds.get(0).keys().name());
  }

  @Override
  Dataset additions(EngineSession session, ProductHistory past) {
    List<Dataset> offered =
        Lists.map(feeds, feed -> sourceKeys(feed, past.log(feed.table().text())));
    List<Field> fields = new ArrayList<>(offered.get(0).schema().fields());
    Map<String, Set<ColumnName>> lineage = new HashMap<>();
    for (int feed = 0; feed < offered.size(); feed++) {
      List<Field> own = offered.get(feed).schema().fields();
      if (own.size() != fields.size()) {
        Node table = feeds.get(feed).table();
        throw table.error(
            "the key has another number of columns here than in " + feeds.get(0).table() + ".");
      }
      for (int i = 0; i < own.size(); i++) {
        fields.set(i, fields.get(i).holdingAlso(own.get(i)));
        lineage
            .computeIfAbsent(fields.get(i).name(), unused -> new HashSet<>())
            .addAll(offered.get(feed).lineage().getOrDefault(own.get(i).name(), Set.of()));
      }
    }
    Schema schema = new Schema(fields);
    List<Expr> hash = List.of(Sql.column(fields.get(0).name()));
    Relation all =
        session.materialize(Sql.union(Lists.map(offered, rows -> renamed(rows, schema)))).rows();
    Dataset published = publishedRows(past).orElse(null);
    if (published != null && !published.schema().names().containsAll(schema.names())) {
      throw changed("key");
    }
    Relation fresh =
        published == null ? all : all.where(Sql.not(Sql.foundIn(hash, published.rows())));
    // Every column breaks ties, so that the spelling which is kept does not depend on row order.
    List<String> keys = schema.names().subList(1, fields.size() - 2);
    List<Expr> order =
        Sql.columns(Sql.concat(List.of(LOAD_TIME.name(), RECORD_SOURCE.name()), keys));
    Expr isFirst = neighbour(Agg.PREVIOUS, Sql.TRUE, hash, order).isNull();
    Relation firsts =
        fresh.columns(schema.names(), isFirst.as(IS_FIRST)).where(Sql.column(IS_FIRST));
    return Dataset.built(firsts.columns(schema.names()), schema, lineage);
  }

  /** Returns each key of a source, which is hashed once however many rows have it. */
  private Dataset sourceKeys(SourceTable feed, ProductHistory.Log log) {
    HashKeys keys = feed.keys().orKeyOf(log.load(), feed.table());
    Dataset source = log.versions();
    List<Operand> read = keys.columns(source);
    List<String> names = read.stream().map(Operand::name).distinct().toList();
    Expr firstLoad = Sql.min(Sql.column(ProductHistory.LOADED_AT));
    Relation distinct =
        source
            .rows()
            .columns(names, firstLoad.as(ProductHistory.LOADED_AT))
            .groupBy(Sql.columns(names));
    List<Operand> made =
        Sql.concat(List.of(keys.hash(source)), isLink ? keys.hubHashes(source) : read);
    List<Operand> columns = Sql.concat(made, origin(feed));
    List<Select.Item> items = Sql.asKeys(Lists.map(columns, Operand::value));
    Map<String, Set<ColumnName>> lineage = newLineage();
    lineage.put(made.get(0).name(), sourcesOf(feed, read));
    if (isLink) {
      keys.parts()
          .forEach(
              (hub, key) ->
                  lineage.put(
                      HashKeys.hashColumn(hub), sourcesOf(feed, HashKeys.columns(source, key))));
    } else {
      read.forEach(column -> lineage.put(column.name(), sourcesOf(feed, List.of(column))));
    }
    return Dataset.built(distinct.select(items), schemaOf(columns), lineage);
  }

  private static Relation renamed(Dataset sourceKeys, Schema schema) {
    List<Select.Item> items = new ArrayList<>();
    for (Field field : schema.fields()) {
      items.add(Sql.column(Sql.keyName(items.size())).cast(field.type()).as(field.name()));
    }
    return sourceKeys.rows().select(items);
  }
}
