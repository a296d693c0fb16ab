package dev.weir.interop.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.interop.SuiteFolder;
import dev.weir.interop.compat.ContractComparison;
import dev.weir.interop.odcs.OdcsFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportedContractTest {
  private static final String ORDERS =
      """
      description: 'Orders: "all" of them'
      owner: shop
      from: {files: orders.jsonl}
      key: id
      define:
        above: {params: {floor: value}, holds: '{column} > {floor}'}
      columns:
        id: bigint
        status: {type: text, description: Where it is, checks: [not_null, in: [new, NO]]}
        code: {type: text, checks: [in: [007, 1.10]]}
        sku: {type: text, sensitive: true, checks: [matches: '^S-[0-9]+$', length: {max: 5, strict_max: true}]}
        quantity: {type: int, checks: [between: {min: 0, strict_min: true}]}
        amount: {type: 'decimal(6,2)', checks: [{between: {max: 50}, on_fail: warn}, above: -1]}
        Paid On: date
        at: timestamp
        sent: timestamptz
        items: 'list<struct<sku text, n int>>'
        address: 'struct<city text>'
      checks:
        - not_null: items[].sku
        - row_count: {min: 1}
      """;
  private static final String GOOD =
      """
      {"id":1,"status":"NO","code":"007","sku":"S-12","quantity":1,"amount":9.99,"Paid On":"2026-01-02","at":"2026-01-02T10:00:00","sent":"2026-01-02T10:00:00Z","items":[{"sku":"a","n":1}],"address":{"city":"x"}}
      """;

  /** Each turns the good record into another: what to replace, and with what. */
  private static final List<List<String>> EDITS =
      List.of(
          List.of("", ""),
          List.of("\"id\":1", "\"id\":null"),
          List.of("NO", "old"),
          List.of("007", "7"),
          List.of("\"007\"", "null"),
          List.of("007", "1.10"),
          List.of("S-12", "S-123"),
          List.of("S-12", "T-1"),
          List.of("ty\":1", "ty\":0"),
          List.of("ty\":1", "ty\":3000000000"),
          List.of("9.99", "99.99"),
          List.of("9.99", "10000"),
          List.of("00:00\",", "00:00Z\","),
          List.of("\"a\"", "null"),
          List.of("\"city\"", "\"town\""),
          List.of("{\"id", "{\"more\":1,\"id"));

  @TempDir Path root;
  private SuiteFolder project;

  @BeforeEach
  void start() {
    project = new SuiteFolder(root);
    project.write("orders.yml", ORDERS);
  }

  /** Exports the contract, and asserts that the notes have these parts. */
  private String export(String format, String... noted) {
    ExportedContract exported =
        ExportedContract.of(SuiteFolder.read(root.resolve("orders.yml")), format);
    assertThat(noted)
        .allSatisfy(part -> assertThat(String.join("\n", exported.notes())).contains(part));
    return exported.text();
  }

  private int check(Path data, String suite) {
    return project.check(data, suite).exit();
  }

  @Test
  void theJsonSchemaAndOdcsJudgeRecordsAsTheContractDoes() throws IOException {
    JsonNode written =
        new ObjectMapper()
            .readTree(export("json-schema", "left out id_unique", "left out amount_above"));
    SchemaRegistry factory = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    assertThat(
            factory.getSchema(SchemaLocation.of(written.get("$schema").asText())).validate(written))
        .isEmpty();
    var schema = factory.getSchema(written);
    project.write("orders.odcs.yaml", export("odcs", "amount_above, so it is a custom rule"));
    int accepted = 0;
    for (List<String> edit : EDITS) {
      String record = GOOD.replace(edit.get(0), edit.get(1));
      Path data = project.write("orders.jsonl", record);
      int exit = check(data, "orders.yml");
      assertThat(schema.validate(new ObjectMapper().readTree(record)).isEmpty())
          .as(record)
          .isEqualTo(exit == 0);
      assertThat(check(data, "orders.odcs.yaml")).as(record).isEqualTo(exit);
      accepted += exit == 0 ? 1 : 0;
    }
    assertThat(accepted).isEqualTo(4);
    assertThat(check(project.write("orders.jsonl", GOOD + GOOD), "orders.odcs.yaml")).isEqualTo(1);
    assertThat(check(project.write("orders.jsonl", GOOD.replace("9.99", "-2")), "orders.odcs.yaml"))
        .isEqualTo(1);
  }

  @Test
  void odcsUsesTheStandardsWordsWhereItCan() {
    assertThat(export("odcs"))
        .contains(
            "primaryKey: true",
            "metric: invalidValues",
            "- 'NO'",
            "- '007'",
            "maxLength: 4",
            "exclusiveMinimum: 0",
            "classification: confidential",
            "metric: rowCount");
  }

  @Test
  void whatIsWrittenWithTheAvroSchemaPassesTheContract() throws IOException {
    Schema schema = avro(export("avro", "Paid On is no Avro name", "left out code_in"));
    GenericRecord record = new GenericData.Record(schema);
    record.put("id", 1L);
    record.put("status", new GenericData.EnumSymbol(schema.getField("status").schema(), "NO"));
    record.put("amount", ByteBuffer.wrap(new byte[] {99}));
    record.put("Paid_On", 20_000);
    record.put("at", 1_000_000L);
    record.put("sent", 1_000_000L);
    Path data = root.resolve("orders.avro");
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>())) {
      writer.create(schema, data.toFile()).append(record);
    }
    assertThat(check(data, "orders.yml")).isZero();
    assertThat(schema.getField("id").schema().isNullable()).isFalse();
    assertThat(schema.getField("amount").schema().getTypes().get(1).getLogicalType())
        .isEqualTo(org.apache.avro.LogicalTypes.decimal(6, 2));
    project.write("orders.yml", ORDERS.replace("  at: ", "  note: text\n  at: "));
    assertThat(
            SchemaCompatibility.checkReaderWriterCompatibility(avro(export("avro")), schema)
                .getType())
        .isEqualTo(SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE);
  }

  @Test
  void anyNamesGiveAValidAvroSchema() {
    project.write(
        "orders.yml",
        "from: {files: o.csv}\n"
            + "columns: {a b: int, a_b: int, 1st: int, имя: text, род: text, orders: 'struct<a"
            + " int>', string: 'struct<a int>', any: }");
    assertThat(avro(export("avro", "will not recognise", "any has no type")).getFields())
        .hasSize(8);
  }

  private static Schema avro(String text) {
    return new Schema.Parser(NameValidator.STRICT_VALIDATOR).setValidateDefaults(true).parse(text);
  }

  @Test
  void refusesAnUnknownFormatAndASchemaWithoutColumns() {
    assertThatThrownBy(() -> export("jsonschema")).hasMessageContaining("json-schema");
    project.write("orders.yml", "from: {files: o.csv}");
    assertThatThrownBy(() -> export("avro")).hasMessageContaining("declares no columns");
  }

  @Test
  void odcsKeepsTheKeysThatShapeADelivery() {
    String yaml =
        """
        load: merge
        key: id
        delete_when: op = 'D'
        columns:
          id: {type: int, aliases: [ID No]}
          op: {type: text, optional: true, missing: ['-']}
          at: {type: timestamptz, parse: [M/d/yy HH:mm, iso], zone: Europe/Berlin, round: true}
          next: {type: int, compute: id + 1}
        """;
    Contract contract = ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
    String odcs = ExportedContract.of(contract, "odcs").text();

    Contract again =
        new OdcsFormat()
            .read(
                YamlParser.parse(odcs, "odcs"),
                odcs,
                "t",
                Map.of(),
                CheckRegistry.types(),
                note -> {});

    assertThat(ContractComparison.of(contract, again).changes()).isEmpty();
  }
}
