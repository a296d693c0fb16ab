package dev.weir.pipeline.evaluate.product;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.read.LakeView;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Says whether a table's watermark is a day or a time, and so where its rows can be cut off. */
enum WatermarkGrain {
  /** Its rows or its manifests have dates, and its watermark stands for the whole of that day. */
  WHOLE_DAYS,
  /** Its rows have dates, and its manifests give a time, so the last day may be incomplete. */
  DAYS_UP_TO_A_TIME,
  /** Its rows have timestamps, or numbers. */
  ROW_TIMES,
  /** Its rows have timestamps, and its manifests name the day that they are from. */
  ROW_TIMES_OF_WHOLE_DAYS,
  /** Its rows have timestamps that are all at midnight, as spreadsheets write dates. */
  MIDNIGHTS,
  /** Only its manifests tell the time. */
  DELIVERY_TIMES;

  private static final int RECENT = 10;

  static WatermarkGrain of(LakeView view, Contract contract, Watermark watermark, Tables tables) {
    Lake lake = view.lake();
    String column = contract.load().watermark();
    Optional<Boolean> statesDays =
        lake.deliveries().recent(contract.table(), RECENT).stream()
            .flatMap(delivery -> lake.manifests().watermark(delivery).stream())
            .findFirst()
            .map(Watermark::isDate);
    if (column == null) {
      return statesDays.orElse(false) ? WHOLE_DAYS : DELIVERY_TIMES;
    }
    Supplier<Optional<Type>> stored =
        () ->
            tables
                .find(contract.table())
                .flatMap(its -> its.schema().find(column))
                .map(Field::type);
    if (contract.column(column).map(ColumnSpec::type).or(stored).equals(Optional.of(Type.DATE))) {
      return statesDays.orElse(true) ? WHOLE_DAYS : DAYS_UP_TO_A_TIME;
    }
    if (!watermark.isMidnight() || !statesDays.orElse(true)) {
      return ROW_TIMES;
    }
    Dataset table = tables.find(contract.table()).orElseThrow();
    if (table.schema().find(column).filter(field -> field.type().isTime()).isEmpty()) {
      return ROW_TIMES;
    }
    Operand time = table.column(column);
    Engine engine = view.engine();
    Expr hasTime = Sql.not(time.value().cast(Type.DATE).cast(time.type()).eq(time.value()));
    if (engine.count(table.rows().where(hasTime)) == 0) {
      return MIDNIGHTS;
    }
    // Some senders name the day before which the rows end, and only the rows tell which is meant.
    return statesDays.isPresent()
            && engine.count(table.rows().where(Sql.not(watermark.covers(time)))) > 0
        ? ROW_TIMES_OF_WHOLE_DAYS
        : ROW_TIMES;
  }

  boolean isDaily() {
    return this == WHOLE_DAYS || this == DAYS_UP_TO_A_TIME;
  }

  /** Returns the end of the last day that a table with this watermark has in full. */
  Watermark lastWholeDay(Watermark watermark) {
    // Senders end a day at 23:59:59 as well as at the next midnight.
    return (this == WHOLE_DAYS || this == MIDNIGHTS || this == ROW_TIMES_OF_WHOLE_DAYS)
            && watermark.isMidnight()
        ? watermark.endOfDay()
        : watermark.plus(Duration.ofSeconds(1)).plus(Duration.ofDays(-1)).endOfDay();
  }

  /** Returns the watermark as of which such a table has all days up to one, and no more. */
  Watermark through(Watermark endOfDay) {
    return switch (this) {
      case WHOLE_DAYS, MIDNIGHTS -> endOfDay.startOfDay();
      case DAYS_UP_TO_A_TIME, ROW_TIMES, ROW_TIMES_OF_WHOLE_DAYS -> endOfDay;
      case DELIVERY_TIMES -> endOfDay.startOfDay().plus(Duration.ofDays(1));
    };
  }
}
