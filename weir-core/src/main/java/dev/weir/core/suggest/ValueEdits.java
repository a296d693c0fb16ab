package dev.weir.core.suggest;

import dev.weir.core.ContractEdit;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory;
import java.util.List;
import java.util.Optional;

/**
 * Suggests how the declared columns of a contract could read the values of a blocked delivery.
 *
 * @param known the published table's columns
 */
public record ValueEdits(
    EngineSession session,
    Contract contract,
    Records records,
    Schema known,
    SpellingMemory memory) {
  /** Returns the edits under which a column takes the values of a delivered one. */
  public List<ContractEdit> of(String column, Field delivered) {
    return fit(column, trial(delivered))
        .map(fit -> withType(column, fit.edits()))
        .orElse(List.of());
  }

  /** Does the same for a column whose spelling is ambiguous, perhaps only beside other columns. */
  public List<ContractEdit> ofDoubted(String column, Field delivered) {
    Optional<ColumnFit> fit = fit(column, trial(delivered));
    boolean isClearAlone =
        fit.filter(found -> found.invalid() == 0 && found.edits().isEmpty())
            .map(found -> found.reading().type())
            .filter(Type::isNumber)
            .isPresent();
    return withType(
        column,
        isClearAlone
            ? SenderHabit.decimalMarks(column)
            : fit.map(ColumnFit::edits).orElse(List.of()));
  }

  ColumnTrial trial(Field delivered) {
    return ColumnTrial.of(session, records, delivered, contract.missing());
  }

  /** Returns nothing for a column whose type is open, since that takes any values. */
  Optional<ColumnFit> fit(String column, ColumnTrial trial) {
    Optional<ColumnSpec> spec = contract.column(column).filter(found -> !found.isComputed());
    return spec.map(ColumnSpec::type)
        .or(() -> spec.flatMap(found -> known.find(column)).map(Field::type))
        .map(
            type ->
                ColumnFit.repair(
                    trial.remembering(memory, column),
                    column,
                    ColumnReading.of(spec.orElseThrow(), type)));
  }

  /**
   * Repeats the type, because a contract that says only {@code id: int} has no room for more keys.
   */
  List<ContractEdit> withType(String column, List<ContractEdit> edits) {
    Optional<Type> type =
        contract.column(column).map(ColumnSpec::type).or(() -> known.find(column).map(Field::type));
    return edits.isEmpty() || type.isEmpty() || type.get().isNested()
        ? edits
        : Sql.concat(List.of(ContractEdit.ofColumn(column, "type", type.get().toString())), edits);
  }
}
