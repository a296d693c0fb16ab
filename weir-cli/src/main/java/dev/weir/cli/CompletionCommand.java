package dev.weir.cli;

import dev.weir.core.ExitCode;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Runs {@code weir completion}, which prints a script for the shell. */
@Command(
    description = "Print the script that completes commands and options in Bash and zsh.",
    footer = {"", "Examples:", "  weir completion > weir.bash"})
final class CompletionCommand implements Subcommand {
  @Override
  public ExitCode run(WeirCommand weir) {
    String script = AutoComplete.bash("weir", CommandLines.parser(weir));
    weir.print(() -> script, style -> script);
    return ExitCode.PASSED;
  }

  @Override
  public boolean isAlwaysEmbedded() {
    return true;
  }
}
