package dev.weir.cli;

import dev.weir.core.ExitCode;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Print the script that completes commands and options in Bash and zsh.",
    footer = {"", "Examples:", "  weir completion > weir.bash"})
final class CompletionCommand implements Subcommand {
  @Override
  public ExitCode run(Main weir) {
    String script = AutoComplete.bash("weir", CommandLines.commandLine(weir, new String[0]));
    weir.print(() -> script, style -> script);
    return ExitCode.PASSED;
  }

  @Override
  public boolean isAlwaysEmbedded() {
    return true;
  }
}
