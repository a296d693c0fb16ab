package dev.weir.testkit;

import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets the kit run checks on an engine. The engine's test class implements {@link ExamplesKit},
 * {@link DifferentialKit} and {@link SharedKits}, which compare its verdicts with DuckDB's.
 */
public interface EngineUnderTest {
  /**
   * Judges a CSV or Parquet file, as {@code weir check} would.
   *
   * @param others the files of the other tables that checks read, by name
   */
  Verdict check(Path data, Contract contract, Map<String, Path> others);

  /** Judges files on a session's engine, which is all that most engines need to do. */
  static Verdict checkFiles(
      EngineSession session, Path data, Contract contract, Map<String, Path> others) {
    Map<String, String> files = new HashMap<>();
    others.forEach((name, file) -> files.put(name, file.toString()));
    return FileCheck.run(
        session, data.toString(), contract, FileCheck.withFiles(session, files, Tables.NONE));
  }
}
