package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.origin.Load;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads every version of a delivered table's rows as one relation in one set of columns: those of
 * all kept releases, of its history, waiting rows and deleted keys, and of all its raw copies.
 */
final class RowVersions {
  /** The delivery whose raw copy has the record, or 0 for a row of an Iceberg table. */
  static final Expr DELIVERY = Sql.column(Position.RESERVED_PREFIX + "from_delivery");

  private static final Expr KIND = Sql.column(Position.RESERVED_PREFIX + "kind");
  private static final Schema OWN =
      Schema.of(
          Position.FIELD,
          new Field(Position.RESERVED_PREFIX + "from_delivery", Type.BIGINT),
          new Field(Position.RESERVED_PREFIX + "kind", Type.TEXT));

  /** An engine plans a union of thousands of parts slowly. */
  private static final int PARTS_IN_ONE_QUERY = 16;

  static final List<TableNamespace> STORES =
      List.of(
          TableNamespace.TABLES,
          TableNamespace.HISTORY,
          TableNamespace.WAITING,
          TableNamespace.DELETED);

  /** Says what a version is. In all but the first two, a null may stand for an unknown value. */
  enum Kind {
    /** The table holds or has held it, or it lost to another version of its key. */
    LOADED,
    UNLOADED,
    /** It was loaded before the table had all of its columns. */
    NARROW,
    INCOMPLETE,
    DELETE;

    Expr isOfRow() {
      return KIND.eq(Sql.literal(name()));
    }
  }

  private record Part(Dataset rows, long delivery, Kind kind) {}

  private final Contract contract;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Schema present;
  private final Map<Delivery, Batch> batches = new LinkedHashMap<>();
  private final List<Delivery> unreadable = new ArrayList<>();
  private final Relation all;
  private final Relation latest;

  /** Reads these raw copies beside the Iceberg tables. */
  RowVersions(LakeView view, LakeRewrite stored, String table, List<Delivery> copies) {
    this.contract = view.contract(table);
    Optional<TableContents> now =
        stored
            .of(TableNamespace.TABLES, table)
            .flatMap(rows -> rows.before(view.lake().history().latestRelease()));
    present = now.map(TableContents::schema).orElse(Schema.NONE);
    addColumns(present);
    contract.declared().ifPresent(declared -> addColumns(declared.schema()));
    List<Part> parts = new ArrayList<>();
    for (TableNamespace store : STORES) {
      Kind kind =
          store == TableNamespace.DELETED
              ? Kind.DELETE
              : store == TableNamespace.WAITING ? Kind.UNLOADED : Kind.LOADED;
      stored.of(store, table).stream()
          .flatMap(rewrite -> rewrite.before().stream())
          .forEach(rows -> parts.add(new Part(rows.ranked(), 0, kind)));
    }
    copies.forEach(delivery -> read(view, delivery, parts));
    parts.forEach(part -> addColumns(part.rows().schema()));
    Relation joined = union(Lists.map(parts, this::aligned), view.session());
    // Spark fails when it pushes a lookup of keys down into a union.
    boolean isCluster = view.engine().cluster().isPresent();
    all = isCluster && !joined.isKnownEmpty() ? view.session().materialize(joined).rows() : joined;
    latest = now.map(rows -> aligned(rows.ranked())).orElse(none());
  }

  /** Returns the deliveries that have a raw copy of records, in any state and generation. */
  static List<Delivery> copiesOf(Lake lake, String table) {
    return lake.deliveries().all().stream()
        .filter(each -> each.table().equals(table) && !each.isAbsent() && !each.isFolder())
        .filter(
            each -> each.state() != DeliveryState.APPLIED && each.state() != DeliveryState.REVERTED)
        .toList();
  }

  private void read(LakeView view, Delivery delivery, List<Part> parts) {
    view.session().progress().step("Searching " + delivery.path());
    view.lake().raw().verify(delivery);
    DeliveryReader reader = new DeliveryReader(view);
    try {
      Batch batch = reader.readAlone(delivery);
      batches.put(delivery, batch);
      add(view.engine(), batch, delivery, parts);
      // A corrected record may match only by the values that an operator gave it.
      if (!reader.edits(delivery).isEmpty()
          && !view.lake().identities().parts(contract.table()).containsKey(delivery.id())) {
        add(view.engine(), reader.read(delivery, present), delivery, parts);
      }
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.COULD_NOT_RUN) {
        throw e;
      }
      unreadable.add(delivery);
    }
  }

  private static void add(Engine engine, Batch batch, Delivery delivery, List<Part> parts) {
    boolean isLoaded = delivery.isLoaded() || delivery.state() == DeliveryState.REPLACED;
    parts.add(new Part(batch.data(), delivery.id(), isLoaded ? Kind.LOADED : Kind.UNLOADED));
    Map.of(Kind.INCOMPLETE, batch.rejects(), Kind.DELETE, batch.changes().deletes())
        .forEach(
            (kind, rows) -> {
              if (!rows.isKnownEmpty()) {
                List<String> names = engine.describe(rows).names();
                Schema own =
                    new Schema(
                        Lists.filter(
                            batch.data().schema().fields(), field -> names.contains(field.name())));
                parts.add(new Part(new Dataset(rows, own), delivery.id(), kind));
              }
            });
  }

  private void addColumns(Schema schema) {
    for (Field field : schema.fields()) {
      if (!Position.isReserved(field.name())) {
        String name = nameToday(field.name());
        fields.putIfAbsent(name.toLowerCase(Locale.ROOT), new Field(name, field.type()));
      }
    }
  }

  /** A column that has been renamed has its old name among its aliases. */
  private String nameToday(String column) {
    return contract.column(column).isPresent()
        ? column
        : Lists.find(contract.columns(), spec -> spec.aliases().contains(column))
            .map(ColumnSpec::name)
            .orElse(column);
  }

  /** Returns stored rows in the columns of {@link #all}, with their own positions. */
  Relation aligned(Dataset ranked) {
    return aligned(new Part(ranked, 0, Kind.LOADED));
  }

  private Relation aligned(Part part) {
    if (part.rows().rows().isKnownEmpty()) {
      return none();
    }
    Map<String, String> own = new HashMap<>();
    part.rows()
        .schema()
        .names()
        .forEach(name -> own.put(nameToday(name).toLowerCase(Locale.ROOT), name));
    List<Select.Item> items = new ArrayList<>();
    fields.forEach(
        (name, field) ->
            items.add(
                (own.containsKey(name) ? Sql.column(own.get(name)) : Sql.NULL)
                    .cast(field.type())
                    .as(field.name())));
    Kind kind =
        own.keySet().containsAll(fields.keySet()) || part.kind() == Kind.DELETE
            ? part.kind()
            : part.kind() == Kind.LOADED ? Kind.NARROW : Kind.INCOMPLETE;
    List<Expr> values =
        List.of(
            Position.VALUE,
            Sql.literal(part.delivery()).cast(Type.BIGINT),
            Sql.literal(kind.name()));
    IntStream.range(0, values.size()).forEach(i -> items.add(values.get(i).as(OWN.names().get(i))));
    return part.rows().rows().select(items);
  }

  private Relation union(List<Relation> parts, EngineSession session) {
    if (parts.size() <= PARTS_IN_ONE_QUERY) {
      return Sql.union(Sql.concat(List.of(none()), parts));
    }
    List<Relation> joined = new ArrayList<>();
    for (int from = 0; from < parts.size(); from += PARTS_IN_ONE_QUERY) {
      Relation some =
          Sql.union(parts.subList(from, Math.min(parts.size(), from + PARTS_IN_ONE_QUERY)));
      joined.add(some.isKnownEmpty() ? some : session.materialize(some).rows());
    }
    return union(joined, session);
  }

  Relation none() {
    return new Relation.Empty(dataset(Position.NONE).schema());
  }

  /** Wraps rows that have the table's columns and those that this class adds. */
  Dataset dataset(Relation rows) {
    return new Dataset(rows, new Schema(Sql.concat(fields.values(), OWN.fields())));
  }

  Contract contract() {
    return contract;
  }

  /** Returns every column that any version has, in its type of today. */
  Schema schema() {
    return new Schema(List.copyOf(fields.values()));
  }

  /** Returns the columns of the latest release, or all if there is none. */
  Schema presentSchema() {
    return present.fields().isEmpty()
        ? schema()
        : new Schema(
            Lists.map(
                present.names(),
                name -> requireNonNull(fields.get(nameToday(name).toLowerCase(Locale.ROOT)))));
  }

  Relation all() {
    return all;
  }

  /** Returns the rows of the latest release. */
  Relation latest() {
    return latest;
  }

  Map<Delivery, Batch> batches() {
    return batches;
  }

  List<Delivery> unreadable() {
    return unreadable;
  }

  /**
   * Returns the columns that tell the versions of one row. In snapshots, a column that must be
   * unique does that as well as a key.
   */
  List<String> key() {
    List<String> key = contract.load().key();
    if (key.isEmpty() && contract.load().mode() == Load.Mode.REPLACE) {
      key =
          Lists.find(
                  contract.checks(),
                  check -> check.is("unique") && check.isUnconditional() && check.isStrict())
              .map(Check::columns)
              .orElse(List.of());
    }
    return schema().names().containsAll(key) ? key : List.of();
  }
}
