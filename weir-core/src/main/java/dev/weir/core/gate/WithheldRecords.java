package dev.weir.core.gate;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The records of a replayed delivery that an operator has corrected. They are set aside even if
 * they now pass, so that the readmission which follows loads them as corrected.
 */
public record WithheldRecords(EngineSession session, Relation positions) {
  private static final Select.Item ERRORS =
      RecordErrors.list(
              List.of(new RecordErrors.Cause(Sql.TRUE, null, Sql.NULL, "it has been corrected")))
          .as(RecordErrors.COLUMN);

  /**
   * Screens a delivery as it came, so that its other records fare as they did. If that blocks it,
   * it is screened without the corrected records, because their faults have been mended.
   */
  public ScreenedBatch screen(
      Gate gate, Batch batch, BiFunction<Gate, Batch, ScreenedBatch> screening) {
    Batch rows = withoutDeletes(batch);
    boolean blocks = screening.apply(new Gate(gate.session(), gate.contract()), rows).isBlocked();
    ScreenedBatch screened = screening.apply(gate, blocks ? excused(rows, gate.contract()) : rows);
    screened.setAside(
        session.materialize(
            screened.unquarantined().rows().where(isWithheld()).select(Position.ITEM, ERRORS)));
    return screened;
  }

  private Expr isWithheld() {
    return Position.isIn(positions);
  }

  private Batch withoutDeletes(Batch batch) {
    Changes changes = batch.changes();
    if (changes.deletes().isKnownEmpty()) {
      return batch;
    }
    Materialized others = session.materialize(changes.deletes().where(Sql.not(isWithheld())));
    return rejecting(batch, changes.deletes())
        .with(
            new Changes(
                others.count() == 0 ? Position.NONE : others.rows(),
                others.count(),
                changes.passedOver(),
                changes.truncates(),
                changes.isLog()));
  }

  private Batch excused(Batch batch, Contract contract) {
    Relation rest = batch.data().rows().where(Sql.not(isWithheld()));
    Batch without = rejecting(batch, batch.data().rows());
    long others = without.invalid() - session.engine().count(positions);
    return without
        .withRows(batch.data().with(rest), without.rejects(), without.invalid())
        .mapFindings(
            finding ->
                finding.name().equals(FailedRows.RECORDS)
                        && contract.maxInvalid().allows(others, batch.delivered())
                    ? finding.as(Status.QUARANTINED)
                    : finding);
  }

  private Batch rejecting(Batch batch, Relation records) {
    List<String> columns = Sql.concat(List.of(Position.COLUMN), batch.data().schema().names());
    Materialized more = session.materialize(records.where(isWithheld()).columns(columns, ERRORS));
    Relation earlier =
        batch.rejects().isKnownEmpty()
            ? batch.rejects()
            : batch.rejects().columns(Sql.concat(columns, List.of(RecordErrors.COLUMN)));
    return more.count() == 0
        ? batch
        : batch.withRows(
            batch.data(), Sql.union(earlier, more.rows()), batch.invalid() + more.count());
  }
}
