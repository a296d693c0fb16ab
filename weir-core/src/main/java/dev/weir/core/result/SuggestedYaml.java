package dev.weir.core.result;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.config.YamlWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes edits as one piece of a contract, in which those under one key stand together. */
final class SuggestedYaml {
  private final Map<String, SuggestedYaml> children = new LinkedHashMap<>();
  private final List<ContractEdit> values = new ArrayList<>();

  private SuggestedYaml() {}

  static String of(List<ContractEdit> edits) {
    SuggestedYaml root = new SuggestedYaml();
    for (ContractEdit edit : edits) {
      SuggestedYaml node = root;
      for (String key : edit.path()) {
        node = node.children.computeIfAbsent(key, unused -> new SuggestedYaml());
      }
      node.add(edit);
    }
    StringBuilder out = new StringBuilder();
    root.write(out, "");
    return out.toString();
  }

  /**
   * A key can take effect once. Two lists for it are joined, and otherwise the later value wins.
   */
  private void add(ContractEdit edit) {
    ContractEdit earlier = Lists.find(values, value -> !value.disabled()).orElse(null);
    if (earlier == null || edit.disabled()) {
      if (!values.contains(edit)) {
        values.add(edit);
      }
      return;
    }
    Object value =
        earlier.value() instanceof List<?> first && edit.value() instanceof List<?> second
            ? Stream.concat(first.stream(), second.stream()).distinct().toList()
            : edit.value();
    String comment = edit.comment().isEmpty() ? earlier.comment() : edit.comment();
    values.set(values.indexOf(earlier), ContractEdit.of(edit.path(), value).commented(comment));
  }

  private boolean takesEffect() {
    return values.stream().anyMatch(value -> !value.disabled())
        || children.values().stream().anyMatch(SuggestedYaml::takesEffect);
  }

  private void write(StringBuilder out, String indent) {
    children.forEach(
        (key, node) -> {
          for (ContractEdit edit : node.values) {
            out.append(
                indent
                    + (edit.disabled() ? "# " : "")
                    + YamlWriter.line(key, edit.value(), edit.comment()));
          }
          if (!node.children.isEmpty()) {
            // A key with nothing but comments under it would be set to null.
            out.append(indent + (node.takesEffect() ? "" : "# ") + YamlWriter.scalar(key) + ":\n");
            node.write(out, indent + "  ");
          }
        });
  }
}
