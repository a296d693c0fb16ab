package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the shaping of typed values, and of several files that a command names. */
class ShapedCheckTest {
  private final EngineFixture engine = new EngineFixture();
  @TempDir private Path folder;

  @AfterEach
  void close() {
    engine.close();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private List<DataFile> find(String data) {
    return FileCheck.find(engine.work, folder + "/" + data, InputHints.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int|-999|-999|5",
        "int|-999|-999.0::double|5",
        "double|-999.90|-999.9::float|5.5",
        "'decimal(3,1)'|-999|-999|5",
        "text|-999|-999|5",
        "date|9999-12-31|date '9999-12-31'|date '2026-03-01'",
        "int|-999.5, 7|7|-1000"
      },
      quoteCharacter = '~')
  void aMissingValueCountsWhereTheFileHasItTyped(
      String type, String missing, String absent, String present) {
    Path file = engine.parquet("select unnest([" + absent + ", " + present + "]) as v");
    Batch batch = engine.read("{type: " + type + ", missing: [" + missing + "]}", file);
    assertThat(batch.invalid()).isZero();
    assertThat(engine.values(batch)).hasSize(2).startsWith("null").containsOnlyOnce("null");
  }

  @Test
  void aMissingNumberIsMatchedByItsValueAndACodeByItsText() {
    assertThat(
            engine.values(
                engine.read(
                    "{type: int, missing: [-999, '00']}",
                    List.of("-999", "-999.0", " -999", "00", "0"))))
        .containsExactly("null", "null", "null", "null", "0");
    assertThat(
            engine.values(
                engine.read(
                    "{type: int, parse: '1.234,5', missing: [999]}", List.of("999.000", "999,0"))))
        .containsExactly("999000", "null");
    Path json = engine.save("a.jsonl", "{\"v\": -999.0}\n{\"v\": -9.99e2}\n{\"v\": 1.5}\n");
    assertThat(engine.values(engine.read("{type: double, missing: [-999]}", json)))
        .containsExactly("null", "null", "1.5");
  }

  @Test
  void theFileThatLacksAColumnIsNamed() throws IOException {
    write("a.csv", "id,v\n1,2\n");
    write("b.csv", "id,V2\n1,2.5\n");
    write("c.csv", "id\n1\n");
    Batch batch =
        new BatchReader(engine.work, CsvCheckFixture.read("columns: {id: int, v: {aliases: v2}}"))
            .read(find("*.csv"));
    assertThat(batch.findings())
        .singleElement()
        .extracting(CheckResult::finding)
        .isEqualTo("missing in " + folder + "/c.csv: v");
    assertThat(engine.values(batch)).containsExactly("2.0", "2.5", "null");
    assertThatThrownBy(() -> InferredBatch.of(engine.work, find("*.csv"), List.of("id")))
        .hasMessageContainingAll("have different columns", "a.csv has 'v'", "b.csv has 'V2'");
  }

  @Test
  void withoutAContractTheFoldersThatWereFoundAreColumns() throws IOException {
    write("env=test/v=2026-03-01/id=9/a.csv", "id\n1\n");
    write("env=test/v=__HIVE_DEFAULT_PARTITION__/id=9/a.csv", "id\n2\n");
    for (String data : List.of("env=test", "env=test/*/*/a.csv")) {
      Batch batch = InferredBatch.of(engine.work, find(data), List.of()).batch();
      assertThat(batch.data().schema().fields())
          .containsExactly(new Field("id", Type.BIGINT), new Field("v", Type.DATE));
      assertThat(engine.values(batch)).containsExactly("2026-03-01", "null");
    }
    Batch one =
        InferredBatch.of(engine.work, find("env=test/v=2026-03-01/id=9/a.csv"), List.of()).batch();
    assertThat(one.data().schema().names()).containsExactly("id");
  }

  @Test
  void eachOfManyFoldersGivesItsOwnValue() throws IOException {
    List<String> expected = new ArrayList<>();
    for (int part = 0; part < 250; part++) {
      write("v=" + part + "/a.csv", "id\n1\n2\n");
      expected.addAll(Collections.nCopies(2, String.valueOf(part)));
    }

    assertThat(engine.values(InferredBatch.of(engine.work, find("*/a.csv"), List.of()).batch()))
        .isEqualTo(expected);
  }

  @Test
  void exactNumbersUnderTwoNamesKeepTheirDigits() throws IOException {
    write("a.csv", "v\n9007199254740993\n");
    write("b.csv", "w\n0.25\n");
    Batch batch =
        new BatchReader(engine.work, CsvCheckFixture.read("columns: {v: {aliases: w}}"))
            .read(find("*.csv"));
    assertThat(engine.values(batch)).containsExactly("9007199254740993.00", "0.25");
  }
}
