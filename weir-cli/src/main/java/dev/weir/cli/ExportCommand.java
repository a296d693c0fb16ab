package dev.weir.cli;

import dev.weir.core.AtomicFiles;
import dev.weir.core.ExitCode;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.settings.VariableExpansion;
import dev.weir.interop.export.ExportedContract;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir contract export}, which writes a contract in another language. */
@Command(
    name = "export",
    description =
        "Write a contract as an Avro schema, a JSON Schema or ODCS 3.1. What the format cannot"
            + " express goes to stderr.",
    footer = {
      "",
      "Examples:",
      "  weir contract export orders --format avro --out orders.avsc",
      "  weir contract export tables/orders.yml --format odcs"
    })
final class ExportCommand implements Subcommand {
  @Parameters(
      paramLabel = "CONTRACT",
      description = "A contract's file, or a table of the project.")
  String contract = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      required = true,
      description = "avro, json-schema or odcs.")
  String format = "";

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write it here instead of printing it.")
  @Nullable Path out;

  @Override
  public ExitCode run(WeirCommand weir) {
    weir.outputs().option("--out", out).readingContract(Path.of(contract)).verify();
    ProjectOrFiles place = ProjectOrFiles.of(weir);
    Path file = ContractCommand.fileOf(contract, place.settings());
    Contract read =
        ContractReader.read(
            file,
            file.toString(),
            place.definitionsFor(file),
            root -> VariableExpansion.inSuite(root, weir.environment()));
    ExportedContract export = ExportedContract.of(read, format.toLowerCase(Locale.ROOT));
    if (out != null) {

      AtomicFiles.write(out, export.text());
    }
    weir.print(() -> export, style -> out == null ? export.text() : "");
    export.notes().forEach(weir::warn);
    return ExitCode.PASSED;
  }
}
