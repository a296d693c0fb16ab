package dev.weir.cli;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.FileNames;
import dev.weir.core.sensitivity.Sensitivity;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.inspect.TableLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The project that a command may run in. Inside one, an argument may name a table as well as files.
 *
 * @param settings null outside a project
 */
record ProjectOrFiles(WeirCommand weir, @Nullable Settings settings) {
  static ProjectOrFiles of(WeirCommand weir) {
    boolean inProject =
        weir.project != null || weir.lake != null || Files.exists(Path.of(Settings.FILE));
    return new ProjectOrFiles(weir, inProject ? weir.settings() : null);
  }

  Definitions definitionsFor(Path contract) {
    return ContractFiles.definitionsFor(contract, settings, weir.environment());
  }

  Tables publishedTables() {
    return settings == null ? Tables.NONE : TableLookup.all(settings);
  }

  EngineSession open() {
    return (settings == null ? weir.engineSettings() : settings.engine()).open(Scratch::temporary);
  }

  /**
   * Returns what the project hides, which stays hidden in files that may be its deliveries or
   * exports.
   */
  Sensitivity sensitivity() {
    if (settings == null) {
      return new Sensitivity(SensitivityMemory.EMPTY);
    }
    try {
      return TableLookup.sensitivity(settings);
    } catch (WeirException e) {
      // A file can be judged without the project, but nothing then tells which values may be shown.
      return Sensitivity.unknown(
          "the project cannot tell what is sensitive ("
              + e.finding().lines().findFirst().orElse("")
              + ")");
    }
  }

  /** Marks the sensitive columns of a file. */
  UnaryOperator<Dataset> hiding(String file) {
    Sensitivity sensitivity = sensitivity();
    return rows -> sensitivity.applyTo(file, rows);
  }

  Optional<Dataset> table(String name) {
    return settings == null || FileNames.path(name).filter(Files::isRegularFile).isPresent()
        ? Optional.empty()
        : TableLookup.find(settings, name);
  }
}
