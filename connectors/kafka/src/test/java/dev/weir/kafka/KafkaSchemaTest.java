package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.sql.Sql;
import dev.weir.kafka.fixture.KafkaBroker;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The messages are spelled out in hexadecimal, by the encodings' specifications. */
class KafkaSchemaTest extends TopicFixture {
  private StubRegistry registry;

  @BeforeEach
  void startRegistry() throws IOException {
    registry = new StubRegistry();
  }

  @AfterEach
  void stopRegistry() {
    registry.close();
  }

  private static String record(String name, String... fields) {
    return "{'type': 'record', 'name': '"
        + name
        + "', 'fields': ["
        + Stream.of(fields)
            .map(field -> field.split(" ", 2))
            .map(field -> "{'name': '" + field[0] + "', 'type': " + field[1] + "}")
            .collect(Collectors.joining(","))
        + "]}";
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  private static byte[] framed(int id, String digits) {
    return hex("00" + HexFormat.of().toHexDigits(id) + digits);
  }

  private void send(int id, String digits) {
    topic.sendBytes(null, framed(id, digits));
  }

  @Test
  void avroOfSeveralVersionsLoadsAndReplaysWithoutItsRegistry() {
    registry.add("/subjects/Place/versions/1", "AVRO", record("Place", "city 'string'"));
    registry.add(1, "AVRO", record("Click", "id 'long'"));
    registry.add(
        2,
        "AVRO",
        record(
            "Click",
            "id 'long'",
            "at {'type': 'long', 'logicalType': 'timestamp-millis'}",
            "place ['null', 'Place']",
            "price 'double'"),
        "Place");
    registry.add(3, "AVRO", "'long'");
    project.contract(
        "clicks",
        topic.from(registry.setting(), "max_messages: 4")
            + "load: merge\n"
            + "key: id\n"
            + "columns: {id: int, at: timestamp, place: 'struct<city text>', price:"
            + " 'decimal(12,2)'}");
    send(1, "02");
    send(2, "04 d00f 02 0241 00000000d0126341");
    send(1, "06 06");
    send(2, "08");
    send(9, "0e 04");
    send(1, "0a");
    topic.sendBytes(framed(3, "0a"), null);
    send(2, "0c 00 02 feffffff0f");
    project.run(0).says("null for at, place, price, which schema 1 does not have");
    List<String> rows = List.of("1|null|null|null", "2|1970-01-01T00:00:01|{\"city\":\"A\"}|1.0E7");
    assertThat(clicks()).isEqualTo(rows);
    assertThat(quarantine())
        .containsExactly(
            "0|2|has bytes that are no value of schema 1",
            "0|3|has bytes that are no value of schema 2",
            "0|4|has the schema id 9, which no 'schema_registry' knew",
            "0|7|has bytes that are no value of schema 2");
    assertThat(registry.requests)
        .containsOnlyOnce("/schemas/ids/1?subject=" + topic.name() + "-value")
        .filteredOn("/schemas/ids/9"::equals)
        .hasSize(2);
    registry.add(9, "AVRO", record("Stranger", "other 'long'"));
    project.replay("clicks").exits(0).says("schema 9 does not fit");
    registry.add(9, "AVRO", record("Click", "id 'long'", "price 'int'"));
    project.replay("clicks").exits(0);
    assertThat(clicks())
        .containsExactlyInAnyOrderElementsOf(Sql.concat(rows, List.of("7|null|null|2.0")));

    registry.close();
    project.replay("clicks").exits(0).says("could not be asked again for schema 9");
    assertThat(clicks()).isEqualTo(rows);
  }

  @Test
  void avroDecimalsOfAnyWidthAndNullsSuitTheDeclaredTypes() {
    String wide = "{'type': 'bytes', 'logicalType': 'decimal', 'precision': 76, 'scale': 3}";
    registry.add(
        1,
        "AVRO",
        record(
            "Click",
            "price " + wide,
            "kept " + wide,
            "parts {'type': 'array', 'items': " + wide + "}",
            "day 'null'",
            "none 'null'"));
    project.contract(
        "clicks",
        topic.from(registry.setting())
            + "extra_columns: keep\ncolumns: {price: 'decimal(12,2)', day: date}");
    send(1, "04128e 02ff 02 0201 00");

    project.run(0);

    assertThat(
            project.rows("select price::text, kept::text, parts[1]::text, day, none from clicks"))
        .containsExactly("4.75|-0.001|0.001|null|null");
  }

  @Test
  void protobufFollowsIndexesReferencesAndHeaders() {
    registry.add(
        "/subjects/shop%2Fplace.proto/versions/1",
        "PROTOBUF", "syntax = 'proto3'; package shop; message Place { string city = 1; }");
    String schema =
        """
        syntax = 'proto3';
        package shop.web;
        import 'shop/place.proto';
        import 'google/protobuf/timestamp.proto';
        message Small { uint64 id = 1; }
        message Outer {
          map<string, int32> counts = 1;
          message Click {
            uint64 id = 1;
            optional string page = 2; // unset is null
            Place place = 3;
            google.protobuf.Timestamp at = 4;
            repeated Kind kinds = 5;
          }
          enum Kind { NONE = 0; TAP = 1; }
        }
        """;
    registry.add(1, "PROTOBUF", schema, "shop/place.proto");
    registry.add(
        "/schemas/guids/00000000-0000-0000-0000-000000000007",
        "PROTOBUF",
        schema,
        "shop/place.proto");
    project.contract(
        "clicks",
        topic.from(registry.setting())
            + "columns: {id: bigint, page: text, place: , at: , kinds: }");
    send(1, "00 0801");
    send(1, "04 02 00 0802 1200 1a030a0141 2202083c 2a020107");
    send(1, "04 02 00");
    send(1, "02 12 0801");
    send(1, "00 0801 7801");
    send(1, "00 08");
    topic.queue(
        new ProducerRecord<>(
            topic.name(),
            0,
            (byte[]) null,
            hex("0803"),
            List.of(new RecordHeader("__value_schema_id", hex("01" + "00".repeat(15) + "07 00")))));
    topic.producer().flush();
    project.run(0);
    assertThat(clicks())
        .containsExactly(
            "0|null|null|null|[]",
            "1|null|null|null|null",
            "2||{\"city\":\"A\"}|1970-01-01T00:01:00Z|[\"TAP\",\"7\"]",
            "3|null|null|null|null");
    assertThat(quarantine())
        .zipSatisfy(
            List.of("0|3|has message indexes", "0|4|has a field that", "0|5|has bytes"),
            (found, start) -> assertThat(found).startsWith(start));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "AVRO|{'type': 'record', 'name': 'C', 'fields': [{'name': 'id', 'type': 'string'}]}|its"
            + " field 'id' is text, and the column is int",
        "AVRO|{'type': 'record', 'name': 'C', 'fields': [{'name': 'page', 'type': 'string'}]}|it"
            + " has no field 'id'",
        "PROTOBUF|syntax = 'proto3'; message C { int32 id = 1; string pages = 2; }|its field"
            + " 'pages' is not declared (the nearest is 'page'",
        "PROTOBUF|syntax = 'proto3'; message C { Missing id = 1; }|Missing",
        "JSON|{'$ref': '#/$defs/c', '$defs': {'c': {'properties': {'id': {'type': ['array',"
            + " 'null']}}}}}|its field 'id' is a list"
      })
  void aSchemaThatDoesNotFitBlocksAndNamesTheField(String type, String schema, String message) {
    registry.add(1, type, schema);
    project.contract(
        "clicks",
        topic.from(registry.setting())
            + "columns: {id: {type: int, checks: [not_null]}, page: text}");
    send(1, "00");
    project.run(1).says("schema 1", message);
  }

  @Test
  void anIdAndItsReferencesAreThoseOfTheTopicsContext() {
    registry.add(1, "AVRO", record("Other", "other 'long'"));
    registry.add("/subjects/Place/versions/1", "AVRO", record("Place", "floor 'int'"));
    registry.add("/subjects/%3A.linked%3APlace/versions/1", "AVRO", record("Place", "room 'int'"));
    registry.add(
        "/schemas/ids/1?subject=" + topic.name() + "-value",
        "AVRO",
        record("Click", "at 'long'", "place 'Place'"),
        "Place");
    send(1, "d00f 04");
    String contract =
        topic.from(registry.setting()) + "columns: {at: {type: timestamp%s}, place: }";

    project.contract("clicks", contract.formatted(""));
    project.run(1).says("as in parse: epoch_millis");
    project.contract("clicks", contract.formatted(", parse: epoch_millis"));
    topic.send("{'at': 1700000000123}");
    project.run(0);

    assertThat(clicks())
        .containsExactly("1970-01-01T00:00:01|{\"room\":2}", "2023-11-14T22:13:20.123|null");
  }

  @Test
  void aRegistryMayWantTlsATokenAndPatience() throws IOException, GeneralSecurityException {
    try (StubRegistry secure = StubRegistry.secure(broker.keys, project.write("ca.pem", ""))) {
      secure.add(1, "AVRO", record("Click", "id 'int'"));
      send(1, "02");
      String contract =
          topic.from(
                  "schema_registry: {url: 'https://127.0.0.1:"
                      + secure.port()
                      + "', token: '${env:SECRET}', certificate: ca.pem}")
              + CLICKS;

      project.contract("clicks", contract.replace(", certificate: ca.pem", ""));
      project.run(3).says("over TLS", "'certificate'");
      assertThat(secure.requests).isEmpty();
      project.contract("clicks", contract.replace("'${env:SECRET}'", "hush"));
      assertThat(project.run(3).says("refused access").out()).doesNotContain("hush");

      secure.limitsRate.set(true);
      project.contract(
          "clicks", contract.replace("schema_registry", "timeout: 1s, schema_registry"));
      project.run(3).says("limits its rate");
      secure.limitsRate.set(true);
      project.contract("clicks", contract);
      project.run(0);
      assertThat(clicks()).containsExactly("1|null");
    }
  }

  @Test
  void aRegistryThatCannotAnswerQuarantinesNothing() {
    registry.add(1, "JSON", "{'properties': {'id': {'type': 'integer'}}}");
    send(1, HexFormat.of().formatHex("{\"id\": 1}".getBytes(UTF_8)));
    project.contract("clicks", topic.from() + CLICKS);
    project.run(2).says("there is no 'schema_registry'");
    project.contract("clicks", topic.from(registry.setting().replace("reader", "other")) + CLICKS);
    assertThat(project.run(3).says("refused access").out()).doesNotContain(KafkaBroker.PASSWORD);
    project.contract(
        "clicks", topic.from(registry.setting().replace("/',", "/elsewhere',")) + CLICKS);
    project.run(3).says("answered HTTP 404");
    project.contract(
        "clicks",
        topic.from("schema_registry: 'http://u:hush@127.0.0.1:" + KafkaBroker.freePort() + "'")
            + CLICKS);
    assertThat(project.run(3).says("cannot be reached").out()).doesNotContain("hush");
    assertThat(project.states("clicks")).isEmpty();
    String login = "reader:" + KafkaBroker.PASSWORD.replace("-", "%2D");
    project.contract(
        "clicks",
        topic.from("schema_registry: 'http://" + login + "@127.0.0.1:" + registry.port() + "'")
            + CLICKS);
    registry.failures.set(1);
    project.run(0);
    assertThat(clicks()).containsExactly("1|null");
  }

  @Test
  void aUnionOfReferencedRecordsHasTheFieldsOfAll() {
    registry.add(
        "/subjects/Opened/versions/1", "AVRO", record("Opened", "id 'long'", "page 'string'"));
    registry.add("/subjects/Closed/versions/1", "AVRO", record("Closed", "id 'int'"));
    registry.add(1, "AVRO", "['Opened', 'Closed']", "Opened", "Closed");
    project.contract(
        "clicks",
        topic.from(registry.setting()) + "columns: {id: bigint, record_type: text, page: text}");
    send(1, "00 02 0241");
    send(1, "02 04");
    send(1, "04 06");
    project.run(0);
    assertThat(clicks()).containsExactly("1|Opened|A", "2|Closed|null");
    assertThat(quarantine()).containsExactly("0|2|has bytes that are no value of schema 1");
  }

  @Test
  void aZonePlacesLocalTimesAndLeavesInstants() {
    registry.add(
        1,
        "AVRO",
        record(
            "Click",
            "seen {'type': 'long', 'logicalType': 'local-timestamp-millis'}",
            "sent {'type': 'long', 'logicalType': 'timestamp-millis'}"));
    String column = "{type: timestamptz, zone: Asia/Tokyo}";
    project.contract(
        "clicks",
        topic.from(registry.setting()) + "columns: {seen: " + column + ", sent: " + column + "}");
    send(1, "00 00");
    project.run(0);
    assertThat(clicks()).containsExactly("1969-12-31T15:00:00Z|1970-01-01T00:00:00Z");
  }
}
