package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.history.RecordedMetric;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Rewrites what the catalog has about runs beside their verdicts, wherever that can quote data.
 * Call it in a transaction.
 */
public record ResultTexts(CatalogDatabase database) {
  /** Changes the outcomes that have no verdict or belong to no run, and the runs' notices. */
  public void rewriteOutcomes(UnaryOperator<Outcome> change, UnaryOperator<String> notice) {
    UnaryOperator<String> inJson = json -> changed(json, Outcome.class, change);
    rewrite("weir_holds", "outcome", "''", (none, json) -> inJson.apply(json));
    rewrite("weir_stalls", "outcome", "table_name", (table, json) -> inJson.apply(json));
    UnaryOperator<RunResult> inRun =
        run ->
            new RunResult(
                run.release(),
                run.latestRelease(),
                Lists.map(run.outcomes(), change),
                Lists.map(run.notices(), notice));
    rewrite("weir_runs", "rest", "''", (none, json) -> changed(json, RunResult.class, inRun));
  }

  /** Changes the reasons of deliveries and of decisions, given the table and the reason. */
  public void rewriteReasons(BinaryOperator<String> change) {
    rewrite("weir_deliveries", "reason", "table_name", change);
    rewrite("weir_decisions", "reason", "coalesce(table_name, '')", change);
  }

  public void rewriteBaselines(BiFunction<String, RecordedMetric, RecordedMetric> change) {
    rewrite(
        "weir_baselines",
        "measurement",
        "table_name",
        (table, json) -> changed(json, RecordedMetric.class, old -> change.apply(table, old)));
  }

  /** Forgets how the columns with these paths were spelled. */
  public void forgetSpellings(Predicate<String> isForgotten) {
    rewrite(
        "weir_spellings",
        "memory",
        "table_name",
        (table, json) -> {
          Map<?, ?> columns = Json.read(json, LinkedHashMap.class);
          return columns.keySet().removeIf(path -> isForgotten.test(path.toString()))
              ? Json.compact(columns)
              : json;
        });
  }

  /** Removes the column profiles, which the Data Docs then take anew. */
  public void forgetProfiles() {
    database.update("DELETE FROM weir_surveys");
  }

  private static <T> String changed(String json, Class<T> type, UnaryOperator<T> change) {
    T old = Json.read(json, type);
    T next = change.apply(old);
    return next.equals(old) ? json : Json.compact(next);
  }

  /** Changes a column, in all rows of a table that have the same text there. */
  private void rewrite(String rows, String column, String owner, BinaryOperator<String> change) {
    List<List<String>> changes = new ArrayList<>();
    database.forEach(
        "SELECT DISTINCT " + owner + ", " + column + " FROM " + rows,
        row -> {
          String next = change.apply(GenerationStore.tableOf(row.getString(1)), row.getString(2));
          if (!next.equals(row.getString(2))) {
            changes.add(List.of(next, row.getString(1), row.getString(2)));
          }
        });
    database.updateEach(
        "UPDATE " + rows + " SET " + column + " = ? WHERE " + owner + " = ? AND " + column + " = ?",
        changes,
        each -> each);
  }
}
