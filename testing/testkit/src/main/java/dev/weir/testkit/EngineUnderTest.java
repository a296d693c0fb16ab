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
 * What an engine's test class supplies. It then implements {@link ExamplesKit}, {@link
 * DifferentialKit} and {@link SharedKits}, which compare its verdicts with the embedded engine's.
 */
public interface EngineUnderTest {
  /**
   * Judges a CSV or Parquet file, as {@code weir check} would.
   *
   * @param others the files of the other tables that checks read, by name
   */
  Verdict check(Path data, Contract contract, Map<String, Path> others);

  /** Judges files on the engine of a workbench, which is all that most engines need to do. */
  static Verdict checkFiles(
      EngineSession bench, Path data, Contract contract, Map<String, Path> others) {
    Map<String, String> files = new HashMap<>();
    others.forEach((name, file) -> files.put(name, file.toString()));
    return FileCheck.run(
        bench, data.toString(), contract, FileCheck.withFiles(bench, files, Tables.NONE));
  }
}
