package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import dev.weir.cli.startup.SampleFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest extends DeliveryTest {
  private static final String CSV = "id,amount\n1,10\n2,x\n3,30\n";
  private static final String GOOD = "id,amount\n1,10\n";

  static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void zipsThatWereJoinedAreRefused() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(zip("a.csv", GOOD));
    joined.write(zip("b.csv", GOOD));
    pipe(joined.toByteArray()).exits(1).says("several archives");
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
  void loadsAsThePlainFileAndKeepsTheDeliveredBytes(String extension) throws IOException {
    byte[] bytes = packed(extension, CSV);
    load("o.csv." + extension, bytes, "max_invalid: 1\n" + COLUMNS).exits(0);
    assertThat(project.ids()).containsExactly("1", "3");
    assertThat(quarantine()).containsExactly("3|2,x");
    assertThat(project.files("lake").values()).contains(Arrays.hashCode(bytes));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "zip"})
  void cutArchiveBlocks(String extension) throws IOException {
    byte[] whole = packed(extension, GOOD);
    for (int lost : new int[] {1, 9, 20, whole.length - 2}) {
      check("o.csv." + extension, cut(whole, lost)).exits(1).says("is not whole");
    }
  }

  @Test
  void wrongChecksumBlocks() throws IOException {
    byte[] gzip = gzip(GOOD);
    gzip[gzip.length - 6] ^= 1;
    check("o.gz", gzip).exits(1).says("is not whole gzip");
    byte[] zip = zip("a.csv", GOOD);
    zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 16] ^= 1;
    load("o.zip", zip, COLUMNS).exits(1).says("is not whole zip");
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
    load("o.zip", zip, "max_invalid: 2\n" + COLUMNS).exits(0);
    assertThat(project.ids()).containsExactly("1", "3", "5");
    assertThat(project.rows("select file, line, raw from quarantine.orders order by file"))
        .containsExactly("inbox/o.zip/../b.csv|3|y;4", "inbox/o.zip/d/a.csv|3|2,x");
    check("o.zip", zip).exits(1).says("o.zip/d/a.csv", "README.txt passed over");
  }

  @Test
  void archiveOfArchivesOrOfNothingOrOfTwoFormatsBlocks() throws IOException {
    check("o.zip", zip("a.csv", gzip(GOOD))).exits(1).says("holds another archive");
    check("o.tar.gz", gzip(GOOD)).exits(1).says("holds another archive");
    check("o.zip", zip(".hidden", GOOD)).exits(1).says("holds no data file");
    check("o.zip", zip("a.csv", GOOD, "b.parquet", "")).exits(1).says("not in one format");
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
    check("o.csv.zst", bytes.toByteArray()).exits(1).says("500 times");
    Object[] many =
        IntStream.range(0, 5001).boxed().flatMap(n -> Stream.of(n + ".csv", "")).toArray();
    check("o.zip", zip(many)).exits(1).says("5,001 files");
  }

  @Test
  void standardInputIsToldByItsContent() throws IOException {
    pipe(GOOD.getBytes(UTF_8)).exits(0);
    pipe("ORCID,id,amount\na,1,2\n".getBytes(UTF_8)).says("ORCID");
    for (String extension : List.of("gz", "zst", "zip")) {
      pipe(packed(extension, CSV)).exits(1).says("line 3: amount");
    }
    pipe(new byte[0]).exits(1).says("standard input is empty");
  }

  @Test
  void inputFormatOverridesTheName() throws IOException {
    check("o.parquet", GOOD.getBytes(UTF_8), "--input-format", "CSV").exits(0);
    check("o.dat", gzip(GOOD), "--input-format", "csv").exits(0);
    pipe(GOOD.getBytes(UTF_8), "--input-format", "avro").exits(1).says("not whole Avro");
    pipe(GOOD.getBytes(UTF_8), "--input-format", "cvs").exits(2).says("no format 'cvs'");
  }

  @Test
  void aVagueNameIsToldByContentAndAWrongOneIsNamed() throws IOException {
    load("000000_0", gzip(GOOD), COLUMNS).exits(0);
    assertThat(project.ids()).containsExactly("1");
    check("o.dat", GOOD.replace(',', '|').getBytes(UTF_8)).exits(0);
    check("o.csv", gzip(GOOD)).exits(1).says("is not text, but a .gz file");
    check("o.json", zip("a.csv", GOOD)).exits(1).says("a workbook or a zip file");
    check("o.xls", GOOD.getBytes(UTF_8)).exits(1).says("is no workbook");
  }

  @Test
  void recordsOfOneLineAreQuarantinedWithThatLine() {
    String json =
"""
[
{'id':1,'amount':1},{'id':2,'amount':'x'},{'id':3,'amount':'y'},
{'id':4,'amount':'z'}]
""";
    load("o.json", json.replace('\'', '"').getBytes(UTF_8), "max_invalid: 3\n" + COLUMNS)
        .exits(0)
        .says("line 2: amount = 'y'", "line 3: amount = 'z'");
    assertThat(project.rows("select line, errors[1].value from quarantine.orders order by 2"))
        .containsExactly("2|x", "2|y", "3|z");
  }

  @Test
  void theRehearsalsSamplesAreRead() throws IOException {
    for (Map.Entry<String, byte[]> sample : SampleFiles.all().entrySet()) {
      checkAt(project.write(sample.getKey(), sample.getValue()).toString(), SampleFiles.CONTRACT)
          .exits(0)
          .says(" record");
    }
  }
}
