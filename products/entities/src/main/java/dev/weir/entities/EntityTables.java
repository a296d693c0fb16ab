package dev.weir.entities;

import static dev.weir.entities.EntityResolution.ENTITY_ID;
import static dev.weir.entities.EntityResolution.SOURCE;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns a resolution into the tables of a lake, in which golden values keep their types. */
record EntityTables(EngineSession session, EntityResolution resolution) {
  private static final String RECORD_ID = "record_id";
  private static final String ENTITY = Position.RESERVED_PREFIX + "entity";
  private static final String REFERENCE = Position.RESERVED_PREFIX + "reference";
  private static final List<String> OWN = List.of(ENTITY_ID, SOURCE, RECORD_ID);

  /** Reads published rows as an earlier result, unless another kind of product made them. */
  static Optional<Dataset> asPrevious(Dataset published) {
    if (!published.schema().names().containsAll(OWN)) {
      return Optional.empty();
    }
    List<Select.Item> items =
        Sql.concat(List.of(Sql.column(RECORD_ID).as("id")), Sql.keep(OWN.subList(0, 2)));
    Schema schema = new Schema(texts(Sql.concat(EntityResolution.COLUMNS, List.of(SOURCE))));
    return Optional.of(new Dataset(published.rows().select(items), schema));
  }

  private static List<Field> texts(List<String> names) {
    return Lists.map(names, name -> new Field(name, Type.TEXT));
  }

  /** Attaches the other tables, and returns each record with its entity's golden values. */
  Dataset publish(ProductHistory past) {
    RecordPool pool = resolution.pool;
    List<Field> columns = pool.data.schema().fields();
    List<String> names = resolution.goldenColumns(OWN);
    List<Field> values =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Field(names.get(i), columns.get(i).type()))
            .toList();
    Relation picks = session.materialize(picks()).rows();
    Relation golden = session.materialize(golden(picks, names)).rows();
    Expr entity = Sql.column(ENTITY_ID);
    List<Field> sources = texts(names.subList(values.size(), names.size()));
    Schema goldenSchema = new Schema(Sql.concat(texts(List.of(ENTITY_ID)), values, sources));
    past.attach(
        EntitySideTable.GOLDEN,
        accepted ->
            new Dataset(golden.where(Sql.foundIn(List.of(entity), accepted.rows())), goldenSchema));
    Dataset doubts =
        stage(
            resolution.doubts(pool::qualified),
            Map.of("probability", Type.DOUBLE, "same_entity", Type.BOOLEAN));
    past.attach(EntitySideTable.DOUBTS, accepted -> doubts);
    Dataset changes =
        stage(
            resolution.changes(session.now()),
            Map.of("changed_at", Type.TIMESTAMPTZ, "records", Type.BIGINT));
    past.attach(EntitySideTable.CHANGES, accepted -> changes);

    Map<String, Set<ColumnName>> lineage = new HashMap<>();
    List<String> inherited =
        Sql.concat(List.of(RecordPool.SOURCE, RecordPool.ID), pool.data.schema().names());
    Schema schema = new Schema(Sql.concat(texts(OWN), values));
    for (int i = 0; i < inherited.size(); i++) {
      lineage.put(
          schema.names().get(i + 1), pool.data.lineage().getOrDefault(inherited.get(i), Set.of()));
    }
    // A guess at a record's id could be tested against the hash of it.
    lineage.put(ENTITY_ID, pool.data.lineage().getOrDefault(RecordPool.ID, Set.of()));
    Relation records =
        picks.select(
            Sql.column(ENTITY).as(ENTITY_ID),
            Sql.column(RecordPool.SOURCE).as(SOURCE),
            Sql.column(RecordPool.ID).as(RECORD_ID));
    return Dataset.built(
        new Relation.LeftJoin(records, golden, List.of(ENTITY_ID)).columns(schema.names()),
        schema,
        lineage);
  }

  private static String flag(int column) {
    return Position.RESERVED_PREFIX + "picked" + column;
  }

  /** Lists each record with its entity, and a {@link #flag} for each value that is golden. */
  private Relation picks() {
    RecordPool pool = resolution.pool;
    List<GoldenValuePicker> pickers = resolution.pickers();
    List<String> names =
        Sql.concat(
            List.of(ENTITY, RecordPool.SOURCE, RecordPool.ID, REFERENCE),
            IntStream.range(0, pickers.size()).mapToObj(EntityTables::flag).toList());
    try (StagingWriter out = new StagingWriter(session.scratch(), names)) {
      for (int[] members : resolution.members) {
        int[] picked = pickers.stream().mapToInt(picker -> picker.pick(members)).toArray();
        for (int record : members) {
          String entity = resolution.ids.of(record);
          List<String> row =
              new ArrayList<>(
                  List.of(
                      entity, pool.sources.get(record), pool.ids[record], pool.qualified(record)));
          Arrays.stream(picked).forEach(one -> row.add(one == record ? "y" : ""));
          out.add(record, row);
        }
      }
      return out.relation();
    }
  }

  private Relation golden(Relation picks, List<String> names) {
    List<String> columns = resolution.pool.data.schema().names();
    List<Select.Item> items = new ArrayList<>(List.of(Sql.column(ENTITY).as(ENTITY_ID)));
    for (int i = 0; i < names.size(); i++) {
      Expr value = Sql.column(i < columns.size() ? columns.get(i) : REFERENCE);
      items.add(
          Sql.max(value.onlyIf(Sql.column(flag(i % columns.size())).isNotNull())).as(names.get(i)));
    }
    return new Relation.LeftJoin(
            picks, resolution.pool.data.rows(), List.of(RecordPool.SOURCE, RecordPool.ID))
        .select(items)
        .groupBy(List.of(Sql.column(ENTITY)));
  }

  private Dataset stage(ResultRows listing, Map<String, Type> types) {
    List<Field> fields =
        Lists.map(listing.columns(), name -> new Field(name, types.getOrDefault(name, Type.TEXT)));
    try (StagingWriter out = new StagingWriter(session.scratch(), listing.columns())) {
      listing.rows().forEach(row -> out.add(0, row));
      List<Select.Item> items =
          Lists.map(fields, field -> Sql.column(field.name()).cast(field.type()).as(field.name()));
      return new Dataset(out.relation().select(items), new Schema(fields));
    }
  }
}
