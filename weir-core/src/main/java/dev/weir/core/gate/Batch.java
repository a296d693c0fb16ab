package dev.weir.core.gate;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Scope;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.source.Records;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Set;

/**
 * A delivery, parsed and typed but not yet checked.
 *
 * @param data the records that parsed, with {@link Position#COLUMN}
 * @param rejects those that split but did not convert: {@link Position#COLUMN} and {@link
 *     Errors#COLUMN}
 * @param invalid the number of rejects and of malformed records
 * @param findings what is wrong with the delivery's columns and records, if anything
 * @param files see {@link Scope}
 * @param spelled see {@link Scope}
 */
public record Batch(
    Dataset data,
    Records records,
    Relation rejects,
    long invalid,
    List<String> notes,
    List<CheckResult> findings,
    List<String> files,
    Set<String> spelled) {
  /** Whether a column that the contract declares was not delivered. */
  public boolean lacksColumnOf(Contract contract) {
    return contract.columns().stream()
        .anyMatch(column -> data.schema().find(column.name()).isEmpty());
  }

  public long delivered() {
    return records.count() + records.malformedCount();
  }

  Scope scope(String table, Relation earlier, Tables others) {
    return new Scope(table, data, records.count(), earlier, others, files, spelled);
  }

  /** The verdict on a batch whose findings leave no point in running its checks. */
  public Verdict unchecked() {
    return new Verdict(delivered(), delivered() - invalid, invalid, notes, findings);
  }

  Batch noting(List<String> first) {
    return new Batch(
        data, records, rejects, invalid, Sql.concat(first, notes), findings, files, spelled);
  }

  public Batch with(List<CheckResult> more) {
    return new Batch(
        data, records, rejects, invalid, notes, Sql.concat(findings, more), files, spelled);
  }
}
