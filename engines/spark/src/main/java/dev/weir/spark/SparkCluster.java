package dev.weir.spark;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Cluster;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.LazyEngine;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.WorkerTask;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Encoders;

/** Runs Weir's own Java code on Spark's executors. */
record SparkCluster(SparkEngine engine) implements Cluster {
  @Override
  public Relation repeats(Relation rows, Expr value, long size, Schema result) {
    return engine.with(
        rows.select(value.as("value")),
        frame -> engine.adopt(RepeatedKeyJob.of(frame, size, result)));
  }

  @Override
  public List<Row> examples(Relation rows, Map<Integer, Integer> wanted, boolean earliest) {
    ExecutorRowSampler sampler = new ExecutorRowSampler(wanted, earliest);
    return engine.with(
        rows,
        frame -> sampler.among(frame.toJavaRDD()).stream().map(SparkValues.rowsOf(frame)).toList());
  }

  @Override
  @SuppressWarnings("unchecked") // It is what the task returned.
  public <T> T run(WorkerTask<T> task, Relation positions, EngineSession session) {
    TaskPayload packed = TaskPayload.of(task);
    String folder = session.scratch().newFile("task").toString();
    JavaRDD<Long> sorted =
        engine.with(
            positions.columns(List.of(Position.COLUMN)),
            frame ->
                positions.isKnownEmpty()
                    ? JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext())
                        .parallelize(List.<Long>of(), 1)
                    : frame
                        .repartition(1)
                        .sortWithinPartitions(Position.COLUMN)
                        .as(Encoders.LONG())
                        .toJavaRDD());
    JavaRDD<TaskPayload> answers =
        sorted.mapPartitions(each -> List.of(runHere(packed, each, folder)).iterator());
    TaskPayload answer = SparkErrors.guarded(answers::collect).get(0);
    Object result = answer.open(session);
    if (result instanceof WeirException refusal) {
      throw refusal;
    }
    return (T) result;
  }

  /** Each attempt has a folder of its own, so one that is given up spoils no other. */
  private static TaskPayload runHere(TaskPayload task, Iterator<Long> positions, String folder) {
    try {
      Engine none = new LazyEngine(SparkCluster::noEngine, /* isCluster= */ false);
      EngineSession here = new EngineSession(none, Scratch.within(Path.of(folder)), Progress.NONE);
      return TaskPayload.of(
          ((WorkerTask<?>) task.open(here))
              .run(action -> positions.forEachRemaining(action::accept)));
    } catch (WeirException e) {
      // The error travels as a result, because Spark would try a failed task again.
      return TaskPayload.of(new WeirException(e.exitCode(), e.getMessage(), null));
    }
  }

  private static Engine noEngine() {
    throw new IllegalStateException("A task cannot use the engine");
  }
}
