package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.Printable;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.settings.Settings;
import dev.weir.report.docs.DataDocsUpdater;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@code weir docs}, which writes the Data Docs anew. */
@Command(
    description = "Write all pages of the Data Docs anew, with column profiles of whole tables.",
    footer = {
      "",
      "Examples:",
      "  weir docs --open",
      "  weir docs --publish s3://reports/shop",
      "",
      "Every run keeps the site current, with profiles from samples."
    })
final class DocsCommand implements Subcommand {
  @Option(
      names = "--open",
      description = "Show the site in BROWSER, or else in the default browser.")
  boolean open;

  @Option(
      names = "--publish",
      paramLabel = "PLACE",
      description = "Also copy it to a folder, or to s3://bucket/prefix.")
  @Nullable String publish;

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    List<String> copies = docs.rebuild(WeirCommand.option("--publish", publish));
    weir.print(
        () -> new TreeMap<>(Map.of("index", docs.path().toString(), "published", copies)),
        style ->
            "Data Docs: "
                + Printable.of(docs.path().toString())
                + "\n"
                + copies.stream()
                    .map(copy -> "Published: " + Printable.of(copy) + "\n")
                    .collect(Collectors.joining()));
    if (open) {
      show(docs.path(), settings.environment());
    }
    return ExitCode.PASSED;
  }

  private static void show(Path page, Environment environment) {
    String browser =
        environment
            .get("BROWSER")
            .filter(name -> !name.isEmpty())
            .orElse(System.getProperty("os.name", "").startsWith("Mac") ? "open" : "xdg-open");
    try {
      new ProcessBuilder(browser, page.toUri().toString())
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.INHERIT)
          .start();
    } catch (IOException e) {
      throw WeirException.couldNotRun(
          "Cannot start %s. Set BROWSER to your browser's program, or open %s yourself.",
          browser, page);
    }
  }
}
