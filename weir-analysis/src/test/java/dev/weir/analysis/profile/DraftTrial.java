package dev.weir.analysis.profile;

import static dev.weir.analysis.DataFolder.SESSION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.settings.Definitions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Measures drafts on public data, as docs/profile.md describes: how often one blocks a fresh
 * sample, and how often it catches a planted fault. It takes the folder of the data; without one it
 * uses {@link SyntheticFeeds}.
 */
public final class DraftTrial {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MOST_ROWS = 20_000;
  private static final List<String> SPLITS =
      List.of("random halves", "random tenth, then the rest", "first half, then second");

  private final Path work;
  private final Map<String, int[]> outcomes = new TreeMap<>();

  private DraftTrial(Path work) {
    this.work = work;
  }

  public static void main(String[] args) throws IOException, SQLException {
    try (Scratch scratch = Scratch.temporary();
        InputStream labels = DraftTrial.class.getResourceAsStream("draft-trial.txt")) {
      DraftTrial trial = new DraftTrial(Files.createDirectory(scratch.newFile("trial")));
      if (args.length == 0) {
        trial.runOnMadeFeeds();
      } else {
        trial.runOn(Path.of(args[0]), new String(labels.readAllBytes(), UTF_8));
      }
      System.out.println("\n| Trial | Passed | Warned | Blocked |\n|---|---|---|---|");
      trial.outcomes.forEach(
          (name, counts) ->
              System.out.printf("| %s | %d | %d | %d |%n", name, counts[0], counts[1], counts[2]));
    }
  }

  private void runOnMadeFeeds() throws IOException {
    for (String size : System.getProperty("weir.rows", "200,1000,10000,100000").split(",", -1)) {
      int rows = Integer.parseInt(size);
      System.out.println(rows + " rows");
      for (SyntheticFeeds.Feed feed : SyntheticFeeds.ALL) {
        run(
            feed.file(),
            SyntheticFeeds.rows(feed, 2 * rows),
            List.of(feed.key(), feed.status(), feed.email()),
            SPLITS.subList(2, 3));
      }
    }
  }

  private void runOn(Path folder, String labels) throws IOException, SQLException {
    for (String line : labels.lines().filter(text -> !text.startsWith("#")).toList()) {
      List<String> fields = Stream.of((line + "|||").split("\\|", -1)).map(String::strip).toList();
      run(
          fields.get(0).replace(".tsv", ".csv"),
          read(folder.resolve(fields.get(0))),
          fields.subList(1, 4),
          SPLITS);
    }
  }

  private void run(String name, List<ObjectNode> all, List<String> labels, List<String> splits)
      throws IOException {
    for (String split : splits) {
      List<ObjectNode> rows = new ArrayList<>(all);
      if (split.startsWith("random")) {
        Collections.shuffle(rows, new Random(1));
      }
      int cut = rows.size() / (split.contains("tenth") ? 10 : 2);
      List<ObjectNode> fresh = rows.subList(cut, rows.size());
      List<DataFile> own =
          FileCheck.find(SESSION, write(name, rows.subList(0, cut)), InputHints.NONE);
      TableDraft draft = TableDraft.of(SESSION, own, UnaryOperator.identity());
      Files.writeString(work.resolve("draft.yml"), draft.contract(name, InputHints.NONE));
      note("own data", name, check(work + "/" + name), 0);
      Map<String, String> clean = check(write(name, fresh));
      note("fresh: " + split, name, clean, 0);
      plant("a key repeats", name, fresh, clean, labels.get(0), column -> fresh.get(0).get(column));
      plant(
          "a new status",
          name,
          fresh,
          clean,
          labels.get(1),
          column -> JSON.valueToTree("unheard_of"));
      plant(
          "e-mail addresses break",
          name,
          fresh,
          clean,
          labels.get(2),
          column -> JSON.valueToTree("someone.example.com"));
    }
  }

  /**
   * Spoils one row, or one e-mail address in twenty. Only checks that the clean sample passed can
   * catch it.
   */
  private void plant(
      String fault,
      String name,
      List<ObjectNode> fresh,
      Map<String, String> clean,
      String columns,
      Function<String, JsonNode> value)
      throws IOException {
    if (columns.isEmpty()) {
      return;
    }
    List<ObjectNode> rows = new ArrayList<>(fresh);
    for (int i = rows.size() - 1; i > 0; i -= fault.startsWith("e-mail") ? 20 : rows.size()) {
      rows.set(i, rows.get(i).deepCopy());
      for (String column : columns.split(",", -1)) {
        rows.get(i).set(column, value.apply(column));
      }
    }
    Map<String, String> alarms = check(write(name, rows));
    alarms.keySet().removeAll(clean.keySet());
    note("fault: " + fault, name, alarms, 2);
  }

  private void note(String trial, String name, Map<String, String> alarms, int wanted) {
    int outcome =
        alarms.isEmpty()
            ? 0
            : alarms.values().stream().allMatch(line -> line.startsWith("warned")) ? 1 : 2;
    outcomes.computeIfAbsent(trial, unused -> new int[3])[outcome]++;
    if (outcome != wanted) {
      System.out.println(name + ", " + trial + ": " + alarms);
    }
  }

  /** The checks that did not pass, by name. */
  private Map<String, String> check(String data) {
    Map<String, String> alarms = new TreeMap<>();
    Contract draft =
        SuiteReader.read(
            work.resolve("draft.yml"),
            data,
            Map.of(),
            Definitions.builtIn(),
            new Environment(Map.of()),
            note -> {});
    for (CheckResult check : FileCheck.run(SESSION, data, draft, Tables.NONE).checks()) {
      if (check.status() != Status.PASSED) {
        alarms.put(check.name(), Names.of(check.status()) + ", " + check.finding());
      }
    }
    return alarms;
  }

  private static List<ObjectNode> read(Path file) throws IOException, SQLException {
    if (file.toString().endsWith(".json")) {
      return JSON.readTree(file.toFile())
          .valueStream()
          .limit(MOST_ROWS)
          .map(ObjectNode.class::cast)
          .toList();
    }
    List<ObjectNode> rows = new ArrayList<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duckDb.prepareStatement(
                "SELECT to_json(t)::TEXT FROM read_csv(?, all_varchar = true, header = true) t"
                    + " LIMIT "
                    + MOST_ROWS)) {
      query.setString(1, file.toString());
      try (ResultSet result = query.executeQuery()) {
        while (result.next()) {
          rows.add((ObjectNode) JSON.readTree(result.getString(1)));
        }
      }
    }
    return rows;
  }

  private String write(String name, List<ObjectNode> rows) throws IOException {
    Stream<String> header = Stream.of(record(rows.get(0).propertyStream().map(Map.Entry::getKey)));
    String text =
        name.endsWith(".json")
            ? JSON.writeValueAsString(rows)
            : Stream.concat(
                    header,
                    rows.stream()
                        .map(row -> record(row.valueStream().map(value -> value.asText("")))))
                .collect(Collectors.joining());
    return Files.writeString(work.resolve(name), text).toString();
  }

  private static String record(Stream<String> fields) {
    return fields
        .map(field -> '"' + field.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining(",", "", "\n"));
  }
}
