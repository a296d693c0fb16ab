package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.check.Dataset;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out when a delivery's rows began to wait. A snapshot or a grown file that repeats a waiting
 * row must not start its {@code max_wait} anew, or that would never run out.
 *
 * @param own the time for the rows that it does not repeat
 * @param earlier the waiting rows that it may repeat
 * @param key which tells a row; without one, its raw text does
 */
record WaitStart(String own, @Nullable Dataset earlier, List<String> key) {
  /** Adds the column {@link Quarantine#SINCE} to rows that have all the others. */
  Dataset stamp(Relation rows, Schema columns) {
    String name = Quarantine.SINCE.name();
    Expr since = Sql.literal(own);
    Relation matched = rows;
    if (earlier != null) {
      List<String> identity =
          !key.isEmpty() && columns.names().containsAll(key)
              ? key
              : List.of(Position.RESERVED_PREFIX + Records.RAW);
      Expr before = Sql.column(name);
      Relation oldest =
          earlier
              .as(columns)
              .columns(identity, Sql.aggregate(Agg.MIN, before).as(name))
              .groupBy(Sql.columns(identity));
      matched = new Relation.LeftJoin(rows, oldest, identity);
      since = Sql.ifElse(since.gt(before), before, since);
    }
    List<Select.Item> items = new ArrayList<>(Sql.keep(columns.names()));
    items.set(columns.names().indexOf(name), since.as(name));
    return new Dataset(matched.select(items), columns);
  }
}
