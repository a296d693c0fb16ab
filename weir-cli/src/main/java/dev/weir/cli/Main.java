package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.settings.Invocation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The entry point. It parses a command line, runs the subcommand, and turns a failure into an exit
 * code.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    ClassPreloader.start();
    SparkLauncher.exitWithParent();
    System.exit(SparkLauncher.exitCode(run(Terminal.system(), args)));
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    WeirCommand weir = new WeirCommand(terminal);
    try {
      return runHereOrOnSpark(weir, args);
    } catch (ParameterException e) {
      weir.json |= List.of(args).contains("--json");
      return fail(weir, WeirException.invalid(CommandLines.explain(e)));
    } catch (WeirException e) {
      return fail(weir, e);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return fail(
          weir,
          new WeirException(
              ExitCode.COULD_NOT_RUN,
              "Unexpected failure: " + e + ". Set WEIR_DEBUG=1 to see where, and please report it.",
              e));
    } finally {
      weir.flush();
    }
  }

  private static int runHereOrOnSpark(WeirCommand weir, String[] args) {
    try {
      return dispatch(weir, args).number();
    } catch (SparkLauncher.Needed e) {
      weir.out().flush();
      return SparkLauncher.submit(weir.terminal.environment(), args);
    }
  }

  private static ExitCode dispatch(WeirCommand weir, String[] args) {
    CommandLine line = CommandLines.parser(weir, args).setOut(weir.terminal.out());
    CommandLine.ParseResult parsed = line.parseArgs(args);
    if (weir.version) {
      weir.out()
          .println(
              "weir "
                  + Objects.requireNonNullElse(
                      Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
      return ExitCode.PASSED;
    }
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.PASSED;
    }
    if (!parsed.hasSubcommand()) {
      line.usage(weir.terminal.err());
      return ExitCode.INVALID;
    }
    List<CommandLine> called = parsed.asCommandLineList();
    Subcommand command = called.get(called.size() - 1).getCommand();
    if (command.isAlwaysEmbedded()) {
      weir.engine = EngineProvider.DEFAULT;
    }
    weir.requireEngine(weir.engineSettings());
    return command.run(weir);
  }

  private static int fail(WeirCommand weir, WeirException e) {
    String message = new Invocation(weir.command()).address(e.getMessage());
    if (weir.json) {
      weir.out()
          .println(
              Json.pretty(
                  new TreeMap<>(Map.of("error", message, "exit_code", e.exitCode().number()))));
    }
    message.lines().forEach(weir::warn);
    if (weir.terminal.environment().containsKey("WEIR_DEBUG")) {
      e.printStackTrace(weir.terminal.err());
    }
    return e.exitCode().number();
  }
}
