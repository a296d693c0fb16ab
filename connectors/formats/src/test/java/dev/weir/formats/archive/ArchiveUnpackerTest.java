package dev.weir.formats.archive;

import static dev.weir.formats.fixture.TestArchives.cut;
import static dev.weir.formats.fixture.TestArchives.gzip;
import static dev.weir.formats.fixture.TestArchives.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import dev.weir.core.input.InputHints;
import dev.weir.core.result.Sample;
import dev.weir.formats.fixture.FormatFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveUnpackerTest extends FormatFixture {
  private static final String CSV = "id,amount\n1,10\n2,x\n3,30\n";
  private static final String GOOD = "id,amount\n1,10\n";

  @Test
  void zipsThatWereJoinedAreRefused() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(zip("a.csv", GOOD));
    joined.write(zip("b.csv", GOOD));
    checkUnnamed(joined.toByteArray()).fails().says("several archives");
  }

  private static byte[] packed(String extension, String text) throws IOException {
    return switch (extension) {
      case "gz" -> gzip(text.substring(0, 12), text.substring(12));
      case "zst" -> Zstd.compress(text.getBytes(UTF_8));
      default -> zip("a.csv", text);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "zip"})
  void readsAsThePlainFileWithOrWithoutAName(String extension) throws IOException {
    byte[] bytes = packed(extension, CSV);
    load("o.csv." + extension, bytes, "max_invalid: 1\n" + COLUMNS);
    assertThat(ids()).containsExactly("1", "3");
    assertThat(invalidRecords()).containsExactly("3|2,x");
    assertThat(checkUnnamed(bytes).fails().samples()).extracting(Sample::line).containsExactly(3L);
  }

  @Test
  void aHeaderThatStartsAsASignatureIsText() {
    checkUnnamed(GOOD.getBytes(UTF_8)).passes();
    for (String name : List.of("ORCID", "PAR1")) {
      assertThat(checkUnnamed((name + ",id,amount\na,1,2\n").getBytes(UTF_8)).verdict().delivered())
          .isEqualTo(1);
    }
  }

  @Test
  void aGivenFormatOverridesTheName() throws IOException {
    check("o.parquet", GOOD.getBytes(UTF_8), COLUMNS, new InputHints("CSV", Map.of())).passes();
    check("o.dat", gzip(GOOD), COLUMNS, new InputHints("csv", Map.of())).passes();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "zip"})
  void cutArchiveBlocks(String extension) throws IOException {
    byte[] whole = packed(extension, GOOD);
    for (int lost : new int[] {1, 9, 20, whole.length - 2}) {
      check("o.csv." + extension, cut(whole, lost)).fails().says("is not whole");
    }
  }

  @Test
  void wrongChecksumBlocks() throws IOException {
    byte[] gzip = gzip(GOOD);
    gzip[gzip.length - 6] ^= 1;
    check("o.gz", gzip).fails().says("is not whole gzip");
    byte[] zip = zip("a.csv", GOOD);
    zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 16] ^= 1;
    check("o.zip", zip).fails().says("is not whole zip");
  }

  @Test
  void entriesAreOneBatchAndRecordsNameTheirs() throws IOException {
    byte[] zip =
        zip(
            "d/",
            "",
            "../b.csv",
            "amount;id\n\ny;4\n50;5\n",
            "d/a.csv",
            CSV,
            "__MACOSX/d/a.csv",
            "\0",
            "d/.DS_Store",
            "\0",
            "README.txt",
            "Hello");
    load("o.zip", zip, "max_invalid: 2\n" + COLUMNS);
    assertThat(ids()).containsExactly("1", "3", "5");
    assertThat(invalidRecords()).containsExactly("3|y;4", "3|2,x");
    assertThat(check("o.zip", zip).fails().says("README.txt passed over").samples())
        .extracting(Sample::file)
        .containsExactly(temp + "/o.zip/../b.csv", temp + "/o.zip/d/a.csv");
  }

  @Test
  void archiveOfArchivesOrOfNothingOrOfTwoFormatsBlocks() throws IOException {
    check("o.zip", zip("a.csv", gzip(GOOD))).fails().says("holds another archive");
    check("o.tar.gz", gzip(GOOD)).fails().says("holds another archive");
    check("o.zip", zip(".hidden", GOOD)).fails().says("holds no data file");
    check("o.zip", zip("a.csv", GOOD, "b.parquet", "")).fails().says("not in one format");
  }

  @Test
  void limitsAreKept() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new ZstdOutputStream(bytes)) {
      byte[] zeros = new byte[1 << 20];
      for (int mib = 0; mib < 260; mib++) {
        out.write(zeros);
      }
    }
    check("o.csv.zst", bytes.toByteArray()).fails().says("500 times");
    Object[] many =
        IntStream.range(0, 5001).boxed().flatMap(n -> Stream.of(n + ".csv", "")).toArray();
    check("o.zip", zip(many)).fails().says("5,001 files");
  }

  @Test
  void aVagueNameIsToldByContentAndAWrongOneIsNamed() throws IOException {
    load("000000_0", gzip(GOOD), COLUMNS);
    assertThat(ids()).containsExactly("1");
    check("o.dat", GOOD.replace(',', '|').getBytes(UTF_8)).passes();
    check("o.csv", gzip(GOOD)).fails().says("is not text, but a .gz file");
    check("o.json", zip("a.csv", GOOD)).fails().says("a workbook or a zip file");
    check("o.xls", GOOD.getBytes(UTF_8)).fails().says("is no workbook");
  }
}
