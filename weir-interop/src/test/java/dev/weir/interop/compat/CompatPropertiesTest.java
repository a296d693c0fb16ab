package dev.weir.interop.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.Tables;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import dev.weir.interop.export.ExportedContract;
import dev.weir.interop.odcs.OdcsFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Holds {@code compat} and the ODCS export to what {@code weir check} does with the same data. */
class CompatPropertiesTest {
  /** For a deeper run: -Dweir.families=100. */
  private static final int FAMILIES = Integer.getInteger("weir.families", 3);

  /** What the versions of a family differ in. */
  private enum Choice {
    KEY,
    TYPE,
    OPTION,
    CHECK,
    OTHER_COLUMN,
    SECOND_CHECK
  }

  /** The choices for a column's type and checks, and deliveries of it, with ; for a line break. */
  private record Theme(List<String> types, List<String> checks, List<String> deliveries) {}

  private static final List<Theme> THEMES =
      List.of(
          new Theme(
              List.of(
                  "int",
                  "int",
                  "bigint",
                  "'decimal(12,2)'",
                  "'decimal(3,1)'",
                  "double",
                  "int, round: true",
                  "int, missing: ['1', NA]",
                  "text",
                  "null"),
              List.of(
                  "not_null: true",
                  "unique: true",
                  "between: {min: 0}",
                  "between: {min: 0, strict_min: true}",
                  "between: {min: 1, max: 5}",
                  "between: {max: 5, strict_max: true}",
                  "between: {max: 3000000000}",
                  "in: [1, 2]",
                  "in: [1, 2.0, 5]",
                  "not_in: [0]",
                  "not_in: [0, 5]",
                  "length: {max: 1}",
                  "holds: v <> 2"),
              List.of(
                  "1;2",
                  "0;1",
                  "5;1;2",
                  "1;1",
                  "1;",
                  "+1;1.0",
                  "0.5;4.5",
                  "-1;1;2;3;4;1;2;3;4;1;2",
                  "3000000000;1",
                  "x;1",
                  "NA;2",
                  "007")),
          new Theme(
              List.of("text", "text", "text", "null", "boolean"),
              List.of(
                  "not_null: true",
                  "not_blank: true",
                  "is_null: true",
                  "unique: true",
                  "in: [a, NO]",
                  "in: [a, NO, ccc]",
                  "not_in: [ccc]",
                  "length: {max: 2}",
                  "length: {min: 1, max: 3}",
                  "length: {max: 3, strict_max: true}",
                  "matches: '^[a-c]'",
                  "between: {min: a, max: d}"),
              List.of(
                  "a;NO",
                  "a;ccc",
                  "a;a",
                  "a;",
                  ";",
                  " ;a",
                  "dddd;a",
                  "NA;a",
                  "ccc;a;a;a;a;a;a;a;a;a;a",
                  "true;no")),
          new Theme(
              List.of(
                  "date",
                  "date",
                  "timestamp",
                  "timestamptz",
                  "text",
                  "date, parse: dd/MM/yyyy",
                  "date, parse: [dd/MM/yyyy, iso]",
                  "timestamptz, zone: Europe/Berlin"),
              List.of(
                  "not_null: true",
                  "unique: true",
                  "between: {min: 2026-01-01}",
                  "between: {min: 2026-01-01, strict_min: true}",
                  "between: {min: 2025-01-01, max: 2026-06-01}",
                  "in: [2026-01-01]"),
              List.of(
                  "2026-01-01",
                  "2026-01-02;",
                  "2025-03-01;2025-03-01",
                  "2027-01-01",
                  "2026-01-01T00:00:00Z",
                  "2026-01-01 10:00:00",
                  "01/02/2026",
                  "NA")),
          new Theme(
              List.of(
                  "'struct<a int>'",
                  "'struct<a bigint>'",
                  "'struct<a int, b text>'",
                  "'struct<b text, a bigint>'",
                  "'struct<a list<int>>'",
                  "'list<int>'",
                  "'list<bigint>'",
                  "text"),
              List.of("not_null: true"),
              List.of(
                  "{\"a\":1}",
                  "{\"a\":3000000000}",
                  "{\"a\":1,\"b\":\"x\"}",
                  "{\"a\":[1]}",
                  "{};",
                  "[1,2]",
                  "[3000000000]")));

  private static final List<String> OPTIONS =
      List.of(
          "",
          "",
          "",
          "",
          "",
          ", on_fail: warn",
          ", on_fail: quarantine",
          ", on_fail: quarantine, max_failures: 1",
          ", mostly: 0.5",
          ", mostly: 0.9",
          ", max_failures: 1",
          ", where: id > 1");
  private static final List<String> KEYS =
      List.of(
          "",
          "",
          "",
          "",
          "extra_columns: ignore",
          "extra_columns: keep",
          "missing: [NA]",
          "max_invalid: 1",
          "max_invalid: 50%",
          "key: v",
          "key: [id, v]",
          "key: v\nload: merge",
          "checks: [{row_count: {min: 2}}]");
  private static final List<String> OTHER_COLUMNS =
      List.of(
          "",
          "",
          "",
          "",
          "",
          "",
          "  w: text\n",
          "  w: {type: text, optional: true}\n",
          "  u: {type: text, aliases: [w]}\n",
          "  u: {type: text, aliases: [w], optional: true, checks: [is_null]}\n",
          "  w: {type: text, missing: [x], checks: [not_null]}\n",
          "  w: {type: text, checks: [not_null]}\n",
          "  z: {type: bigint, compute: id + 1}\n");

  @Property(tries = 1, seed = "9", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  void aCompatibleContractLoadsAllThatTheOtherDid(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int compared = 0;
    try (EngineSession session =
            new EngineSettings(null, 0, Progress.NONE).open(Scratch::temporary);
        Scratch scratch = Scratch.temporary()) {
      Map<Theme, List<Path>> files = new HashMap<>();
      for (Theme theme : THEMES) {
        files.put(theme, deliveries(theme, Files.createDirectory(scratch.newFile("data"))));
        Choice varied = theme.checks().size() > 1 ? Choice.CHECK : Choice.TYPE;
        compared +=
            compare(
                session,
                versions(theme, varied, options -> options.get(0)),
                files.get(theme),
                random);
      }

      for (int family = 0; family < FAMILIES; family++) {
        Theme theme = pick(THEMES.subList(0, 3), random);
        Choice varied = Choice.values()[family % Choice.values().length];
        compared +=
            compare(
                session,
                versions(theme, varied, options -> pick(options, random)),
                files.get(theme),
                random);
      }
    }
    assertThat(compared).as("deliveries held to a verdict of compatible").isGreaterThan(100);
  }

  @Property(tries = 1, seed = "9", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void thatHoldsForEveryPairOfTypesAndOfShapingKeys(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int compared = 0;
    try (EngineSession session =
            new EngineSettings(null, 0, Progress.NONE).open(Scratch::temporary);
        Scratch scratch = Scratch.temporary()) {
      for (Theme theme : THEMES.subList(0, 3)) {
        List<Path> files = deliveries(theme, Files.createDirectory(scratch.newFile("data")));
        for (Choice varied : List.of(Choice.TYPE, Choice.OTHER_COLUMN)) {
          compared +=
              compare(session, versions(theme, varied, options -> options.get(0)), files, random);
        }
      }
    }
    assertThat(compared).as("deliveries held to a verdict of compatible").isGreaterThan(100);
  }

  private static int compare(
      EngineSession session, List<Contract> versions, List<Path> files, Random random)
      throws IOException {
    IdentityHashMap<Contract, List<Verdict>> verdicts = new IdentityHashMap<>();
    versions.forEach(version -> verdicts.put(version, check(session, version, files)));
    int compared = 0;
    for (Contract old : versions) {
      for (Contract next : versions) {
        CompatibilityLevel direction = ContractComparison.of(old, next).direction();
        String both = old.definition() + "---\n" + next.definition();
        assertThat(ContractComparison.of(next, old).direction().meets(CompatibilityLevel.FORWARD))
            .as(both)
            .isEqualTo(direction.meets(CompatibilityLevel.BACKWARD));
        for (int i = 0; i < files.size(); i++) {
          if (!old.definition().equals(next.definition())
              && direction.meets(CompatibilityLevel.BACKWARD)
              && loadsAll(verdicts.get(old).get(i))) {
            assertThat(loadsAll(verdicts.get(next).get(i)))
                .as("%s---%n%s%s", both, Files.readString(files.get(i)), verdicts.get(next).get(i))
                .isTrue();
            compared++;
          }
        }
      }
    }
    Contract exported = pick(versions, random);
    String odcs = ExportedContract.of(exported, "odcs").text();
    assertThat(
            outcomes(
                check(
                    session,
                    new OdcsFormat()
                        .read(
                            YamlParser.parse(odcs, "odcs"),
                            odcs,
                            "t",
                            Map.of(),
                            CheckRegistry.types(),
                            note -> {}),
                    files)))
        .as(exported.definition() + odcs)
        .isEqualTo(outcomes(verdicts.get(exported)));
    return compared;
  }

  private static List<Verdict> check(EngineSession session, Contract contract, List<Path> files) {
    return files.stream()
        .map(file -> FileCheck.run(session, file.toString(), contract, Tables.NONE))
        .toList();
  }

  private static List<String> outcomes(List<Verdict> verdicts) {
    return verdicts.stream().map(verdict -> verdict.exitCode() + " " + verdict.rejected()).toList();
  }

  private static boolean loadsAll(Verdict verdict) {
    return verdict.exitCode() == ExitCode.PASSED && verdict.rejected() == 0;
  }

  /** A contract for each option of one choice; {@code fixed} makes the other choices. */
  private static List<Contract> versions(
      Theme theme, Choice varied, Function<List<String>, String> fixed) {
    List<List<String>> choices =
        List.of(
            KEYS,
            theme.types(),
            OPTIONS,
            theme.checks(),
            OTHER_COLUMNS,
            List.of("", "", ", {not_null: true}"));
    String[] chosen = choices.stream().map(fixed).toArray(String[]::new);
    List<Contract> versions = new ArrayList<>();
    int index = List.of(Choice.values()).indexOf(varied);
    for (String option : new LinkedHashSet<>(choices.get(index))) {
      chosen[index] = option;
      String yaml =
          "%s\ncolumns:\n  id: int\n  v: {type: %s, checks: [{%s%s}%s]}\n%s"
              .formatted(chosen[0], chosen[1], chosen[3], chosen[2], chosen[5], chosen[4]);
      versions.add(ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml));
    }
    return versions;
  }

  private static List<Path> deliveries(Theme theme, Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    for (int i = 0; i <= theme.deliveries().size(); i++) {
      boolean hasOther = i == theme.deliveries().size();
      StringBuilder csv = new StringBuilder(hasOther ? "id,v,w\n" : "id,v\n");
      int id = 0;
      for (String value : theme.deliveries().get(hasOther ? 0 : i).split(";", -1)) {
        csv.append(++id + ",\"" + value.replace("\"", "\"\"") + (hasOther ? "\",x\n" : "\"\n"));
      }
      files.add(Files.writeString(folder.resolve(i + ".csv"), csv));
    }
    return files;
  }

  private static <T> T pick(List<T> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
