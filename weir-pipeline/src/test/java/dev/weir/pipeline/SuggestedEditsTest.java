package dev.weir.pipeline;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.config.YamlParser;
import dev.weir.core.config.YamlWriter;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuggestedEditsTest {
  private static final String CONTRACT =
      """
      from: {files: inbox/*.csv}
      columns:
        id: int
        place: text
        lat: {type: double, aliases: [y]}
        seen: timestamp
        price: decimal(8,2)
        note: text
      """;

  @TempDir Path folder;

  /** Sets each printed key in the contract, as a user would. */
  private static Object merged(@Nullable Object contract, Object edit) {
    if (!(contract instanceof Map<?, ?> old && edit instanceof Map<?, ?> changes)) {
      return edit;
    }
    Map<Object, Object> both = new LinkedHashMap<>(old);
    changes.forEach((key, value) -> both.put(key, merged(old.get(key), value)));
    return both;
  }

  private static String printedYaml(String out) {
    return out.lines()
        .dropWhile(line -> !line.contains("set this in tables/t.yml:"))
        .skip(1)
        .takeWhile(line -> !line.contains("Next:"))
        .collect(Collectors.joining("\n"));
  }

  @Property(tries = 6, seed = "16", shrinking = ShrinkingMode.OFF)
  void thePrintedLinesAcceptTheDeliveryAndTheEarlierOnes(@ForAll Random random) throws IOException {
    String time = pick(random, "M/d/yy H:mm", "dd/MM/yy HH:mm", "d-MMM-yy h:mm a", "yyyyMMddHHmm");
    String price = pick(random, "$1,234.50", "1.234,50 €", "USD 1234.5", "1234.50");
    String marker = pick(random, "N/A", "#DIV/0!", "-", "");
    boolean hasNote = random.nextBoolean();
    long id = random.nextBoolean() ? 2 : 3_000_000_000L;
    LocalDateTime seen =
        LocalDateTime.of(
            2020, 1 + random.nextInt(12), 13 + random.nextInt(15), random.nextInt(24), 5);
    String written = DateTimeFormatter.ofPattern(time, Locale.US).format(seen);
    try (Scratch scratch = Scratch.temporary()) {
      PipelineProject project = new PipelineProject(Files.createDirectory(scratch.newFile("")));
      project.contract("t", CONTRACT);
      project.write(
          "inbox/1.csv", "id,place,y,seen,price,note\n1,a,1.5,2019-01-02 03:04:00,9.99,n\n");
      project.write(
          "inbox/2.csv",
          "id,stock,place,%s,seen,price%s\n%d,7,b,2.5,%s,\"%s\"%s\n4,8,c,%s,,%s\n"
              .formatted(
                  pick(random, "Latitude", "lat"),
                  hasNote ? ",note" : "",
                  id,
                  written,
                  price,
                  hasNote ? ",n" : "",
                  marker,
                  hasNote ? "," : ""));

      String yaml = printedYaml(project.run(1).out());
      Object edited =
          merged(
              YamlParser.parse(CONTRACT, "t").plain(),
              requireNonNull(YamlParser.parse(yaml, "edits").plain()));
      project.contract("t", YamlWriter.document((Map<?, ?>) edited));
      project.run(0);
      assertThat(project.replay("t").exit()).isZero();

      assertThat(
              project.rows(
                  "select concat_ws('|', id, lat, seen, price, stock) from t order by place"))
          .containsExactly(
              "1|1.5|2019-01-02 03:04:00|9.99",
              id + "|2.5|" + seen.toString().replace('T', ' ') + ":00|1234.50|7",
              "4|8");
    }
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String suggested(String columns, String csv) {
    PipelineProject project = new PipelineProject(folder);
    project.write("weir.yml", "");
    Path contract = project.write("c.yml", "columns: {" + columns + "}");
    return project.check(project.write("d.csv", csv), contract).value().suggestedYaml();
  }

  @Test
  void choosesNeitherWhereTheValuesCannotTell() {
    assertThat(suggested("day: date", "day\n1/2/20\n"))
        .contains(
            "# parse: [M/d/yy, iso]  # only if the month",
            "# parse: [d/M/yy, iso]  # only if the day");
    assertThat(suggested("at: timestamptz", "at\n2020-01-02 03:04:05\n")).contains("# zone: UTC");
    assertThat(suggested("day: date", "day\n13/2/20\n2/13/20\n")).isEmpty();
  }

  @Test
  void addsIsoForPlainTimes() {
    assertThat(suggested("at: {type: timestamp, parse: M/d/yy HH:mm}", "at\n2020-03-01T14:13:18\n"))
        .contains("parse: ['M/d/yy HH:mm', iso]");
  }

  @Test
  void doesNotInviteAWrongLoad() {
    assertThat(suggested("id: int, weight_kg: int", "id,weight_lb\n1,2\n"))
        .contains("# aliases: [weight_lb]");
    assertThat(suggested("n: 'decimal(8,2)'", "n\n$1.50\n€2.50\n")).contains("# parse:");
    assertThat(suggested("day: {type: date, parse: dd/MM/yyyy}", "day\n01/23/2020\n01/02/2020\n"))
        .contains("# parse: MM/dd/yyyy");
    assertThat(suggested("id: int, n: int", "id,n\n1,oops\n")).isEmpty();
    assertThat(suggested("id: int, n: int, m: int", "sku,title,colour\na,b,c\n")).isEmpty();
  }

  @Test
  void quotesNothingThatMayBeSensitive() {
    String columns = "id: int, n: int, email: {type: text, sensitive: true}";

    assertThat(suggested(columns, "id,n,email\n1,N/A,a@example.com\n")).doesNotContain("N/A");
    assertThat(suggested(columns, "id,n,ann@example.com\n1,2,b\n")).doesNotContain("ann@");
  }

  @Test
  void aDoubtfulColumnGetsItsEditsBehindManyWithShortNames() {
    List<String> names = List.of("a b c d e f h i l m n o p r s t u v w y ay".split(" ", -1));
    String columns = Lists.join("", names, name -> "'" + name + "': text, ") + "day: date";
    String csv = String.join(",", names) + ",day\n" + "x,".repeat(names.size()) + "01/02/2020\n";
    assertThat(suggested(columns, csv)).contains("# parse: [");
  }

  @Test
  void aDoubtThatComesFromAnotherColumnOffersBothMarks() {
    assertThat(suggested("o: double, v: 'decimal(12,3)'", "o;v\n3,25;1.500\n"))
        .contains("# parse: '1,234.56'  # only if", "# parse: '1.234,56'  # only if");
  }
}
