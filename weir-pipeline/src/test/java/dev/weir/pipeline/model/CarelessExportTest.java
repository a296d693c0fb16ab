package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.origin.Load;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays a sender whose daily export is a folder with a subfolder for each region. The day and the
 * region are only in the path, and many files have the same bytes. Folders come late, slowly and
 * wrong, and are corrected, rewritten, moved and cleared away. To play more: {@code
 * -Dweir.histories=FIRST-LAST}.
 */
@Tag("slow")
class CarelessExportTest {
  private static final String ROWS =
      "select day::text, region, id, amount from orders order by region, id, day";
  private static final List<String> REGIONS = List.of("7", "12", "east", "west");
  private static final int STEPS = 14;

  private final List<String> log = new ArrayList<>();

  /** Has the amounts that the sender means, by their days, regions and ids. */
  private final TreeMap<Integer, Map<String, Map<Integer, Integer>>> days = new TreeMap<>();

  private final Map<Integer, String> folders = new TreeMap<>();
  private final Set<Integer> loaded = new HashSet<>();
  private PipelineProject project;
  private Random random;
  private Load.Mode mode;
  private boolean hasMarkers;
  private boolean isByFolder;

  static IntStream seeds() {
    return CarelessHistoryTest.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableIsWhatTheSenderMeant(int seed, @TempDir Path folder) throws IOException {
    project = new PipelineProject(folder);
    random = new Random(seed * 7919L);
    mode = List.of(Load.Mode.values()).get(seed % 3);
    hasMarkers = random.nextBoolean();
    isByFolder = seed % 4 > 0;
    project.write("weir.yml", "");
    project.contract(
        "orders",
        """
        from: {files: 'inbox/**/{day}/region=*/*.csv', delivery: %s}
        load: %s
        %s
        columns: {day: {type: date, parse: MM-dd-yyyy}, region: text, id: int, amount: int}
        """
            .formatted(
                isByFolder ? "folder" : "file",
                Names.of(mode),
                mode == Load.Mode.MERGE ? "key: [region, id]" : ""));
    try {
      export(4);
      run();
      for (int step = 0; step < STEPS; step++) {
        step();
      }
      run();
      project.replay("orders").exits(0);
      assertThat(project.rows(ROWS)).isEqualTo(table());
    } catch (AssertionError e) {
      throw new AssertionError(
          mode + " history:\n" + String.join("\n", log) + "\n" + e.getMessage(), e);
    }
  }

  private List<String> table() {
    Map<String, String> rows = new TreeMap<>();
    (mode == Load.Mode.REPLACE ? days.tailMap(days.lastKey()) : days)
        .forEach(
            (day, regions) ->
                regions.forEach(
                    (region, amounts) ->
                        amounts.forEach(
                            (id, amount) ->
                                rows.put(
                                    region
                                        + " "
                                        + id
                                        + (mode == Load.Mode.MERGE ? "" : " " + date(day)),
                                    date(day) + "|" + region + "|" + id + "|" + amount))));
    return List.copyOf(rows.values());
  }

  private static LocalDate date(int day) {
    // Both orders of day and month would be valid dates, and would sort differently.
    return LocalDate.of(2024, 1, 1 + day % 3).plusMonths(day / 3);
  }

  private void run() {
    log.add("run");
    String out = project.run(0).out();
    assertThat(project.rows(ROWS)).as(out).isEqualTo(table());
    loaded.addAll(days.keySet());
  }

  private void step() throws IOException {
    List<Integer> present = Lists.filter(folders.keySet(), loaded::contains);
    int choice = present.isEmpty() ? random.nextInt(4) : random.nextInt(12);
    int day = present.isEmpty() ? 0 : present.get(random.nextInt(present.size()));
    // Only a folder can say that it is unfinished, or that it no longer has a file.
    boolean needsFolder = choice >= 6 && choice <= 9;
    switch (needsFolder && !isByFolder ? 4 : choice) {
      case 0, 1 -> run();
      case 2, 3 -> {
        int other = random.nextInt(days.lastKey() + 3);
        export(days.containsKey(other) ? days.lastKey() + 1 : other);
      }
      case 4, 5 -> correct(day);
      case 6 -> changeRegions(day);
      case 7 -> write(day, true);
      case 8 -> interrupt(day, "_temporary/0/part-0.csv", 0);
      case 9 -> interrupt(day, "region=7/part-9.csv", 1);
      case 10 -> move(day);
      default -> {
        log.add("clear " + folders.get(day));
        Scratch.deleteTree(project.root().resolve(folders.remove(day)));
      }
    }
  }

  private void export(int day) {
    Map<String, Map<Integer, Integer>> regions = new TreeMap<>();
    REGIONS.subList(0, 3).forEach(region -> regions.put(region, amounts()));
    days.put(day, regions);
    folders.put(day, "inbox/" + DateTimeFormatter.ofPattern("MM-dd-yyyy").format(date(day)));
    write(day, true);
  }

  private Map<Integer, Integer> amounts() {
    return new TreeMap<>(Map.of(1, 10, 2, 20, 3, 30, 4 + random.nextInt(2), 40));
  }

  private void correct(int day) {
    List.copyOf(days.get(day).values()).get(0).merge(1 + random.nextInt(3), 1, Integer::sum);
    write(day, isByFolder && random.nextBoolean());
  }

  private void changeRegions(int day) {
    if (days.get(day).remove("west") == null) {
      days.get(day).put("west", amounts());
    }
    write(day, true);
  }

  /** Writes a day's folder. A new job empties it first, and gives its files new names. */
  private void write(int day, boolean isNewJob) {
    Path folder = project.root().resolve(folders.get(day));
    String name = "part-0-" + new UUID(random.nextLong(), random.nextLong()) + ".csv";
    log.add("write " + folders.get(day) + (isNewJob ? " anew " : " ") + days.get(day));
    if (isNewJob) {
      Scratch.deleteTree(folder);
    }
    days.get(day)
        .forEach(
            (region, amounts) -> {
              String[] old = folder.resolve("region=" + region).toFile().list();
              project.write(
                  folders.get(day)
                      + "/region="
                      + region
                      + "/"
                      + (old == null || old.length == 0 ? name : old[0]),
                  "id,amount\n"
                      + Lists.join(
                          "",
                          amounts.entrySet(),
                          row -> row.getKey() + "," + row.getValue() + "\n"));
            });
    if (hasMarkers) {
      project.write(folders.get(day) + "/_SUCCESS", "");
    }
    loaded.remove(day);
  }

  /** While a folder is unfinished or has a bad file, none of its changes may be published. */
  private void interrupt(int day, String stray, int exit) throws IOException {
    run();
    List<String> before = table();
    correct(day);
    log.add("stray " + stray);
    Files.deleteIfExists(project.root().resolve(folders.get(day) + "/_SUCCESS"));
    Path file = project.write(folders.get(day) + "/" + stray, "id,amount\n9,x\n");
    if (hasMarkers && exit == 1) {
      project.write(folders.get(day) + "/_SUCCESS", "");
    }
    boolean isOutdated = mode == Load.Mode.REPLACE && day < days.lastKey();
    project.run(isOutdated ? 0 : exit);
    assertThat(project.rows(ROWS)).isEqualTo(before);
    Files.delete(file);
    Scratch.deleteTree(project.root().resolve(folders.get(day) + "/_temporary"));
    if (hasMarkers) {
      project.write(folders.get(day) + "/_SUCCESS", "");
    }
  }

  private void move(int day) throws IOException {
    String from = folders.get(day);
    String to = from.replace("inbox/", "inbox/done/");
    log.add("move " + from + " to " + to);
    Files.createDirectories(project.root().resolve(to).getParent());
    Files.move(project.root().resolve(from), project.root().resolve(to));
    folders.put(day, to);
  }
}
