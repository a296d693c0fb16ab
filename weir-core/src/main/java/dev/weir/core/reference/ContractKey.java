package dev.weir.core.reference;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Describes one key of a contract for the reference and the JSON Schema.
 *
 * @param doc what it means, in Markdown
 * @param shape the JSON Schema of its value
 */
record ContractKey(String name, String doc, Map<String, Object> shape) {
  /** Returns the keys that a reader accepts, each of which must be among those described. */
  static List<ContractKey> select(Collection<String> names, ContractKey... described) {
    return names.stream().distinct().map(name -> find(name, described)).toList();
  }

  private static ContractKey find(String name, ContractKey... described) {
    for (ContractKey key : described) {
      if (key.name.equals(name)) {
        return key;
      }
    }
    throw new IllegalStateException(
        "The key '"
            + name
            + "' has no description. Add one to "
            + ContractKeys.class.getName()
            + ".");
  }
}
