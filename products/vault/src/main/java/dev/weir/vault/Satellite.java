package dev.weir.vault;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.ProductHistory;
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
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a satellite, which gains a row each time that the attributes of a key change. */
final class Satellite extends VaultTable {
  private static final String HASH_DIFF = "hash_diff";
  private static final String EFFECTIVE_AT = "effective_at";
  private static final String NEIGHBOUR = Position.RESERVED_PREFIX + "neighbour";
  private static final String LAST_TIME = Position.RESERVED_PREFIX + "last_time";
  private static final String LAST_EFFECTIVE = Position.RESERVED_PREFIX + "last_effective";
  private static final String LAST_DIFF = Position.RESERVED_PREFIX + "last_diff";

  private final List<Node> named;

  /** With no attributes {@code named}, they are all columns but the key and the watermark. */
  Satellite(Node place, SourceTable feed, List<Node> named) {
    super(place, List.of(feed));
    this.named = named;
  }

  @Override
  Dataset additions(EngineSession session, ProductHistory past) {
    SourceTable feed = feeds.get(0);
    ProductHistory.Log log = past.log(feed.table().text());
    HashKeys keys = feed.keys().orKeyOf(log.load(), feed.table());
    Dataset source = log.versions();
    List<Operand> attributes = attributes(log, keys);
    Operand hash = keys.hash(source);
    Operand diff = diff(keys, attributes);
    List<Operand> watermark =
        Stream.ofNullable(log.load().watermark()).map(source::column).toList();
    List<Operand> effective =
        Lists.map(watermark, column -> new Operand(EFFECTIVE_AT, column.value(), column.type()));
    List<Operand> columns =
        Sql.concat(List.of(hash), origin(feed), effective, List.of(diff), attributes);
    Schema schema = schemaOf(columns);
    Map<String, Set<ColumnName>> lineage = newLineage();
    lineage.put(hash.name(), sourcesOf(feed, keys.columns(source)));
    lineage.put(HASH_DIFF, sourcesOf(feed, attributes));
    effective.forEach(column -> lineage.put(column.name(), sourcesOf(feed, watermark)));
    attributes.forEach(column -> lineage.put(column.name(), sourcesOf(feed, List.of(column))));
    if (schema.names().stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < columns.size()) {
      // The caller names the clash.
      return Dataset.built(new Relation.Empty(schema), schema, lineage);
    }

    Relation versions = withoutOvertaken(source, hash).select(Lists.map(columns, Operand::item));
    if (log.load().mode() == Load.Mode.APPEND && !effective.isEmpty()) {
      versions =
          new LateVersionRepair(session, schema, hash.name(), EFFECTIVE_AT, order(schema))
              .withRepeats(versions);
    }
    Dataset published = publishedRows(past).orElse(null);

    if (published != null) {
      Relation last = last(published, hash.name(), effective, attributes, keys);
      versions = new Relation.LeftJoin(versions, last, List.of(hash.name()));
      boolean followsMerge =
          log.load().mode() == Load.Mode.MERGE
              && !effective.isEmpty()
              && keys.columns(source).stream()
                  .map(Operand::name)
                  .collect(Collectors.toSet())
                  .equals(Set.copyOf(log.load().key()));
      versions =
          followsMerge
              ? unseenOrAdmitted(versions, schema, published, session.engine())
              : versions.where(isUnseen());
    }
    Relation newer = session.materialize(versions).rows();
    List<Expr> key = List.of(Sql.column(hash.name()));
    requireOrder(newer, Sql.concat(key, order(schema)), session.engine(), feed);
    Expr previous = neighbour(Agg.PREVIOUS, Sql.column(HASH_DIFF), key, order(schema));
    Expr before = published == null ? previous : previous.orElse(Sql.column(LAST_DIFF));
    Expr isChange = Sql.not(Sql.call(Fn.SAME, Sql.column(HASH_DIFF), Sql.column(NEIGHBOUR)));
    Relation changes = newer.columns(schema.names(), before.as(NEIGHBOUR)).where(isChange);
    return Dataset.built(changes.columns(schema.names()), schema, lineage);
  }

  /** Leaves out a late file's version of a key that a later file has brought before it. */
  private static Relation withoutOvertaken(Dataset source, Operand hash) {
    if (source.schema().find(ProductHistory.PLACE).isEmpty()) {
      return source.rows();
    }
    Expr place = Sql.column(ProductHistory.PLACE);
    Expr furthest =
        Sql.max(place)
            .upToRow(List.of(hash.value()), List.of(Sql.column(ProductHistory.LOADED_AT), place));
    return source
        .rows()
        .columns(source.schema().names(), furthest.as(NEIGHBOUR))
        .where(place.eq(Sql.column(NEIGHBOUR)));
  }

  private static Expr isUnseen() {
    return Sql.or(
        Sql.column(LAST_TIME).isNull(), Sql.column(LOAD_TIME.name()).gt(Sql.column(LAST_TIME)));
  }

  /** A version that waited for its parent wins a merge after its own load time has passed. */
  private static Relation unseenOrAdmitted(
      Relation versions, Schema schema, Dataset published, Engine engine) {
    String time = LOAD_TIME.name();
    Relation newest = published.rows().select(Sql.max(Sql.column(time)).as(time));
    OffsetDateTime latest = (OffsetDateTime) requireNonNull(engine.rows(newest).get(0).get(time));
    Expr effective = Sql.column(EFFECTIVE_AT);
    Expr before = Sql.column(LAST_EFFECTIVE);
    List<Select.Item> items =
        new ArrayList<>(Sql.keep(Sql.concat(schema.names(), List.of(LAST_DIFF))));
    items.set(
        schema.names().indexOf(time),
        Sql.ifElse(isUnseen(), Sql.column(time), Sql.literal(latest.plus(1, ChronoUnit.MICROS)))
            .as(time));
    Expr isNewer = Sql.ifElse(before.isNull(), effective.isNotNull(), effective.gt(before));
    return versions.where(Sql.or(isUnseen(), isNewer)).select(items);
  }

  private List<Operand> attributes(ProductHistory.Log log, HashKeys keys) {
    Dataset source = log.versions();
    List<Operand> key = keys.columns(source);
    List<Operand> attributes =
        named.isEmpty()
            ? source.schema().names().stream()
                .filter(name -> !Position.isReserved(name) && !name.equals(log.load().watermark()))
                .map(source::column)
                .filter(column -> !key.contains(column))
                .toList()
            : HashKeys.columns(source, named);
    if (attributes.isEmpty()) {
      Node table = feeds.get(0).table();
      throw table.error(
          table + " has no columns beside the key, so there is nothing for a satellite to hold.");
    }
    return attributes;
  }

  /** Hashes each key's latest row by today's attributes, so that adding one is no change. */
  private static Relation last(
      Dataset published,
      String hash,
      List<Operand> effective,
      List<Operand> attributes,
      HashKeys keys) {
    List<Field> moment =
        effective.isEmpty()
            ? published.schema().find(EFFECTIVE_AT).stream().toList()
            : schemaOf(effective).fields();
    List<Field> head = Sql.concat(List.of(new Field(hash, Type.TEXT), LOAD_TIME), moment);
    Schema schema = new Schema(Sql.concat(head, schemaOf(attributes).fields()));
    Expr next = neighbour(Agg.NEXT, Sql.TRUE, List.of(Sql.column(hash)), order(schema));
    return published
        .as(schema)
        .columns(schema.names(), next.as(NEIGHBOUR))
        .where(Sql.column(NEIGHBOUR).isNull())
        .select(
            Sql.column(hash).as(hash),
            Sql.column(LOAD_TIME.name()).as(LAST_TIME),
            (moment.isEmpty() ? Sql.column(LOAD_TIME.name()) : Sql.column(EFFECTIVE_AT))
                .as(LAST_EFFECTIVE),
            VaultHash.of(keys.algorithm(), VaultHash.Texts.KEPT, attributes).as(LAST_DIFF));
  }

  /** A null watermark is the oldest, as in a merge. */
  private static List<Expr> order(Schema schema) {
    Expr effective = Sql.column(EFFECTIVE_AT);
    return Sql.concat(
        List.of(Sql.column(LOAD_TIME.name())),
        schema.find(EFFECTIVE_AT).isEmpty()
            ? List.of()
            : List.of(effective.isNotNull(), effective));
  }

  private static void requireOrder(
      Relation versions, List<Expr> moment, Engine engine, SourceTable feed) {
    Expr diff = Sql.column(HASH_DIFF);
    Expr differs = Sql.min(diff).ne(Sql.max(diff));
    long unclear =
        engine.count(
            versions.select(differs.as(NEIGHBOUR)).groupBy(moment).where(Sql.column(NEIGHBOUR)));
    if (unclear > 0) {
      throw WeirException.badData(
          "one delivery of %s has different attributes for the same key (%s), and nothing tells"
              + " which are newer. Use a key that identifies a row, or give %s a 'watermark'. Keys"
              + " ignore case and spaces around them, unless the vault has case_sensitive: true.",
          feed.table(), Plural.of(unclear, "key"), feed.table());
    }
  }

  @Override
  List<Operand> hashes(HashKeys keys, ProductHistory.Log log) {
    return List.of(keys.hash(log.versions()), diff(keys, attributes(log, keys)));
  }

  private static Operand diff(HashKeys keys, List<Operand> attributes) {
    return new Operand(
        HASH_DIFF, VaultHash.of(keys.algorithm(), VaultHash.Texts.KEPT, attributes), Type.TEXT);
  }
}
