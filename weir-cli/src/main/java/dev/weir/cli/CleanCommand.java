package dev.weir.cli;

import static dev.weir.cli.WeirCommand.option;

import dev.weir.core.ExitCode;
import dev.weir.core.Plural;
import dev.weir.core.settings.Settings;
import dev.weir.lake.upkeep.Cleanup;
import dev.weir.lake.upkeep.RetentionPolicy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@code weir clean}, which expires old releases. */
@Command(
    description = "Expire old releases, and delete the files that no kept release needs.",
    footer = {
      "",
      "Examples:",
      "  weir clean --dry-run",
      "  weir clean --keep 3 --older-than 12h",
      "",
      "Without either option, 'retention' in weir.yml decides. By default the last 10",
      "releases stay, with all that were current in the last 7 days. Raw copies stay."
    })
final class CleanCommand implements Subcommand {
  @Option(names = "--keep", paramLabel = "N", description = "Keep the last N releases.")
  @Nullable String keep;

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      description = "Keep the releases that were current within this time, such as 30d.")
  @Nullable String olderThan;

  @Option(names = "--dry-run", description = "Only say what would go.")
  boolean dryRun;

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    RetentionPolicy retention =
        RetentionPolicy.of(settings, option("--keep", keep), option("--older-than", olderThan));
    Cleanup.Result result = Cleanup.execute(settings, retention, dryRun);
    weir.print(() -> result, style -> text(result));
    return ExitCode.PASSED;
  }

  private static String text(Cleanup.Result result) {
    return (result.dryRun()
            ? "Would expire %s and delete %s (%s). Would keep %s.\n"
            : "Expired %s and deleted %s (%s). Kept %s.\n")
        .formatted(
            Plural.of(result.expired(), "release"),
            Plural.of(result.files(), "file"),
            Plural.of(result.bytes(), "byte"),
            releases(result.kept(), result.oldestRelease(), result.latestRelease()));
  }

  private static String releases(long count, long first, long last) {
    if (count <= 1) {
      return count == 0 ? "no release" : "release " + first;
    }
    return (count > last - first ? "" : Plural.number(count) + " of ")
        + "releases "
        + first
        + " to "
        + last;
  }
}
