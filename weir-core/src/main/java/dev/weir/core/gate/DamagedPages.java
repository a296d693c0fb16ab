package dev.weir.core.gate;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.List;

/**
 * Finds out whether a query failed because a Parquet file is damaged. The checks are the first to
 * read its pages, and they read other tables too, so the file must be read once more on its own.
 */
public final class DamagedPages {
  private DamagedPages() {}

  /** Returns a verdict that names the damaged file, or the same verdict if none is damaged. */
  public static Verdict judge(
      EngineSession session, Contract contract, List<DataFile> files, Verdict verdict) {
    if (verdict.exitCode() != ExitCode.COULD_NOT_RUN) {
      return verdict;
    }
    for (DataFile file : files) {
      try {
        List<DataFile> plain = Unpacker.plain(List.of(file), session, note -> {});
        Format format = Format.ofAll(plain);
        if (format.isReadByEngine()) {
          Records records = format.read(plain, ReadOptions.NONE, session);
          var unused = session.materialize(records.rows());
        }
      } catch (WeirException e) {
        if (e instanceof EngineException failure && failure.fault() == EngineException.Fault.DATA) {
          return Gate.quoting(
              Verdict.stopped(
                  Status.FAILED,
                  file.name()
                      + " cannot be read to its end: "
                      + e.finding().replace(file.path().toAbsolutePath().toString(), file.name())),
              List.of(contract));
        }
      }
    }
    return verdict;
  }
}
