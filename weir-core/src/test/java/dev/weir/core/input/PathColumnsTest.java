package dev.weir.core.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.sql.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathColumnsTest {
  private static final List<PathColumns.Column> COLUMNS =
      List.of(
          new PathColumns.Column("a", List.of(), Type.TEXT),
          new PathColumns.Column("b", List.of(), Type.TEXT),
          new PathColumns.Column("n", List.of(), Type.INT),
          new PathColumns.Column("day", List.of("dt"), Type.DATE));

  private static String texts(Map<String, PathColumns.Value> values) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(value -> value.getKey() + ":" + value.getValue().text())
            .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/{a}/r_{day}.csv       | in/East/R_03-01-2026.CSV          | a:East day:03-01-2026
          ./in/**/{a}.{csv,tsv}    | in/x/y/v1.2.tsv                   | a:v1.2
          in/**/{a}.csv            | in/x.csv                          | a:x
          in/[a-c]?_{a}.csv        | in/B1_x_y.csv                     | a:x_y
          in/{a}_{day}.csv         | in/north_east_2026_03_01.csv      | a:north_east day:2026_03_01
          in/{a}_{n}.csv           | in/x_7_8.csv                      | a:x_7 n:8
          in/{a}/{a}_{b}.csv       | in/x_y/x_y_z.csv                  | a:x_y b:z
          in/r{a}.csv              | in/r.csv                          | a:null
          s3://bucket/in/{a}/*.csv | s3://bucket/in/x/1.csv            | a:x
          in/*/*.csv               | in/DT=2026-03-01/a=1.csv          | day:2026-03-01
          in/**                    | in/a=x%2Fy+%C3%BC 5%/other=1/f    | a:x/y+ü 5%
          in/**                    | in/a=__HIVE_DEFAULT_PARTITION__/f | a:null
          in/a={a}/f               | in/a=x%3Ay/f                      | a:x:y
          in/{a}/f                 | in/a=x/f                          | a:x
          in/{a}/r_{day}.csv       | /tmp/old/east/r_2026-03-01.csv.gz | a:east day:2026-03-01
          in/{a}/r_{day}.csv       | old/r_2026-03-01.csv              | day:2026-03-01
          in/{a}/r_{day}.csv       | /project/in/r_2026-03-01.csv      | day:2026-03-01
          in/{a}/r_{day}.csv       | in/east/other.csv                 | ''
          in/{a}.csv               | in/east (2).csv                   | a:east
          in/{a}/{day}.csv         | in/x_v2/2026-03-01_v2.csv         | a:x_v2 day:2026-03-01
          in/{day}/{a}/*.csv       | in/2026-03-01/                    | day:2026-03-01
          """)
  void givesTheTextsOfAPath(String pattern, String path, String texts) {
    assertThat(texts(new PathColumns(pattern, COLUMNS).of(path))).isEqualTo(texts);
  }

  @ParameterizedTest
  @CsvSource({
    "in/{a}_{b}.csv, in/x_y_z.csv, the value of a and b is unclear",
    "in/*_{a}.csv, in/x_y_z.csv, the value of a is unclear",
    "in/**, in/a=1/a=2/f.csv, two values for the column 'a'"
  })
  void doesNotGuess(String pattern, String path, String message) {
    assertThatThrownBy(() -> new PathColumns(pattern, COLUMNS).of(path))
        .hasMessageContaining(message);
  }

  @Test
  void anEntryOfAnArchiveHasThePathOfTheArchiveAndItsOwnFolders() {
    DataFile entry = new DataFile(Path.of("copy"), "in/x.zip/n=3/y.csv").deliveredAs("in/x.zip");

    assertThat(new PathColumns("in/{a}.zip", COLUMNS).of(entry))
        .containsExactly(
            Map.entry("a", new PathColumns.Value("x", true)),
            Map.entry("n", new PathColumns.Value("3", false)));
  }

  @Property(seed = "16", tries = 300)
  void placeholdersMatchWhatWildcardsMatch(
      @ForAll @Size(max = 5) List<@IntRange(max = 7) Integer> pieces,
      @ForAll @CharRange(from = 'x', to = 'y') @Chars({'X', '_', '/'}) @StringLength(max = 6)
          String rest) {
    List<String> known = List.of("x", "_", "/y", "?", "[x-y]", "{x,y_}", "_*_", "{%s}");
    StringBuilder pattern = new StringBuilder("?");
    pieces.forEach(piece -> pattern.append(known.get(piece).formatted("c" + pattern.length())));
    String path = FileNames.normal("x" + rest + "y");

    assertThat(!Placeholders.splits(pattern + "y", path).isEmpty())
        .isEqualTo(new FilePattern(pattern + "y").matches(path));
  }
}
