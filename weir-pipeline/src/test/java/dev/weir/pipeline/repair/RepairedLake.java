package dev.weir.pipeline.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Position;
import dev.weir.lake.Lake;
import dev.weir.lake.verify.Verification;
import dev.weir.pipeline.RepairRun;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A project whose lake a test damages and repairs. */
final class RepairedLake extends PipelineProject {
  RepairedLake(Path root, Map<String, String> environment) {
    super(root, environment);
  }

  /** Returns the rows of every Iceberg table in every kept release up to one, with their ranks. */
  Map<String, List<String>> everyTable(long last) {
    Map<String, List<String>> all = new TreeMap<>();
    try (Lake lake = Lake.require(settings());
        EngineSession session = settings().engine().open(Scratch::temporary)) {
      for (long release : Lists.filter(lake.history().kept(), kept -> kept <= last)) {
        for (TableName name : lake.iceberg().names()) {
          lake.iceberg()
              .read(name, release)
              .ifPresent(
                  contents -> {
                    List<String> columns =
                        Lists.filter(
                            contents.ranked().schema().names(),
                            column -> !column.equals(Position.COLUMN));
                    List<String> rows = new ArrayList<>(List.of(contents.schema().toString()));
                    if (contents.count() > 0) {
                      session
                          .engine()
                          .query(
                              contents.ranked().rows(),
                              row ->
                                  rows.add(
                                      Json.compact(
                                          Lists.map(
                                              columns, column -> Json.text(row.get(column))))));
                    }
                    all.put(name + " in release " + release, rows.stream().sorted().toList());
                  });
        }
      }
    }
    return all;
  }

  long latest() {
    try (Lake lake = Lake.require(settings())) {
      return lake.history().latestRelease();
    }
  }

  /** Returns the lake's files whose paths within it match, the oldest first. */
  List<Path> stored(String pattern) {
    Path lake = root().resolve("lake");
    try (Stream<Path> files = Files.walk(lake)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> lake.relativize(file).toString().matches(pattern))
          .sorted(
              Comparator.comparingLong((Path file) -> file.toFile().lastModified())
                  .thenComparing(Comparator.naturalOrder()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void delete(String pattern) {
    assertThat(stored(pattern)).isNotEmpty().allMatch(file -> file.toFile().delete());
  }

  /** Repairs the lake, and holds the report to what a second look finds. */
  RepairReport repair() {
    RepairReport report = RepairRun.repair(settings(), (run, journal) -> journal.status());
    assertThat(Verification.execute(settings()).damage())
        .isEqualTo(Lists.map(report.damage(), RepairReport.Entry::asDamage));
    return report;
  }

  /** Asserts that a repair undoes some damage in all releases, and makes at most one more. */
  RepairReport assertRepairs(Runnable damage) {
    long latest = latest();
    Map<String, List<String>> before = everyTable(latest);
    damage.run();
    RepairReport report = repair();
    assertThat(report.damage()).isEmpty();
    assertThat(report.lost()).isEmpty();
    assertThat(everyTable(latest)).isEqualTo(before);
    assertThat(latest()).isEqualTo(report.repaired().isEmpty() ? latest : latest + 1);
    return report;
  }
}
