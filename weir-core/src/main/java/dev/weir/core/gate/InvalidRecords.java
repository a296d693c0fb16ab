package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.CheckScope;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges the records that did not parse against {@code max_invalid}. */
record InvalidRecords(Engine engine, Contract contract, Batch batch) {
  private static final int SAMPLES = 20;

  CheckResult result() {
    boolean allowed = contract.maxInvalid().allows(batch.invalid(), batch.delivered());
    RowCounts counts = new RowCounts(batch.delivered(), 0, batch.invalid());
    String finding =
        counts.failures()
            + (allowed ? ", within" : ", beyond")
            + " max_invalid: "
            + contract.maxInvalid();
    Map<String, List<ColumnName>> sources = new LinkedHashMap<>();
    CheckResult result =
        new CheckResult(
            FailedRows.RECORDS,
            FailedRows.RECORDS,
            List.of(),
            "every record must parse into the columns' types"
                + (LoadStrategy.of(contract).comparesVersions()
                    ? ", and be one clear version of a key"
                    : ""),
            null,
            allowed ? Status.QUARANTINED : Status.FAILED,
            finding,
            counts,
            null,
            samples(sources),
            List.of());
    SensitiveValueFilter filter = batch.data()::whyHidden;
    return filter.apply(result.from(sources));
  }

  /**
   * A record that does not parse may have its fields out of place, unless the format types them.
   */
  private List<ColumnName> sourceOf(String column) {
    boolean isKnown = !batch.records().untyped() && batch.data().schema().has(column);
    return List.of(
        isKnown ? new ColumnName(contract.table(), column) : ColumnName.anyOf(contract.table()));
  }

  /**
   * Tells whether a column's type spells the keys of delivered objects, which an error's reason
   * would then show.
   */
  private boolean hasInferredKeys(String column) {
    return contract.column(column).map(ColumnSpec::type).isEmpty()
        && batch
            .data()
            .schema()
            .find(column)
            .filter(field -> SensitiveStructKeys.areIn(field.type()))
            .isPresent();
  }

  private List<Sample> samples(Map<String, List<ColumnName>> sources) {
    CheckScope scope = batch.scope(contract.table(), batch.data().rows(), Tables.NONE);

    Map<Long, Sample> samples = new TreeMap<>();
    for (Row row : first(batch.records().malformed())) {
      sources.put(Records.RAW, List.of(ColumnName.anyOf(contract.table())));
      samples.put(
          row.count(Position.COLUMN),
          scope.sample(
              row.count(Position.COLUMN),
              Collections.singletonMap(Records.RAW, Sample.shortened(row.get(Records.RAW))),
              (String) row.get(Records.REASON)));
    }
    for (Row row : first(batch.rejects())) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      StringJoiner reasons = new StringJoiner("; ");
      for (Object item : (List<?>) requireNonNull(row.get(RecordErrors.COLUMN))) {
        Map<?, ?> error = (Map<?, ?>) item;
        String column = String.valueOf(error.get("column"));
        values.put(column, Sample.shortened(error.get("value")));
        sources.putIfAbsent(column, sourceOf(column));
        if (hasInferredKeys(column)) {
          sources.merge(
              CheckResult.REASON, List.of(new ColumnName(contract.table(), column)), Sql::concat);
        }
        reasons.add(String.valueOf(error.get("reason")));
      }
      samples.put(
          row.count(Position.COLUMN),
          scope.sample(row.count(Position.COLUMN), values, reasons.toString()));
    }
    return samples.values().stream().limit(SAMPLES).toList();
  }

  private List<Row> first(Relation records) {
    return records.isKnownEmpty()
        ? List.of()
        : engine.rows(Select.from(records).orderBy(Position.KEY).first(SAMPLES));
  }
}
