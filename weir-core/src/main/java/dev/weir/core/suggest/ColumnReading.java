package dev.weir.core.suggest;

import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.ValueAdjustment;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the keys of a contract that say how one column's values are read.
 *
 * @param type null to infer it
 * @param parse empty to find the spelling in the values
 */
public record ColumnReading(
    @Nullable Type type, List<String> parse, List<String> missing, ValueAdjustment adjustment) {
  public static ColumnReading of(@Nullable Type type) {
    return new ColumnReading(type, List.of(), List.of(), ValueAdjustment.NONE);
  }

  static ColumnReading of(ColumnSpec column, Type type) {
    Spelling spelling = column.spelling();
    return new ColumnReading(
        type,
        spelling == null ? List.of() : spelling.labels(),
        column.missing(),
        column.adjustment());
  }

  ColumnReading as(Type other) {
    return new ColumnReading(other, parse, missing, adjustment);
  }

  ColumnReading parsing(List<String> spellings) {
    return new ColumnReading(type, spellings, missing, adjustment);
  }

  ColumnReading lacking(List<String> markers) {
    return new ColumnReading(
        type, parse, Sql.concat(missing, markers).stream().distinct().toList(), adjustment);
  }

  ColumnReading rounding() {
    return new ColumnReading(type, parse, missing, new ValueAdjustment(adjustment.zone(), true));
  }

  /** Returns it with a zone. Any zone shows whether the lack of one is all that is wrong. */
  ColumnReading zoned() {
    return adjustment.zone() != null
        ? this
        : new ColumnReading(
            type, parse, missing, new ValueAdjustment(ZoneOffset.UTC, adjustment.rounds()));
  }

  /** Returns its keys as a contract has them, without those that have their default. */
  public Map<String, Object> keys() {
    Map<String, Object> keys = new LinkedHashMap<>();
    if (type != null) {
      keys.put("type", type.toString());
    }
    if (!parse.isEmpty()) {
      keys.put("parse", parse.size() == 1 ? parse.get(0) : parse);
    }
    if (!missing.isEmpty()) {
      keys.put("missing", missing);
    }
    ZoneId zone = adjustment.zone();
    if (zone != null) {
      keys.put("zone", zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
    }
    if (adjustment.rounds()) {
      keys.put("round", true);
    }
    return keys;
  }
}
