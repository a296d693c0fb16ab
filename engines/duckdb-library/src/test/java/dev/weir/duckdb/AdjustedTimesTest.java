package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Sql;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys zone and round on times. */
class AdjustedTimesTest {
  private static EngineFixture session;

  @BeforeAll
  static void open() {
    session = new EngineFixture();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static List<String> split(String values) {
    return values == null ? List.of() : List.of(values.split("~"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamptz, zone: Europe/Berlin | 2026-01-15 10:00~2026-07-15~2026-10-25 02:30:00+01:00 | 2026-01-15T09:00:00Z~2026-07-14T22:00:00Z~2026-10-25T01:30:00Z | 2026-02-30 10:00~2026-01-15 10:00:00.1234567
          timestamptz, zone: Europe/Berlin | 15.07.2026 10:00:00~15.01.2026 | 2026-07-15T08:00:00Z~2026-01-14T23:00:00Z | 29.03.2026 02:30:00
          timestamptz, zone: '-03:30', parse: [M/d/yy hh:mm a, iso, epoch_seconds] | 1/2/20 1:00 PM~0 | 2020-01-02T16:30:00Z~1970-01-01T00:00:00Z | 2/30/20 1:00 PM
          timestamp, round: true | 2026-12-31 23:59:59.9999995~1969-12-31 23:59:58.0000005~1900-01-01T00:00:00.123456499999 | 2027-01-01T00:00:00~1969-12-31T23:59:58.000001~1900-01-01T00:00:00.123456 | 9999-12-31 23:59:59.9999999~2026-01-01 10:00:00.1234567Z
          timestamptz, round: true | 2026-01-01T10:00:00.123456789+03:00~2026-01-01 10:00:00.0000004 UTC | 2026-01-01T07:00:00.123457Z~2026-01-01T10:00:00Z | 2026-01-01 10:00:00.1234567
          timestamptz, round: true, zone: Europe/Berlin | 2026-03-29 01:59:59.9999999 | 2026-03-29T01:00:00Z | 2026-03-29 02:59:59.9999999
          timestamp, round: true | 31/01/2026 10:00:00.1234567 | 2026-01-31T10:00:00.123457 | x
          timestamptz, parse: 'dd.MM.yy HH:mm:ss.SSSSSSS XXX' | 31.01.26 10:00:00.1234560 +01:00~31.01.26 10:00:00.5 Z | 2026-01-31T09:00:00.123456Z~2026-01-31T10:00:00.5Z | 31.01.26 10:00:00.1234567 Z
          timestamp, round: true, parse: epoch_nanos | 1500~-1500~-1501 | 1970-01-01T00:00:00.000002~1969-12-31T23:59:59.999999~1969-12-31T23:59:59.999998 | x
          """)
  void textIsPlacedAndRounded(String type, String good, String expected, String bad) {
    Batch batch = session.read("{type: " + type + "}", Sql.concat(split(good), split(bad)));
    assertThat(batch.findings()).extracting(CheckResult::name).containsExactly("records");
    assertThat(session.values(batch)).isEqualTo(split(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamptz, zone: Europe/Berlin | ['2026-07-15 10:00', '2026-10-25 02:30', 'infinity']::TIMESTAMP[] | 2026-07-15T08:00:00Z
          timestamptz, zone: Europe/Berlin | ['2026-07-15']::DATE[] | 2026-07-14T22:00:00Z
          timestamptz, zone: Europe/Berlin | ['2026-07-15 10:00:00+00']::TIMESTAMPTZ[] | 2026-07-15T10:00:00Z
          timestamp, round: true | ['1969-12-31 23:59:59.9999995', '1969-12-31 23:59:59.999999499']::TIMESTAMP_NS[] | 1970-01-01T00:00:00~1969-12-31T23:59:59.999999
          timestamptz, round: true | ['2026-01-01 10:00:00.0000005']::TIMESTAMP_NS[] | 2026-01-01T10:00:00.000001Z
          'list<timestamptz>', zone: Asia/Tokyo | [['2026-01-01 10:00']]::TIMESTAMP[][] | ["2026-01-01T01:00:00Z"]
          'list<timestamptz>', zone: Asia/Tokyo | ['["2026-01-01 10:00"]'] | ["2026-01-01T01:00:00Z"]
          """)
  void typedTimesArePlacedAndRounded(String type, String values, String expected) {
    Batch batch =
        session.read("{type: " + type + "}", session.parquet("SELECT unnest(" + values + ") AS v"));
    assertThat(session.values(batch)).isEqualTo(split(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia", "America/Sao_Paulo"})
  void everyChangeOfTheClocksIsReadAsJavaReadsIt(String name) {
    ZoneId zone = ZoneId.of(name);
    Random random = new Random(1);
    List<LocalDateTime> times = new ArrayList<>(List.of(LocalDateTime.of(1500, 3, 1, 0, 0)));
    for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
      for (int seconds : List.of(-1, 0, random.nextInt(7200) - 3600)) {
        times.add(change.getDateTimeBefore().plusSeconds(seconds));
        times.add(change.getDateTimeAfter().plusSeconds(seconds));
      }
    }
    List<String> expected = new ArrayList<>();
    for (LocalDateTime time : times) {
      ZonedDateTime placed = time.atZone(zone);
      if (placed.toLocalDateTime().equals(time)
          && placed.withLaterOffsetAtOverlap().equals(placed)) {
        expected.add(placed.toInstant().toString());
      }
    }
    for (String pattern : List.of("yyyy-MM-dd HH:mm:ss", "dd.MM.yyyy HH:mm:ss")) {
      DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
      Batch batch =
          session.read("{type: timestamptz, zone: " + name + "}", Lists.map(times, format::format));
      assertThat(session.values(batch)).isEqualTo(expected);
      assertThat(batch.findings())
          .singleElement()
          .asString()
          .contains("does not exist in " + name, "occurs twice in " + name)
          .doesNotContain("not a timestamptz");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: timestamptz, zone: Europe/Berln} | Did you mean 'Europe/Berlin'?
          {type: timestamptz, zone: new york}     | Did you mean 'America/New_York'?
          {type: timestamptz, zone: PST}          | unknown zone 'PST'. Write a place
          {type: timestamp, zone: UTC}            | needs 'type: timestamptz'
          {type: timestamptz, zone: UTC, parse: epoch_millis} | no effect
          {type: double, round: true}             | no effect on double
          {round: true}                           | needs one of the types
          {type: int, parse: '12.34%'}            | declare a decimal
          {type: double, parse: 1.50k}            | may change the number
          """)
  void aKeyThatCannotWorkIsRefused(String column, String message) {
    assertThatThrownBy(() -> session.read(column, List.of("1"))).hasMessageContaining(message);
  }
}
