package dev.weir.pipeline.erase;

import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares what a new raw copy gives with what the old one gave, before the old one goes.
 *
 * @param stays tests whether a record of the old copy is to remain
 */
record CopyProof(Engine engine, Delivery delivery, Expr stays, long erased) {
  private static final String CONTENT = Position.RESERVED_PREFIX + "content";

  /** Returns the records that the new copy must have. */
  Records remaining(Records old) {
    Relation rows = old.rows().where(stays);
    Relation malformed = old.malformedCount() == 0 ? old.malformed() : old.malformed().where(stays);
    return old.with(rows, engine.count(rows), malformed, engine.count(malformed));
  }

  void requireCount(Batch before, Batch after) {
    require(after.delivered() == before.delivered() - erased, "another number of records");
  }

  /** Compares the position, the fields and the text of every record. */
  void requireSame(Records expected, Records found) {
    List<String> columns = new ArrayList<>();
    for (Field field : expected.schema().fields()) {
      if (found.schema().find(field.name()).filter(field::equals).isPresent()) {
        columns.add(field.name());
      } else {
        // A key of JSON or XML goes with the last record that has it.
        require(
            engine.count(expected.rows().where(Sql.column(field.name()).isNotNull())) == 0,
            "other columns");
      }
    }
    require(areEqual(expected.rows(), found.rows(), columns), "other fields");
    require(areEqual(expected.texts(), found.texts(), List.of(Records.RAW)), "other text");
    require(
        areEqual(expected.malformed(), found.malformed(), List.of(Records.REASON)),
        "other malformed records");
  }

  /** Compares the typed rows. The type of an undeclared column may rest on an erased value. */
  void requireSameValues(Batch before, Batch after) {
    List<Field> common = new ArrayList<>(before.data().schema().fields());
    common.retainAll(after.data().schema().fields());
    Relation rows = before.data().rows().where(stays);
    require(areEqual(rows, after.data().rows(), new Schema(common).names()), "other values");
  }

  /** Compares a delivery of several files, whose new copies have each been proved alone. */
  void requireSameTogether(Batch before, Batch after) {
    requireCount(before, after);
    Relation left =
        Sql.union(
            after.records().rows().select(Position.ITEM),
            after.records().malformed().select(Position.ITEM));
    new CopyProof(engine, delivery, Position.isIn(left), erased).requireSameValues(before, after);
  }

  private boolean areEqual(Relation one, Relation other, List<String> columns) {
    long count = engine.count(one);
    if (count != engine.count(other)) {
      return false;
    }
    List<String> all = Sql.concat(List.of(Position.COLUMN), columns);
    Select.Item content =
        Sql.call(Fn.TO_JSON, new Expr.Struct(all, Sql.columns(all))).cast(Type.TEXT).as(CONTENT);
    Expr isFound = Sql.foundIn(List.of(Sql.column(CONTENT)), other.select(content));
    return count == 0 || engine.count(one.select(content).where(isFound)) == count;
  }

  private void require(boolean holds, String difference) {
    if (!holds) {
      throw WeirException.couldNotRun(
          "%s: a copy of %s without the erased records would give %s than it should, so the old"
              + " copy stays. This is a fault in Weir; please report it.",
          delivery.table(), delivery, difference);
    }
  }
}
