package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Groups the subcommands of {@code weir contract}. */
@Command(
    description = "Compare two versions of a contract, or write one in another language.",
    subcommands = {CompatCommand.class, ExportCommand.class})
final class ContractCommand implements Subcommand {
  @Override
  public ExitCode run(WeirCommand weir) {
    throw WeirException.invalid(
        "Say what to do: weir contract compat OLD NEW, or weir contract export CONTRACT --format"
            + " FORMAT. See: weir contract --help");
  }

  /** Returns the file of an argument that names a contract's file, or a table of the project. */
  static Path fileOf(String name, @Nullable Settings project) {
    if (project == null || Files.isRegularFile(Path.of(name)) || name.matches(".*[./].*")) {
      return Path.of(name);
    }
    Path here = Path.of("").toAbsolutePath();
    return Lists.find(ContractFiles.of(project), file -> ContractReader.tableOf(file).equals(name))
        .map(file -> file.startsWith(here) ? here.relativize(file) : file)
        .orElseThrow(
            () ->
                WeirException.invalid(
                    "There is no file or table '"
                        + name
                        + "'. "
                        + Names.suggest(name, Project.tableNames(project))));
  }
}
