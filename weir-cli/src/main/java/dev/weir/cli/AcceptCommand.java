package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.pipeline.AcceptRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir accept}, which publishes blocked deliveries on the record. */
@Command(
    description = "Publish a blocked delivery in spite of its failed checks, on the record.",
    footer = {
      "",
      "Examples:",
      "  weir accept 13 --reason 'Refunds are negative; agreed with finance'",
      "  weir accept inbox/2026-03-04/orders.csv inbox/2026-03-04/lines.csv --reason 'Stocktaking'",
      "",
      "It cannot pass over a damaged file, a check that could not run, or a table's key."
    })
final class AcceptCommand implements Subcommand {
  @Parameters(
      paramLabel = "DELIVERY",
      arity = "1..*",
      description = "Its number or its path, as weir status shows them.")
  List<String> deliveries = new ArrayList<>();

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      required = true,
      description = "Why, for quality.decisions and the Data Docs.")
  String reason = "";

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  @Nullable Path junit;

  @Override
  public ExitCode run(WeirCommand weir) {
    if (junit != null) {
      RunReporter.verifyJunit(weir, junit);
    }
    return new RunReporter(weir, false, junit)
        .report((project, listener) -> AcceptRun.accept(project, deliveries, reason, listener));
  }
}
