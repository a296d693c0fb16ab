package dev.weir.core.settings;

import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.builtin.SqlTemplateChecks;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.macro.Macros;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Holds what a project's {@code weir.yml} defines for all of its contracts. */
public record Definitions(Map<String, CheckType> checkTypes, Macros macros) {
  /** Returns what a contract has outside any project. */
  public static Definitions builtIn() {
    return new Definitions(CheckRegistry.types(), Macros.NONE);
  }

  public static Definitions of(Node settings) {
    Macros macros = Macros.read(settings.get("macros"));
    return new Definitions(
        SqlTemplateChecks.addTo(CheckRegistry.types(), settings.get("define"), macros), macros);
  }

  /** Reads those of a project, if it has a {@code weir.yml}. Its other settings are not needed. */
  public static Optional<Definitions> in(Path project, Environment environment) {
    return Optional.of(project.resolve(Settings.FILE))
        .filter(Files::exists)
        .map(
            file ->
                YamlParser.parseSettings(ConfigFile.read(file, file.toString()), file.toString()))
        .map(root -> of(VariableExpansion.inSettings(root, environment)));
  }
}
