package dev.weir.cli;

import dev.weir.analysis.profile.TableDraft;
import dev.weir.core.AtomicFiles;
import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.PipedInput;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.Profile;
import dev.weir.report.text.ProfileText;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir profile}, which describes data and drafts its contract. */
@Command(
    description =
        "Describe data, and draft its contract. The values of likely personal columns appear in"
            + " neither.",
    footer = {
      "",
      "Examples:",
      "  weir profile orders.csv",
      "  weir profile 'inbox/*/orders.csv' --out tables/orders.yml",
      "  weir profile orders@3 --json"
    })
final class ProfileCommand implements Subcommand {
  @Parameters(
      paramLabel = "DATA",
      description =
          "A file, a folder or a glob; - for standard input; or the project's TABLE, or"
              + " TABLE@RELEASE.")
  String data = "";

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write the draft here instead of printing it.")
  @Nullable Path out;

  @Option(names = "--force", description = "Overwrite FILE.")
  boolean force;

  @Option(
      names = "--sensitive",
      paramLabel = "COLS",
      split = ",",
      description = "Further columns whose values to hide.")
  Set<String> sensitive = new LinkedHashSet<>();

  @Mixin InputOptions input = new InputOptions();

  /** What {@code --json} prints. */
  public record Result(
      String data, long rows, List<ColumnProfile> columns, List<String> notes, String contract) {}

  @Override
  public ExitCode run(WeirCommand weir) {
    if (force && out == null) {
      throw WeirException.invalid(
          "--force lets --out overwrite a file. Add --out FILE, or remove --force.");
    }
    weir.outputs().contractOption("--out", out).readingData(data).verify();
    input.hints().requireEffect(List.of(data));
    if (out != null && !force && out.toFile().length() > 0) {
      throw WeirException.invalid(
          out + " exists already. Name a new file, or add --force to overwrite it.");
    }
    ProjectOrFiles argument = ProjectOrFiles.of(weir);
    try (EngineSession session = argument.open()) {
      Optional<Dataset> table = argument.table(data);
      TableDraft draft =
          table.isPresent()
              ? TableDraft.of(session, data.replaceFirst("@.*", ""), table.get().hiding(sensitive))
              : TableDraft.of(
                  session,
                  FileCheck.find(session, data, input.hints()),
                  rows -> argument.hiding(data).apply(rows.hiding(sensitive)));
      String contract =
          draft.contract(
              table.isPresent() || PipedInput.isPipe(data)
                  ? null
                  : fromProject(draft.datedPattern().orElse(data)),
              input.hints());
      if (out != null) {
        AtomicFiles.write(out, contract);
      }
      Profile profile = draft.profile();
      weir.print(
          () -> new Result(data, profile.rows(), profile.columns(), draft.notes(), contract),
          style ->
              ProfileText.of(data, profile, draft.notes(), style)
                  + ProfileText.hidden(draft.hidden(), style)
                  + "\n"
                  + (out == null ? contract : "Wrote the draft contract to " + out + ".\n"));
      return ExitCode.PASSED;
    }
  }

  /** A contract in {@code tables/} names its files from the project's folder. */
  private String fromProject(String files) {
    return Optional.ofNullable(out)
        .filter(unused -> !data.contains("://"))
        .flatMap(ContractFiles::projectOf)
        .map(new FilePattern(files)::from)
        .orElse(files);
  }
}
