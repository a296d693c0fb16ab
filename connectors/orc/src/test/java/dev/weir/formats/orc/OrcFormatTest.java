package dev.weir.formats.orc;

import static dev.weir.formats.fixture.TestArchives.cut;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.fixture.DamageFixture;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.Test;

class OrcFormatTest extends DamageFixture {
  /** A file of two rows. */
  private static byte[] orc(Path temp, String type, Consumer<ColumnVector[]> fill)
      throws IOException {
    TypeDescription schema = TypeDescription.fromString(type);
    VectorizedRowBatch batch = schema.createRowBatch();
    fill.accept(batch.cols);
    batch.size = 2;
    Path file = temp.resolve("made.orc");
    Configuration settings = new Configuration(false);
    try (RawLocalFileSystem disk = new RawLocalFileSystem()) {
      disk.initialize(disk.getUri(), settings);
      OrcFile.WriterOptions options =
          OrcFile.writerOptions(settings)
              .fileSystem(disk)
              .setSchema(schema)
              .useUTCTimestamp(true)
              .overwrite(true);
      try (Writer out =
          OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
        out.addRowBatch(batch);
      }
    }
    return Files.readAllBytes(file);
  }

  static byte[] orders(Path temp, double secondAmount) throws IOException {
    return orc(
        temp,
        "struct<id:bigint,amount:double>",
        columns -> {
          ((LongColumnVector) columns[0]).vector = new long[] {1, 2};
          ((DoubleColumnVector) columns[1]).vector = new double[] {10, secondAmount};
        });
  }

  @Test
  void declaredTypeTakesOnlyWhatItHoldsExactly() throws IOException {
    load("o.orc", orders(temp, 2.5), "max_invalid: 1\n" + COLUMNS);
    assertThat(ids()).containsExactly("1");
    assertThat(invalidRecords()).containsExactly("2|{\"id\":2,\"amount\":2.5}");
  }

  @Test
  void wholeFileIsReadAndCutFileBlocks() throws IOException {
    byte[] file = orders(temp, 20);
    checkUnnamed(file).passes();
    for (int lost : new int[] {1, 30, file.length - 3}) {
      check("o.orc", cut(file, lost)).fails().says("not whole ORC");
    }
  }

  @Test
  void undeclaredColumnsKeepTheirTypes() throws IOException {
    byte[] file =
        orc(
            temp,
            "struct<s:string,p:decimal(22,2),t:timestamp,l:array<int>>",
            columns -> {
              ((BytesColumnVector) columns[0]).setRef(0, new byte[0], 0, 0);
              columns[0].noNulls = false;
              columns[0].isNull[1] = true;
              columns[1].isRepeating = true;
              ((DecimalColumnVector) columns[1])
                  .set(0, HiveDecimal.create("12345678901234567890.1"));
              TimestampColumnVector times = (TimestampColumnVector) columns[2];
              times.set(0, Timestamp.from(Instant.parse("1500-01-01T10:00:00.000001Z")));
              times.set(1, Timestamp.from(Instant.parse("9999-12-31T00:00:00Z")));
              times.changeCalendar(true, false);
              ListColumnVector lists = (ListColumnVector) columns[3];
              lists.lengths[1] = 2;
              ((LongColumnVector) lists.child).vector[1] = 7;
            });
    load("o.orc", file, "checks: [{not_null: {column: p}}]");
    assertThat(rows("select s, p::text, t::text, l from orders order by t"))
        .containsExactly(
            "|12345678901234567890.10|1500-01-01 10:00:00.000001|[]",
            "null|12345678901234567890.10|9999-12-31 00:00:00|[0,7]");
  }

  @Test
  void aDamagedFileAddsUpOrIsRefused() throws IOException {
    assertAddsUpOrIsRefused("orc", orders(temp, 2.5));
  }

  /** pyarrow names no calendar, and stores a negative fraction of a second before 1970. */
  @Test
  void earlyTimesOfPyarrowKeepTheirValues() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("pyarrow.orc")) {
      read("o.orc", in.readAllBytes(), "columns: {day: date, at: timestamp}");
    }

    assertThat(rows("select day::text, \"at\"::text from orders order by day"))
        .containsExactly("0001-01-01|1969-12-31 23:59:58.25", "1500-03-01|1500-03-01 01:02:03");
  }
}
