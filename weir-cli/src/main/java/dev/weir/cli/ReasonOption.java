package dev.weir.cli;

import picocli.CommandLine.Option;

/** The {@code --reason} option of the commands whose decision goes on record. */
final class ReasonOption {
  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for quality.decisions and the Data Docs.")
  String text = "";
}
