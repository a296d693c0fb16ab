package dev.weir.cli;

import dev.weir.analysis.profile.NewProject;
import dev.weir.core.ExitCode;
import dev.weir.core.settings.Invocation;
import dev.weir.report.text.ProfileText;
import dev.weir.report.text.TerminalStyle;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir init}, which starts a project. */
@Command(
    description =
        "Start a project. In a folder of data it drafts a contract for each table; in any other it"
            + " writes two contracts and a delivery to try them on.",
    footer = {
      "",
      "Examples:",
      "  weir init demo && weir run -C demo",
      "  weir init exports && weir run -C exports"
    })
final class InitCommand implements Subcommand {
  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Default: the current folder.")
  Path target = Path.of("");

  @Option(
      names = "--example",
      description = "Write the example project, even if the folder has data.")
  boolean example;

  @Override
  public ExitCode run(WeirCommand weir) {
    Path folder = weir.folder().resolve(target);
    NewProject project = NewProject.create(folder, example, weir.engineSettings(), weir::warn);
    String path = folder.toAbsolutePath().normalize().toString();
    weir.print(
        () -> new TreeMap<>(Map.of("project", path, "files", project.files())),
        style -> text(folder, project, style));
    return ExitCode.PASSED;
  }

  private static String text(Path folder, NewProject project, TerminalStyle style) {
    boolean isExample = project.drafted().isEmpty();
    return (isExample ? "" : ProfileText.of(project.drafted(), style) + "\n")
        + project.files().stream()
            .map(name -> "created " + folder.resolve(name) + "\n")
            .collect(Collectors.joining())
        + (isExample ? "\nNext: weir run" : "\nNext: review the contracts, and then: weir run")
        + (folder.toString().isEmpty() ? "" : " -C " + Invocation.word(folder.toString()))
        + "\n";
  }
}
