package dev.weir.core.contract;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the keys and variables of a contract that would have no effect. */
final class IneffectiveKeys {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:\\w+(:-[^}]*)?}");

  private IneffectiveKeys() {}

  static void refuse(Node contract, Origin origin) {
    contract.entries().stream()
        .filter(entry -> !entry.name().equals("from"))
        .forEach(IneffectiveKeys::refuseVariables);
    if (origin.deliversMessages()) {
      refuse(contract, "redelivery", "a topic, whose offsets keep a message from coming twice");
    }
    if (origin.asProduct().isPresent()) {
      String replacing = "a product, because each build replaces all its rows";
      if (contract.get("load").filter(load -> load.text().equals("replace")).isEmpty()) {
        refuse(contract, "load", replacing);
      }
      refuse(contract, "allow_loss", replacing);
      refuse(contract, "redelivery", replacing);
      refuse(contract, "due", "a product, which is not ready while a table that it reads is late");
      if (origin.aligned().isEmpty()) {
        refuse(contract, "max_wait", "a product without 'align', which waits for no watermark");
      }
      if (contract.get("columns").isEmpty()
          && contract
              .get("extra_columns")
              .filter(node -> !node.text().equals("keep"))
              .isPresent()) {
        refuse(contract, "extra_columns", "a product that declares no 'columns'");
      }
    }
  }

  private static void refuseVariables(Node.Entry entry) {
    // The values of an `in` check are data, and one that was meant as a variable fails loudly.
    if (!List.of("description", "in").contains(entry.name())) {
      refuseVariables(entry.value());
    }
  }

  /** A check whose {@code where} took a variable's name for text would judge no row, and pass. */
  private static void refuseVariables(Node node) {
    if (node.kind() == Node.Kind.MAP) {
      node.entries().forEach(IneffectiveKeys::refuseVariables);
    } else if (node.kind() == Node.Kind.LIST) {
      node.items().forEach(IneffectiveKeys::refuseVariables);
    } else if (node.kind() == Node.Kind.TEXT && VARIABLE.matcher(node.text()).find()) {
      throw node.error(
          "a contract's variables are filled in only under 'from'. Write the value here, or move"
              + " the check to 'define' in weir.yml.");
    }
  }

  static void refuse(Node map, String key, String table) {
    if (map.get(key).isPresent()) {
      throw map.require(key).error("'" + key + "' has no effect on " + table + ". Remove it.");
    }
  }
}
