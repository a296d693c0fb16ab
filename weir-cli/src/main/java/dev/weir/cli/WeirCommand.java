package dev.weir.cli;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Json;
import dev.weir.core.Printable;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Invocation;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.ReportRun;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.ProgressBar;
import dev.weir.report.text.TerminalStyle;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The root command. It holds the options that all subcommands share, and gives them their settings
 * and their output.
 */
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
final class WeirCommand {
  @Option(
      names = "-C",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The project's folder. Default: the current one.")
  @Nullable Path project;

  @Option(
      names = "--lake",
      paramLabel = "PLACE",
      scope = ScopeType.INHERIT,
      description =
          "Use the lake in this folder or at this s3:// location. Default: lake in weir.yml.")
  @Nullable String lake;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Print the result as JSON, and nothing else on stdout.")
  boolean json;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "Such as duckdb or spark. Default: WEIR_ENGINE, else weir.yml, else duckdb.")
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

  final Terminal terminal;
  private @Nullable ProgressBar bar;

  WeirCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  void warn(String message) {
    out().flush();
    terminal.err().println("weir: " + Printable.of(message));
  }

  void flush() {
    out().flush();
    terminal.err().flush();
  }

  /** Returns standard output, after it has removed any progress bar. */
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

  /** Returns the start of a command line for this project, to be shown in advice. */
  String command() {
    return Invocation.of(folder(), lake).prefix();
  }

  /** Returns what the command line and the environment say about the engine. */
  EngineSettings engineSettings() {
    if (bar == null && terminal.interactive()) {
      bar = ProgressBar.on(terminal.err());
    }
    String name = engine != null ? engine : terminal.environment().get("WEIR_ENGINE");
    return new EngineSettings(
        name == null || name.isEmpty() ? null : name,
        option("--memory", memory).map(EngineSettings::memory).orElse(0L),
        bar == null ? Progress.NONE : bar,
        () -> ObjectStore.open(environment(), null));
  }

  /** Returns an option's value in the form of a setting, whose errors then name the option. */
  static Optional<Node> option(String name, @Nullable String value) {
    return Optional.ofNullable(value).map(text -> Node.scalar(name, Node.Kind.TEXT, text));
  }

  Environment environment() {
    return new Environment(terminal.environment());
  }

  /** Starts the list of the files that this command is to write. */
  OutputFileGuard outputs() {
    return new OutputFileGuard(folder(), environment());
  }

  Settings settings() {
    Settings settings = settings(engineSettings());
    requireEngine(settings.engine());
    return settings;
  }

  Settings settings(EngineSettings overrides) {
    return Settings.read(folder(), overrides, environment(), option("--lake", lake).orElse(null));
  }

  DataDocsUpdater dataDocs(Settings settings) {
    return new DataDocsUpdater(
        settings, reader -> ReportRun.readJournal(Project.read(settings), reader), this::warn);
  }

  /** Reads the entries under {@code notify}. A project without any loads none of their code. */
  static Optional<Notifier> notifier(Project project) {
    return project
        .settings()
        .file()
        .get("notify")
        .map(notify -> Notifier.read(notify, project, Clock.systemUTC()));
  }

  /** Leaves for Spark's driver if the engine is Spark. */
  void requireEngine(EngineSettings chosen) {
    if (memory != null && SparkLauncher.isNamed(chosen)) {
      throw WeirException.invalid(
          "--memory has no effect on Spark. Remove it, and give Spark's own options in"
              + " WEIR_SPARK_OPTS.");
    }
    SparkLauncher.requireIfNamed(chosen);
  }
}
