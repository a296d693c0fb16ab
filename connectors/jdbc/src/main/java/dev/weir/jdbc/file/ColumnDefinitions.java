package dev.weir.jdbc.file;

import dev.weir.core.config.Node;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds the facts that decide how PostgreSQL reads the stored values of each column. When one of
 * them changes, rows have other values although nobody wrote them: an enum's label is renamed, say,
 * or a column is dropped and added again.
 *
 * @param facts for each column's name, a short digest of each fact by that fact's name
 * @param version differs if any of the facts has been altered, even if it was altered back
 */
public record ColumnDefinitions(Map<String, Map<String, String>> facts, String version) {
  public static final ColumnDefinitions NONE = new ColumnDefinitions(Map.of(), "");

  static ColumnDefinitions read(Node json) {
    Map<String, Map<String, String>> facts = new TreeMap<>();
    json.members()
        .forEach(
            (column, own) -> {
              Map<String, String> digests = new TreeMap<>();
              own.members().forEach((fact, digest) -> digests.put(fact, digest.text()));
              facts.put(column, digests);
            });
    return new ColumnDefinitions(facts, "");
  }

  /** A fact that only one side knows, such as a new label, changes no value. */
  boolean agreeOn(String column, ColumnDefinitions other) {
    Map<String, String> theirs = other.facts.getOrDefault(column, Map.of());
    return facts.getOrDefault(column, Map.of()).entrySet().stream()
        .allMatch(
            fact -> theirs.getOrDefault(fact.getKey(), fact.getValue()).equals(fact.getValue()));
  }
}
