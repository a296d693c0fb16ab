package dev.weir.interop.odcs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.interop.SuiteFolder;
import dev.weir.interop.SuiteFolder.Report;
import dev.weir.interop.compat.ContractComparison;
import dev.weir.interop.export.ExportedContract;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What version 3.2 of ODCS adds. */
class Odcs32Test {
  @TempDir Path folder;

  /** Checks a file against a contract whose one object has these properties. */
  private Report check(Path data, String properties) {
    return check(data, properties, Map.of());
  }

  private Report check(Path data, String properties, Map<String, String> parameters) {
    new SuiteFolder(folder)
        .write(
            "c.odcs.yaml",
            """
            apiVersion: v3.2.0
            kind: DataContract
            context: {instructions: Ask, constraints: [{constraint: Never join on names}]}
            servers: [{type: postgres, port: '${UNSET_PORT}'}]
            schema:
            - name: t
              context: Orders
              deprecated: false
              synonyms: [{synonym: sales}]
              description: For ${UNSET_STAGE}
              properties: [%s]
            """
                .formatted(properties));
    return new SuiteFolder(folder).check(data, "c.odcs.yaml", parameters);
  }

  /** The first value must pass, and each of the others must fail. */
  private void assertOnlyTheFirstPasses(String keys, String values, Function<String, Path> file) {
    List<String> each = List.of(values.split(";", -1));
    for (String value : each) {
      check(file.apply(value), "{name: v, deprecated: true, " + keys + "}")
          .exits(value.equals(each.get(0)) ? 0 : 1);
    }
  }

  private Path csv(String value) {
    return new SuiteFolder(folder).write("t.csv", "id,v\n1,\"" + value + "\"\n2,\n");
  }

  private Path json(String value) {
    return new SuiteFolder(folder)
        .write("t.jsonl", "{\"v\": " + value.replace('\'', '"') + "}\n{\"v\": null}\n");
  }

  private Path parquet(String value) {
    return new SuiteFolder(folder).parquet("select " + value + " as v union all select null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          enum: [{value: open, label: Open, tags: [a]}, {value: null}] | open;Open
          logicalType: string, enum: [{value: NO}, {value: 07}] | 07;7;false
          logicalType: string, enum: [{value: 1.50}] | 1.50;1.5
          enum: [a], quality: [{metric: invalidValues, mustBeLessThan: 1, unit: percent}] | a;b
          logicalType: integer, enum: [1, 2] | 2;3
          logicalType: boolean, enum: [{value: true}] | true;false
          logicalType: date, enum: [{value: 2026-01-31}] | 2026-01-31;2026-01-30
          semanticType: measure, logicalType: integer | 1;x
          semanticType: dimension, transformLogic: upper(x), enum: [{value: A}] | A;a
          logicalType: number, logicalTypeOptions: {format: f32} | 3.4028235e38;-1e39
          logicalType: vector, logicalTypeOptions: {dimensions: 2} | [1,2.5];[1];[1,null];[1,1e39];x
          """)
  void judgesText(String keys, String values) {
    assertOnlyTheFirstPasses(keys, values, this::csv);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          normalized: true, distanceMetric: cosine | [0.6, 0.8]::float[];[0.6, 0.9]::float[]
          elementType: int8 | [-128, 127];[1, 128];[1, 0.5]
          elementType: binary | [0, 1];[0, 2]
          elementType: float16 | [0.1, 65504];[0, 70000];[1, 2, 3]
          """)
  void judgesVectors(String options, String values) {
    assertOnlyTheFirstPasses(
        "logicalType: vector, logicalTypeOptions: {dimensions: 2, " + options + "}",
        values,
        this::parquet);
  }

  private static final String COUNTS =
      "logicalType: map, map: {key: {logicalType: string, enum: [{value: a}, {value: b}]}, value:"
          + " {logicalType: integer, logicalTypeOptions: {minimum: 0}}}";

  @Test
  void judgesAMapInEachOfItsForms() {
    assertOnlyTheFirstPasses(
        COUNTS,
        "map {'a': 0, 'b': null};map {'c': 0};map {'a': -1};map {'a': 'x'};1",
        this::parquet);
    assertOnlyTheFirstPasses(
        COUNTS, "[{key: 'a', value: 0}];[{key: 'a', value: -1}];[1]", this::parquet);
    assertOnlyTheFirstPasses(
        COUNTS,
        "{'a': 0, 'b': 4294967296};{'c': 0};{'a': 0, 'b': -1};{'a': 0, 'b': 'x'}",
        this::json);
    assertOnlyTheFirstPasses(
        "logicalType: map, map: {key: {}, value: {properties: [{name: n, required: true}]}}",
        "map {1: {n: 1}, 2: null};map {1: {n: null::int}}",
        this::parquet);
  }

  @Test
  void aSensitiveValueHidesItsMap() {
    String keys = COUNTS.replace("integer,", "integer, classification: pii,");
    assertThat(check(parquet("map {'a': -4711}"), "{name: v, " + keys + "}").exits(1).toString())
        .doesNotContain("-4711");
  }

  @Test
  void aFormulaNeedsNoColumnUnlessSomethingIsDemandedOfIt() {
    String total =
        "{name: id, required: true}, {name: total, semanticType: measure, transformLogic:"
            + " SUM(id)%s}";
    check(csv(""), total.formatted(""))
        .exits(0)
        .says("total is computed", "constraints of a context are not checked");
    check(csv(""), total.formatted(", required: true")).exits(1).says("total");
  }

  @Test
  void variablesComeFromParameters() {
    String keys =
        "{name: '${COLUMN}', enum: [{value: '${STATE:-open}'}], quality: [{type: sql, query:"
            + " 'select count(${property}) from ${object}', mustBe: 1}]}";
    check(csv("open"), keys).exits(2).says("c.odcs.yaml:11", "--param COLUMN=VALUE");
    check(csv("open"), keys, Map.of("COLUMN", "v")).exits(0).says("STATE, so its default is used");
    check(csv("open"), keys, Map.of("COLUMN", "v", "STATE", "shut")).exits(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          enum: [] | at least one entry
          enum: [{label: Open}] | needs a 'value'
          enum: [{value: a, valeu: b}] | valeu
          semanticType: metric | unknown semanticType
          logicalType: map | 'map'
          logicalType: map, map: {key: {}} | 'value'
          logicalType: vector, logicalTypeOptions: {elementType: int8} | 'dimensions'
          """)
  void aWrongKeyIsRefusedAtItsLine(String keys, String message) {
    check(csv("a"), "{name: v, " + keys + "}").exits(2).says("c.odcs.yaml:11", message);
  }

  @Test
  void anExportedPatternKeepsItsMeaning() {
    SuiteFolder files = new SuiteFolder(folder);
    Contract own =
        SuiteFolder.read(
            files.write("t.yml", "columns: {v: {type: text, checks: [matches: '^a$']}}"));
    Path odcs = files.write("t.odcs.yaml", ExportedContract.of(own, "odcs").text());
    assertThat(ContractComparison.of(own, SuiteFolder.read(odcs)).changes()).isEmpty();
  }
}
