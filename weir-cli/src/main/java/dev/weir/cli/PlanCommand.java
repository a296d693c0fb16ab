package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.change.PlanResult;
import dev.weir.core.diff.VersionDiff;
import dev.weir.core.engine.RowSink;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.sql.Schema;
import dev.weir.pipeline.OverlayRun;
import dev.weir.pipeline.changes.ChangeFinder;
import dev.weir.pipeline.changes.PlanQuery;
import dev.weir.report.json.PlanJson;
import dev.weir.report.text.PlanMarkdown;
import dev.weir.report.text.PlanText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir plan}, which shows what a run would publish. */
@Command(
    description = "Show what a run would publish under today's contracts, and change nothing.",
    footer = {
      "",
      "Examples:",
      "  weir plan",
      "  weir plan orders+ --markdown plan.md",
      "  weir plan --sql \"select * from revenue\"",
      "",
      "It takes no lock, and only reads the lake. Its exit code is the one that the run would have."
    })
final class PlanCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      description = "Only these tables and what they need. TABLE+ adds what is built from it.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Also write a summary for a pull request.")
  @Nullable Path markdown;

  @Option(
      names = "--sql",
      paramLabel = "QUERY",
      description =
          "Print the rows of this SELECT on the state that would result, in place of the plan.")
  @Nullable String sql;

  @Mixin RowFormatOption output = new RowFormatOption();

  private boolean isShown;

  @Override
  public ExitCode run(WeirCommand weir) {
    if (sql == null && output.format != null) {
      throw WeirException.invalid(
          "--format is for the rows of --sql. For the plan, use --json or --markdown.");
    }
    Function<Schema, RowSink> rows = output.to(weir);
    weir.outputs().option("--markdown", markdown).verify();
    try {
      Project project = Project.read(weir.settings());
      TableSelection selection = TableSelection.parse(tables, project);
      return OverlayRun.plan(
          project,
          selection,
          planned -> {
            if (sql == null || markdown != null) {
              show(weir, project, ChangeFinder.describe(planned, selection, VersionDiff::compare));
            }
            if (sql != null) {
              PlanQuery.execute(planned, sql, rows, weir::warn);
            }
            return planned.run().result().exitCode();
          });
    } catch (WeirException e) {
      // The error of a query may quote any value, and leaves the plan as it is.
      weir.save(isShown ? null : markdown, () -> PlanMarkdown.ofFailure(e.getMessage()));
      throw e;
    }
  }

  private void show(WeirCommand weir, Project project, PlanResult plan) {
    if (sql == null) {
      weir.print(
          () -> PlanJson.of(plan, project.settings().invocation()),
          style -> PlanText.of(project, plan, style));
    }
    weir.save(markdown, () -> PlanMarkdown.of(project, plan));
    isShown = true;
  }
}
