package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.analysis.profile.ProjectDraft;
import dev.weir.core.AtomicFiles;
import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.settings.Settings;
import dev.weir.report.ShellCommands;
import dev.weir.report.text.ProfileText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
  private static final List<String> STARTER =
      List.of(
          Settings.FILE,
          "tables/orders.yml",
          "tables/daily_sales.yml",
          "inbox/2026-01-01/orders.csv");

  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Default: the current folder.")
  Path target = Path.of("");

  @Option(
      names = "--example",
      description = "Write the example project, even if the folder has data.")
  boolean example;

  @Override
  public ExitCode run(Main weir) {
    Path folder = weir.folder().resolve(target);
    refuseExisting(folder, List.of(Settings.FILE));
    List<DataFile> data = example ? List.of() : ProjectDraft.dataIn(folder);
    ProjectDraft draft = data.isEmpty() ? null : draft(weir, data);
    Map<String, String> files = new LinkedHashMap<>();
    (draft == null ? STARTER : List.of(Settings.FILE))
        .forEach(name -> files.put(name, starter(name)));
    if (draft != null) {
      draft
          .tables()
          .forEach(
              table -> files.put(Settings.TABLES + "/" + table.table() + ".yml", table.contract()));
    }
    refuseExisting(folder, files.keySet());
    files.forEach((name, text) -> write(folder.resolve(name), text));
    if (!Files.exists(folder.resolve(".gitignore"))) {
      write(folder.resolve(".gitignore"), "lake/\n");
    }
    String run =
        folder.toString().isEmpty()
            ? "weir run"
            : "weir run -C " + ShellCommands.word(folder.toString());
    weir.print(
        () ->
            new TreeMap<>(
                Map.of(
                    "project",
                    folder.toAbsolutePath().normalize().toString(),
                    "files",
                    files.keySet())),
        style ->
            (draft == null ? "" : ProfileText.of(draft.tables(), style) + "\n")
                + files.keySet().stream()
                    .map(name -> "created " + folder.resolve(name) + "\n")
                    .collect(Collectors.joining())
                + (draft == null ? "\nNext: " : "\nNext: review the contracts, and then: ")
                + run
                + "\n");
    return ExitCode.PASSED;
  }

  private static ProjectDraft draft(Main weir, List<DataFile> data) {
    try (EngineSession bench = weir.engineSettings().open(Scratch::temporary)) {
      ProjectDraft draft = ProjectDraft.of(bench, data);
      draft.skipped().forEach(weir::warn);
      if (draft.tables().isEmpty()) {
        throw WeirException.badData(
            "None of the folder's files could be read as a table. For an example project, add"
                + " --example.");
      }
      return draft;
    }
  }

  private static void refuseExisting(Path folder, Collection<String> names) {
    for (String name : names) {
      if (Files.exists(folder.resolve(name))) {
        throw WeirException.invalid(
            folder.resolve(name)
                + " exists already, and weir init overwrites nothing. Name an empty or new"
                + " folder.");
      }
    }
  }

  private static String starter(String name) {
    try (InputStream template =
        requireNonNull(InitCommand.class.getResourceAsStream("starter/" + name))) {
      return new String(template.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw WeirException.cannot("read the example project", e);
    }
  }

  private static void write(Path file, String text) {
    AtomicFiles.write(file, text);
    try {
      // It is complete, so the first run need not wait for it to be still.
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofMinutes(1))));
    } catch (IOException e) {
      throw WeirException.cannot("write the project", e);
    }
  }
}
