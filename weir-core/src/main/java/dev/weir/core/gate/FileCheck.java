package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.Format;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.PipedInput;
import dev.weir.core.input.S3Downloads;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks files without loading them, and gives the verdict that a run would give a first delivery.
 */
public final class FileCheck {
  private FileCheck() {}

  /** Checks a file, a folder or a glob, relative to the current folder, or a pipe. */
  public static Verdict run(EngineSession session, String data, Contract contract, Tables others) {
    return run(session, data, InputHints.NONE, contract, others);
  }

  public static Verdict run(
      EngineSession session, String data, InputHints hints, Contract contract, Tables others) {
    requireChecks(contract);
    List<DataFile> files = find(session, data, hints);
    Verdict verdict =
        DamagedPages.judge(session, contract, files, judge(session, files, contract, others));
    return verdict.edits().isEmpty() || SuiteReader.isOwn(contract)
        ? verdict
        : verdict.map(CheckResult::withoutEdits);
  }

  private static Verdict judge(
      EngineSession session, List<DataFile> files, Contract contract, Tables others) {
    try {
      return new Gate(session, contract)
          .judge(new BatchReader(session, contract).read(files), others);
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.INVALID && !(e instanceof EngineException)) {
        throw e;
      }
      return Gate.stopped(e, contract);
    }
  }

  public static void requireChecks(Contract contract) {
    if (contract.checks().isEmpty() && contract.columns().isEmpty()) {
      throw WeirException.invalid(
          "The suite '" + contract.table() + "' has no checks, so nothing could fail. Add some.");
    }
  }

  /** Adds tables read from files, each when it is first needed, to others. */
  public static Tables withFiles(EngineSession session, Map<String, String> files, Tables others) {
    return withFiles(session, files, Contract.of("", List.of()), others);
  }

  static Tables withFiles(
      EngineSession session, Map<String, String> files, Contract suite, Tables others) {
    return others.with(
        Tables.lazy(
            files.keySet(),
            name -> {
              Batch batch =
                  new BatchReader(session, Contract.of(name, List.of()).inheriting(suite.hidden()))
                      .read(find(session, requireNonNull(files.get(name)), InputHints.NONE));
              if (batch.invalid() > 0) {
                throw WeirException.couldNotRun(
                    "%s has %s, so it cannot stand for %s.",
                    files.get(name), Plural.of(batch.invalid(), "malformed record"), name);
              }
              return Optional.of(batch.data());
            }));
  }

  /** Returns the files that a command line names. A pipe is drained into one. */
  public static List<DataFile> find(EngineSession session, String data, InputHints hints) {
    String format = hints.format();
    if (format != null && !Format.allExtensions().contains(format)) {
      throw WeirException.invalid(
          "There is no format '%s'. Give one of: %s. Compression is found without help.",
          format, Names.list(Format.allExtensions()));
    }
    List<DataFile> files =
        PipedInput.isPipe(data) ? List.of(PipedInput.drain(data, session)) : find(session, data);
    return Lists.map(files, file -> file.with(hints));
  }

  private static List<DataFile> find(EngineSession session, String data) {
    List<DataFile> files =
        ObjectStore.isRemote(data)
            ? S3Downloads.of(data, session)
            : new FilePattern(data).find(Path.of(""), null);
    if (files.isEmpty()) {
      throw WeirException.invalid(
          "There is no file at "
              + data
              + ". Give the path of a file or a folder, or a pattern in quotes.");
    }
    return Lists.map(files, file -> FolderColumns.found(file, data));
  }
}
