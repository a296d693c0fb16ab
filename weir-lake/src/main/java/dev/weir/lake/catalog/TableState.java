package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Describes a published table as one release left it.
 *
 * @param release the last release that changed it
 * @param quarantined the records that are set aside, those that wait included
 * @param definition for a product, a digest of what it was built by
 * @param sensitive its sensitive columns when it was written
 * @param rank the {@link dev.weir.core.gate.Rank} of its last delivery
 * @param watermark how recent its data is
 * @param horizon the earliest watermark as of which it can be read; null if there is no limit
 * @param cutoff for an aligned product, the watermark as of which it read its inputs
 * @param rules its named rules, by name
 */
public record TableState(
    String name,
    long release,
    long rows,
    long quarantined,
    long waiting,
    @Nullable String definition,
    List<String> sensitive,
    long rank,
    @Nullable Watermark watermark,
    @Nullable Watermark horizon,
    @Nullable Watermark cutoff,
    Map<String, Ruling> rules) {

  /** Names the version of a rule that was last judged, and the release that has its violations. */
  public record Ruling(String version, long release) {}

  /** Returns the state with no rows, in which a product's {@code definition} is empty text. */
  public static TableState empty(String name, long release, boolean isProduct) {
    return new TableState(
        name, release, 0, 0, 0, isProduct ? "" : null, List.of(), 0, null, null, null, Map.of());
  }

  static TableState read(ResultSet row) throws SQLException {
    Map<String, Ruling> rules = new TreeMap<>();
    for (Node.Entry rule :
        JsonConfigParser.parse(row.getString("rules"), "the catalog").entries()) {
      rules.put(
          rule.name(),
          new Ruling(
              rule.value().require("version").text(), rule.value().require("release").count()));
    }
    return new TableState(
        row.getString("table_name"),
        row.getLong("release"),
        row.getLong("row_count"),
        row.getLong("quarantined"),
        row.getLong("waiting"),
        row.getString("definition"),
        ReleaseHistory.names(row.getString("sensitive")),
        row.getLong("rank"),
        Watermark.read(row.getString("mark")),
        Watermark.read(row.getString("horizon")),
        Watermark.read(row.getString("cutoff")),
        rules);
  }

  void insert(CatalogDatabase database, long asOf) {
    database.insert(
        "weir_tables",
        name,
        asOf,
        release,
        rows,
        quarantined,
        waiting,
        definition,
        Json.compact(sensitive),
        rank,
        Watermark.text(watermark),
        Watermark.text(horizon),
        Watermark.text(cutoff),
        Json.compact(rules));
  }
}
