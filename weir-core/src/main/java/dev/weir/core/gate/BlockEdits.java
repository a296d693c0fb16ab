package dev.weir.core.gate;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.suggest.LayoutEdits;
import dev.weir.core.suggest.ValueEdits;
import dev.weir.core.typing.RecordErrors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Adds to the findings that block a batch the edits of the contract that would accept it. */
final class BlockEdits {
  /** Each column costs some queries. */
  private static final int MOST_COLUMNS = 20;

  private final Batch batch;
  private final Contract contract;
  private final ReadContext context;
  private final ValueEdits values;
  private final ColumnMatch match;

  BlockEdits(
      EngineSession session,
      Contract contract,
      ReadContext context,
      Batch batch,
      ColumnMatch match) {
    this.batch = batch;
    this.contract = contract;
    this.context = context;
    this.match = match;
    this.values =
        new ValueEdits(session, contract, batch.records(), context.known(), context.memory());
  }

  Batch add() {
    try {
      return batch.mapFindings(
          finding -> finding.status().blocks() ? with(finding, editsFor(finding)) : finding);
    } catch (EngineException failed) {
      // The verdict is known already, and a search for advice must not change it.
      return batch;
    }
  }

  private List<ContractEdit> editsFor(CheckResult finding) {
    return switch (finding.check()) {
      case "columns" -> finding.equals(match.failure().orElse(null)) ? ofLayout() : List.of();
      case "spelling" -> ofValues(batch.reading().doubted(), values::ofDoubted);
      case FailedRows.RECORDS ->
          Sql.concat(
              batch.records().suggestions(),
              ofValues(
                  RecordErrors.columns(values.session().engine(), batch.rejects()), values::of));
      default -> List.of();
    };
  }

  private List<ContractEdit> ofLayout() {
    Map<String, String> owners = new HashMap<>();
    match
        .pairs()
        .forEach((column, fields) -> fields.forEach(field -> owners.put(field.name(), column)));
    // Under extra_columns: keep, an undeclared column may still be a declared one's new name.
    List<String> kept =
        Lists.filter(
            batch.records().schema().names(),
            name ->
                owners.containsKey(name)
                    && contract.column(owners.get(name)).isEmpty()
                    && !context.known().has(name));
    kept.forEach(owners::remove);
    List<String> extra = Sql.concat(match.extra(), kept);
    List<String> expected = new DeliveredColumns(contract, context.known()).names();
    HeaderDoubt header =
        new HeaderDoubt(
            contract,
            batch.records(),
            expected,
            Set.copyOf(owners.values()).size(),
            match.missing(),
            true);
    return !header.looksLikeData()
            && extra.stream().allMatch(name -> header.cite(name).equals(name))
        ? new LayoutEdits(values, context.files()).of(owners, match.missing(), extra)
        : List.of();
  }

  /** The names are those of the table's columns, or of further delivered ones that fill them. */
  private List<ContractEdit> ofValues(
      Set<String> names, BiFunction<String, Field, List<ContractEdit>> search) {
    return match.pairs().entrySet().stream()
        .filter(
            pair ->
                names.contains(pair.getKey())
                    || pair.getValue().stream().map(Field::name).anyMatch(names::contains))
        .limit(MOST_COLUMNS)
        .flatMap(
            pair ->
                pair.getValue().stream()
                    .flatMap(field -> search.apply(pair.getKey(), field).stream()))
        .toList();
  }

  /** Fields may be out of place, so a value that an edit quotes may be any column's. */
  private CheckResult with(CheckResult finding, List<ContractEdit> edits) {
    Map<String, List<ColumnName>> sources = new HashMap<>();
    edits.stream()
        .map(ContractEdit::source)
        .filter(source -> !source.equals(CheckResult.FINDING))
        .forEach(source -> sources.put(source, List.of(ColumnName.anyOf(contract.table()))));
    SensitiveValueFilter filter = batch.data()::whyHidden;
    return edits.isEmpty() ? finding : filter.apply(finding.suggesting(edits).from(sources));
  }
}
