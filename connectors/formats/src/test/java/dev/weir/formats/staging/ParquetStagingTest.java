package dev.weir.formats.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.PlainValues;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import dev.weir.core.typing.ValueAdjustment;
import dev.weir.formats.fixture.LoadedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;

/** The Parquet that the text formats write, and the values that they parse on the way. */
class ParquetStagingTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);
  private static final List<Type> TYPES =
      List.of(
          Type.INT,
          Type.BIGINT,
          Type.DOUBLE,
          Type.decimal(4, 2),
          Type.decimal(18, 0),
          Type.decimal(30, 9),
          Type.DATE,
          Type.TIMESTAMP,
          Type.TIMESTAMPTZ,
          Type.BOOLEAN);

  @AfterContainer
  static void close() {
    SESSION.close();
  }

  @Provide
  Arbitrary<List<String>> columns() {
    Arbitrary<String> wholes =
        Arbitraries.oneOf(
            Arbitraries.longs().map(String::valueOf),
            Arbitraries.integers().map(String::valueOf),
            Arbitraries.integers().between(-120, 120).map(String::valueOf));
    Arbitrary<String> fractions =
        Combinators.combine(Arbitraries.integers(), Arbitraries.strings().numeric().ofMaxLength(4))
            .as((whole, rest) -> whole + "." + rest);
    Arbitrary<String> dates =
        Combinators.combine(
                Arbitraries.of(0, 1, 4, 1582, 1900, 1969, 2000, 2024, 2026, 9999),
                Arbitraries.integers().between(1, 12),
                Arbitraries.of(1, 15, 28, 29, 30, 31))
            .as("%04d-%02d-%02d"::formatted);
    Arbitrary<String> times =
        Combinators.combine(
                dates, Arbitraries.of(" 00:00:00", "T23:59:59", " 12:30:01.5", "T01:02:03.123456"))
            .as(String::concat);
    Arbitrary<String> instants =
        Combinators.combine(times, Arbitraries.of("Z", "+03:00", "-09:30", "+14:00"))
            .as(String::concat);
    return Arbitraries.of(
            List.of(wholes, fractions, dates, times, instants, Arbitraries.of("true", "false")))
        .flatMap(
            values ->
                Arbitraries.of(true, false)
                    .flatMap(
                        isClean ->
                            (isClean
                                    ? values
                                    : Arbitraries.frequencyOf(
                                        Tuple.of(3, values), Tuple.of(1, mistyped(values))))
                                .list()
                                .ofMinSize(1)
                                .ofMaxSize(60)));
  }

  private static Arbitrary<String> mistyped(Arbitrary<String> values) {
    return Combinators.combine(
            values,
            Arbitraries.integers().between(0, 40),
            Arbitraries.of("", "0", "6", "9", "-", "+", ".", ":", " ", "e", "Z", "я"),
            Arbitraries.of(0, 1))
        .as(
            (text, place, put, taken) -> {
              int at = place % text.length();
              return text.substring(0, at) + put + text.substring(at + taken);
            });
  }

  @Property(tries = 60, seed = "4")
  void parsedValuesAreWhatTypingWouldGive(@ForAll("columns") List<String> values)
      throws IOException {
    Path file =
        Files.writeString(
            SESSION.scratch().newFile("t.csv"),
            values.stream()
                .map(value -> "x," + value)
                .collect(Collectors.joining("\n", "k,v\n", "\n")));
    DataFile data = new DataFile(file, "t.csv");
    Records records =
        Format.of(data).read(List.of(data), ReadOptions.NONE.expecting(List.of("k", "v")), SESSION);
    assertThat(SESSION.engine().rows(records.rows()))
        .map(row -> Objects.toString(row.get("v"), ""))
        .isEqualTo(values);
    PlainValues plain = records.shape("v").plain();
    if (plain != null && plain.complete()) {
      TargetColumn unaided =
          new TargetColumn(
              "v",
              Sql.column("v"),
              Type.TEXT,
              null,
              null,
              ValueAdjustment.NONE,
              ColumnShape.empty(false),
              List.of(),
              "v",
              SpellingMemory.NONE);
      assertThat(
              RecordTyper.type(SESSION, records, List.of(unaided), List.of())
                  .schema()
                  .fields()
                  .get(0)
                  .type())
          .isEqualTo(plain.column().type());
    }
    for (Type type : TYPES) {
      if (plain != null && plain.castsTo(type)) {
        Expr parsed = plain.as(type);
        Expr typed = Spelling.plain(type).value(Sql.column("v"), type);
        Expr differs = Sql.not(Sql.call(Fn.SAME, parsed.cast(Type.TEXT), typed.cast(Type.TEXT)));
        Expr isClaimed = plain.isAll(type) ? Sql.TRUE : parsed.isNotNull();
        Expr isLost = Sql.and(parsed.isNull(), Sql.column("v").isNotNull());
        assertThat(
                SESSION
                    .engine()
                    .rows(records.rows().where(Sql.and(isClaimed, Sql.or(differs, isLost)))))
            .as("%s", type)
            .isEmpty();
      }
    }
  }

  @Example
  void aCleanFileIsParsedWhole() {
    LoadedFile loaded =
        LoadedFile.of(
            SESSION,
            "t.csv",
            "",
"""
n,d,t,z,b
1.5,2024-02-29,2026-01-31T10:00:00.25,2026-01-31T10:00:00+03:00,true
-2.25,,,,false
""");
    assertThat(loaded.rows())
        .containsExactly(
            "2|1.50|2024-02-29|2026-01-31 10:00:00.25|2026-01-31 07:00:00+00|true",
            "3|-2.25|null|null|null|false");
    assertThat(loaded.batch().data().schema().fields())
        .allMatch(
            field -> loaded.batch().records().shape(field.name()).plain().isAll(field.type()));
  }

  @Example
  void manyRowGroupsKeepEveryValueAndTakeLateColumns() {
    StringBuilder lines = new StringBuilder();
    List<String> expected = new ArrayList<>();
    int rows = 40_000;
    for (int row = 1; row < rows; row++) {
      String few = row % 7 == 0 ? null : "k".repeat(row % 19);
      String many = row + "\",\n" + "я".repeat(row % 400);
      Map<String, Object> record = new LinkedHashMap<>();
      record.put("n", row);
      record.put("few", few);
      record.put("many", many);
      lines.append(Json.compact(record)).append('\n');
      expected.add(row + "|" + row + ".0|" + few + "|" + many + "|null");
    }
    expected.add(rows + "|0.5|null|null|x");
    LoadedFile loaded = LoadedFile.of(SESSION, "t.jsonl", "", lines + "{\"n\":0.5,\"late\":\"x\"}");
    assertThat(loaded.rows()).isEqualTo(expected);
  }
}
