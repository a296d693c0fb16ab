package dev.weir.interop.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Names;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.interop.SuiteFolder;
import dev.weir.interop.SuiteFolder.Report;
import dev.weir.report.text.CompatibilityText;
import dev.weir.report.text.TerminalStyle;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractComparisonTest {
  @TempDir Path root;
  private SuiteFolder project;

  @BeforeEach
  void start() {
    project = new SuiteFolder(root);
  }

  private Compatibility compare(String old, String next) {
    return ContractComparison.of(
        SuiteFolder.read(project.write("old.yml", old)),
        SuiteFolder.read(project.write("new.yml", next)));
  }

  private Report compat(String old, String next) {
    return compat(old, next, CompatibilityLevel.BACKWARD);
  }

  private Report compat(String old, String next, CompatibilityLevel required) {
    Compatibility found = compare(old, next);
    return new Report(
        found.direction().meets(required) ? 0 : 1,
        CompatibilityText.of(found, required, new TerminalStyle(false)),
        "");
  }

  /** The last two are values that only the old, and only the new, column accepts. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          type: int | type: bigint | backward | false | | 3000000000
          type: 'decimal(5,2)' | type: 'decimal(9,2)' | backward | false | | 1000
          type: 'decimal(5,2)' | type: 'decimal(5,3)' | none | true | 100 | 0.001
          type: int | type: double | backward | true | | 0.5
          type: int | type: text | backward | true | | x
          type: date | type: timestamp | none | true | 2026-01-01T00:00:00Z | 2026-01-01 10:00
          type: 'list<int>' | type: 'list<bigint>' | backward | true | | [3000000000]
          type: 'struct<a int>' | type: 'struct<a int, b int>' | backward | true | | {"b":1}
          type: int, checks: [not_null] | type: int | backward | false | | ` `
          checks: [in: [a, b]] | checks: [in: [b, c]] | none | false | a | c
          checks: [in: [a, b]] | checks: [in: [b, a]] | full | false | |
          type: text, checks: [in: [a, b]] | type: text, checks: [length: {max: 1}] | backward | false | | c
          type: int, checks: [between: {min: 1}] | type: int, checks: [between: {min: 0, strict_min: true}] | full | false | |
          type: int, checks: [between: {min: 1, max: 9}] | type: bigint, checks: [between: {min: 1}] | backward | false | | 10
          type: int | type: int, checks: [between: {max: 3000000000}] | full | false | |
          type: text, checks: [length: {max: 3}] | type: text, checks: [length: {max: 2}] | forward | false | abc |
          checks: [in: [a]] | checks: [{in: [a], on_fail: warn}] | backward | false | | b
          checks: [in: [a]] | checks: [{in: [a], max_failures: 1}] | backward | false | | b
          checks: [{in: [a], mostly: 0}] | checks: [{in: [a], mostly: 0, on_fail: quarantine}] | forward | false | |
          checks: [{in: [a], mostly: 0.9}] | checks: [{in: [a], mostly: 0.99}] | forward | false | |
          checks: [{in: [a], on_fail: quarantine}] | checks: [in: [a]] | forward | false | |
          type: int | type: int, checks: [{in: [1], on_fail: warn}] | full | false | |
          type: int | type: int, round: true | backward | false | | 1.5
          type: int | type: int, missing: [NA] | backward | true | | NA
          type: timestamptz | type: timestamptz, zone: Europe/Berlin | backward | true | | 2026-01-01 10:00:00
          type: timestamptz, zone: Asia/Tokyo | type: timestamptz, zone: Europe/Berlin | none | true | 2026-03-29 02:30:00 |
          type: date, parse: M/d/yy | type: date, parse: [M/d/yy, iso] | backward | false | | 2026-01-31
          type: date, parse: [iso, M/d/yy] | type: date, parse: [M/d/yy, iso] | full | false | |
          type: date, parse: M/d/yy | type: date, parse: [M/d/yy, d/M/yy] | none | false | 1/2/26 | 31/1/26
          type: int | type: int, optional: true | backward | false | |
          type: int | type: int, aliases: [w] | backward | false | |
          type: int, aliases: [w] | type: int, aliases: [x] | none | false | |
          type: int | type: int, compute: v * 2 | none | true | 2000000000 |
          checks: [freshness: 1d] | checks: [freshness: 48h] | backward | false | |
          """)
  void judgesAColumn(
      String old, String next, String direction, boolean replay, String onlyOld, String onlyNew) {
    Compatibility result = compare("columns: {v: {" + old + "}}", "columns: {v: {" + next + "}}");
    assertThat(result.direction().meets(CompatibilityLevel.BACKWARD))
        .isEqualTo(direction.matches("backward|full"));
    assertThat(Names.of(result.direction())).isEqualTo(direction);
    assertThat(result.needsReplay()).isEqualTo(replay);
    separates(onlyOld, "old.yml", "new.yml");
    separates(onlyNew, "new.yml", "old.yml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          columns: {a: int} | columns: {a: int, b: {type: int, optional: true}} | backward | false
          columns: {a: int} | columns: {a: int, b: {optional: true, checks: [not_null]}} | none | false
          columns: {a: int} | columns: {b: {type: int, aliases: [a]}} | backward | true
          columns: {a: int, b: int} | columns: {b: {type: int, aliases: [a]}} | none | true
          columns: {a: int} | columns: {a: int, b: {type: bigint, compute: a * 2}} | full | true
          columns: {a: int, b: {type: text, compute: a + 1}} | columns: {a: text, b: {type: text, compute: a + 1}} | none | true
          {from: {files: '*.csv'}, columns: {a: int}} | {from: {files: '{b}.csv'}, columns: {a: int, b: date}} | full | true
          {from: {files: '*.csv'}, columns: {a: int, b: date}} | {from: {files: '{b}.csv'}, columns: {a: int, b: date}} | none | false
          {from: {files: a.csv, header: false}, columns: {a: int, b: int}} | {from: {files: a.csv, header: false}, columns: {b: int, a: int}} | none | false
          {from: {files: a.csv, header: false}, columns: {a: int}} | {from: {files: a.csv, header: false}, columns: {a: int, b: {optional: true}}} | backward | false
          {from: {files: a.csv, header: false}, columns: {a: int}} | {from: {files: a.csv, header: false}, columns: {b: {optional: true}, a: int}} | none | false
          from: {files: '*/*.csv'} | from: {files: '*/*.csv', delivery: folder} | none | false
          {load: merge, key: a} | {load: merge, key: a, delete_when: b} | none | true
          from: {files: a.csv} | from: {files: a.csv, skip_rows: 1} | none | false
          """)
  void judgesHowADeliveryIsShaped(String old, String next, String direction, boolean replay) {
    Compatibility result = compare(old, next);

    assertThat(Names.of(result.direction())).as("%s", result.changes()).isEqualTo(direction);
    assertThat(result.needsReplay()).isEqualTo(replay);
  }

  private void separates(String value, String accepting, String refusing) {
    if (value != null) {
      Path data = project.write("t.csv", "v\n\"" + value.replace("\"", "\"\"") + "\"\n");
      project.check(data, accepting).exits(0);
      project.check(data, refusing).exits(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          description: a | description: b | full | false
          extra_columns: block | extra_columns: ignore | backward | false
          extra_columns: keep | extra_columns: ignore | full | true
          max_invalid: 1% | max_invalid: 2% | backward | false
          max_invalid: 1% | max_invalid: 5 | none | false
          owner: a | missing: [NA] | backward | false
          owner: a | key: a | forward | false
          key: a | key: [a, b] | none | false
          key: a | key: a, load: merge | backward | true
          key: a, load: merge | key: b, load: merge | none | true
          load: append | load: replace | none | true
          max_wait: 1d | max_wait: 1h | forward | false
          due: {every: 1d} | due: {cron: 0 7 * * *} | full | false
          from: {files: a.csv} | from: {files: b.csv} | full | false
          from: {files: a.csv} | from: {files: a.csv, delimiter: ';'} | none | false
          checks: [row_count: {min: 9}] | checks: [row_count: {min: 1}] | backward | false
          """)
  void judgesATable(String old, String next, String direction, boolean replay) {
    Compatibility result =
        compare(
            "{columns: {a: int, b: int}, " + old + "}",
            "{columns: {a: int, b: int}, " + next + "}");
    assertThat(Names.of(result.direction())).isEqualTo(direction);
    assertThat(result.needsReplay()).isEqualTo(replay);
  }

  @Test
  void aColumnKeepsItsChecksAndRolesInAnotherCase() {
    String old =
        "{load: merge, key: ID, watermark: AT, columns: {ID: {type: int, checks: [not_null, unique,"
            + " between: {min: 1}]}, AT: date, KIND: {checks: [in: [KIND]]}}, checks: [{row_count:"
            + " {min: 1}, by: [KIND]}]}";
    String lower = old.toLowerCase(Locale.ROOT);
    String same = lower.replace("in: [kind]", "in: [KIND]");
    compat(old, same, CompatibilityLevel.FULL).exits(0).says("renamed from ID");
    compat(old, same.replace("between: {min: 1}", "between: {min: 0}")).exits(0);
    compat(old, lower).exits(1).says("values removed: KIND");
  }

  @Test
  void aNullableColumnBreaksFilesThatLackIt() {
    String old = "extra_columns: ignore\ncolumns:\n  a: int\n";
    compat(old, old + "  b: text\n")
        .exits(1)
        .says("b: column added as text", "senders must add it first");
    compat(old, old + "  b: text\n", CompatibilityLevel.FORWARD).exits(0);
    compat(old, old + "  b: text\n", CompatibilityLevel.FULL).exits(1);
    compat(old + "  b: text\n", old).exits(0).says("column removed", "needs weir replay");
  }

  @Test
  void aShorterWaiverIsAStricterCheck() {
    String waived = "columns: {a: int}\nchecks: [{not_null: a, warn_until: 2027-02-01}]";
    String strict = "columns: {a: int}\nchecks: [not_null: a]";
    compat(waived, waived, CompatibilityLevel.FULL).exits(0).says("0 changes");
    compat(strict, waived).exits(0);
    compat(waived, waived.replace("02-01", "03-01")).exits(0);
    compat(waived, waived.replace("02-01", "01-01")).exits(1);
    compat(waived, strict).exits(1).says("warn_until: 2027-02-01");
  }

  @Test
  void whatCannotBeProvedCountsAsBreaking() {
    String sql = "columns: {a: %s}\nchecks: [holds: a > %s]";
    compat(sql.formatted("int", 1), sql.formatted("int", 0)).exits(1).says("cannot be proved");
    compat(sql.formatted("int", 1), sql.formatted("text", 1))
        .exits(1)
        .says("check unchanged", "cannot be proved");
    compat(sql.formatted("int", 1), sql.formatted("bigint", 1)).exits(0);
    String defined =
        "define: {big: {description: big, holds: '{column} > %s'}}\ncolumns: {a: {checks: [big]}}";
    compat(defined.formatted(1), defined.formatted(2)).exits(1).says("its definition changed");
    compat(defined.formatted(1), defined.formatted(1), CompatibilityLevel.FULL)
        .exits(0)
        .says("0 changes");
  }

  @Test
  void aCheckOfANewFieldPassesOnlyIfItSkipsNulls() {
    String old = "columns: {s: 'struct<a int>'}";
    String next = "columns: {s: 'struct<a int, b int>'}\nchecks: [%s]";
    compat(old, next.formatted("between: {column: s.b, min: 0}")).exits(0);
    compat(old, next.formatted("not_null: s.b")).exits(1);
  }

  @Test
  void odcsContractsCompareToo() {
    String odcs =
        "apiVersion: v3.1.0\n"
            + "schema: [{name: t, properties: [{name: a, logicalType: number, required: %s}]}]";
    compat(odcs.formatted(true), odcs.formatted(false)).exits(0).says("1 change: backward");
    compat(odcs.formatted(false), odcs.formatted(true)).exits(1);
  }

  @Test
  void aTypedFileAgreesWithTheVerdictOnNestedTypes() {
    Path file = project.parquet("SELECT {'a': 1, 'c': 2} AS s");

    compat(
            "columns: {s: 'struct<a int, c int>'}",
            "columns: {s: 'struct<c double, b text, a bigint>'}")
        .exits(0);
    project.check(file, "new.yml").exits(0);
  }
}
