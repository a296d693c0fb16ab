package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SelectiveProject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Plays the same nights on two lakes, of which one sees only selective runs until the end. */
class SelectionPropertiesTest {
  private static final Map<String, String> CONTRACTS =
      new TreeMap<>(
          Map.of(
              "customers",
              "from: {files: 'inbox/*/customers.csv'}\nload: replace\ncolumns: {id: int}",
              "orders",
              """
              from: {files: 'inbox/*/orders.csv'}
              load: replace
              columns: {customer: {type: int, checks: [{references: customers.id}]}}
              """,
              "stock",
              """
              from: {files: 'inbox/*/stock.csv', manifest: m.json}
              columns: {night: {type: int, checks: [{between: {min: 0}}]}}
              """,
              "prices",
              "from: {files: 'inbox/*/prices.csv'}\ncolumns: {night: int}",
              "weather",
              """
              from: {files: 'inbox/*/weather.csv'}
              load: merge
              key: [id]
              columns: {id: int, night: int}
              """,
              "days",
              "from: {sql: select night from weather}",
              "today",
              """
              from: {sql: select max(night) as night from weather}
              columns: {night: {checks: [{references: days.night}]}}
              """,
              "sales",
              "from: {sql: 'select customer, night from orders, today'}"));
  private static final List<String> BROKEN =
      List.of(
          "select customer from orders except select id from customers",
          "select night from today except select night from days",
          "select night from stock except select night from prices",
          "select night from prices except select night from stock");

  /** A step delivers one sender's files, and then runs a selection. */
  private record Step(int sender, boolean isFaulty, List<String> arguments) {}

  @Provide
  Arbitrary<List<Step>> histories() {
    Arbitrary<String> table =
        Combinators.combine(Arbitraries.of(CONTRACTS.keySet()), Arbitraries.of("", "", "+"))
            .as(String::concat);
    Arbitrary<List<String>> arguments =
        Combinators.combine(
                table.list().ofMinSize(1).ofMaxSize(2), Arbitraries.integers().between(0, 4))
            .as(
                (tables, roll) ->
                    roll == 4 ? Sql.concat(tables, List.of("days", "--rebuild")) : tables);
    return Combinators.combine(
            Arbitraries.of(0, 1, 2), Arbitraries.of(false, false, true), arguments)
        .as(Step::new)
        .list()
        .ofSize(7);
  }

  @Property(tries = 6, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void aFullRunCatchesUpAndNoReleaseBreaksALinkOrSplitsADrop(
      @ForAll("histories") List<Step> history) {
    try (Scratch scratch = Scratch.temporary()) {
      SelectiveProject selective = new SelectiveProject(scratch.newFile("selective"));
      SelectiveProject full = new SelectiveProject(scratch.newFile("full"));
      for (SelectiveProject project : List.of(selective, full)) {
        CONTRACTS.forEach(project::contract);
        IntStream.range(0, 3).forEach(sender -> deliver(project, 100, sender, false));
        project.run(0);
        int night = 100;
        for (Step step : history) {
          deliver(project, ++night, step.sender(), step.isFaulty());
          String[] arguments = step.arguments().toArray(String[]::new);
          assertThat((project == full ? project.run() : project.runOnly(arguments)).exit())
              .isLessThan(2);
          assertThat(project.rows("(" + String.join(") union all (", BROKEN) + ")")).isEmpty();
        }
        var unused = project.run();
      }

      assertThat(selective.conditions()).isEqualTo(full.conditions());
      // A product behind a block keeps its last rows, and so depends on when it was last built.
      for (String table : CONTRACTS.keySet()) {
        if (!table.equals("sales") || full.conditions().contains("sales published")) {
          String query = "select * from " + table + " order by all";
          assertThat(selective.rows(query)).as(table).isEqualTo(full.rows(query));
        }
      }
    }
  }

  private static void deliver(ProjectFolder project, int night, int sender, boolean isFaulty) {
    String value = String.valueOf(night);
    if (sender == 0) {
      project.deliver(night, "customers", "id", value);
      project.deliver(night, "orders", "customer", isFaulty ? "-" + value : value);
    } else if (sender == 1) {
      project.deliver(night, "stock", "night", isFaulty ? "-" + value : value);
      project.deliver(night, "prices", "night", value);
      project.write(
          "inbox/" + night + "/m.json",
          "{\"files\": [{\"name\": \"stock.csv\"}, {\"name\": \"prices.csv\"}]}");
    } else {
      project.deliver(night, "weather", "id,night", "1," + value);
    }
  }
}
