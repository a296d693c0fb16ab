package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.Printable;
import dev.weir.lake.upkeep.Relocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@code weir relocate}, which makes a moved lake usable. */
@Command(
    description = "Make a lake that was moved or copied usable where it is now.",
    footer = {
      "",
      "Examples:",
      "  cp -r shop trial && weir relocate -C trial",
      "",
      "All releases stay readable. The old place is not changed, and may be gone."
    })
final class RelocateCommand implements Subcommand {
  @Option(
      names = "--take-over",
      description =
          "Take a PostgreSQL catalog from the lake at the old place, which can no longer use it.")
  boolean takeOver;

  @Override
  public ExitCode run(WeirCommand weir) {
    Relocation.Result result = Relocation.execute(weir.settings(), takeOver);
    weir.print(
        () -> result,
        style ->
            Printable.of(
                    result.changed()
                        ? "The lake is now usable at " + result.to() + "."
                        : "The lake at " + result.to() + " was not moved.")
                + "\n");
    return ExitCode.PASSED;
  }
}
