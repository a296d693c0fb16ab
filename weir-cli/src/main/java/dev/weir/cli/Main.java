package dev.weir.cli;

import dev.weir.core.AtomicFiles;
import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Printable;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import dev.weir.report.ShellCommands;
import dev.weir.report.text.ProgressBar;
import dev.weir.report.text.TerminalStyle;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code weir} command, and the options that all its subcommands share. */
@Command(
    name = "weir",
    description =
        "Takes deliveries, accounts for every record, checks them, and publishes only what passed.",
    footer = {
      "",
      "Examples:",
      "  weir init demo && weir run -C demo",
      "  weir check orders.csv --suite tables/orders.yml",
      "  weir run --help",
      "",
      "Exit codes: 0 passed, 1 the data failed, 2 the command or a contract is wrong,",
      "3 could not run."
    })
public final class Main {
  @Option(
      names = "-C",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The project's folder. Default: the current one.")
  @Nullable Path project;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Print the result as JSON, and nothing else on stdout.")
  boolean json;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "duckdb or spark. Default: WEIR_ENGINE, else weir.yml, else duckdb.")
  @Nullable String engine;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      scope = ScopeType.INHERIT,
      description = "The most memory for the engine, such as 2GB. It spills to disk beyond that.")
  @Nullable String memory;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private final Terminal terminal;
  private @Nullable ProgressBar bar;

  Main(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    ClassPreloader.start();
    SparkLauncher.followParent();
    System.exit(SparkLauncher.exitCode(run(Terminal.system(), args)));
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    Main weir = new Main(terminal);
    try {
      return weir.runHereOrOnSpark(args);
    } catch (ParameterException e) {
      weir.json |= List.of(args).contains("--json");
      return weir.fail(WeirException.invalid(CommandLines.explain(e)));
    } catch (WeirException e) {
      return weir.fail(e);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return weir.fail(
          new WeirException(
              ExitCode.COULD_NOT_RUN,
              "Unexpected failure: " + e + ". Set WEIR_DEBUG=1 to see where, and please report it.",
              e));
    } finally {
      weir.out().flush();
      terminal.err().flush();
    }
  }

  private int runHereOrOnSpark(String[] args) {
    try {
      return dispatch(args).number();
    } catch (SparkLauncher.Needed e) {
      out().flush();
      return SparkLauncher.submit(terminal.environment(), args);
    }
  }

  private ExitCode dispatch(String[] args) {
    CommandLine line = CommandLines.commandLine(this, args).setOut(terminal.out());
    CommandLine.ParseResult parsed = line.parseArgs(args);
    if (version) {
      out()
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
      line.usage(terminal.err());
      return ExitCode.INVALID;
    }
    List<CommandLine> called = parsed.asCommandLineList();
    Subcommand command = called.get(called.size() - 1).getCommand();
    if (command.isAlwaysEmbedded()) {
      engine = EngineProvider.DEFAULT;
    }
    requireEngine(engineSettings());
    return command.run(this);
  }

  private int fail(WeirException e) {
    if (json) {
      out()
          .println(
              Json.pretty(
                  new TreeMap<>(
                      Map.of("error", e.getMessage(), "exit_code", e.exitCode().number()))));
    }
    e.getMessage().lines().forEach(this::warn);
    if (terminal.environment().containsKey("WEIR_DEBUG")) {
      e.printStackTrace(terminal.err());
    }
    return e.exitCode().number();
  }

  public void warn(String message) {
    out().flush();
    terminal.err().println("weir: " + Printable.of(message));
  }

  void flush() {
    out().flush();
    terminal.err().flush();
  }

  /** Standard output, with any progress bar out of the way. */
  PrintWriter out() {
    if (bar != null) {
      bar.close();
    }
    return terminal.out();
  }

  /** Prints a result in the form that was asked for. */
  void print(Supplier<?> asJson, Function<TerminalStyle, String> asText) {
    out().print(json ? Json.pretty(asJson.get()) + "\n" : asText.apply(style()));
  }

  /** Writes a report, if an option asked for it. The verdict stands whether or not that works. */
  void save(@Nullable Path file, Supplier<String> text) {
    try {
      if (file != null) {
        AtomicFiles.write(file, text.get());
      }
    } catch (WeirException e) {
      warn(e.getMessage());
    }
  }

  /** Prints text that goes with a result, but must stay out of its JSON. */
  void aside(String text) {
    PrintWriter out = out();
    (json ? terminal.err() : out).print(text);
  }

  TerminalStyle style() {
    return new TerminalStyle(terminal.colour());
  }

  Path folder() {
    return project == null ? Path.of("") : project;
  }

  /** How to call Weir on this project again, for advice. */
  String command() {
    return project == null ? "weir" : "weir -C " + ShellCommands.word(project.toString());
  }

  /** What the command line and the environment say of the engine. */
  EngineSettings engineSettings() {
    if (bar == null && terminal.interactive()) {
      bar = ProgressBar.on(terminal.err());
    }
    String name = engine != null ? engine : terminal.environment().get("WEIR_ENGINE");
    return new EngineSettings(
        name == null || name.isEmpty() ? null : name,
        memory == null ? 0 : EngineSettings.memory(Node.scalar("--memory", Node.Kind.TEXT, memory)),
        bar == null ? Progress.NONE : bar,
        () -> ObjectStore.open(environment(), null));
  }

  Environment environment() {
    return new Environment(terminal.environment());
  }

  /** Starts the list of the files that this command is to write. */
  OutputFileGuard outputs() {
    return new OutputFileGuard(folder(), environment());
  }

  Settings settings() {
    Settings settings = Settings.read(folder(), engineSettings(), environment());
    requireEngine(settings.engine());
    return settings;
  }

  private void requireEngine(EngineSettings chosen) {
    if (memory != null && SparkLauncher.isNamed(chosen)) {
      throw WeirException.invalid(
          "--memory has no effect on Spark. Remove it, and give Spark's own options in"
              + " WEIR_SPARK_OPTS.");
    }
    SparkLauncher.requireIfNamed(chosen);
  }
}
