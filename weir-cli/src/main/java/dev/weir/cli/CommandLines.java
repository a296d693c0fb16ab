package dev.weir.cli;

import dev.weir.core.Names;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The subcommands, and what to say when a command line is wrong. */
final class CommandLines {
  /** In the order of the help. The switch in {@link #create} does not compile without each. */
  private enum Name {
    INIT,
    CHECK,
    PROFILE,
    DIFF,
    CONTRACT,
    RESOLVE,
    RUN,
    STATUS,
    SQL,
    ROWS,
    REPLAY,
    SKIP,
    ROLLBACK,
    DOCS,
    CLEAN,
    RELOCATE,
    COMPLETION
  }

  private static final List<String> NAMES =
      Stream.of(Name.values()).map(name -> name.name().toLowerCase(Locale.ROOT)).toList();

  private CommandLines() {}

  /** Reading a subcommand's annotations takes milliseconds, so only the one called is read. */
  static CommandLine commandLine(Main weir, String[] args) {
    CommandLine line = new CommandLine(weir);
    (args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES)
        .forEach(name -> line.addSubcommand(name, create(name)));
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
  }

  private static Subcommand create(String name) {
    return switch (Name.valueOf(name.toUpperCase(Locale.ROOT))) {
      case DOCS -> new DocsCommand();
      case INIT -> new InitCommand();
      case CHECK -> new CheckCommand();
      case PROFILE -> new ProfileCommand();
      case DIFF -> new DiffCommand();
      case RESOLVE -> new ResolveCommand();
      case CONTRACT -> new ContractCommand();
      case RUN -> new RunCommand();
      case STATUS -> new StatusCommand();
      case SQL -> new SqlCommand();
      case ROWS -> new RowsCommand();
      case CLEAN -> new CleanCommand();
      case RELOCATE -> new RelocateCommand();
      case ROLLBACK -> new RollbackCommand();
      case REPLAY -> new ReplayCommand();
      case SKIP -> new SkipCommand();
      case COMPLETION -> new CompletionCommand();
    };
  }

  static String explain(ParameterException e) {
    CommandLine.Model.CommandSpec command = e.getCommandLine().getCommandSpec();
    String help = "See: " + command.qualifiedName() + " --help";
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      if (word.startsWith("-")) {
        return "Unknown option '"
            + word
            + "'. "
            + Names.suggest(word, command.optionsMap().keySet())
            + " "
            + help;
      }
      return command.parent() == null || !command.subcommands().isEmpty()
          ? "Unknown command '"
              + word
              + "'. "
              + Names.suggest(
                  word, command.parent() == null ? NAMES : command.subcommands().keySet())
              + " "
              + help
          : "Unexpected argument '"
              + word
              + "'. Put a query or a pattern in quotes, and name a project with -C. "
              + help;
    }
    return e.getMessage() + ". " + help;
  }
}
