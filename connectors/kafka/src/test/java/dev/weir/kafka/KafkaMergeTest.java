package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaMergeTest extends TopicFixture {
  private static final String MERGE = "load: merge\nkey: [id]\n";

  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void theResultDoesNotDependOnWhereBatchesAreCut(long seed, boolean hasWatermark) {
    Random random = new Random(seed);
    Map<Integer, int[]> model = new TreeMap<>();
    for (int n = 0; n < 60; n++) {
      int id = random.nextInt(9);
      int mark = random.nextInt(3);
      int kind = random.nextInt(10);
      if (kind < 2) {
        topic.queue(id % 2, kind == 0 ? "" + id : "{'id': " + id + "}", null);
        model.remove(id);
      } else {
        topic.queue(
            id % 2,
            "" + id,
            "{'id': %d, 'mark': %d, 'n': %s}".formatted(id, mark, kind == 2 ? "'bad'" : n));
        if (kind > 2) {
          model.merge(
              id,
              new int[] {mark, n},
              (old, next) -> hasWatermark && old[0] > next[0] ? old : next);
        }
      }
    }
    topic.producer().flush();
    for (int size : List.of(7, 1000)) {
      project.contract(
          "by" + size,
          topic.from("max_messages: " + size)
              + MERGE
              + (hasWatermark ? "watermark: mark\n" : "")
              + "columns: {id: int, mark: int, n: int}");
    }
    project.run(0);
    List<String> expected =
        model.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()[1]).toList();
    assertThat(project.rows("select id, n from by7 order by id")).isEqualTo(expected);
    assertThat(project.rows("select id, n from by1000 order by id")).isEqualTo(expected);
    assertThat(
            project.rows(
                "select sum(delivered), sum(loaded + quarantined) from quality.deliveries"))
        .containsExactly("120|120");
    project.replay("by7").exits(0);
    assertThat(project.rows("select id, n from by7 order by id")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void waitingMessagesKeepTheirPlaceAndStayDeleted(int size) {
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,0");
    project.contract(
        "clicks",
        topic.from("max_messages: " + size)
            + MERGE
            + "columns: {id: int, of: {type: int, checks: [{references: orders.id, on_fail:"
            + " wait}]}}");
    topic.send(
        "{'id': 1, 'of': 2}",
        "{'id': 1, 'of': 1}",
        "{'id': 2, 'of': 1}",
        "{'id': 2, 'of': 2}",
        "{'id': 3, 'of': 2}");
    topic.put("3", null);
    topic.put("4", null);
    topic.send("{'id': 4, 'of': 2}");
    project.run(0);
    assertThat(project.rows("select \"offset\" from quarantine.clicks order by 1"))
        .containsExactly("3", "7");
    project.orders(2, "2,0");
    project.run(0);
    assertThat(clicks()).containsExactly("1|1", "2|2", "4|2");
    assertThat(
            project.rows(
                "select sum(delivered), sum(loaded), sum(waiting) from quality.deliveries where"
                    + " table_name = 'clicks'"))
        .containsExactly("8|8|0");
  }

  @Test
  void aTombstoneMayNotOrphanRowsUnlessTheyGoToo() {
    KafkaBroker.Stream children = broker.newTopic(1);
    project.contract("clicks", topic.from("integer_keys: true") + MERGE + CLICKS);
    project.contract(
        "views",
        children.from()
            + MERGE
            + "columns: {id: text, click: {type: int, checks: [references: clicks.id]}}");
    topic.send("{'id': 1}", "{'id': 2}");
    children.send("{'id': 'a', 'click': 1}");
    project.run(0);
    topic.sendBytes(ByteBuffer.allocate(8).putLong(1).array(), null);
    project.run(1).says("1 row of views would no longer meet");
    children.send("{'id': 'b', 'click': 1}");
    children.put("'a'", null);
    children.put("b", null);
    project.run(0);
    assertThat(clicks()).containsExactly("2|null");
    assertThat(project.rows("select * from views")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void anAlignedProductSeesTheLastVersionOfItsMomentAndNothingDeleted(int size) {
    project.contract("orders", ProjectFolder.ORDERS + "watermark: amount");
    project.orders(1, "1,5");
    project.contract(
        "clicks",
        topic.from("max_messages: " + size)
            + MERGE
            + "watermark: mark\ncolumns: {id: int, mark: int, page: text}");
    project.contract(
        "seen", "from: {sql: 'select c.id, page from clicks c, orders', align: [clicks, orders]}");
    topic.send(
        "{'id': 1, 'mark': 5, 'page': 'z'}",
        "{'id': 1, 'mark': 5, 'page': 'a'}",
        "{'id': 1, 'mark': 9}",
        "{'id': 2, 'mark': 1}");
    topic.put("2", null);
    topic.send("{'id': 2, 'mark': 9}");
    project.run(0);
    assertThat(project.rows("select * from seen")).containsExactly("1|a");
  }

  @Test
  void aTombstoneWithoutAUsableKeyIsQuarantined() {
    project.contract("clicks", topic.from() + MERGE + CLICKS);
    project.contract("hub", "from: {vault: {hub: click, of: clicks}}");
    topic.send("{'id': 1}", "{'id': 2}");
    topic.put("x", null);
    topic.put(null, null);
    topic.put("{'other': 1}", null);
    topic.sendBytes(new byte[] {0, 0, 0, 1}, null);
    project.run(0);
    assertThat(clicks()).containsExactly("1|null", "2|null");
    assertThat(quarantine())
        .zipSatisfy(
            List.of("not an int", "neither a key", "must not be null", "set integer_keys"),
            (found, part) -> assertThat(found).contains(part));
    assertThat(project.rows("select count(*) from hub where columns(*) is not null"))
        .containsExactly("2");
  }

  @Test
  void messagesAreShapedAndATombstoneFindsAComputedKey() {
    topic.queue(0, "A", "{'id': 'A', 'cents': 250}");
    topic.queue(0, "b", "{'id': 'b', 'price': -999.0}");
    topic.queue(0, "c", "{'id': 'c', 'price': 1}");
    topic.queue(0, "C", null);
    topic.queue(0, "d", "{'id': 'd', 'price': 1, 'cents': 2}");
    topic.producer().flush();
    project.contract(
        "t",
        topic.from("max_messages: 9")
            + MERGE
            + """
            columns:
              id: {type: text, compute: lower(id)}
              price: {type: "decimal(5,2)", aliases: cents, missing: -999, compute: price / 100}
              twice: {type: "decimal(5,2)", compute: price * 2}
            """);
    project.run(0).says("1 quarantined");
    assertThat(project.rows("select id, price::text, twice::text from t order by id"))
        .containsExactly("a|2.50|5.00", "b|null|null");
  }

  @Test
  void aKeyThatDiffersOnlyBySignsIsNotIgnored() {
    String contract =
        topic.from("max_messages: 10")
            + MERGE
            + "extra_columns: ignore\ncolumns: {id: int, price: %s}";
    project.contract("clicks", contract.formatted("int"));
    topic.queue(0, "1", "{'id': 1, 'price': 5, 'other': 1}");
    topic.queue(0, "2", "{'id': 2, 'Price ($)': 6}");
    topic.producer().flush();
    project.run(0).says("which may be price");
    assertThat(project.rows("select * from clicks")).containsExactly("1|5");
    project.contract("clicks", contract.formatted("{type: int, aliases: [Price ($)]}"));
    project.replay("clicks").exits(0);
    assertThat(project.rows("select * from clicks order by id")).containsExactly("1|5", "2|6");
  }

  @Test
  void aTombstoneGivesTheFieldThatItsKeyIsComputedFrom() {
    project.contract(
        "clicks",
        topic.from("max_messages: 10")
            + MERGE
            + "columns: {nr: int, id: {type: int, compute: nr + 100}}");
    topic.queue(0, "1", "{'nr': 1}");
    topic.queue(0, "2", "{'nr': 2}");
    topic.queue(0, "1", null);
    topic.producer().flush();
    project.run(0);
    assertThat(project.rows("select id from clicks")).containsExactly("102");
  }

  @Test
  void aReadmittedMessageKeepsItsPlaceAmongTheOthers() {
    project.contract(
        "clicks", topic.from("max_messages: 1000") + MERGE + "columns: {id: int, n: int}");
    topic.send(
        "{'id': 1, 'n': 1}",
        "{'id': 1, 'n': 'bad'}",
        "{'id': 2, 'n': 'bad'}",
        "{'id': 2, 'n': 2}",
        "{'id': 3, 'n': 3");
    project.run(0);
    String csv = project.quarantineCsv("clicks");
    assertThat(csv).startsWith("delivery,partition,offset,record,id,n,errors,raw");

    project
        .readmit("clicks", csv.replace(",bad,", ",7,").replace(": 3\"\n", ": 3}\"\n"))
        .exits(0)
        .says("offset 1, n: bad -> 7");

    assertThat(clicks()).containsExactly("1|7", "2|2", "3|3");
    assertThat(quarantine()).isEmpty();
    project.replay("clicks").exits(0);
    assertThat(clicks()).containsExactly("1|7", "2|2", "3|3");
  }
}
