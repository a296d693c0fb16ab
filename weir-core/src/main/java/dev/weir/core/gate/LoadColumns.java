package dev.weir.core.gate;

import dev.weir.core.Names;
import dev.weir.core.check.Operand;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tests the columns that {@code key}, {@code watermark} and {@code partition_by} name. */
final class LoadColumns {
  private LoadColumns() {}

  /** Returns a finding if one of them is missing or has a type that cannot serve. */
  static Optional<CheckResult> misfit(Contract contract, Batch batch) {
    Load load = contract.load();
    Schema schema = batch.data().schema();
    List<String> missing =
        Stream.of(
                !LoadStrategy.of(load).displacesRows()
                    ? Stream.<String>empty()
                    : load.key().stream(),
                Stream.ofNullable(load.watermark()),
                load.partitions().stream().map(Load.Partition::column))
            .flatMap(names -> names)
            .filter(name -> schema.find(name).isEmpty() && contract.column(name).isEmpty())
            .toList();
    if (!missing.isEmpty()) {
      return finding(
          Status.FAILED,
          "there is no column '"
              + missing.get(0)
              + "'. "
              + Names.suggest(missing.get(0), schema.names()));
    }
    for (Field field : schema.fields()) {
      Type type = field.type();
      if (field.name().equals(load.watermark())
          && !type.isTime()
          && !type.isExact()
          && batch.delivered() > 0) {
        return finding(
            Status.INVALID,
            "the watermark "
                + field.name()
                + " is "
                + type
                + ". Declare it as a date, a timestamp or a whole number");
      }
      for (Load.Partition partition : load.partitions()) {
        boolean byValue = partition.grain() == Load.Grain.VALUE;
        if (field.name().equals(partition.column())
            && (byValue ? type.isNested() || type.isFloating() : !type.isTime())) {
          return finding(
              Status.INVALID,
              "the table cannot be partitioned by "
                  + partition.place()
                  + ", because "
                  + field.name()
                  + " is "
                  + type);
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<CheckResult> finding(Status status, String found) {
    return Optional.of(
        CheckResult.builtIn(
            "load",
            "the key, the watermark and the partitions need fitting columns",
            status,
            found));
  }

  /**
   * Rejects the rows with a watermark far in the future. One mistyped year would outrank every
   * later version of its key.
   */
  static Batch withoutFutureWatermarks(EngineSession session, Contract contract, Batch batch) {
    String name = contract.load().watermark();
    if (name == null
        || contract.isProduct()
        || batch.data().schema().find(name).filter(field -> field.type().isTime()).isEmpty()) {
      return batch;
    }
    Operand column = batch.data().column(name);
    Instant limit = session.now().plus(Load.FAR_AHEAD).truncatedTo(ChronoUnit.DAYS);
    return batch.rejecting(
        session,
        List.of(
            new RecordErrors.Cause(
                column.value().gt(column.literal(limit)).isTrue(),
                name,
                column.text(),
                "a watermark in the future must not be more than "
                    + Load.FAR_AHEAD.toDays()
                    + " days after the date of its delivery")));
  }
}
