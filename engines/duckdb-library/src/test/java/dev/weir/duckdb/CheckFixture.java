package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Relation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Runs many contracts on one engine. Data is CSV with a semicolon for each line break, or a SELECT
 * whose rows become a Parquet file.
 */
final class CheckFixture implements AutoCloseable {
  private final EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);

  /** The result of one entry of {@code checks}; the table {@code other} is optional. */
  CheckResult check(String entry, String data, String... other) {
    return only(run(CsvCheckFixture.contractOf(entry), data, other));
  }

  Verdict run(String contract, String data, String... other) {
    return run(CsvCheckFixture.read(contract), data, other);
  }

  Verdict run(Contract contract, String data, String... other) {
    Map<String, String> files =
        other.length == 0 ? Map.of() : Map.of("other", save(other[0]).toString());
    return run(contract, data, FileCheck.withFiles(session, files, Tables.NONE));
  }

  Verdict run(Contract contract, String data, Tables others) {
    return FileCheck.run(session, save(data).toString(), contract, others);
  }

  /** Judges a delivery to a table that has rows already. */
  Verdict after(String published, String contract, String data) {
    Contract read = CsvCheckFixture.read(contract);
    Gate gate = new Gate(session, read);
    return gate.conclude(
        gate.screen(batch(read, data), batch(read, published).data(), Tables.NONE),
        Tables.NONE,
        check -> true);
  }

  Dataset table(String contract, String data) {
    return batch(CsvCheckFixture.read(contract), data).data();
  }

  private Batch batch(Contract contract, String data) {
    Path file = save(data);
    return new BatchReader(session, contract).read(List.of(new DataFile(file, file.toString())));
  }

  private Path save(String data) {
    if (data.startsWith("select ")) {
      return session.writer().writeWorkingFile(new Relation.UserQuery(data)).path();
    }
    try {
      return Files.writeString(session.scratch().newFile(".csv"), data.replace(';', '\n') + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static CheckResult only(Verdict verdict) {
    assertThat(verdict.checks()).hasSize(1);
    return verdict.checks().get(0);
  }

  static CheckResult named(Verdict verdict, String name) {
    List<CheckResult> found =
        verdict.checks().stream().filter(check -> check.name().equals(name)).toList();
    assertThat(found).as("%s in %s", name, verdict).hasSize(1);
    return found.get(0);
  }

  static List<Integer> lines(CheckResult result) {
    return result.samples().stream().map(Sample::line).map(Long::intValue).toList();
  }

  /** Asserts the counts, and that exactly these lines failed. */
  static void assertRows(CheckResult result, int total, int skipped, Integer... failing) {
    assertThat(result.rows())
        .as(result.toString())
        .isEqualTo(new RowCounts(total, skipped, failing.length));
    assertThat(lines(result)).containsExactly(failing);
  }

  static void assertValue(CheckResult result, Status status, String observed) {
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(plain(result.observed())).isEqualTo(observed);
  }

  /** By label: whether the group passed, and its value or its failed and judged rows. */
  static Map<String, String> groups(CheckResult result) {
    Function<GroupResult, String> found =
        group ->
            group.rows() == null
                ? plain(group.observed())
                : group.rows().failed() + "/" + group.rows().judged();
    Map<String, String> groups = new LinkedHashMap<>();
    for (GroupResult group : result.groups()) {
      String label = String.join(",", group.key().values().stream().map(String::valueOf).toList());
      assertThat(groups.put(label, (group.passed() ? "ok " : "bad ") + found.apply(group)))
          .isNull();
    }
    assertThat(groups).as(result.toString()).isNotEmpty();
    return groups;
  }

  private static String plain(Object value) {
    return value instanceof Map<?, ?> sides
        ? sides.get("self") + " vs " + sides.get("other")
        : String.valueOf(value);
  }

  @Override
  public void close() {
    session.close();
  }
}
