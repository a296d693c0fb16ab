package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Settings;
import dev.weir.report.Commands;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Start a project, with two contracts and a delivery to try them on.",
    footer = {"", "Examples:", "  weir init demo", "  weir run -C demo"})
final class InitCommand implements Subcommand {
  private static final List<String> FILES =
      List.of(
          Settings.FILE,
          "tables/orders.yml",
          "tables/daily_sales.yml",
          "inbox/2026-01-01/orders.csv");

  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Default: the current folder.")
  Path target = Path.of("");

  @Override
  public ExitCode run(Weir weir) {
    Path folder = weir.folder().resolve(target);
    FILES.stream()
        .map(folder::resolve)
        .filter(Files::exists)
        .findFirst()
        .ifPresent(
            file -> {
              throw WeirException.invalid(
                  file
                      + " exists already, and weir init overwrites nothing. Name an empty or new"
                      + " folder.");
            });
    try {
      for (String name : FILES) {
        write(name, folder.resolve(name));
      }
      if (!Files.exists(folder.resolve(".gitignore"))) {
        Files.writeString(folder.resolve(".gitignore"), "lake/\n");
      }
    } catch (IOException e) {
      throw WeirException.cannot("write the project", e);
    }
    String run =
        folder.toString().isEmpty()
            ? "weir run"
            : "weir run -C " + Commands.word(folder.toString());
    weir.print(
        () ->
            new TreeMap<>(
                Map.of("project", folder.toAbsolutePath().normalize().toString(), "files", FILES)),
        style ->
            FILES.stream()
                    .map(name -> "created " + folder.resolve(name) + "\n")
                    .collect(Collectors.joining())
                + "\nNext: "
                + run
                + "\n");
    return ExitCode.PASSED;
  }

  private static void write(String name, Path file) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    try (InputStream template =
        requireNonNull(InitCommand.class.getResourceAsStream("starter/" + name))) {
      Files.copy(template, file);
    }
    // It is complete, so the first run need not wait for it to be still.
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofMinutes(1))));
  }
}
