package dev.weir.formats;

import static dev.weir.formats.fixture.TestArchives.gzip;
import static dev.weir.formats.fixture.TestArchives.zip;
import static dev.weir.formats.fixture.TestAvroFiles.ORDERS;
import static dev.weir.formats.fixture.TestAvroFiles.avro;
import static dev.weir.formats.fixture.TestWorkbooks.TABLE;
import static dev.weir.formats.fixture.TestWorkbooks.book;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import dev.weir.formats.fixture.DamageFixture;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever happens to a binary file's bytes, its records add up or it is refused in clear words.
 */
class DamagedFilesTest extends DamageFixture {

  private static final String CSV = "id,amount\n" + "1,10\n2,x\n".repeat(3);

  private byte[] whole(String kind) throws IOException {
    return switch (kind) {
      case "gz" -> gzip(CSV);
      case "zip" -> zip("a.csv", CSV);
      case "zst" -> {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
          yield zstd.setChecksum(true).compress(CSV.getBytes(UTF_8));
        }
      }
      case "xlsx" -> book(false, TABLE);
      default -> avro("null", ORDERS, "{'id':1,'amount':1.0}", "{'id':2,'amount':2.5}");
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "zip", "xlsx"})
  void aFileWithChecksumsIsReadAsItWasOrRefused(String kind) throws IOException {
    byte[] whole = whole(kind);
    String expected = outcome(kind, whole);
    assertThat(expected).isNotEqualTo(REFUSED).doesNotContain("\"delivered\":0");
    Random random = new Random(kind.hashCode());
    for (int i = 0; i < TRIES; i++) {
      assertThat(outcome(kind, damaged(whole, random))).isIn(expected, REFUSED);
    }
  }

  @Test
  void anAvroFileAddsUpOrIsRefused() throws IOException {
    assertAddsUpOrIsRefused("avro", whole("avro"));
  }

  /** Past the zip's checksums, as a careless program would write it. */
  @Test
  void aSheetOfAnyXmlAddsUpOrIsRefused() throws IOException {
    Random random = new Random(1);
    Set<String> outcomes = new HashSet<>();
    for (int i = 0; i < TRIES; i++) {
      String sheet = TABLE;
      int at = random.nextInt(sheet.length());
      String put =
          List.of(
                  "",
                  "9",
                  "99999999999",
                  "-",
                  "E999999999",
                  "Z",
                  "<v/>",
                  "<f/>",
                  " t='s' ",
                  " s='1' ")
              .get(random.nextInt(10));
      outcomes.add(
          outcome(
              "xlsx",
              book(false, sheet.substring(0, at) + put + sheet.substring(at + random.nextInt(2)))));
    }
    assertThat(outcomes).contains(REFUSED).hasSizeGreaterThan(1);
  }
}
