package dev.weir.core.reference;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Describes one key of a contract for the reference and the JSON Schema.
 *
 * @param doc what it means, in Markdown
 * @param shape the JSON Schema of its value
 */
record ContractKey(String name, String doc, Map<String, Object> shape) {
  /** Returns the keys that a reader accepts, each of which must be among those described. */
  static List<ContractKey> select(Collection<String> names, ContractKey... described) {
    return names.stream().map(name -> find(name, described)).toList();
  }

  private static ContractKey find(String name, ContractKey... described) {
    String advice = "The key '" + name + "' has no description. Add one to ContractKeys.";
    return Stream.of(described)
        .filter(key -> key.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(advice));
  }
}
