package dev.weir.pipeline.read;

import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.plan.DeliveryInspector.Shortfall;
import java.util.List;
import java.util.Optional;

/** Tells by their records whether one file is the beginning of another, whose bytes are erased. */
final class RecordShortfall {
  private static final String WHOLE = "whole";

  private RecordShortfall() {}

  static Optional<Shortfall> of(Engine engine, Batch whole, Batch start) {
    Relation earlier =
        whole.records().texts().select(Position.ITEM, Sql.column(Records.RAW).as(WHOLE));
    Relation later = start.records().texts();
    long last = engine.rows(later.select(Sql.max(Position.VALUE).as("last"))).get(0).count("last");
    Expr text = Sql.column(Records.RAW);
    List<Row> differing =
        engine.rows(
            Select.from(
                    new Relation.LeftJoin(later, earlier, List.of(Position.COLUMN))
                        .where(Sql.not(text.eq(Sql.column(WHOLE)).isTrue())))
                .first(2));
    boolean endsInside =
        differing.size() == 1
            && differing.get(0).count(Position.COLUMN) == last
            && differing.get(0).get(WHOLE) instanceof String full
            && full.startsWith(String.valueOf(differing.get(0).get(Records.RAW)));
    long missing = engine.count(earlier.where(Position.VALUE.gt(Sql.literal(last))));
    // A file that only lacks records in its middle, as the erased ones, has not been cut.
    boolean hasGaps = whole.delivered() - missing != start.delivered();
    return endsInside || (differing.isEmpty() && missing > 0 && !hasGaps)
        ? Optional.of(new Shortfall(start.delivered() + 1, missing, endsInside))
        : Optional.empty();
  }
}
