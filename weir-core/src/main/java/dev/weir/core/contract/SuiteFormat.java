package dev.weir.core.contract;

import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/**
 * Reads another tool's files of checks, such as Great Expectations suites. Implementations are
 * found by {@link ServiceLoader}.
 */
public interface SuiteFormat {
  /** Returns whether the parsed file claims to be in this format. */
  boolean recognises(Node root);

  /**
   * Translates a file into a contract.
   *
   * @param text the text that {@code root} was parsed from
   * @param data the path being checked, whose name chooses among several tables
   * @param notes is told about each part that gives no check
   */
  Contract read(
      Node root,
      String text,
      String data,
      Map<String, String> parameters,
      Map<String, CheckType> types,
      Consumer<String> notes);

  /** Returns the file's checks, still unnamed, if a contract's {@code suite} may include it. */
  default Optional<List<Check>> included(
      Node root, Map<String, String> parameters, Map<String, CheckType> types) {
    return Optional.empty();
  }

  /** Finds a file's format. One of Weir's own contracts has none, and starts no search for one. */
  static Optional<SuiteFormat> of(Node root) {
    if (root.kind() != Node.Kind.MAP || ContractReader.KEYS.containsAll(root.members().keySet())) {
      return Optional.empty();
    }
    return ServiceLoader.load(SuiteFormat.class, SuiteFormat.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .filter(format -> format.recognises(root))
        .findFirst();
  }
}
