package dev.weir.core.engine;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.store.ObjectStore;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/** Bundles an engine with the scratch folder, clock and settings that work on data needs. */
public record EngineSession(
    Engine engine,
    Scratch scratch,
    Progress progress,
    PlannerSettings planning,
    Supplier<ObjectStore> objects,
    Clock clock)
    implements AutoCloseable {

  public EngineSession(Engine engine, Scratch scratch, Progress progress) {
    this(
        engine,
        scratch,
        progress,
        PlannerSettings.DEFAULT,
        EngineSettings.DEFAULT.objects(),
        EngineSettings.DEFAULT.clock());
  }

  /** Returns a session on the same engine that plans checks in another way. */
  public EngineSession with(PlannerSettings other) {
    return new EngineSession(engine, scratch, progress, other, objects, clock);
  }

  /** Returns a session on the same engine in which checks take this moment for now. */
  public EngineSession at(Instant moment) {
    return new EngineSession(
        engine, scratch, progress, planning, objects, Clock.fixed(moment, ZoneOffset.UTC));
  }

  /** Returns the time to the microsecond, which is as fine as a timestamp column. */
  public Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  @Override
  public void close() {
    try (scratch) {
      engine.close();
    }
  }

  public Materialized materialize(Relation relation) {
    return engine.materialize(relation);
  }

  /** Returns the engine's writer. Every engine that an {@link EngineProvider} opens has one. */
  public EngineWriter writer() {
    return engine.writer().orElseThrow();
  }

  /** Makes users' SQL take {@link #now} for the time, if the engine's clock can be set. */
  public void setSqlClock() {
    engine.sqlClock().ifPresent(sqlClock -> sqlClock.set(now()));
  }

  /** Runs a task where the engine's workers are, which may be in this process. */
  public <T> T runOnWorker(WorkerTask<T> task) {
    return runOnWorker(Position.NONE, task);
  }

  /** Runs a task on a worker, and gives it the {@link Position}s that a relation holds. */
  public <T> T runOnWorker(Relation positions, WorkerTask<T> task) {
    Cluster cluster = engine.cluster().orElse(null);
    return cluster != null
        ? cluster.run(task, positions, this)
        : task.run(
            action ->
                engine.query(
                    Select.from(positions).orderBy(Position.KEY),
                    row -> action.accept(row.count(Position.COLUMN))));
  }
}
