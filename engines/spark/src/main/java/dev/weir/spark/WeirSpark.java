package dev.weir.spark;

import dev.weir.api.Suite;
import dev.weir.api.Validation;
import dev.weir.api.ValidationException;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.diff.Diff;
import dev.weir.core.diff.DiffOptions;
import dev.weir.core.diff.DiffSide;
import dev.weir.core.diff.Difference;
import dev.weir.core.origin.Load;
import java.util.Map;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Checks Spark's data frames. The rows stay on the executors, the session is left as it is, and its
 * ANSI mode, time zone and case sensitivity decide no verdict.
 *
 * <pre>{@code
 * WeirSpark.check(orders, suite).orThrow();
 * WeirSpark.gate(orders, suite).write().parquet(path);
 * }</pre>
 *
 * <p>Where a method takes {@code tables}, they are the other tables that the suite reads, by name.
 */
public final class WeirSpark {
  private WeirSpark() {}

  /**
   * Judges the frame as it is now. To write exactly the rows that were judged, use {@link #gate}.
   */
  public static Validation check(Dataset<?> frame, Suite suite) {
    return check(frame, suite, Map.of());
  }

  public static Validation check(
      Dataset<?> frame, Suite suite, Map<String, ? extends Dataset<?>> tables) {
    Contract contract = suite.contract();
    boolean setsAside =
        contract.load().mode() == Load.Mode.MERGE
            || contract.checks().stream().anyMatch(check -> check.onFail().setsAside());
    try (DataFrameChecker check = new DataFrameChecker(frame.sparkSession())) {
      return check.judge(check.stable(frame, setsAside), contract, tables).validation();
    }
  }

  /** Computes the frame once, checks it, and separates the rows that the suite sets aside. */
  public static Split split(Dataset<?> frame, Suite suite) {
    return split(frame, suite, Map.of());
  }

  public static Split split(
      Dataset<?> frame, Suite suite, Map<String, ? extends Dataset<?>> tables) {
    return new Split(frame, suite, tables);
  }

  /**
   * Returns the very rows that passed, even of a frame that is not deterministic.
   *
   * @throws ValidationException unless the frame passed with no row set aside. Those would be lost,
   *     so use {@link #split} with a suite that quarantines
   */
  public static Dataset<Row> gate(Dataset<?> frame, Suite suite) {
    return gate(frame, suite, Map.of());
  }

  public static Dataset<Row> gate(
      Dataset<?> frame, Suite suite, Map<String, ? extends Dataset<?>> tables) {
    Split split = split(frame, suite, tables);
    Validation validation = split.validation();
    if (validation.passed() && validation.rejected() == 0) {
      return split.valid();
    }
    split.close();
    throw WeirException.badData(
        "%s\n"
            + "WeirSpark.gate would lose the rejected rows. Use WeirSpark.split, and write both of"
            + " its frames.",
        validation.orThrow());
  }

  /** Returns what differs between two frames, as {@code weir diff} finds it. */
  public static Difference diff(Dataset<?> first, Dataset<?> second, DiffOptions options) {
    try (DataFrameChecker check = new DataFrameChecker(first.sparkSession())) {
      return Diff.of(
          check.engine(),
          DiffSide.of("first", check.table(first)),
          DiffSide.of("second", check.table(second)),
          options);
    }
  }

  /**
   * Makes a function for {@code writeStream().foreachBatch} that splits each batch and hands it on
   * with its id. A batch that fails stops the stream before the sink sees it, so a restart reads it
   * again.
   */
  public static VoidFunction2<Dataset<Row>, Long> foreachBatch(
      Suite suite, VoidFunction2<Split, Long> sink) {
    return foreachBatch(suite, Map.of(), sink);
  }

  public static VoidFunction2<Dataset<Row>, Long> foreachBatch(
      Suite suite, Map<String, ? extends Dataset<?>> tables, VoidFunction2<Split, Long> sink) {
    return (batch, id) -> {
      try (Split split = split(batch, suite, tables)) {
        split.validation().orThrow();
        sink.call(split, id);
      }
    };
  }
}
