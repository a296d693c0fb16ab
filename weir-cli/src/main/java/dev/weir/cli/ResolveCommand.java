package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.entities.EntityInput;
import dev.weir.entities.EntityResolution;
import dev.weir.entities.EntityRules;
import dev.weir.entities.ResolutionFiles;
import dev.weir.entities.match.MatchExplanation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir resolve}, which finds the records of one entity. */
@Command(
    description =
        "Find the records that describe the same person, company or thing. It needs no labels and"
            + " no settings.",
    footer = {
      "",
      "Examples:",
      "  weir resolve customers.csv --id id --out entities.csv",
      "  weir resolve crm.csv shop.csv --id id --out entities.csv --golden golden.csv",
      "  weir resolve customers.csv --id id --explain 17 342"
    })
final class ResolveCommand implements Subcommand {
  @Parameters(
      paramLabel = "DATA",
      arity = "1..*",
      description = "Files, folders or globs, or tables of the project.")
  List<String> data = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "COL",
      required = true,
      description = "The column that identifies a record; several, with commas, if inputs differ.")
  String id = "";

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write id,entity_id for every record. Entities keep the ids they have there.")
  @Nullable Path out;

  @Option(
      names = "--golden",
      paramLabel = "FILE",
      description = "Write one record for each entity, with the source of each value.")
  @Nullable Path golden;

  @Option(
      names = "--source",
      paramLabel = "COL",
      description = "The column that names sources, none with duplicates of its own.")
  @Nullable String source;

  @Option(
      names = "--rules",
      paramLabel = "FILE",
      description = "YAML with columns, must_match, never_match and golden.")
  @Nullable Path rules;

  @Option(
      names = "--doubts",
      paramLabel = "FILE",
      description = "Write the doubtful pairs, to be decided.")
  @Nullable Path doubts;

  @Option(
      names = "--decisions",
      paramLabel = "FILE",
      description = "Pairs to obey: a,b,decision, which is same or different.")
  @Nullable Path decisions;

  @Option(
      names = "--previous",
      paramLabel = "FILE",
      description = "An earlier result whose ids to keep. Default: that of --out.")
  @Nullable Path previous;

  @Option(
      names = "--changes",
      paramLabel = "FILE",
      description = "Add merges and splits to this file. Default: OUT.changes.csv.")
  @Nullable Path changes;

  @Option(
      names = "--explain",
      paramLabel = "ID",
      arity = "2",
      description = "Show the evidence for two records, field by field.")
  List<String> explain = new ArrayList<>();

  @Mixin InputOptions input = new InputOptions();

  @Override
  public ExitCode run(WeirCommand weir) {
    if (out == null && golden == null && doubts == null && explain.isEmpty()) {
      throw WeirException.invalid(
          "Say where the result goes, with --out FILE. See: weir resolve --help");
    }
    if (changes != null && out == null && previous == null) {
      throw WeirException.invalid(
          "--changes lists what changed since an earlier result. Name that result with --out or"
              + " --previous.");
    }
    ResolutionFiles files = new ResolutionFiles(out, golden, doubts, changes, decisions, previous);
    verifyOutputs(weir, files.changeLog());
    input.hints().requireEffect(data);
    EntityResolution resolution = resolve(weir, files);
    MatchExplanation evidence =
        explain.isEmpty() ? null : resolution.explain(explain.get(0), explain.get(1));
    files.write(resolution, Instant.now());
    if (evidence != null) {
      weir.print(
          () -> evidence, style -> ResolveText.of(explain.get(0), explain.get(1), evidence, style));
    } else {
      weir.print(
          resolution::summary,
          style -> ResolveText.of(resolution.summary(), doubts, files.changeLog()));
    }
    return ExitCode.PASSED;
  }

  private void verifyOutputs(WeirCommand weir, @Nullable Path changeLog) {
    for (Path file : Arrays.asList(out, golden, doubts, changes)) {
      if (file != null && Files.isDirectory(file)) {
        throw WeirException.invalid(file + " is a folder. Give the name of a file to write.");
      }
    }
    OutputFileGuard outputs =
        weir.outputs()
            .option("--out", out)
            .option("--golden", golden)
            .option("--doubts", doubts)
            .option("--changes", changeLog)
            .reading("the file of --rules", rules)
            .reading("the file of --decisions", decisions);
    data.forEach(outputs::readingData);
    outputs.verify();
    // The new result may take the place of the earlier one.
    weir.outputs()
        .option("--golden", golden)
        .option("--doubts", doubts)
        .option("--changes", changeLog)
        .reading("the file of --previous", previous)
        .verify();
  }

  private EntityResolution resolve(WeirCommand weir, ResolutionFiles files) {
    EntityRules given = rules == null ? EntityRules.NONE : EntityRules.read(rules);
    ProjectOrFiles argument = ProjectOrFiles.of(weir);
    try (EngineSession session = argument.open()) {
      List<String> names = EntityInput.names(data);
      List<EntityInput> inputs = new ArrayList<>();
      for (String name : data) {
        Dataset rows =
            argument
                .table(name)
                .orElseGet(
                    () ->
                        EntityInput.read(session, name, input.hints(), weir::warn)
                            .hidingAny(argument.sensitivity().byName()));
        inputs.add(
            EntityInput.of(
                names.get(inputs.size()), rows, Node.scalar("--id", Node.Kind.TEXT, id)));
      }
      EntityRules all = WeirCommand.option("--source", source).map(given::withSource).orElse(given);
      return files.resolve(session, inputs, all, weir::warn);
    }
  }
}
