package dev.weir.formats.typed;

import static dev.weir.formats.fixture.TestAvroFiles.avro;
import static dev.weir.formats.fixture.TestParquetFiles.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.formats.fixture.FormatFixture;
import dev.weir.formats.fixture.LoadedFile;
import dev.weir.formats.fixture.TestParquetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedUnionTest extends FormatFixture {
  private LoadedFile together(String columns, String... queries) {
    Path[] files =
        Stream.of(queries)
            .map(query -> TestParquetFiles.write(session, "select " + query))
            .toArray(Path[]::new);
    return TestParquetFiles.read(session, columns, files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1 | 1.5::double | double | 1.0; 1.5
          0.1::float | 0.2::double | double | 0.1; 0.2
          5::bigint | 0.5::double | double | 5.0; 0.5
          9007199254740993 | 0.5::double | text | 9007199254740993; 0.5
          9007199254740993 | null::double | bigint | 9007199254740993; null
          7::decimal(38,0) | 0.125::decimal(38,3) | decimal(38,3) | 7.000; 0.125
          1.5::decimal(4,1) | 0.125::decimal(4,3) | decimal(6,3) | 1.500; 0.125
          -1 | 18446744073709551615::ubigint | decimal(20,0) | -1; 18446744073709551615
          '007' | 7 | text | 007; 7
          true | 2 | text | true; 2
          date '9999-12-31' | timestamp_ns '2026-01-01' | timestamp | 9999-12-31 00:00:00; 2026-01-01 00:00:00
          null::double | [1] | list<int> | null; [1]
          {a: 1, b: [1]} | {B: [0.5]} | struct<a int, b list<decimal(11,1)>> | {'a': 1, 'b': [1.0]}; {'a': NULL, 'b': [0.5]}
          """)
  void noValueChangesWhereTypesDiffer(String one, String other, String type, String values) {
    LoadedFile batch = together("", one + " as v", other + " as V");

    assertThat(batch.types()).isEqualTo("v " + type);
    assertThat(values(batch, "v")).containsExactly(values.split("; ", -1));
  }

  @Test
  void aDeclaredTypeGetsEachValueAsItsFileHasIt() {
    assertThat(values(together("v: text", "1 v", "1.5::double v"), "v"))
        .containsExactly("1", "1.5");
    assertThat(
            values(
                together("v: bigint", "9007199254740993 v", "2::double v", "2.5::double v"), "v"))
        .containsExactly("9007199254740993", "2");
    assertThat(values(together("v: 'decimal(9,3)'", "'1.234,5' v", "1.234::double v"), "v"))
        .containsExactly("1234.500", "1.234");
  }

  @Test
  void aZoneAppliesOnlyToTheFilesWithLocalTimes() {
    LoadedFile batch =
        together(
            "v: {type: timestamptz, zone: Asia/Tokyo}",
            "timestamp '2026-01-01 12:00:00' v",
            "timestamptz '2026-01-01 12:00:00+00' v");

    assertThat(values(batch, "v"))
        .containsExactly("2026-01-01 03:00:00+00", "2026-01-01 12:00:00+00");
  }

  @Test
  void theGateLearnsWhichFilesLackAColumnAndWhichColumnsAreEmpty() {
    Records records =
        together("", "1 a, null::double c", "2 a, 3 b", "4 a, null::double c", "5 a where false")
            .batch()
            .records();

    assertThat(records.shape("b").filesWithout().stream()).containsExactly(0, 2);
    assertThat(records.shape("a").filesWithout().isEmpty()).isTrue();
    assertThat(records.shape("c").isAllNull()).isTrue();
    assertThat(records.shape("b").isAllNull()).isFalse();
    Relation files = records.rows().select(Position.FILE_INDEX.as("file"), Sql.column("a").as("a"));
    assertThat(session.engine().rows(files))
        .extracting(row -> row.count("file") + ":" + row.count("a"))
        .containsExactlyInAnyOrder("0:1", "1:2", "2:4");
  }

  @Test
  void avroFilesAreJoinedByTheSameRules() throws IOException {
    String wide = "{'type':'bytes','logicalType':'decimal','precision':76,'scale':2}";
    Path one =
        Files.write(
            temp.resolve("1.avro"),
            avro(
                "null",
                "{'name':'v','type':" + wide + "},{'name':'n','type':'null'}",
                "{'v':'\\u0001\\u0000','n':null}"));
    Path other =
        Files.write(
            temp.resolve("2.avro"),
            avro("null", "{'name':'V','type':'long'}", "{'V':9007199254740993}"));

    LoadedFile batch = TestParquetFiles.read(session, "", one, other);

    assertThat(batch.types()).isEqualTo("v decimal(38,2), n text");
    assertThat(values(batch, "v")).containsExactly("2.56", "9007199254740993.00");
    assertThat(batch.batch().records().shape("n").isAllNull()).isTrue();
    assertThat(batch.batch().records().shape("n").filesWithout().stream()).containsExactly(1);
  }

  @Test
  @Tag("slow")
  void moreLayoutsThanOneUnionTakesLoseNoRow() {
    String[] queries =
        IntStream.range(0, 102)
            .mapToObj(i -> i + " v, 1 c" + i % 11 + ", 1 d" + i / 11)
            .toArray(String[]::new);

    assertThat(values(together("", queries), "v"))
        .isEqualTo(IntStream.range(0, 102).mapToObj(String::valueOf).toList());
  }
}
