package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.input.ReadOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CsvPropertiesTest {
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");
  private static final List<String> PIECES =
      List.of(
          "a", "word", "7", "1,5", " ", ",", ";", "\t", "|", "\"", "\n", "\r\n", "я", "😀", "#");

  @Property(tries = 400, seed = "1")
  void anyTableInAnyDialectReadsBackTheSame(@ForAll long seed) {
    Random random = new Random(seed);
    String separator = pick(random, List.of(",", ";", "\t", "|"));
    String between = separator + (random.nextInt(4) == 0 ? " " : "");
    String lineEnd = (random.nextInt(4) == 0 ? separator : "") + pick(random, LINE_ENDS);
    boolean quoteAll = random.nextBoolean();
    int width = 2 + random.nextInt(6);
    List<List<String>> table = new ArrayList<>();
    table.add(IntStream.range(0, width).mapToObj(column -> "name" + column).toList());
    for (int row = random.nextInt(random.nextInt(40) == 0 ? 10_000 : 12); row > 0; row--) {
      List<String> values = new ArrayList<>(List.of("" + row));
      while (values.size() < width) {
        values.add(text(random, 4));
      }
      table.add(values);
    }
    StringBuilder text =
        new StringBuilder(pick(random, List.of("", "", "Report\n\n", "# By: us\n")));
    for (List<String> row : table) {
      List<String> fields = new ArrayList<>();
      for (String value : row) {
        boolean quoted =
            quoteAll || value.chars().anyMatch(c -> (separator + "\"\r\n").indexOf(c) >= 0);
        fields.add(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
      }
      text.append(String.join(between, fields)).append(lineEnd);
    }
    Charset charset = pick(random, List.of(UTF_8, UTF_8, UTF_16LE, UTF_16BE));

    CsvReading reading =
        CsvReading.of(ReadOptions.NONE, List.of(("\uFEFF" + text).getBytes(charset)));

    assertThat(reading.reasons()).isEmpty();
    assertThat(reading.columns()).isEqualTo(table.get(0));
    assertThat(List.copyOf(reading.rows().values())).isEqualTo(table.subList(1, table.size()));
  }

  @Property(tries = 1500, seed = "2")
  void everyLineIsAccountedForOrTheFileIsRefused(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes =
        (pick(random, List.of("", "x,y\n", "x;y;z\n")) + text(random, 80)).getBytes(UTF_8);
    if (bytes.length > 0 && random.nextInt(4) == 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    CsvReading reading;
    try {
      reading = CsvReading.of(ReadOptions.NONE, List.of(bytes));
    } catch (WeirException refusal) {
      assertThat(refusal.exitCode()).isEqualTo(ExitCode.DATA_FAILED);
      assertThat(refusal).hasMessageStartingWith("f0.csv");
      return;
    }
    List<String> lines = lines(new String(bytes, UTF_8).replaceAll("\u001a+\\z", ""));
    long next = reading.raw().isEmpty() ? lines.size() + 1 : reading.raw().firstKey();
    long titles = noted(reading, "title");
    if (!String.join("", reading.columns()).isBlank() && !lines.toString().contains("\"")) {
      assertThat(lines.stream().limit(next - 1).filter(line -> !isBlank(line)).count())
          .isLessThanOrEqualTo(titles + 1);
    }
    List<String> skipped = new ArrayList<>();
    for (Map.Entry<Long, String> record : reading.raw().entrySet()) {
      int first = record.getKey().intValue();
      skipped.addAll(lines.subList((int) next - 1, first - 1));
      List<String> own = lines(record.getValue());
      next = (long) first + own.size();
      assertThat(lines.subList(first - 1, (int) next - 1)).isEqualTo(own);
    }
    skipped.addAll(lines.subList((int) next - 1, lines.size()));
    // Only a quoted note can span lines.
    if (noted(reading, "below") == 0 || !skipped.toString().contains("\"")) {
      assertThat(skipped.stream().filter(line -> !isBlank(line)).count())
          .isLessThanOrEqualTo(noted(reading, "below"));
    }
  }

  private static long noted(CsvReading reading, String what) {
    return reading.notes().stream()
        .filter(note -> note.contains(what))
        .mapToLong(note -> Long.parseLong(note.substring(0, note.indexOf(' '))))
        .sum();
  }

  @Property(tries = 400, seed = "3")
  void plantedStrayQuotesCostOnlyTheirLines(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("id,item,size,amount\n");
    Set<Long> planted = new TreeSet<>();
    int rows = 20 + random.nextInt(200);
    for (long line = 2; line < rows + 2; line++) {
      String[] fields = {"" + line, "disk", "big", "1.5"};
      if (random.nextInt(15) == 0) {
        int field = random.nextInt(fields.length);
        fields[field] = '"' + fields[field];
        planted.add(line);
      } else if (random.nextInt(8) == 0) {
        fields[1 + random.nextInt(2)] =
            pick(random, List.of("\"a, b\"", "5\"", "5\" disk", "\"\""));
      }
      text.append(String.join(",", fields)).append(pick(random, LINE_ENDS));
    }

    CsvReading reading = CsvReading.of(text.toString());

    assertThat(reading.reasons().keySet()).isEqualTo(planted);
    assertThat(reading.rows()).hasSize(rows - planted.size());
  }

  private static List<String> lines(String text) {
    return List.of(text.split("\r\r\n|\r\n|\r|\n", -1));
  }

  private static boolean isBlank(String line) {
    return line.matches("[,;|\\s\"]*");
  }

  private static String text(Random random, int mostPieces) {
    return Stream.generate(() -> pick(random, PIECES))
        .limit(random.nextInt(mostPieces + 1))
        .collect(Collectors.joining());
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
