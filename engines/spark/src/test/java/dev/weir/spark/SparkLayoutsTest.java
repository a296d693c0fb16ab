package dev.weir.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads on Spark the files whose readers keep state on the executor that splits them. */
@Tag("slow")
class SparkLayoutsTest {
  @TempDir Path folder;

  /** Returns the values of the valid rows, and then the raw text of the malformed ones. */
  private static List<String> read(String yaml, Path file) {
    Contract contract = ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
    try (EngineSession session = LocalSpark.session()) {
      Batch batch =
          new BatchReader(session, contract)
              .read(List.of(new DataFile(file, file.getFileName().toString())));
      Relation valid =
          batch.data().rows().select(Sql.keep(batch.data().schema().names())).orderBy(Position.KEY);
      Relation malformed = batch.records().malformed().columns(List.of(Records.RAW));
      return Stream.of(valid, malformed)
          .flatMap(rows -> session.engine().rows(rows).stream())
          .map(row -> Lists.join("|", row.values(), String::valueOf))
          .toList();
    }
  }

  @Test
  void jsonTableByColumns() throws IOException {
    Path file = Files.writeString(folder.resolve("t.json"), "{\"qty\":{\"a\":5,\"b\":null}}");
    assertThat(read("columns: {sku: text, qty: int}", file)).containsExactly("a|5", "b|null");
  }

  @Test
  void sheetWithMergedCellsAndErrors() throws IOException {
    String sheet =
        """
        <worksheet><sheetData>
        <row><c t='str'><v>region</v></c><c t='str'><v>units</v></c></row>
        <row><c t='str'><v>north</v></c><c><v>5</v></c></row>
        <row><c/><c t='e'><v>#N/A</v></c></row>
        <row><c/><c t='e'><v>#REF!</v></c></row>
        </sheetData><mergeCells><mergeCell ref='A2:A4'/></mergeCells></worksheet>
        """;
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml", "<Types/>",
            "xl/workbook.xml", "<workbook><sheets><sheet name='S' id='r'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='r' Target='s.xml'/></Relationships>",
            "xl/s.xml", sheet);
    Path file = folder.resolve("t.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    assertThat(read("missing: ['#N/A']\ncolumns: {region: text, units: int}", file))
        .containsExactly("north|5", "north|null", "north,#REF!");
  }
}
