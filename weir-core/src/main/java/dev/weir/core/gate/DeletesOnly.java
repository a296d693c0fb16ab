package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads a file that lacks columns because it holds nothing but deletes, which do not need them. */
final class DeletesOnly {
  private DeletesOnly() {}

  /** Returns what {@code read} makes of the records with those columns null, if all are deletes. */
  static Optional<Batch> read(
      EngineSession session,
      Contract contract,
      Batch blocked,
      ExpectedColumns expected,
      Function<Records, Batch> read) {
    DeleteCondition condition = DeleteCondition.of(session, contract).orElse(null);
    if (condition == null) {
      return Optional.empty();
    }
    Records records = blocked.records();
    List<String> ofCondition = condition.columnsIn(records.schema());
    List<String> absent =
        Lists.filter(expected.names(), name -> !blocked.data().schema().has(name));
    List<String> key = new ComputedColumns(contract.columns()).withInputs(contract.load().key());
    // An unknown column may be the watermark under another name.
    boolean hasUnknown =
        records.schema().names().stream()
            .anyMatch(name -> expected.find(name).isEmpty() && !ofCondition.contains(name));
    if (hasUnknown
        || absent.stream().anyMatch(name -> key.contains(name) || records.schema().has(name))) {
      return Optional.empty();
    }
    List<Select.Item> items =
        Sql.concat(Sql.keep(records.allColumns()), Lists.map(absent, Sql.NULL.cast(Type.TEXT)::as));
    Schema schema =
        new Schema(Sql.concat(records.schema().fields(), Records.textColumns(absent).fields()));
    Batch batch =
        read.apply(RecordKinds.withColumns(records, records.rows().select(items), schema));
    return Optional.of(batch).filter(all -> all.changes().deleteCount() == records.count());
  }
}
