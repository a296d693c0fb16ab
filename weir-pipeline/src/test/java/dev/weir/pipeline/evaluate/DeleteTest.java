package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.pipeline.fixture.OrdersFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests merges with {@code delete_when}. */
class DeleteTest extends OrdersFixture {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      load: merge
      key: id
      watermark: at
      delete_when: op = 'D'
      extra_columns: ignore
      columns:
        id: int
        at: int
        amount: {type: int, checks: [not_null]}
      """;
  private static final String UNTIMED = ORDERS.replace("watermark: at\n", "");

  private void orders(int night, String... rows) {
    project.deliver(night, "orders", "op,id,at,amount", String.join("\n", rows));
  }

  private List<String> table() {
    return project.rows("select id, amount from orders order by id");
  }

  @Test
  void aDeleteIsAVersionOfItsKey() {
    project.contract("orders", ORDERS);
    orders(1, "I,1,5,10", "I,2,5,20", ",3,5,30");
    orders(2, "D,1,6,", "D,2,4,", "D,9,6,gone");
    project.run(0).says("3 delivered = 3 loaded (2 deleted, 1 superseded) + 0 quarantined");
    assertThat(table()).containsExactly("2|20", "3|30");

    orders(3, "U,1,5,11", "I,9,5,90");
    project.run(0);
    assertThat(table()).containsExactly("2|20", "3|30");

    orders(4, "I,1,7,12", "D,3,,");
    project.run(0);
    assertThat(table()).containsExactly("1|12", "2|20");
    assertThat(project.rows("select loaded, deleted, superseded from quality.deliveries"))
        .containsExactly("3|0|0", "3|2|1", "2|0|2", "2|1|0");
  }

  @Test
  void onlyAFileOfDeletesMayLackColumns() {
    project.contract("orders", ORDERS);
    orders(1, "I,1,5,10", "I,2,5,20");
    project.deliver(2, "orders", "op,id", "D,1");
    project.run(0);
    project.deliver(3, "orders", "op,id", "D,2", "I,3");
    project.run(1).says("missing");

    assertThat(table()).containsExactly("2|20");
  }

  @Test
  void aDeleteNeedsAValidKeyAndWatermark() {
    project.contract("orders", ORDERS + "max_invalid: 5");
    orders(1, "I,1,5,10", "D,,6,", "D,x,6,", "D,1,soon,", "I,2,5,20", "U,2,5,21");
    project.run(0);

    assertThat(table()).containsExactly("1|10");
    assertThat(project.rows("select line from quarantine.orders order by 1"))
        .containsExactly("3", "4", "5", "6", "7");
  }

  @Test
  void aConditionThatCannotServeIsRefused() {
    orders(1, "I,1,5,10");
    Map.of(
            "op", "true or false",
            "op = nothing(1)", "nothing",
            "id in (select id from orders)", "and no table",
            "exists (select * from read_csv('x'))", "read_csv")
        .forEach(
            (sql, finding) -> {
              project.contract("orders", ORDERS.replace("op = 'D'", sql));
              project.run(2).says(finding);
            });
    project.contract("orders", ORDERS.replace("op = ", "kind = "));
    project.run(1).says("reads kind, which the delivery does not have");
    project.contract("orders", ORDERS.replace("load: merge", "load: append"));
    project.run(2).says("'delete_when' is for load: merge");
  }

  @Test
  void aKeyMayBeDeletedTwiceByTheSameBytes() {
    project.contract("orders", UNTIMED);
    List<String> days = List.of("I,1,,10\nI,2,,20\nI,3,,30", "D,1,,", "I,1,,11", "D,1,,");
    for (int day = 0; day < days.size(); day++) {
      project.write(
          "inbox/2026-01-0" + (day + 1) + "/orders.csv",
          "op,id,at,amount\n" + days.get(day) + "\n");
      project.run(0);
    }

    assertThat(table()).containsExactly("2|20", "3|30");
  }

  @Test
  void aPathMayBeUsedAgainForNewChanges() {
    project.contract("orders", UNTIMED);
    for (String changes :
        List.of("I,1,,10\nI,2,,20\nI,3,,30", "D,1,,\nU,2,,21", "D,2,,", "I,2,,22", "D,2,,")) {
      project.write("inbox/now/orders.csv", "op,id,at,amount\n" + changes + "\n");
      project.run(0);
    }

    assertThat(table()).containsExactly("3|30");
  }

  @Test
  void aDayOfDeletesHasNoAgeAndAFillerTimeIsNoWatermark() {
    project.contract(
        "orders", ORDERS.replace("at: int", "at: {type: timestamp, checks: [freshness: 36500d]}"));
    orders(1, "I,1,2026-01-01 10:00:00,10", "I,2,2026-01-01 10:00:00,20");
    orders(2, "D,1,1970-01-01 00:00:00,0");
    project.run(0);

    assertThat(table()).containsExactly("2|20");
  }

  @Test
  void aCorrectionTakesADeleteBack() {
    project.contract("orders", UNTIMED);
    orders(1, "I,1,,10", "I,2,,20");
    orders(2, "D,1,,", "I,3,,30", "I,4,,40");
    project.run(0);
    orders(2, "I,3,,30", "I,4,,40");
    project.run(0);

    assertThat(table()).containsExactly("1|10", "2|20", "3|30", "4|40");
  }

  @Test
  void deletesAreRolledBackCleanedAndVerifiedWithTheirTable() throws IOException {
    project.contract("orders", ORDERS);
    orders(1, "I,1,5,10");
    project.run(0);
    orders(2, "D,1,9,");
    project.run(0);
    project.rollback(1).exits(0);
    project.skip("2").exits(0);
    orders(3, "U,1,6,11", "D,2,9,");
    project.run(0);
    assertThat(table()).containsExactly("1|11");

    project.clean(1).exits(0);
    orders(4, "I,2,8,20");
    project.run(0);
    assertThat(table()).containsExactly("1|11");

    try (Stream<Path> files = Files.walk(project.settings().lake())) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*/deleted/.*parquet")).toList()) {
        Files.delete(file);
      }
    }
    orders(5, "I,2,8,21");
    project.run().says(" replay ");
    project.replay("orders").exits(0);
    project.run(0);
    assertThat(table()).containsExactly("1|11");
  }

  @Test
  void aDeleteMayNotOrphanRowsUnlessTheyGoToo() {
    project.contract("orders", UNTIMED);
    project.contract("lines", lines(""));
    orders(1, "I,1,,10", "I,2,,20");
    project.deliver(1, "lines", "op,id,of", "I,1,1");
    project.run(0);
    orders(2, "D,1,,");
    project.run(1).says("1 row of lines would no longer meet");
    project.deliver(2, "lines", "op,id,of", "I,2,1", "D,2,", "D,1,");
    project.run(0);
    project.replay("orders", "lines").exits(0);

    assertThat(table()).containsExactly("2|20");
    assertThat(project.rows("select * from lines")).isEmpty();
  }

  @Test
  void aWaitingRowStaysDeletedAndKeepsItsPlaceInItsFile() {
    project.contract("orders", UNTIMED);
    project.contract("lines", lines(", on_fail: wait"));
    orders(1, "I,1,,10");
    project.deliver(
        1, "lines", "op,id,of", "I,1,2", "D,1,", "D,2,", "I,2,2", "I,3,2", "U,3,1", "I,4,2");
    project.run(0);
    project.deliver(2, "lines", "op,id,of", "D,4,");
    project.run(0);
    orders(3, "I,2,,20");
    project.run(0);

    assertThat(project.rows("select id, of from lines order by id")).containsExactly("2|2", "3|1");
    assertThat(project.rows("select * from quarantine.lines")).isEmpty();
  }

  private static String lines(String onFail) {
    return """
    from: {files: 'inbox/*/lines.csv'}
    load: merge
    key: id
    delete_when: op = 'D'
    columns: {op: text, id: int, of: {type: int, checks: [{references: orders.id%s}]}}
    """
        .formatted(onFail);
  }

  @Test
  void anAlignedProductSeesADeleteFromItsWatermarkOn() {
    project.contract("orders", ORDERS);
    project.contract(
        "clock", "from: {files: 'inbox/*/clock.csv'}\nwatermark: at\ncolumns: {at: int}");
    project.contract(
        "seen",
        "from: {sql: 'select distinct id, amount from orders, clock', align: [orders, clock]}");

    orders(1, "I,1,1,10", "I,2,1,20", "I,3,1,30");
    orders(2, "D,1,2,", "D,2,6,", "I,1,8,11", "I,4,3,40", "D,4,7,", "I,5,3,50", "D,5,3,");
    project.deliver(1, "clock", "at", "5");
    project.run(0);
    assertThat(project.rows("select * from seen order by id"))
        .containsExactly("2|20", "3|30", "4|40");

    project.deliver(2, "clock", "at", "8");
    project.run(0);
    assertThat(project.rows("select * from seen order by id")).containsExactly("1|11", "3|30");
  }

  /** One record. Its amount is its place in the log. */
  private record Change(boolean isDelete, int id, Integer at, int place) {
    String line() {
      return (isDelete ? "D," : "U,")
          + id
          + ","
          + (at == null ? "" : at)
          + ","
          + (isDelete ? "" : place);
    }

    boolean ends(Change row) {
      return isDelete
          && id == row.id
          && (at == null ? place > row.place : ORDER.compare(this, row) > 0);
    }
  }

  private static final Comparator<Change> ORDER =
      Comparator.comparing(Change::at, Comparator.nullsFirst(Comparator.<Integer>naturalOrder()))
          .thenComparing(Change::place);

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("weir.logs", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyCutOfALogInAnyOrderOfArrivalGivesOneTable(int seed) {
    Random random = new Random(seed);
    boolean isTimed = seed % 2 == 1;
    List<Change> log = new ArrayList<>();
    Set<List<Integer>> versions = new HashSet<>();
    while (log.size() < 90) {
      boolean isDelete = random.nextInt(3) == 0;
      int id = random.nextInt(16);
      Integer at = !isTimed || random.nextInt(isDelete ? 3 : 10) == 0 ? null : random.nextInt(8);
      // Two updates of one file with one watermark would be invalid.
      if (isDelete || !isTimed || versions.add(Arrays.asList(id, at))) {
        log.add(new Change(isDelete, id, at, log.size()));
      }
    }
    List<List<Change>> files = new ArrayList<>();
    for (int from = 0; from < log.size(); from += files.get(files.size() - 1).size()) {
      files.add(log.subList(from, Math.min(log.size(), from + 1 + random.nextInt(36))));
    }
    List<List<Change>> arrival = new ArrayList<>(files);
    Collections.shuffle(arrival, random);

    project.contract("orders", isTimed ? ORDERS : UNTIMED);
    List<Change> sent = new ArrayList<>();
    for (List<Change> file : arrival) {
      project.write(
          "inbox/2026-01-%02d/orders.csv".formatted(files.indexOf(file) + 1),
          file.stream()
              .map(Change::line)
              .collect(Collectors.joining("\n", "op,id,at,amount\n", "\n")));
      sent.addAll(file);
      if (sent.size() == log.size() || random.nextInt(4) > 0) {
        project.run(0);
        assertThat(table()).isEqualTo(model(sent));
      }
    }
    project.replay("orders").exits(0);
    assertThat(table()).isEqualTo(model(log));
    assertThat(project.rows("select sum(loaded) from quality.deliveries")).containsExactly("90");
  }

  private static List<String> model(List<Change> log) {
    Map<Integer, Change> rows = new TreeMap<>();
    log.stream()
        .filter(row -> !row.isDelete() && log.stream().noneMatch(other -> other.ends(row)))
        .forEach(row -> rows.merge(row.id(), row, BinaryOperator.maxBy(ORDER)));
    return Lists.map(rows.values(), row -> row.id() + "|" + row.place());
  }

  @Test
  void aDeleteNeedsWhatItsKeyAndWatermarkAreComputedFromAndNothingElse() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: code
        watermark: mark
        delete_when: op = 'D'
        columns:
          op: {type: text, compute: upper(op)}
          id: int
          at: int
          amount: {type: int, compute: "amount / 1"}
          code: {type: text, compute: "concat('c', id)"}
          mark: {type: int, compute: '"at" * 2'}
        """);
    orders(1, "i,1,5,10", "i,2,5,20", "i,,5,30");
    orders(2, "d,1,6,junk", "d,2,4,junk");
    project.run(0);
    assertThat(table()).containsExactly("2|20", "null|30");
    orders(3, "d,2,junk,", "d,junk,9,", "u,2,9,junk");
    project.run(1).says("3 of 3 rows failed");
    project.deliver(3, "orders", "op,at", "d,9");
    project.run(1);
    assertThat(table()).containsExactly("2|20", "null|30");
  }

  @Test
  void theStartOf1970IsNoWatermarkInAnyZone() {
    project.contract(
        "orders", ORDERS.replace("at: int", "at: {type: timestamptz, zone: Asia/Tokyo}"));
    orders(1, "I,1,2026-03-01 10:00:00,10", "I,2,2026-03-01 10:00:00,20");
    orders(2, "D,1,1970-01-01 00:00:00,", "D,2,1970-01-01T00:00:00Z,");
    project.run(0);
    assertThat(table()).isEmpty();
  }

  @Test
  void aConditionThatFailsOnARecordIsNamed() {
    project.contract("orders", ORDERS.replace("op = 'D'", "cast(op as int) = 1"));
    orders(1, "I,1,5,10");
    project.run(1).says("'delete_when' fails on a record (tables/orders.yml:5:14)");
  }
}
