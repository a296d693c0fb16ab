package dev.weir.pipeline.unittest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.TestResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.PipelineProject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Holds tests on generated rows to a model, and to what a run publishes. */
class GivenRowsPropertiesTest {
  /** By column, values that all differ, each in two spellings. */
  private static final Map<String, List<List<String>>> VALUES =
      new TreeMap<>(
          Map.of(
              "code",
                  spellings(
                      "007|'007'",
                      "7|'7'",
                      "1.10|'1.10'",
                      "1.1|'1.1'",
                      "no|'no'",
                      "''|\"\"",
                      "'null'|\"null\""),
              "amount", spellings("10|10.00", "0.1|.10", "-1e2|-100", "0|-0.0"),
              "big",
                  spellings(
                      "9007199254740993|9007199254740993.0", "9007199254740992|'9007199254740992'"),
              "at",
                  spellings(
                      "'2026-10-25T02:30:00+02:00'|'2026-10-25 00:30:00Z'",
                      "'2026-10-25T02:30:00+01:00'|'2026-10-25T01:30'"),
              "tags", spellings("[]|[]", "[1, null]|[1.0, ~]", "[null, 1]|[~, 1]")));

  private static List<List<String>> spellings(String... values) {
    return Stream.concat(Stream.of("null|~"), Stream.of(values))
        .map(value -> List.of(value.split("\\|")))
        .toList();
  }

  /** A row has, for each column, the index of its value. */
  @Provide
  Arbitrary<List<List<Integer>>> tables() {
    return Combinators.combine(
            Lists.map(
                VALUES.values(), values -> Arbitraries.integers().between(0, values.size() - 1)))
        .as(row -> row)
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  private static String yaml(List<List<Integer>> rows, int spelling) {
    List<String> names = List.copyOf(VALUES.keySet());
    return Lists.map(
            rows,
            row ->
                IntStream.range(0, names.size())
                    .mapToObj(
                        i ->
                            names.get(i)
                                + ": "
                                + VALUES.get(names.get(i)).get(row.get(i)).get(spelling))
                    .collect(Collectors.joining(", ", "{", "}")))
        .toString();
  }

  @Property(tries = 8, seed = "1", shrinking = ShrinkingMode.OFF)
  void aTestPassesOnlyIfTheRowsAreTheSameInSomeOrder(
      @ForAll("tables") List<List<Integer>> rows, @ForAll long seed) {
    Random random = new Random(seed);
    List<List<Integer>> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, random);
    List<Integer> changed = new ArrayList<>(shuffled.get(0));
    int column = random.nextInt(changed.size());
    changed.set(column, changed.get(column) == 1 ? 2 * random.nextInt(2) : 1);
    List<List<Integer>> rest = shuffled.subList(1, shuffled.size());
    List<List<List<Integer>>> expectations =
        List.of(
            shuffled,
            rest,
            Sql.concat(shuffled, rows.subList(0, 1)),
            Sql.concat(rest, List.of(changed)));
    StringBuilder contract = new StringBuilder("from: {sql: select * from source}\ntests:\n");
    for (int i = 0; i < expectations.size(); i++) {
      contract.append(
          "- {name: t%s, given: {source: %s}, expect: %s}\n"
              .formatted(i, yaml(rows, 0), yaml(expectations.get(i), 1)));
    }
    try (Scratch scratch = Scratch.temporary()) {
      PipelineProject project = new PipelineProject(scratch.newFile("project"));
      project.contract(
          "source",
          """
          from: {files: source.csv}
          columns: {code: text, amount: 'decimal(8,2)', big: bigint, at: timestamptz, tags: list<int>}
          """);
      project.contract("copy", contract.toString());
      assertThat(Lists.map(project.test().exits(1).value().tests(), TestResult::message))
          .containsExactly("", "1 row unexpected", "1 row missing", "1 row different");
    }
  }

  @Provide
  Arbitrary<List<List<String>>> deliveries() {
    return Combinators.combine(
            Arbitraries.of("1", "2", "3", "4", "007", "NA"),
            Arbitraries.of("1", "2", "3", "NA"),
            Arbitraries.of("5", "1.50", "-2", "0.1234", "90", "NA", "x"),
            Arbitraries.of("I", "I", "u", "D"))
        .as((id, at, amount, op) -> List.of(id, at, amount, op))
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void aTestFindsTheRowsAndTheFailuresOfARun(
      @ForAll("deliveries") List<List<String>> records, @ForAll boolean merges) {
    String contract =
        """
        from: {files: 'inbox/*/orders.csv'}
        missing: [NA]
        max_invalid: 100%
        columns:
          id: int
          at: int
          amount: {type: 'decimal(8,2)', checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 9}]}
          op: {type: text, compute: upper(op)}
        checks:
          - {name: modest, sql: select * from orders where amount > 50, on_fail: warn}
          - {unique: at, on_fail: quarantine, max_failures: 9}
        """
            + (merges
                ? "load: merge\nkey: id\nwatermark: at\nallow_loss: true\ndelete_when: op = 'D'\n"
                : "");
    try (Scratch scratch = Scratch.temporary()) {
      PipelineProject project = new PipelineProject(scratch.newFile("project"));
      project.contract("orders", contract);
      project.deliver(
          1, "orders", "id,at,amount,op", Lists.join("\n", records, row -> String.join(",", row)));
      Verdict verdict = project.run(0).value().outcomes().get(0).verdict();
      List<CheckResult> failed = Lists.filter(verdict.checks(), check -> check.status().flags());
      List<String> published = project.rows("select to_json(o)::text from orders o");
      List<String> given =
          Lists.map(
              records, row -> "{id: %s, at: %s, amount: %s, op: %s}".formatted(row.toArray()));
      project.contract(
          "orders",
          contract
              + "tests: [{name: t, given: {orders: %s}, expect: %s, fails: %s}]"
                  .formatted(given, published, Lists.map(failed, CheckResult::name)));
      project.test().exits(0);
    }
  }
}
