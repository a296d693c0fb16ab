package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A careless sender and a careless operator take turns. Every value of one column has a marker, and
 * once that column has been declared sensitive, no output may have the marker.
 */
class SensitiveHistoryTest extends CommandLineFixture {
  private static final String MARKER = "qzx";

  private static final List<String> CHECKS =
      List.of(
          "in: {column: %s, values: [x]}",
          "in: {column: city, values: [x]}",
          "length: {column: note, max: 0}",
          "unique: %s",
          "max: {column: %s, max: a}",
          "holds: id < 0, by: [%s]",
          "row_count: {max: 0}, by: [city]",
          "holds: %s = city",
          "holds: %s::int > 0",
          "holds: \"timezone(%s, now()) is null\"",
          "increasing: %s",
          "not_null: absent",
          "no_duplicate_rows: {except: [id]}",
          "sql: \"select * from {batch}\"",
          "sql: \"select p, count(*) from people p group by all\"",
          "sql: \"select absent from people\"");

  private static final List<String> PRODUCTS =
      List.of(
          "sql: 'select id, upper(%s) as v from people'",
          "sql: 'select id, city as v from people'",
          "sql: 'select a.id, b.* from people a join people b using (id)'",
          "sql: 'select max(columns(*)) from people'",
          "sql: 'select id, %s::int as v from people'",
          "sql: 'select id, contact as v from visits'",
          "sql: 'unpivot people on %s, city'",
          "entities: {of: people, id: %s}",
          "vault: {satellite: person, of: people, key: id}",
          "vault: {hub: person, of: people, key: %s}");

  private Random random;
  private String column = "diagnosis";
  private String flag = "";
  private boolean isDeclared = true;
  private boolean wasSensitive;
  private int night;
  private final List<String> history = new ArrayList<>();

  static IntStream seeds() {
    int first = Integer.getInteger("weir.seed", 0);
    return IntStream.range(first, first + Integer.getInteger("weir.histories", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noOutputHasAValueOfAColumnThatIsOrWasSensitive(int seed) throws IOException {
    random = new Random(seed * 7919L + 1);
    Files.delete(project.root().resolve("tables/orders.yml"));
    project.write(
        "weir.yml",
        "docs: {publish: site}\nnotify: [{junit: out/junit.xml}, {prometheus: out/metrics}]");
    project.contract(
        "visits",
        "from: {files: 'inbox/*/visits.csv'}\n"
            + "columns: {id: int, contact: {type: text, checks: [{references: people.diagnosis,"
            + " on_fail: warn}]}}");
    flag = random.nextInt(3) == 0 ? "" : "sensitive: true";
    writeContracts();
    project.deliver(0, "people", header(), row(), row());
    project.deliver(0, "visits", "id,contact", "1," + MARKER + "v");
    wasSensitive = !flag.isEmpty();
    search(project.weir("run").toString());
    project.weir("docs", "--publish", project.root().resolve("once").toString()).exits(0);
    for (int step = 0; step < 4; step++) {
      if (!wasSensitive && step > 0) {
        flag = "sensitive: true";
        wasSensitive = true;
        writeContracts();
        search(readers());
      } else if (random.nextInt(3) == 0) {
        edit();
        search(readers());
      }
      deliver();
      CommandLineProject.Result run =
          project.weir("run", random.nextBoolean() ? "--json" : "--no-docs");
      search(run + readers() + files("out") + files("lake/docs") + files("site") + files("once"));
      if (random.nextBoolean()) {
        project
            .rows("select delivery from quality.deliveries where state = 'blocked'")
            .forEach(delivery -> search(project.weir("skip", delivery, "--json").toString()));
      }
    }
    search(
        project.weir("replay", "people", "--json").toString()
            + project.weir("rollback", "1", "--json"));
  }

  private void edit() {
    switch (wasSensitive ? random.nextInt(4) : 3) {
      case 0 -> flag = "";
      case 1 -> isDeclared = false;
      case 2 -> {
        column = isDeclared ? "finding" : column;
        flag = "";
      }
      default -> {}
    }
    writeContracts();
  }

  private void writeContracts() {
    StringBuilder people =
        new StringBuilder("from: {files: 'inbox/*/people.csv'}\n")
            .append(
                "extra_columns: " + pick(List.of("keep", "ignore", "block")) + "\nmax_invalid: 5\n")
            .append("columns:\n  id: int\n  city: text\n")
            .append(isDeclared ? "  " + column + ": {type: text, " + flag + "}\n" : "")
            .append("  note: text\nchecks:\n");
    for (int i = 0; i < 3; i++) {
      String check = pick(CHECKS);
      boolean cannotRun =
          check.contains("absent") || check.contains("::") || check.contains("timezone");
      people.append(
          "  - {"
              + (cannotRun && (night == 0 || random.nextBoolean()) ? CHECKS.get(0) : check)
                  .replace("%s", isDeclared ? column : "city")
              + ", on_fail: warn}\n");
    }
    String product =
        "from: {"
            + pick(PRODUCTS).replace("%s", column)
            + "}\nchecks: [{sql: from built, on_fail: warn}]";
    history.add(people + product);
    project.contract("people", people.toString());
    project.contract("built", product);
    project.contract(
        "again",
        "from: {sql: from built}\nchecks: [{sql: from again, on_fail: "
            + pick(List.of("warn", "block"))
            + "}]");
  }

  private String header() {
    return "id,city," + column + ",note";
  }

  private String row() {
    return random.nextInt(1000) + ",Oslo," + MARKER + random.nextInt(3) + ",";
  }

  private void deliver() {
    String header = header();
    String text =
        pick(
            List.of(
                header + "\n" + row(),
                header + "\n" + row() + "\n" + row() + "x,y",
                header + "\n" + row() + ",\n" + row().replaceFirst(",Oslo,", "") + ",,",
                header + "\n" + row() + "\n" + row().replace("Oslo", "Oslo,Norway"),
                header + "\n" + row().replace("Oslo", "\"Oslo"),
                header + row() + "\n" + row(),
                header.replace(column, "illness") + "\n" + row(),
                row() + "\n" + row(),
                row() + "note\n" + row(),
                row().replace(',', ';') + "\n" + row(),
                "1," + MARKER + "," + MARKER + ",\n" + row()));
    // Nothing tells what is sensitive in a file from before any column was, or under a new name.
    boolean isKnowable = wasSensitive && isDeclared;
    text = isKnowable || !text.contains("illness") ? text : header + "\n" + row();
    history.add(text);
    project.deliver(++night, "people", text);
  }

  /** Returns the output of the commands that only read. */
  private String readers() {
    String file = project.root().resolve("inbox/" + night + "/people.csv").toString();
    return project.weir("status").toString()
        + project.weir("status", "--json")
        + project.weir("sql", "from quality.results", "--json")
        + project.weir("sql", "from quality.deliveries", "--json")
        + project.weir(
            "profile",
            pick(List.of("people", "built", "again", "visits", "built@1", file)),
            "--json")
        + project.weir(
            "diff", pick(List.of("people@1", "built@1")), pick(List.of("people", "built", file)))
        + project.weir(
            "check",
            file,
            "--suite",
            project.root().resolve("tables/people.yml").toString(),
            "--json");
  }

  private String files(String folder) throws IOException {
    return !Files.exists(project.root().resolve(folder))
        ? ""
        : project.files(folder).keySet().stream()
            .map(file -> project.read(file.toString()))
            .collect(Collectors.joining());
  }

  private void search(String output) {
    assertThat(output).doesNotContain("Unexpected failure");
    int at = output.toLowerCase(Locale.ROOT).indexOf(MARKER);
    if (wasSensitive) {
      assertThat(
              at < 0
                  ? ""
                  : output.substring(Math.max(0, at - 400), Math.min(output.length(), at + 100)))
          .as(String.join("\n--\n", history))
          .isEmpty();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
