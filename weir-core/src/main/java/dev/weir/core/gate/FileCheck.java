package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Workbench;
import dev.weir.core.result.Verdict;
import dev.weir.core.source.DataFile;
import dev.weir.core.source.FilePattern;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks files without loading them, and gives the verdict that a run would give a first delivery.
 */
public final class FileCheck {
  private FileCheck() {}

  /** Checks a file, a folder or a glob, relative to the current folder. */
  public static Verdict run(Workbench bench, String data, Contract contract, Tables others) {
    if (contract.checks().isEmpty() && contract.columns().isEmpty()) {
      throw WeirException.invalid(
          "The suite '" + contract.table() + "' has no checks, so nothing could fail. Add some.");
    }
    List<DataFile> files = find(data);
    try {
      return new Gate(bench, contract).judge(new Intake(bench, contract).read(files), others);
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.INVALID && !(e instanceof EngineException)) {
        throw e;
      }
      return Gate.stopped(e, contract);
    }
  }

  /** Adds tables read from files, each when it is first needed, to others. */
  public static Tables withFiles(Workbench bench, Map<String, String> files, Tables others) {
    return others.with(
        Tables.lazy(
            files.keySet(),
            name -> {
              Batch batch =
                  new Intake(bench, Contract.of(name, List.of()))
                      .read(find(requireNonNull(files.get(name))));
              if (batch.invalid() > 0) {
                throw WeirException.couldNotRun(
                    files.get(name)
                        + " has "
                        + Plural.of(batch.invalid(), "malformed record")
                        + ", so it cannot stand for "
                        + name
                        + ".");
              }
              return Optional.of(batch.data());
            }));
  }

  private static List<DataFile> find(String data) {
    List<DataFile> files = new FilePattern(data).find(Path.of(""), null);
    if (files.isEmpty()) {
      throw WeirException.invalid(
          "There is no file at "
              + data
              + ". Give the path of a file or a folder, or a pattern in quotes.");
    }
    return files;
  }
}
