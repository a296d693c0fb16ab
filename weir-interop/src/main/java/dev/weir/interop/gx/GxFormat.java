package dev.weir.interop.gx;

import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Lets a Great Expectations suite stand wherever Weir takes a suite. */
public final class GxFormat implements SuiteFormat {
  /** The suite's own name would hide another table of that name from its checks. */
  private static final String TABLE = "batch";

  @Override
  public boolean recognises(Node root) {
    return root.has("expectations") || root.has("expectation_suite_name");
  }

  @Override
  public Contract read(
      Node root,
      String text,
      String data,
      Map<String, String> parameters,
      Map<String, CheckType> types,
      Consumer<String> notes) {
    return Contract.of(TABLE, Check.withNames(included(root, parameters, types).orElseThrow()));
  }

  @Override
  public Optional<List<Check>> included(
      Node root, Map<String, String> parameters, Map<String, CheckType> types) {
    Map<String, Node> values = new LinkedHashMap<>();
    parameters.forEach((name, text) -> values.put(name, jsonOrText(text, "--param " + name)));
    return Optional.of(GxSuiteReader.read(root, values, types));
  }

  private static Node jsonOrText(String text, String place) {
    try {
      return text.isBlank() ? Node.of(place, text) : JsonConfigParser.parse(text, place);
    } catch (WeirException notJson) {
      return Node.of(place, text);
    }
  }
}
