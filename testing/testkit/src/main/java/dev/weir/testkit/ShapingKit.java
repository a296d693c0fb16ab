package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Tests that an engine gives the same values for the keys by which a contract shapes a delivery.
 */
public interface ShapingKit {
  EngineSession open();

  /** Holds the rows of a batch, and the reasons of its invalid records, as text. */
  record Loaded(List<String> rows, List<String> errors) {}

  /** Loads files, each of which is given as its path and then its text. */
  private Loaded load(String yaml, String... pathsAndTexts) throws IOException {
    try (EngineSession session = open()) {
      List<DataFile> files = new ArrayList<>();
      for (int i = 0; i < pathsAndTexts.length; i += 2) {
        Path file = Files.writeString(session.scratch().newFile("data"), pathsAndTexts[i + 1]);
        files.add(new DataFile(file, pathsAndTexts[i]));
      }
      Contract contract = ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
      Batch batch = new BatchReader(session, contract).load(files, Schema.NONE, null);
      List<Row> rows =
          session.engine().rows(Select.from(batch.data().rows()).orderBy(Position.KEY));
      assertThat(rows.size() + batch.invalid()).isEqualTo(batch.delivered());
      return new Loaded(Lists.map(rows, row -> text(row, batch.data().schema())), errors(batch));
    }
  }

  private static String text(Row row, Schema schema) {
    return String.join(
        "|",
        Lists.map(
            schema.names(), name -> row.get(name) == null ? "null" : Json.text(row.get(name))));
  }

  private static List<String> errors(Batch batch) {
    return batch.findings().stream()
        .flatMap(finding -> finding.samples().stream())
        .map(sample -> sample.line() + " " + sample.values().keySet() + " " + sample.reason())
        .toList();
  }

  @Test
  default void filesOfSeveralLayoutsAndTheirPathsFillOneTable() throws IOException {
    Loaded batch =
        load(
            """
            from: {files: 'in/*/r_{day}.csv'}
            columns:
              day: {type: date, parse: MM-dd-yyyy}
              month: int
              id: int
              lat: {type: double, aliases: [Latitude], optional: true, missing: [-999]}
            """,
            "in/month=01/r_01-22-2020.csv",
            "ID\n1\n",
            "in/month=03/r_03-01-2020.csv",
            "id,Latitude\n2,1.5\n3,-999.00\n",
            "in/month=03/r_03-22-2020.csv",
            """
            Lat,id,Latitude,day,month
            2.5,4,,,3
            3,5,3.0,03-22-2020,4
            4,6,5,,3
            1,7,,03-23-2020,3
            """);
    assertThat(batch.rows())
        .containsExactly(
            "2020-01-22|1|1|null",
            "2020-03-01|3|2|1.5",
            "2020-03-01|3|3|null",
            "2020-03-22|3|4|2.5",
            "2020-03-22|4|5|3.0");
    assertThat(batch.errors())
        .containsExactly(
            "4 [lat] differs from 'Latitude', which fills the same column",
            "5 [day] not the value that the file's path gives");
  }

  @Test
  default void aRecordThatCannotBeComputedCostsNoOther() throws IOException {
    Loaded batch =
        load(
            """
            columns:
              taxed: {type: 'decimal(6,2)', compute: total * 1.25}
              total: {type: 'decimal(6,2)', compute: price * n}
              price: {type: 'decimal(6,2)', compute: price / 100}
              n: {type: int, compute: "replace(n, ' pcs', '')"}
              code: text
              shelf: {type: int, compute: 'cast(substr(code, 2) as int)'}
            """,
            "a.csv",
            "price,n,code\n123456,2 pcs,A1\n100,1,Ax\n100.5,1,A2\n999999,9,A3\nx,1,A4\n,3,\n");
    assertThat(batch.rows())
        .containsExactly("3086.40|2469.12|1234.56|2|A1|1", "null|null|null|3|null|null");
    assertThat(batch.errors())
        .satisfiesExactly(
            error ->
                assertThat(error)
                    .startsWith("3 [shelf] its 'compute' fails on this record (t.yml:7"),
            error -> assertThat(error).startsWith("4 [price]"),
            error -> assertThat(error).startsWith("5 [total]"),
            error -> assertThat(error).startsWith("6 [price]"));
  }

  @Test
  default void aDivisionByZeroIsInvalidAndAResultMayBeRounded() throws IOException {
    Loaded batch =
        load(
            "columns: {n: int, share: {type: double, compute: 1 / n}, rate: {type: 'decimal(4,2)',"
                + " round: true, compute: rate * 100}}",
            "a.csv",
            "n,rate\n4,0.12345\n0,0\n");
    assertThat(batch.rows()).containsExactly("4|0.25|12.35");
    assertThat(batch.errors()).singleElement().asString().startsWith("3 [share] its 'compute'");
  }

  @Test
  default void anExpressionThatCannotWorkIsRefusedAtItsLine() {
    for (String sql :
        List.of("sum(a)", "row_number() over (order by a)", "b + 1", "a +", "nothing(a)")) {
      assertThatThrownBy(
              () ->
                  load(
                      "columns:\n  a: int\n  c: {type: int, compute: '" + sql + "'}",
                      "a.csv",
                      "a\n1\n"))
          .as(sql)
          .isInstanceOfSatisfying(
              WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
          .hasMessageStartingWith("t.yml:3");
    }
  }

  @Test
  default void spacesAroundAMissingValueCountOnlyInText() throws IOException {
    Loaded batch =
        load("missing: ['-']\ncolumns: {n: int, t: text}", "a.csv", "n,t\n -  , - \n5,-\n");
    assertThat(batch.rows()).containsExactly("null| - ", "5|null");
  }

  @Test
  default void aNumberAndATextThatLookAlikeKeepTheirOwnValues() throws IOException {
    Loaded batch =
        load(
            "columns: {v: 'decimal(9,3)', t: text}",
            "a.json",
            "[{\"v\": 1.234, \"t\": 1.234}, {\"v\": \"1.234\", \"t\": \"1.234\"}, {\"v\":"
                + " \"2.000,5\"}]");
    assertThat(batch.rows()).containsExactly("1.234|1.234", "1234.000|1.234", "2000.500|null");
  }
}
