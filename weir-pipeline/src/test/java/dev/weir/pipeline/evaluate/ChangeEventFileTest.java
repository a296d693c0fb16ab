package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests files of Debezium's change events. */
class ChangeEventFileTest extends OrdersFixture {
  private static final String FROM = "from: {files: 'inbox/*/orders.*'}\n";
  private static final String MERGE = "load: merge\nkey: id\n";
  private static final String NAMES =
      "columns: {id: int, name: {type: text, checks: [not_null]}}\n";
  private static final String ENCODED =
      "columns: {id: int, price: 'decimal(10,2)', rate: 'decimal(10,3)', day: date, at:"
          + " timestamp}\n";

  private static String event(String op, String before, String after) {
    return "{'before': %s, 'after': %s, 'source': {'lsn': 7}, 'op': '%s', 'ts_ms': 1000}"
        .formatted(before, after, op);
  }

  private static String create(int id, String name) {
    return event("c", null, "{'id': " + id + ", 'name': '" + name + "'}");
  }

  private static String delete(int id) {
    return event("d", "{'id': " + id + ", 'name': ''}", null);
  }

  private void send(int night, String... lines) {
    project.write(
        "inbox/" + night + "/orders.jsonl", String.join("\n", lines).replace('\'', '"') + "\n");
  }

  private List<String> table() {
    return project.rows("select * from orders order by id");
  }

  private List<String> reasons() {
    return project.rows("select errors[1].reason from quarantine.orders order by delivery, line");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", record: after", ", record: payload.after"})
  void eventsApplyInTheirOrder(String record) {
    project.contract("orders", FROM.replace("'}", "'" + record + "}") + MERGE + NAMES);
    send(
        1,
        "{'ts_ms': 5}",
        "{'status': 'BEGIN', 'id': '1:2', 'event_count': null, 'data_collections': null}",
        "{'source': {}, 'databaseName': 'shop', 'ddl': 'ALTER TABLE', 'tableChanges': []}",
        "{'op': 'm', 'source': {}, 'message': {'prefix': 'p'}}",
        event("r", null, "{'id': 1, 'name': 'a'}"),
        event("u", null, "{'id': 1, 'name': 'b'}"),
        create(2, "c"),
        delete(2),
        "null",
        "{'payload': " + create(3, "d") + "}",
        create(4, "e"));
    project
        .run(0)
        .says("11 delivered = 11 loaded (1 deleted, 2 superseded)", "passed over 5 events");
    send(2, delete(4), "{'schema': null, 'payload': null}");
    project.run(0);

    assertThat(table()).containsExactly("1|b", "3|d");
  }

  @Test
  void aDocumentMayHoldOneEventOrAList() {
    project.contract("orders", FROM + MERGE + NAMES);
    String list = "[" + create(1, "a") + ", " + create(2, "b") + ", " + delete(1) + ", null]";
    project.write("inbox/1/orders.json", list.replace('\'', '"'));
    project.write(
        "inbox/2/orders.json",
        ("{'events': [" + create(3, "c") + "," + delete(2) + "]}").replace('\'', '"'));
    project.write(
        "inbox/3/orders.json",
        wrapped("{'field': 'id'}", create(4, "d")).replace('\'', '"').replace(", ", ",\n"));
    send(4, "null");
    project.run(0);
    project.replay("orders").exits(0);

    assertThat(table()).containsExactly("3|c", "4|d");
  }

  private static String wrapped(String fields, String event) {
    return "{'schema': {'type': 'struct', 'fields': [{'type': 'struct', 'field': 'after', 'fields': [%s]}]}, 'payload': %s}"
        .formatted(fields, event);
  }

  @Test
  void encodedValuesAreReadByTheirSchemaOrAreInvalid() {
    project.contract("orders", FROM + MERGE + ENCODED + "max_invalid: 9");
    String fields =
        "{'field': 'price', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters':"
            + " {'scale': '2'}},{'field': 'day', 'name': 'io.debezium.time.Date'},{'field': 'at',"
            + " 'name': 'io.debezium.time.MicroTimestamp'}";
    send(
        1,
        wrapped(fields, event("c", null, "{'id': 1, 'price': '1234', 'day': -1, 'at': 1500001}")),
        event("c", null, "{'id': 2, 'price': '12.50', 'rate': {'scale': 3, 'value': 'BNI='}}"),
        event("c", null, "{'id': 3, 'price': '1234'}"),
        event("c", null, "{'id': 4, 'day': 20240}"),
        event("c", null, "{'id': 5, 'at': 1700000000000}"));
    project.run(0);

    assertThat(
            project.rows("select id, price::text, rate::text, day, \"at\" from orders order by id"))
        .containsExactly(
            "1|-26588.24|null|1969-12-31|1970-01-01T00:00:01.500001", "2|12.50|1.234|null|null");
    assertThat(reasons())
        .zipSatisfy(
            List.of("decimal.handling.mode", "parse: epoch_days", "parse: epoch_millis"),
            (found, part) -> assertThat(found).contains(part));
  }

  @Test
  void aLocalTimeIsInItsColumnsZoneAndAnEventsTimeIsNot() {
    String zoned = "{type: timestamptz, zone: Asia/Tokyo}";
    project.contract(
        "orders", FROM + MERGE + "columns: {id: int, at: " + zoned + ", __ts_ms: " + zoned + "}");
    send(
        1,
        wrapped(
            "{'field': 'at', 'name': 'io.debezium.time.Timestamp'}",
            event("c", null, "{'id': 1, 'at': 36000000}")));
    project.run(0);

    assertThat(table()).containsExactly("1|1970-01-01T01:00:00Z|1970-01-01T00:00:01Z");
  }

  @Test
  void eventsThatCannotBeAppliedAreInvalidAndShowNoSensitiveValue() {
    project.contract(
        "orders", FROM + MERGE + "columns: {id: int, name: {type: text, sensitive: true}}");
    send(
        1,
        create(1, "__debezium_unavailable_value"),
        event("u", "{'id': 1, 'name': 'secret'}", "{'id': 2, 'name': 'b'}"),
        event("d", "{'id': 'x', 'name': 'secret'}", null),
        event("d", null, null),
        event("x", "{'id': 1, 'name': 'secret'}", null),
        "{'id': 5, 'name': 'secret'}");

    assertThat(project.run(1).says("6 of 6 rows failed").out() + project.docs())
        .doesNotContain("secret");
  }

  @Test
  void aTruncateBlocksUnlessLossIsAllowedAndThenEndsLateRowsToo() {
    project.contract("orders", FROM + MERGE + NAMES);
    send(1, create(1, "a"));
    send(3, create(2, "b"), "{'op': 't', 'source': {}, 'ts_ms': 1}", create(3, "c"));
    project.run(1).says("truncated", "allow_loss");
    project.contract("orders", FROM + MERGE + NAMES + "allow_loss: true");
    project.run(0);
    send(2, create(4, "d"));
    project.run(0);

    assertThat(table()).containsExactly("3|c");
  }

  @Test
  void onlyAMergeThatDoesNotDeclareTheEnvelopeUnwraps() {
    project.contract("orders", FROM + NAMES + "extra_columns: ignore");
    send(1, create(1, "a"), delete(1));
    project.run(1).says("Debezium's change events", "load: merge");
    project.contract("orders", FROM.replace("'}", "', record: after}") + NAMES);
    project.run(1);
    project.contract(
        "orders",
        FROM + "extra_columns: ignore\ncolumns: {op: text, after: 'struct<id int, name text>'}");
    project.run(0);

    assertThat(project.rows("select op, after.id from orders")).containsExactly("c|1", "d|null");
  }

  @Test
  void aLogPositionAsWatermarkIgnoresRepeatedEvents() {
    project.contract(
        "orders",
        FROM
            + MERGE
            + "watermark: __source_lsn\ncolumns: {id: int, name: text, __source_lsn: bigint}");
    send(1, delete(1).replace("7", "8"), create(2, "b").replace("7", "9"));
    send(2, create(1, "a"), delete(2));
    project.run(0);

    assertThat(table()).containsExactly("2|b|9");
  }

  @Test
  void flattenedEventsDeleteByACondition() {
    project.contract(
        "orders",
        FROM
            + MERGE
            + NAMES
            + "delete_when: __deleted = 'true'\nextra_columns: ignore\nmax_invalid: 1");
    send(
        1,
        "{'id': 1, 'name': 'a', '__deleted': 'false'}",
        "{'id': 2, 'name': 'b', '__deleted': 'false'}",
        "{'id': 2, 'name': '__debezium_unavailable_value', '__deleted': 'false'}");
    send(2, "{'id': 1, '__deleted': 'true'}", "null");
    project.run(0);

    assertThat(table()).containsExactly("2|b");
    assertThat(reasons()).singleElement().asString().contains("REPLICA IDENTITY FULL");
  }

  @Test
  void aZeroInAFlattenedDeleteIsNoWatermark() {
    project.contract(
        "orders",
        FROM
            + MERGE
            + "watermark: v\ndelete_when: __op = 'd'\ncolumns: {id: int, v: int, __op: text}");
    send(1, "{'id': 1, 'v': 5, '__op': 'c'}", "{'id': 2, 'v': 5, '__op': 'c'}");
    send(2, "{'id': 1, 'v': 0, '__op': 'd'}", "{'id': 2, 'v': 4, '__op': 'd'}");
    project.run(0);
    assertThat(table()).containsExactly("2|5|c");
  }

  @Test
  void digitsThatMayBeBase64NeedAParseInAWholeNumberToo() {
    String contract = FROM + MERGE + "columns: {id: int, n: %s}";
    project.contract("orders", contract.formatted("bigint"));
    send(1, event("c", null, "{'id': 1, 'n': '1234'}"), event("c", null, "{'id': 2, 'n': '123'}"));
    project.run(1).says("1 of 2 rows failed", "base 64");
    project.contract("orders", contract.formatted("{type: bigint, parse: 1234.56}"));
    project.run(0);
    assertThat(table()).containsExactly("1|1234", "2|123");
  }

  @Test
  void parquetKeepsTheTypesOfItsRows() throws IOException {
    project.contract("orders", FROM + MERGE + ENCODED.replace("timestamp", "timestamptz"));
    Path file =
        Files.createDirectories(project.root().resolve("inbox/1")).resolve("orders.parquet");
    ProjectFolder.execute(
        "jdbc:duckdb:",
        """
        COPY (SELECT op, CASE WHEN op = 'd' THEN r END AS before, CASE WHEN op = 'c' THEN r END AS after
          FROM (SELECT op, {id: id, price: 1234.00::decimal(10,2), rate: {scale: 3, value: '\\x04\\xD2'::blob},
              day: DATE '2026-03-04', "at": TIMESTAMP '2026-03-04 05:06:07'} AS r
            FROM (VALUES ('c', 1), ('c', 2), ('d', 1)) AS v(op, id))) TO '%s'
        """
            .formatted(file));
    project.run(0);

    assertThat(project.rows("select id, price::text, rate::text, day, \"at\" from orders"))
        .containsExactly("2|1234.00|1.234|2026-03-04|2026-03-04T05:06:07Z");
  }

  @Test
  void aKeyMayBeComputedFromTheRowsFields() {
    project.contract(
        "orders",
        FROM
            + """
            load: merge
            key: code
            allow_loss: true
            columns:
              id: int
              name: text
              code: {type: text, compute: "concat('c', id)"}
              share: {type: double, compute: "1 / coalesce(length(name), 0)"}
            """);
    send(1, create(1, "a"), create(2, "b"), delete(1), "{'ts_ms': 5}");
    project.run(0);
    assertThat(table()).containsExactly("2|b|c2|1.0");
    send(2, event("t", null, null), create(3, "c"));
    project.run(0);
    assertThat(table()).containsExactly("3|c|c3|1.0");
  }

  @Test
  void aTruncateOfOneSourceAmongSeveralBlocks() {
    project.contract(
        "orders",
        FROM.replace("/*/", "/{shop}/")
            + """
            load: merge
            key: [shop, id]
            allow_loss: true
            columns: {shop: text, id: int, name: text}
            """);
    send(1, create(1, "a"));
    project.run(0);
    send(2, event("t", null, null));
    project.run(1).says("the key has shop from the path");
    assertThat(table()).containsExactly("1|1|a");
  }
}
