package dev.weir.spark;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.monotonically_increasing_id;

import dev.weir.api.Validation;
import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Checks a user's data frames on an engine of its own. Closing it frees what it cached. */
final class DataFrameChecker implements AutoCloseable {
  private final SparkEngine engine;
  private final EngineSession session;

  /**
   * Holds a verdict and the records that it sets aside.
   *
   * @param errors their {@link Position#COLUMN} and {@link RecordErrors#COLUMN}
   */
  record Judged(Validation validation, Relation errors) {}

  DataFrameChecker(SparkSession users) {
    Scratch scratch = Scratch.temporary();
    try {
      this.engine = new SparkEngine(users, scratch, /* isScratchShared= */ false);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
    this.session = new EngineSession(engine, scratch, Progress.NONE);
  }

  /** Adds a {@link Position}, which is the same in each query only if the frame is. */
  static Dataset<Row> numbered(Dataset<?> frame) {
    if (frame.isStreaming()) {
      throw WeirException.invalid("A stream has no end to check. Use WeirSpark.foreachBatch.");
    }
    Set<String> seen = new HashSet<>();
    for (String name : frame.columns()) {
      if (Position.isReserved(name) || !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw WeirException.invalid(
            "The frame's column '%s%s Rename it.",
            name,
            Position.isReserved(name)
                ? "' has a name that Weir reserves."
                : "' has the name of another, whatever their case.");
      }
    }
    return frame.withColumn(Position.COLUMN, monotonically_increasing_id());
  }

  /** Numbers the rows and caches them, unless they are only scanned and none is set aside. */
  Dataset<Row> stable(Dataset<?> frame, boolean setsAside) {
    Dataset<Row> numbered = numbered(frame);
    return !setsAside && SparkPlans.isPlainScan(frame) ? numbered : engine.cache(numbered);
  }

  dev.weir.core.check.Dataset table(Dataset<?> frame) {
    return adopted(stable(frame, false));
  }

  private dev.weir.core.check.Dataset adopted(Dataset<Row> numbered) {
    Schema all = SparkTypes.schema(numbered.schema());
    Schema own =
        new Schema(
            all.fields().stream().filter(field -> !Position.isReserved(field.name())).toList());
    return new dev.weir.core.check.Dataset(engine.adopt(numbered), own);
  }

  Judged judge(Dataset<Row> numbered, Contract contract, Map<String, ? extends Dataset<?>> tables) {
    Tables others =
        Tables.lazy(tables.keySet(), name -> Optional.of(table(requireNonNull(tables.get(name)))));
    try {
      dev.weir.core.check.Dataset data = adopted(numbered);
      Batch batch =
          new BatchReader(session, contract)
              .read(Records.typed(data.rows(), data.schema(), engine.count(data.rows())));
      Gate gate = new Gate(session, contract);
      ScreenedBatch screened = gate.screen(batch, null, others);
      Relation rejects =
          batch.rejects().isKnownEmpty()
              ? RecordErrors.NONE
              : batch.rejects().columns(List.of(Position.COLUMN, RecordErrors.COLUMN));
      return new Judged(
          new Validation(contract.table(), gate.conclude(screened, others, check -> true)),
          Sql.union(rejects, screened.failures(), screened.waits()));
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.INVALID && !(e instanceof EngineException)) {
        throw e;
      }
      return new Judged(
          new Validation(contract.table(), Gate.stopped(e, contract)), RecordErrors.NONE);
    }
  }

  SparkEngine engine() {
    return engine;
  }

  @Override
  public void close() {
    session.close();
  }
}
