package dev.weir.duckdb;

import dev.weir.core.Scratch;
import dev.weir.core.check.Tables;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;

/** Runs one check on CSV text, as {@code weir check} would. */
final class CsvCheckFixture implements AutoCloseable {
  private final EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);

  /** The text of a contract that has this one entry in its top-level {@code checks}. */
  static String contractOf(String entry) {
    return "checks:\n  - " + entry.strip().replace("\n", "\n    ") + "\n";
  }

  static Contract read(String contract) {
    return ContractReader.read("data", YamlParser.parse(contract, "data.yml"), contract);
  }

  /** Judges CSV text; {@code other} is the table of that name, or empty. */
  Verdict run(Contract contract, String csv, String other) {
    Map<String, String> files = other.isEmpty() ? Map.of() : Map.of("other", save(other));
    return FileCheck.run(
        session, save(csv), contract, FileCheck.withFiles(session, files, Tables.NONE));
  }

  private String save(String csv) {
    try {
      return Files.writeString(session.scratch().newFile(".csv"), csv + "\n").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
