package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.gate.CheckTarget;
import dev.weir.core.input.Format;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.result.Verdict;
import dev.weir.notify.JunitXml;
import dev.weir.report.docs.DataDocs;
import dev.weir.report.json.GxValidationJson;
import dev.weir.report.text.CheckText;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs {@code weir check}, which judges data against a contract without loading it. */
@Command(
    description =
        "Check a file, a folder, a glob or a database table against a contract. It needs no"
            + " project, and loads nothing.",
    footer = {
      "",
      "Examples:",
      "  weir check orders.csv --suite tables/orders.yml",
      "  weir check 'exports/*.parquet' --suite orders.yml --json",
      "  weir check orders.csv --suite orders.yml --table customers=customers.csv",
      "  cat orders.csv.gz | weir check - --suite orders.yml",
      "  weir check postgresql://reader@host/shop --db-table public.orders --suite orders.yml",
      "",
      "In a project, checks read its other tables from the latest release."
    })
final class CheckCommand implements Subcommand {
  @Parameters(
      paramLabel = "DATA",
      description =
          "FORMATS, plain or in gzip, zstd or zip; - for"
              + " standard input. Or a database: its URL, or its name under connections.")
  String data = "";

  @Mixin InputOptions input = new InputOptions();

  @Option(
      names = "--suite",
      paramLabel = "FILE",
      required = true,
      description = "A contract, or a Great Expectations suite.")
  Path suite = Path.of("");

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "A value for the suite's $PARAMETER: JSON, or else text.")
  Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--table",
      paramLabel = "NAME=FILE",
      description = "Another table that checks read. Without =FILE, the same as --db-table.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--db-table",
      paramLabel = "TABLE",
      description = "The table or view of the database to check, such as public.orders.")
  @Nullable String databaseTable;

  @Option(
      names = "--query",
      paramLabel = "SQL",
      description = "A query of the database, whose rows to check.")
  @Nullable String query;

  @Option(
      names = "--explain",
      description =
          "Also print the plan, with the time of each step. With --json it goes to stderr.")
  boolean explain;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the result as JUnit XML.")
  @Nullable Path junit;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the result as one web page.")
  @Nullable Path html;

  /**
   * Loading the formats takes milliseconds, so their names are filled in only to print the help.
   */
  @Spec
  void nameFormatsInHelp(CommandSpec command) {
    command
        .usageMessage()
        .sectionMap()
        .put(
            UsageMessageSpec.SECTION_KEY_PARAMETER_LIST,
            help -> {
              String formats =
                  String.join(
                      ", ",
                      Format.all().map(Format::name).filter(name -> !name.isEmpty()).toList());
              PositionalParamSpec parameter = command.positionalParameters().get(0);
              String text =
                  parameter.description()[0].replace(
                      "FORMATS", formats.replaceFirst(",(?=[^,]*$)", " or"));
              return help.parameterList(List.of(parameter.toBuilder().description(text).build()));
            });
  }

  @Override
  public ExitCode run(WeirCommand weir) {
    OutputFileGuard outputs =
        weir.outputs()
            .option("--html", html)
            .option("--junit", junit)
            .readingData(data)
            .readingContract(suite);
    tables.forEach(table -> outputs.readingData(table.substring(table.indexOf('=') + 1)));
    outputs.verify();
    ProjectOrFiles argument = ProjectOrFiles.of(weir);

    CheckTarget checked = new CheckTarget(data, tables, databaseTable, query, argument.settings());
    Contract contract =
        SuiteReader.read(
            suite,
            checked.name(),
            parameters,
            argument.definitionsFor(suite),
            weir.environment(),
            weir::warn);
    input.hints().requireEffect(List.of(data));
    List<String> plan = new ArrayList<>();
    try (EngineSession session = argument.open()) {
      Verdict verdict =
          checked.judge(
              explain ? session.with(PlannerSettings.DEFAULT.explainedTo(plan::add)) : session,
              argument.sensitivity().applyTo(contract),
              input.hints(),
              argument.publishedTables(),
              weir.environment(),
              weir::warn);
      String label = checked.label(contract);
      if (explain) {
        weir.aside(CheckText.plan(plan));
      }
      weir.print(
          () -> GxValidationJson.of(label, contract, verdict, Clock.systemUTC()),
          style -> CheckText.of(label, verdict, suite.toString(), style));
      weir.save(html, () -> DataDocs.page(label, contract, verdict, Clock.systemUTC()));
      weir.save(junit, () -> JunitXml.of(label, verdict, Clock.systemUTC()));
      return verdict.exitCode();
    }
  }
}
