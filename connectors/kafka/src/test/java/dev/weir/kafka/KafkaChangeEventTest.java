package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Debezium's change events and {@code delete_when} on a topic. */
class KafkaChangeEventTest extends TopicFixture {
  private static final String MERGE = "load: merge\nkey: id\n";
  private static final String TYPED =
      "columns: {id: int, rate: 'decimal(10,3)', day: date, at: timestamptz}";
  private static final String ROW =
      """
      {'type': 'record', 'name': 'Value', 'fields': [
        {'name': 'id', 'type': 'int'},
        {'name': 'rate', 'type': {'type': 'record', 'name': 'VariableScaleDecimal',
          'connect.name': 'io.debezium.data.VariableScaleDecimal',
          'fields': [{'name': 'scale', 'type': 'int'}, {'name': 'value', 'type': 'bytes'}]}},
        {'name': 'day', 'type': {'type': 'int', 'connect.name': 'io.debezium.time.Date'}},
        {'name': 'at', 'type': {'type': 'long', 'connect.name': 'io.debezium.time.Timestamp'}}]}
      """;
  private static final String ENVELOPE =
      """
      {'type': 'record', 'name': 'Envelope', 'fields': [
        {'name': 'before', 'type': ['null', %s]}, {'name': 'after', 'type': ['null', 'Value']},
        {'name': 'op', 'type': 'string'}]}
      """
          .formatted(ROW);

  /** In Avro: 1234 at scale 3, day 2, and 1,000 milliseconds. */
  private static final String VALUES = "06 04 04d2 04 d00f";

  private static final List<String> AVRO_EVENTS =
      List.of(
          "00 02 02" + VALUES + "0263", "00 02 04" + VALUES + "0263", "02 02" + VALUES + "00 0264");
  private static final String DECODED = "2|1.234|1970-01-03|1970-01-01T00:00:01Z";

  private static String event(String op, String before, String after) {
    return "{'before': %s, 'after': %s, 'source': {}, 'op': '%s', 'ts_ms': 1}"
        .formatted(before, after, op);
  }

  private static String wrapped(String payload) {
    return "{'schema': {'type': 'struct', 'fields': []}, 'payload': " + payload + "}";
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 1000})
  void jsonEventsApplyWithOrWithoutTheirWrapper(int size) {
    project.contract("clicks", topic.from("max_messages: " + size) + MERGE + CLICKS);
    String[] changes = {
      event("u", null, "{'id': 1, 'page': 'b'}"),
      wrapped(event("d", "{'id': 2, 'page': ''}", null)),
      event("c", null, "{'id': 3, 'page': 'c'}")
    };
    topic.send(event("r", null, "{'id': 1, 'page': 'a'}"), wrapped(event("c", null, "{'id': 2}")));
    topic.send(changes);
    topic.put(wrapped("{'id': 2}"), null);
    topic.send("{'ts_ms': 5}", event("c", null, "{'id': 4}"));
    // A connector that restarts repeats the end of its log.
    topic.send(changes);
    topic.put("{'id': 4}", "{'schema': null, 'payload': null}");
    topic.send(event("u", null, "{'id': 3, 'page': '__debezium_unavailable_value'}"));
    project.run(0);

    assertThat(clicks()).containsExactly("1|b", "3|c");
    assertThat(quarantine()).singleElement().asString().contains("REPLICA IDENTITY FULL");
  }

  @Test
  void eventsBlockATableThatAppends() {
    project.contract("clicks", topic.from() + "extra_columns: ignore\n" + CLICKS);
    topic.send(event("c", null, "{'id': 1}"));

    project.run(1).says("Debezium's change events");
  }

  @Test
  void aConditionMayReadAFieldThatTheTableIgnores() {
    project.contract(
        "clicks",
        topic.from() + MERGE + "delete_when: __op = 'd'\nextra_columns: ignore\n" + CLICKS);
    topic.send(
        "{'id': 1, '__op': 'c'}",
        wrapped("{'id': 2, '__op': 'c'}"),
        "{'id': 1, '__op': 'd'}",
        "{'id': 3, '__op': null}",
        "{'id': 4}");
    topic.put("{'id': 5}", null);
    project.run(0).says("2 deleted");

    assertThat(clicks()).containsExactly("2|null", "3|null");
    assertThat(quarantine()).singleElement().asString().contains("no key '__op'");
  }

  @Test
  void aMisspelledFieldOfAConditionLoadsNoMessage() {
    String contract =
        topic.from()
            + MERGE
            + "extra_columns: ignore\n"
            + "columns: {id: int, page: text, meta: 'struct<gone boolean>'}\n"
            + "delete_when: (Kind = 'D' or meta.gone) and current_date > date '2000-01-01'\n";
    project.contract("clicks", contract.replace("Kind", "knid"));
    topic.send("{'id': 1, 'kind': 'I'}", "{'id': 2, 'kind': 'I'}", "{'id': 1, 'kind': 'D'}");
    project.run(0).says("3 quarantined");
    assertThat(quarantine()).allMatch(reason -> reason.contains("no key 'knid'"));

    project.contract("clicks", contract);
    project.replay("clicks").exits(0);
    assertThat(project.rows("select id from clicks")).containsExactly("2");
  }

  @Test
  void avroEventsAreDecodedByTheirSchemaInATopicAndInAFile() throws IOException {
    try (StubRegistry registry = new StubRegistry()) {
      registry.add(1, "AVRO", ENVELOPE);
      registry.add(2, "AVRO", ROW);
      project.contract("clicks", topic.from(registry.setting()) + MERGE + TYPED);
      AVRO_EVENTS.forEach(digits -> topic.sendBytes(null, hex("00 00000001" + digits)));
      topic.sendBytes(null, hex("00 00000002 06" + VALUES));

      project.contract("filed", "from: {files: inbox/events.avro}\n" + MERGE + TYPED);
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      try (org.apache.avro.file.DataFileWriter<Object> out =
          new org.apache.avro.file.DataFileWriter<>(
              new org.apache.avro.generic.GenericDatumWriter<>())) {
        out.create(new org.apache.avro.Schema.Parser().parse(ENVELOPE.replace('\'', '"')), file);
        for (String digits : AVRO_EVENTS) {
          out.appendEncoded(ByteBuffer.wrap(hex(digits)));
        }
      }
      project.write("inbox/events.avro", file.toByteArray());
      project.run(0);
    }

    assertThat(clicks()).containsExactly(DECODED, "3" + DECODED.substring(1));
    assertThat(project.rows("select * from filed")).containsExactly(DECODED);
  }

  @Test
  void aLocalTimeInAvroIsInItsColumnsZone() throws IOException {
    try (StubRegistry registry = new StubRegistry()) {
      registry.add(1, "AVRO", ENVELOPE);
      registry.add(2, "AVRO", ROW);
      String zoned = TYPED.replace("timestamptz", "{type: timestamptz, zone: Asia/Tokyo}");
      project.contract("clicks", topic.from(registry.setting()) + MERGE + zoned);
      topic.sendBytes(null, hex("00 00000001" + AVRO_EVENTS.get(0)));
      topic.sendBytes(null, hex("00 00000002 04" + VALUES));
      project.run(0);
    }
    assertThat(project.rows("select \"at\" from clicks"))
        .containsExactly("1969-12-31T15:00:01Z", "1969-12-31T15:00:01Z");
  }

  @Test
  void protobufEventsApplyToo() throws IOException {
    try (StubRegistry registry = new StubRegistry()) {
      registry.add(
          1,
          "PROTOBUF",
          "syntax = 'proto3'; message Envelope { Value before = 1; Value after = 2; string op = 3;"
              + " message Value { int32 id = 1; } }");
      project.contract("clicks", topic.from(registry.setting()) + MERGE + CLICKS);
      for (String digits : List.of("1202 0801 1a0163", "1202 0802 1a0163", "0a02 0801 1a0164")) {
        topic.sendBytes(null, hex("00 00000001 00" + digits));
      }
      project.run(0);
    }

    assertThat(clicks()).containsExactly("2|null");
  }
}
