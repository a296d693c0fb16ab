package dev.weir.cli;

import dev.weir.core.Names;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Builds the parser with its subcommands, and explains a command line that it refuses. */
final class CommandLines {
  /** The subcommands in the order of the help. Each is named after its class. */
  private static final List<Class<? extends Subcommand>> SUBCOMMANDS =
      List.of(
          InitCommand.class,
          CheckCommand.class,
          ProfileCommand.class,
          DiffCommand.class,
          ContractCommand.class,
          ResolveCommand.class,
          TestCommand.class,
          PlanCommand.class,
          RunCommand.class,
          StatusCommand.class,
          SqlCommand.class,
          RowsCommand.class,
          ReadmitCommand.class,
          ReplayCommand.class,
          AcceptCommand.class,
          SkipCommand.class,
          RollbackCommand.class,
          DropCommand.class,
          EraseCommand.class,
          DocsCommand.class,
          VerifyCommand.class,
          CleanCommand.class,
          RelocateCommand.class,
          CompletionCommand.class);

  private static final List<String> NAMES =
      SUBCOMMANDS.stream()
          .map(type -> type.getSimpleName().replace("Command", "").toLowerCase(Locale.ROOT))
          .toList();

  private CommandLines() {}

  /** Reading a subcommand's annotations takes milliseconds, so only the one called is read. */
  static CommandLine parser(WeirCommand weir, String... args) {
    CommandLine line = new CommandLine(weir);
    (args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES)
        .forEach(name -> line.addSubcommand(name, SUBCOMMANDS.get(NAMES.indexOf(name))));
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
  }

  static String explain(ParameterException e) {
    CommandLine.Model.CommandSpec command = e.getCommandLine().getCommandSpec();
    String problem =
        e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()
            ? explainUnknown(unmatched.getUnmatched().get(0), command)
            : e.getMessage() + ".";
    return problem + " See: " + command.qualifiedName() + " --help";
  }

  private static String explainUnknown(String word, CommandLine.Model.CommandSpec command) {
    if (word.startsWith("-")) {
      return "Unknown option '" + word + "'. " + Names.suggest(word, command.optionsMap().keySet());
    }
    Collection<String> names = command.parent() == null ? NAMES : command.subcommands().keySet();
    return names.isEmpty()
        ? "Unexpected argument '"
            + word
            + "'. Put a query or a pattern in quotes, and name a project with -C."
        : "Unknown command '" + word + "'. " + Names.suggest(word, names);
  }
}
