package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableRewrite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rows that a table or a product loses in any release, beside those that it keeps in any. */
final class ErasedRows {
  private final EngineSession session;
  private final String table;
  private final Schema schema;
  private final List<String> key;
  private final Relation erased;
  private final Relation kept;
  private final Map<List<Expr>, Relation> lost = new HashMap<>();

  ErasedRows(
      EngineSession session,
      String table,
      Schema schema,
      List<String> key,
      Relation erased,
      Relation kept) {
    this.session = session;
    this.table = table;
    this.schema = schema;
    this.key = key;
    this.erased = erased;
    this.kept = kept;
  }

  /** Compares all versions of a product before and after its rewrite. */
  static ErasedRows of(EngineSession session, Contract product, TableRewrite rewrite) {
    Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    rewrite
        .before()
        .forEach(
            part ->
                part.schema()
                    .fields()
                    .forEach(field -> fields.merge(field.name(), field, Field::holdingAlso)));
    Schema schema = new Schema(List.copyOf(fields.values()));
    Relation after = union(rewrite.after(), schema);
    List<Expr> digest = List.of(digest(schema.names()));
    Relation gone = union(rewrite.before(), schema).where(Sql.not(Sql.foundIn(digest, after)));
    return new ErasedRows(
        session,
        product.table(),
        schema,
        product.load().key(),
        session.materialize(gone).rows(),
        after);
  }

  static Relation union(List<TableContents> parts, Schema schema) {
    return Sql.union(
        Sql.concat(
            List.of(new Relation.Empty(schema)),
            Lists.map(parts, part -> new Dataset(part.rows(), part.schema()).as(schema))));
  }

  /** Returns a number that is equal for two rows only if these columns are. */
  static Expr digest(List<String> columns) {
    return new Expr.Call(
        Fn.DIGEST, Sql.concat(texts(Sql.columns(columns)), List.of(Sql.literal(columns.size()))));
  }

  static List<Expr> texts(List<Expr> values) {
    return Lists.map(values, value -> value.cast(Type.TEXT));
  }

  String table() {
    return table;
  }

  Schema schema() {
    return schema;
  }

  List<String> key() {
    return key;
  }

  Relation erased() {
    return erased;
  }

  Relation kept() {
    return kept;
  }

  /** Returns, as key columns, the values that some erased row has together and no kept row has. */
  Relation lost(List<Expr> values) {
    return lost.computeIfAbsent(
        values,
        unused -> {
          List<Expr> names = Sql.keyColumns(values.size());
          Relation own =
              erased.where(Sql.or(values.stream().map(Expr::isNotNull))).select(Sql.asKeys(values));
          // The kept rows are many, so they are the ones that are looked up.
          Relation shared =
              session
                  .materialize(
                      distinct(
                          kept.select(Sql.asKeys(values)).where(Sql.foundIn(names, own)), names))
                  .rows();
          return session
              .materialize(distinct(own.where(Sql.not(Sql.foundIn(names, shared))), names))
              .rows();
        });
  }

  private static Relation distinct(Relation rows, List<Expr> names) {
    return rows.select(Sql.asKeys(names)).groupBy(names);
  }
}
