package dev.weir.core.contract;

import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.JsonText;
import dev.weir.core.config.Node;
import dev.weir.core.config.Yaml;
import dev.weir.core.gx.GxSuite;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what {@code weir check --suite} names, and tells its kind by its content. */
public final class Suites {
  /** Not the suite's name, which would hide another table of that name from its checks. */
  private static final String GX_TABLE = "batch";

  private Suites() {}

  /** Each of the {@code parameters} is JSON, or else text. */
  public static Contract read(
      Path file, Map<String, String> parameters, Map<String, CheckType> types) {
    String text = ConfigFile.read(file, file.toString());
    Node root = parse(text, file.toString());
    if (GxSuite.isOne(root)) {
      return Contract.of(GX_TABLE, Check.withNames(GxSuite.read(root, values(parameters), types)));
    }
    return ContractReader.read(ContractReader.tableOf(file), root, text, types);
  }

  /** JSON does not go through the YAML parser, which is slow to load. */
  static Node parse(String text, String name) {
    String content = (text.startsWith("\uFEFF") ? text.substring(1) : text).stripLeading();
    boolean isJson =
        name.endsWith(".json")
            || (content.startsWith("{") && !name.endsWith(".yml") && !name.endsWith(".yaml"));
    return isJson ? JsonText.parse(text, name) : Yaml.parse(text, name);
  }

  private static Map<String, Node> values(Map<String, String> parameters) {
    Map<String, Node> values = new LinkedHashMap<>();
    parameters.forEach((name, text) -> values.put(name, value(text, "--param " + name)));
    return values;
  }

  private static Node value(String text, String place) {
    try {
      return text.isBlank()
          ? Node.scalar(place, Node.Kind.TEXT, text)
          : JsonText.parse(text, place);
    } catch (WeirException notJson) {
      return Node.scalar(place, Node.Kind.TEXT, text);
    }
  }
}
