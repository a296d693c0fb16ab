package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.CommandLineProject.Result;
import dev.weir.core.Names;
import dev.weir.core.sql.Sql;
import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Harm;
import dev.weir.pipeline.fixture.LakeDamage.Harmed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cuts, changes or deletes each kind of file that a walk through a rich lake finds. Every command
 * must then answer as it does on the sound lake, or refuse and offer the repair. To play more:
 * {@code -Dweir.seed=2 -Dweir.rounds=5}, and {@code -Dweir.kinds=REGEX} for some kinds.
 */
class SeededDamageTest {
  private static final String REPAIR = "verify --repair";

  @TempDir Path temp;
  private final long seed = Long.getLong("weir.seed", 1);
  private final Random random = new Random(seed);
  private final Map<String, Answer> sound = new HashMap<>();
  private RichLake lake;
  private CommandLineProject project;

  /** What a reader printed, or the rows that a writer left. */
  private record Answer(int exit, String content) {}

  private record Trial(Path file, Harm harm, long seed) {
    Harmed apply() throws IOException {
      return LakeDamage.harm(file, harm, new Random(seed));
    }

    /** The catalog has no checksum of its own, so only verify can know that a value changed. */
    boolean isSilent() {
      return file.endsWith("catalog.db") && harm == Harm.BIT_FLIPPED;
    }
  }

  private List<List<String>> readers() {
    String root = lake.project.root() + "/";
    return List.of(
        List.of("sql", RichLake.everyRow()),
        List.of("sql", RichLake.everyRow(), "--release", "1"),
        List.of("rows", "orders"),
        List.of("rows", "payments", "id_between"),
        List.of("diff", "orders@1", "orders", "--key", "id"),
        List.of("check", root + "checked.csv", "--suite", root + "suite.yml"),
        List.of("plan", "orders+", "--sql", RichLake.rowsOf(RichLake.OF_ORDERS)));
  }

  private List<List<String>> writers() {
    return List.of(
        List.of("run", "orders+", "--no-docs"),
        List.of("replay", "orders", "shops"),
        List.of("rollback", "1"),
        List.of("readmit", "orders", lake.project.root() + "/corrected.csv"),
        List.of("accept", "inbox/2/payments.csv", "--reason", "known"),
        List.of("clean", "--keep", "1"),
        List.of("docs"),
        List.of("relocate"));
  }

  @Test
  void aSample() throws IOException {
    start(unused -> {});
    List<List<Path>> kinds = List.copyOf(lake.filesByKind().values());
    play(trial(pick(kinds)), readers().subList(0, 2), List.of());
  }

  @Test
  @Tag("slow")
  void everyKindOfFile() throws IOException {
    KafkaBroker.Stream clicks = KafkaBroker.get().newTopic(1);
    clicks.send("{'id': 1}", "broken");
    start(its -> its.contract("clicks", clicks.from() + "max_invalid: 1\ncolumns: {id: int}\n"));
    Map<String, List<Path>> kinds = lake.filesByKind();
    for (TableNamespace namespace : TableNamespace.values()) {
      assertThat(kinds).containsKey(Names.of(namespace) + "/*/data/N.parquet");
    }
    kinds.keySet().removeIf(kind -> !kind.matches(System.getProperty("weir.kinds", ".*")));
    List<String> failures = new ArrayList<>();
    for (int round = 0; round < Integer.getInteger("weir.rounds", 1); round++) {
      List<List<String>> writers = new ArrayList<>(writers());
      Collections.shuffle(writers, random);
      for (List<Path> files : kinds.values()) {
        // The writers take turns, because each needs a fresh copy of the lake.
        Collections.rotate(writers, 2);
        Trial trial = trial(files);
        try {
          play(trial, readers(), writers.subList(0, 2));
        } catch (AssertionError e) {
          failures.add("With seed " + seed + ", " + trial + ": " + e.getMessage());
        }
      }
    }
    assertThat(failures).isEmpty();
  }

  private void start(Consumer<CommandLineProject> more) throws IOException {
    lake = new RichLake(temp, more);
    project = lake.project;
    project.weir("verify").exits(0);
  }

  private Trial trial(List<Path> files) {
    return new Trial(pick(files), pick(List.of(Harm.values())), random.nextLong());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void play(Trial trial, List<List<String>> readers, List<List<String>> writers)
      throws IOException {
    for (List<String> command : Sql.concat(readers, writers)) {
      if (!sound.containsKey(command.toString())) {
        reset();
        Result result = call(command);
        assertThat(result.exit()).as("%s: %s", command, result).isIn(0, 1);
        sound.put(command.toString(), readers.contains(command) ? printed(result) : left(result));
      }
    }
    for (List<String> writer : trial.isSilent() ? List.<List<String>>of() : writers) {
      reset();
      write(writer, trial.apply());
    }
    reset();
    var unused = trial.apply();
    requireFound(trial);
    if (!trial.isSilent()) {
      requireNotReadyIfUnreadable();
      for (List<String> reader : readers) {
        Result result = call(reader);
        if (!isRefusal(result)) {
          assertThat(printed(result)).as("%s", reader).isEqualTo(sound.get(reader.toString()));
        }
      }
    }
    requireRepaired(trial);
  }

  private void requireFound(Trial trial) throws IOException {
    Result found = project.weir("verify", "--json");
    if (trial.isSilent() && found.exit() == 0) {
      // The bit is in a part of a page that holds nothing.
      assertThat(printed(call(readers().get(0)))).isEqualTo(sound.get(readers().get(0).toString()));
      return;
    }
    String path = project.root().resolve("lake").relativize(trial.file()).toString();
    List<String> files = found.exits(1).json().get("damage").findValuesAsText("file");
    assertThat(trial.isSilent() ? files.subList(0, 1) : files).containsOnly(path);
  }

  private void requireNotReadyIfUnreadable() {
    Result status = project.weir("status", "orders", "total", "--ready");
    if (project.sql(RichLake.rowsOf(RichLake.OF_ORDERS)).exit() != 0) {
      assertThat(isRefusal(status)).as("%s", status).isTrue();
    }
  }

  /** Only a raw copy can be lost for good, because its source may no longer have it. */
  private void requireRepaired(Trial trial) throws IOException {
    Result repair = project.weir("verify", "--repair");
    boolean isRaw = trial.file().startsWith(project.root().resolve("lake/raw"));
    repair.exits(isRaw && repair.exit() != 0 ? 1 : 0);
    project.weir("verify").exits(repair.exit());
    for (List<String> query : readers().subList(0, 2)) {
      assertThat(printed(call(query)))
          .as("after %s", repair)
          .isEqualTo(sound.get(query.toString()));
    }
  }

  /** Damage that a writer leaves in place must not have affected what it wrote or deleted. */
  private void write(List<String> command, Harmed harmed) throws IOException {
    Result result = call(command);
    boolean isRefused = isRefusal(result);
    if (!isRefused && isRefusal(call(readers().get(0)))) {
      Path path = lake.project.root().relativize(harmed.file());
      Files.copy(
          lake.original(path), project.root().resolve(path), StandardCopyOption.REPLACE_EXISTING);
    }
    // A replay cannot bring back the violations of earlier releases, and says so.
    if (!isRefused && !result.out().contains("history of those violations starts again")) {
      assertThat(left(result))
          .as("%s: %s", command, result)
          .isEqualTo(sound.get(command.toString()));
    }
    if (command.get(0).equals("clean")) {
      assertThat(project.weir("verify", "--json").json().get("damage").findValuesAsText("file"))
          .as("what clean has left")
          .allMatch(harmed.file()::endsWith);
    }
  }

  /** A run or a plan gets a new file to load, and a relocation a lake that was copied. */
  private Result call(List<String> command) throws IOException {
    if (List.of("run", "plan").contains(command.get(0))) {
      lake.orders(3, "1,2,30,U", "2,1,7,U", "7,1,1,U");
    }
    if (command.get(0).equals("relocate")) {
      RichLake.copy(project.root(), temp.resolve("moved"));
      project = new CommandLineProject(temp.resolve("moved"));
    }
    return project.weir(command.toArray(String[]::new));
  }

  private void reset() throws IOException {
    lake.reset();
    project = lake.project;
  }

  private static boolean isRefusal(Result result) {
    if (result.exit() < 2) {
      return false;
    }
    // A plan with a query points to the plan without one.
    assertThat(result.exits(3).out() + result.err()).containsAnyOf(REPAIR, "Leave out --sql");
    return true;
  }

  private static Answer printed(Result result) {
    return new Answer(result.exit(), result.out().replaceAll("[0-9.]+ ?m?s\\b", ""));
  }

  private Answer left(Result result) {
    return new Answer(result.exit(), String.join("\n", project.rows(RichLake.everyRow())));
  }
}
