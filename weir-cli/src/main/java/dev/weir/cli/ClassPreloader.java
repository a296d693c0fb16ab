package dev.weir.cli;

import dev.weir.core.Json;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Loads, on a second core, what a command needs as soon as it has read its command line. */
public final class ClassPreloader implements Runnable {
  static void start() {
    Thread thread = new Thread(new ClassPreloader(), "weir-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void run() {
    try {
      CheckRegistry.types();
      EngineProvider.named(EngineProvider.DEFAULT).warmUp();
      // Each kind of record links its equals and hashCode on first use, for milliseconds.
      var unused = new HashSet<>(List.of(metric(), metric()));
      Json.compact(Map.of("random", UUID.randomUUID().version()));
    } catch (RuntimeException | LinkageError e) {
      // The command meets the same failure, and reports it.
    }
  }

  private static Metric metric() {
    Relation rows =
        new Relation.ParquetFiles(List.of(), true)
            .select(Sql.NULL.cast(Type.decimal(1, 0)).as("value"));
    return new Metric(rows, List.of(), Sql.countIf(Sql.column("value").isNull()));
  }
}
