package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Schema;
import dev.weir.core.typing.SpellingMemory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** A table's spelling, against senders whose values are known. */
class SpellingPropertiesTest {
  private static final String AMOUNT = "{type: 'decimal(12,3)'}";
  private static EngineFixture session;

  @BeforeContainer
  static void open() {
    session = new EngineFixture();
  }

  @AfterContainer
  static void close() {
    session.close();
  }

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void amountsAreReadAsTheFirstDeliveryWroteThem(@ForAll long seed) {
    Random random = new Random(seed);
    boolean comma = random.nextBoolean();
    SpellingMemory memory =
        csv(AMOUNT, SpellingMemory.NONE, List.of(spell(new BigDecimal("1234.5"), comma)))
            .spellings();
    for (int day = 0; day < 3; day++) {
      List<BigDecimal> amounts = some(random, unused -> amount(random));
      Batch batch = csv(AMOUNT, memory, amounts.stream().map(one -> spell(one, comma)).toList());
      assertThat(batch.findings()).isEmpty();
      assertThat(session.values(batch))
          .isEqualTo(amounts.stream().map(BigDecimal::toString).toList());
      memory = batch.spellings();
    }
    List<String> changed =
        List.of(spell(new BigDecimal("12.5"), !comma), comma ? "1.500" : "1,500");
    assertThat(csv(AMOUNT, memory, changed).findings())
        .singleElement()
        .asString()
        .contains("earlier deliveries", "parse: ");
    // A file that cannot be mistaken is loaded, and the table then knows two spellings.
    Batch clear = csv(AMOUNT, memory, changed.subList(0, 1));
    assertThat(clear.findings()).isEmpty();
    assertThat(session.values(clear)).containsExactly("12.500");
    memory =
        csv(AMOUNT, clear.spellings(), List.of(spell(new BigDecimal("1234.5"), comma))).spellings();
    assertThat(csv(AMOUNT, memory, List.of("1.500")).findings())
        .singleElement()
        .asString()
        .contains("can be read as");
  }

  @Property(tries = 8, seed = "2", shrinking = ShrinkingMode.OFF)
  void daysAreReadInTheOrderOfTheFirstDelivery(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> patterns =
        new ArrayList<>(
            random.nextBoolean()
                ? List.of("dd/MM/yyyy", "MM/dd/yyyy")
                : List.of("d-M-yyyy", "M-d-yyyy"));
    Collections.shuffle(patterns, random);
    DateTimeFormatter own = DateTimeFormatter.ofPattern(patterns.get(0), Locale.ROOT);
    LocalDate clear = LocalDate.of(2026, 1, 31);
    SpellingMemory memory =
        csv("{type: date}", SpellingMemory.NONE, List.of(own.format(clear))).spellings();
    memory = csv("{type: date}", memory, List.of("2026-02-01")).spellings();
    List<LocalDate> days =
        some(random, unused -> LocalDate.of(2026, 1 + random.nextInt(12), 1 + random.nextInt(13)));
    Batch batch = csv("{type: date}", memory, days.stream().map(own::format).toList());
    assertThat(batch.findings()).isEmpty();
    assertThat(session.values(batch)).isEqualTo(days.stream().map(LocalDate::toString).toList());
    // One value in the other order must not turn all the others round.
    List<String> typo =
        List.of(
            own.format(LocalDate.of(2026, 2, 1)),
            DateTimeFormatter.ofPattern(patterns.get(1), Locale.ROOT).format(clear));
    assertThat(csv("{type: date}", memory, typo).findings())
        .singleElement()
        .asString()
        .contains("earlier deliveries");
  }

  @Property(tries = 12, seed = "3", shrinking = ShrinkingMode.OFF)
  void numbersOfJsonKeepTheirValuesAmongSpelledText(@ForAll long seed) {
    Random random = new Random(seed);
    SpellingMemory memory = csv(AMOUNT, SpellingMemory.NONE, List.of("1.234,5")).spellings();
    List<BigDecimal> amounts = some(random, unused -> amount(random));
    List<String> written =
        amounts.stream()
            .map(
                one ->
                    random.nextBoolean()
                        ? one.stripTrailingZeros().toPlainString()
                        : '"' + spell(one, true) + '"')
            .toList();
    String json =
        written.stream().map(one -> "{\"v\":" + one + "}\n").collect(Collectors.joining());
    Batch batch =
        load(
            random.nextBoolean() ? AMOUNT : "{type: 'decimal(12,3)', parse: '1.234,56'}",
            memory,
            session.save("a.jsonl", json));
    if (written.stream().anyMatch(one -> one.matches("[1-9]\\d{0,2}[.]\\d{3}"))
        && written.stream().anyMatch(one -> one.matches("\"\\d{1,3}[.]\\d{3}\""))) {
      assertThat(batch.findings()).singleElement().asString().contains("both numbers");
    } else {
      assertThat(batch.findings()).isEmpty();
      assertThat(session.values(batch))
          .isEqualTo(amounts.stream().map(BigDecimal::toString).toList());
    }
  }

  @Property(tries = 16, seed = "4", shrinking = ShrinkingMode.OFF)
  void typeAndSpellingDoNotDependOnTheOrderOfRows(@ForAll long seed) {
    Random random = new Random(seed);
    List<List<String>> kinds =
        List.of(
            List.of(
                "7",
                "7.0",
                "1.25",
                "1.500",
                "1e3",
                "12345678901234567890",
                "1,5",
                "1,234,567",
                "1,234.5",
                "1.234,5",
                "007",
                "x"),
            List.of(
                "2026-01-31",
                "2026-01-31 00:00:00",
                "01/02/2026",
                "13/02/2026",
                "02/13/2026",
                "13/02/2026 00:00"));
    int kind = random.nextInt(3) / 2;
    List<String> values = kinds.get(kind);
    List<String> rows =
        new ArrayList<>(Collections.nCopies(2_100, values.get(random.nextInt(values.size()))));
    rows.add(values.get(random.nextInt(values.size())));
    String declared = random.nextBoolean() ? "{}" : kind == 0 ? AMOUNT : "{type: date}";
    List<Object> late = outcome(csv(declared, SpellingMemory.NONE, rows));
    Collections.reverse(rows);
    assertThat(outcome(csv(declared, SpellingMemory.NONE, rows)))
        .as("%s of %s", declared, rows.subList(0, 2))
        .isEqualTo(late);
  }

  private static List<Object> outcome(Batch batch) {
    return List.of(
        batch.data().schema(),
        batch.invalid(),
        batch.findings().size(),
        batch.spellings().columns().values().stream().map(SpellingMemory.Entry::label).toList(),
        session.values(batch).stream().distinct().sorted().toList());
  }

  private static <T> List<T> some(Random random, IntFunction<T> value) {
    return IntStream.rangeClosed(0, random.nextInt(3)).mapToObj(value).toList();
  }

  /** Mostly whole thousands and three decimals, which the other spelling reads differently. */
  private static BigDecimal amount(Random random) {
    int digits = 1_001 + random.nextInt(98_000);
    return BigDecimal.valueOf(digits, List.of(0, 0, 3, 2).get(random.nextInt(4))).setScale(3);
  }

  private static String spell(BigDecimal amount, boolean comma) {
    return new DecimalFormat(
            "#,##0.###", DecimalFormatSymbols.getInstance(comma ? Locale.GERMANY : Locale.US))
        .format(amount);
  }

  private static Batch csv(String declared, SpellingMemory memory, List<String> values) {
    String text =
        values.stream()
            .map(one -> "1,\"" + one + "\"\n")
            .collect(Collectors.joining("", "id,v\n", ""));
    return load(declared, memory, session.save("a.csv", text));
  }

  private static Batch load(String declared, SpellingMemory memory, Path file) {
    return new BatchReader(
            session.work,
            CsvCheckFixture.read("extra_columns: keep\ncolumns:\n  v: " + declared),
            null,
            memory)
        .load(new DataFile(file, file.toString()), Schema.NONE);
  }
}
