package dev.weir.lake.iceberg;

import dev.weir.core.Json;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sums the hashes of a data file's rows, which gives one number in any order of them. Engines hash
 * differently, so equal digests prove equal rows, and different ones prove nothing.
 */
final class RowDigests {
  private static final String DIGEST = "digest";

  private RowDigests() {}

  /** Returns the digest of each file of the contents, by its place among them. */
  static Map<Integer, String> of(TableContents contents, Engine engine) {
    List<Expr> values = new ArrayList<>();
    for (Field field : contents.schema().fields()) {
      Expr value = Sql.column(field.name());
      // Spark's hash passes over a null, so each value says whether it is one.
      values.add(value.isNull());
      values.add(field.type().isNested() ? Sql.call(Fn.TO_JSON, value).cast(Type.TEXT) : value);
    }
    Relation sums =
        contents
            .ranked()
            .rows()
            .select(
                Sql.min(Position.VALUE).as(Position.COLUMN),
                Sql.sum(new Expr.Call(Fn.HASH, values).cast(Type.BIGINT)).as(DIGEST))
            .groupBy(List.of(Position.FILE_INDEX));
    Map<Integer, String> digests = new HashMap<>();
    for (Row row : engine.rows(sums)) {
      digests.put(Position.fileIndex(row.count(Position.COLUMN)), Json.text(row.get(DIGEST)));
    }
    return digests;
  }
}
