package dev.weir.core.contract;

import dev.weir.core.config.Node;
import dev.weir.core.source.Origin;
import dev.weir.core.source.Product;
import dev.weir.core.source.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses the keys of a contract that its kind of table would ignore. */
final class IdleKeys {
  private IdleKeys() {}

  static void refuse(Node contract, @Nullable Origin origin) {
    if (origin instanceof Topic) {
      refuse(contract, "redelivery", "a topic, whose offsets keep a message from coming twice");
    }
    if (origin instanceof Product product) {
      for (String key : List.of("load", "allow_loss", "redelivery")) {
        refuse(contract, key, "a product, because each build replaces all its rows");
      }
      if (product.aligned().isEmpty()) {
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

  private static void refuse(Node contract, String key, String table) {
    if (contract.get(key).isPresent()) {
      throw contract.require(key).error("'" + key + "' has no effect on " + table + ". Remove it.");
    }
  }
}
