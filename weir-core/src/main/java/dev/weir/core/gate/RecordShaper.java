package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.PathColumns;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Origin;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.SpellingMemory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Shapes records into a batch. It matches their columns to the contract's, converts the values, and
 * adds the columns that the paths give and those that are computed.
 */
record RecordShaper(EngineSession session, Contract contract, ReadContext context) {
  /**
   * Returns the batch, before the rules of its {@code load} have seen it.
   *
   * @param paths by file, what its path says; empty if the records come from no files
   * @param inherited the columns of a product that are built from hidden ones
   */
  Batch shape(
      Records split,
      ExpectedColumns expected,
      List<Map<String, PathColumns.Value>> paths,
      Map<String, HidingReason> inherited) {
    RecordEdits edits = context.edits();
    Records records =
        edits.isEmpty()
            ? split
            : new RecordEditor(session, contract, edits).withMalformedMended(split);
    ColumnMatch match = match(records, expected, paths);
    TargetColumns targets = new TargetColumns(session, contract, records, context);
    match.pairs().forEach(targets::add);
    TargetColumns.Result typed = targets.type();
    PathValues fromPaths =
        new PathValues(session, contract, context, withFolders(paths, records, expected));
    TypedRows rows = fromPaths.addTo(typed.rows(), match::filesWith);
    if (!edits.isEmpty()) {
      SpellingMemory own = typed.conversion().after(context.memory());
      rows = new RecordEditor(session, contract, edits).applyTo(rows, context, own);
    }
    Dataset uncomputed = new Dataset(rows.withRejects(), rows.schema());
    rows = new ColumnComputer(session, contract, context).addTo(rows);
    rows =
        rows.only(
            contract.listsAllColumns()
                ? Lists.map(contract.columns(), ColumnSpec::name)
                : Sql.concat(typed.rows().schema().names(), rows.schema().names()).stream()
                    .distinct()
                    .toList());

    List<String> doubts = new ArrayList<>();
    Map<String, String> readAs = new LinkedHashMap<>();
    SpellingMemory memory = context.memory();
    // A file's own values come last, since what they show counts for more than its path.
    for (RecordTyper.Typed each :
        Sql.concat(fromPaths.conversions(), List.of(typed.conversion()))) {
      doubts.addAll(each.doubts().values());
      readAs.putAll(each.readAs());
      memory = each.after(memory);
    }
    if (context.omitsNulls()) {
      memory = memory.ignoring(match.extra());
    }
    List<CheckResult> findings = new ArrayList<>(match.failure().stream().toList());
    fromPaths.failure().ifPresent(findings::add);
    if (!doubts.isEmpty()) {
      findings.add(
          CheckResult.builtIn(
              "spelling",
              "each column must have one clear spelling",
              Status.FAILED,
              String.join("; ", doubts)));
    }
    return new Batch(
        new Dataset(rows.rows(), rows.schema(), match.hidden(rows.schema(), inherited)),
        records,
        rows.rejects(),
        rows.rejected() + records.malformedCount(),
        Sql.concat(
            records.notes(),
            match.notes(),
            targets.notes(),
            Lists.map(readAs.entrySet(), each -> each.getKey() + " read as " + each.getValue())),
        findings,
        new Batch.Reading(
            Lists.map(context.files(), DataFile::name),
            typed.spelled(),
            readAs,
            Set.copyOf(typed.conversion().doubts().keySet()),
            memory,
            uncomputed),
        null,
        Changes.NONE,
        null);
  }

  ColumnMatch match(
      Records records, ExpectedColumns expected, List<Map<String, PathColumns.Value>> paths) {
    return new ColumnMatch(
        contract,
        context,
        expected,
        records,
        file -> paths.isEmpty() ? Set.of() : paths.get(file).keySet());
  }

  /** Adds the folders that no column is declared for, unless a run would leave them out. */
  private List<Map<String, PathColumns.Value>> withFolders(
      List<Map<String, PathColumns.Value>> paths, Records records, ExpectedColumns expected) {
    if (paths.isEmpty() || contract.listsAllColumns() || !contract.origin().equals(Origin.none())) {
      return paths;
    }
    List<String> taken =
        new ArrayList<>(
            Sql.concat(records.schema().names(), Lists.map(contract.columns(), ColumnSpec::name)));
    expected.all().forEach(column -> taken.addAll(column.aliases()));
    List<Map<String, PathColumns.Value>> found = new FolderColumns(context.files()).values(taken);
    return IntStream.range(0, paths.size())
        .mapToObj(
            file -> {
              Map<String, PathColumns.Value> both = new LinkedHashMap<>(paths.get(file));
              both.putAll(found.get(file));
              return both;
            })
        .toList();
  }
}
