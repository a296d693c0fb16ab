package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.Printable;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.publish.Skip;
import dev.weir.report.docs.DataDocsUpdater;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs {@code weir skip}, which gives up on deliveries. */
@Command(
    description =
        "Give up on a blocked or waiting delivery, or on its waiting records. Its raw copy is"
            + " kept.",
    footer = {"", "Examples:", "  weir skip 13", "  weir skip inbox/2026-03-04/orders.csv"})
final class SkipCommand implements Subcommand {
  @Parameters(
      paramLabel = "DELIVERY",
      arity = "1..*",
      description = "Its number or its path, as weir status shows them.")
  List<String> deliveries = new ArrayList<>();

  @Mixin ReasonOption reason = new ReasonOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    List<Outcome> skipped = Skip.execute(settings, deliveries, reason.text);
    docs.update();
    weir.print(
        () -> skipped.size() == 1 ? skipped.get(0) : skipped,
        style ->
            skipped.stream()
                    .map(
                        each ->
                            "Skipped "
                                + (each.state() == DeliveryState.PUBLISHED
                                    ? "the waiting records of "
                                    : "")
                                + "delivery "
                                + each.delivery()
                                + " ("
                                + Printable.of(String.valueOf(each.path()))
                                + ").")
                    .collect(Collectors.joining("\n"))
                + " To publish what "
                + (skipped.size() == 1 ? "it" : "they")
                + " held: "
                + weir.command()
                + " run\n");
    return ExitCode.PASSED;
  }
}
