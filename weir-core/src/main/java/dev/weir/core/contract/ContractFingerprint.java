package dev.weir.core.contract;

import dev.weir.core.Fingerprint;
import dev.weir.core.config.Node;
import dev.weir.core.sql.SqlText;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Hashes what a contract says about its rows, apart from its checks. */
final class ContractFingerprint {
  /** These keys decide no row, or count only through the checks that they give. */
  private static final Set<String> LEFT_OUT =
      Set.of("description", "owner", "max_wait", "due", "checks", "define", "suite", "tests");

  private ContractFingerprint() {}

  /** Returns a hash that comments, descriptions and the layout of the file do not change. */
  static String of(Node contract) {
    Map<String, @Nullable Object> terms = keys(contract);
    contract.get("from").ifPresent(from -> terms.put("from", from(from)));
    contract
        .get("columns")
        .map(columns -> columns.entries().stream().map(ContractFingerprint::column).toList())
        .ifPresent(columns -> terms.put("columns", columns));
    return Fingerprint.of(terms);
  }

  private static Map<String, @Nullable Object> from(Node from) {
    Map<String, @Nullable Object> keys = keys(from);
    from.get("sql").ifPresent(sql -> keys.put("sql", SqlText.withoutComments(sql.text())));
    return keys;
  }

  private static List<?> column(Node.Entry column) {
    Node spec = column.value();
    return Arrays.asList(
        column.name(), spec.kind() == Node.Kind.TEXT ? Map.of("type", spec.text()) : keys(spec));
  }

  private static Map<String, @Nullable Object> keys(Node map) {
    Map<String, @Nullable Object> keys = new TreeMap<>();
    map.members().forEach((key, value) -> keys.put(key, value.plain()));
    keys.keySet().removeAll(LEFT_OUT);
    return keys;
  }
}
