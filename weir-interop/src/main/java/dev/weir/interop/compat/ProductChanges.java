package dev.weir.interop.compat;

import dev.weir.core.Lists;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.SqlFileOrigin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds changes to how a product is built. Its text alone cannot tell which rows and columns it
 * will have, so no such change is compatible in either direction.
 */
final class ProductChanges {
  private static final String DELIVERED = "deliveries";

  private ProductChanges() {}

  static List<ContractChange> of(Origin old, Origin next) {
    // An export has no 'from', and so says nothing about it.
    if (old.equals(Origin.none()) || next.equals(Origin.none())) {
      return List.of();
    }
    if (!kind(old).equals(kind(next))) {
      return List.of(change("from", kind(old) + " -> " + kind(next)));
    }
    if (old.asProduct().isEmpty()) {
      return List.of();
    }
    Product before = old.asProduct().orElseThrow();
    Product after = next.asProduct().orElseThrow();
    List<ContractChange> changes = new ArrayList<>();
    if (kind(old).equals("sql")) {
      query(before, after).ifPresent(changes::add);
    } else {
      settings(kind(old), before.declaration().value(), after.declaration().value(), changes);
    }
    if (!aligned(before).equals(aligned(after))) {
      changes.add(change("align", aligned(before) + " -> " + aligned(after)));
    }
    return changes;
  }

  private static String kind(Origin origin) {
    return origin
        .asProduct()
        .map(product -> product.declaration().key().replace(SqlFileOrigin.KEY, "sql"))
        .orElse(DELIVERED);
  }

  private static Optional<ContractChange> query(Product before, Product after) {
    if (before.query().isEmpty() || after.query().isEmpty()) {
      boolean isOld = before.query().isEmpty();
      Node file = (isOld ? before : after).declaration().value();
      return Optional.of(ContractPair.unknown("query", isOld ? "OLD" : "NEW", file.written()));
    }
    ComparedSql old = new ComparedSql(before.query().orElseThrow().node());
    ComparedSql next = new ComparedSql(after.query().orElseThrow().node());
    return old.meaning().equals(next.meaning())
        ? Optional.empty()
        : Optional.of(change("query", old.differenceTo(next)));
  }

  private static void settings(String subject, Node old, Node next, List<ContractChange> changes) {
    Set<String> keys = new LinkedHashSet<>(old.members().keySet());
    keys.addAll(next.members().keySet());
    for (String key : keys) {
      if (!old.get(key)
          .map(ProductChanges::value)
          .equals(next.get(key).map(ProductChanges::value))) {
        changes.add(change(subject, key + ": " + shown(old, key) + " -> " + shown(next, key)));
      }
    }
  }

  /** Quotes, the order of keys and the brackets around a single item are layout. */
  private static Object value(Node node) {
    return switch (node.kind()) {
      case LIST ->
          node.items().size() == 1
              ? value(node.items().get(0))
              : Lists.map(node.items(), ProductChanges::value);
      case MAP ->
          node.entries().stream()
              .collect(Collectors.toMap(Node.Entry::name, entry -> value(entry.value())));
      case NULL -> List.of();
      case BOOLEAN, NUMBER, TEXT -> node.text();
    };
  }

  private static String shown(Node map, String key) {
    return map.get(key).map(Node::toString).orElse("none");
  }

  private static String aligned(Product product) {
    Set<String> tables = new TreeSet<>(Lists.map(product.aligned(), Node::text));
    return tables.isEmpty() ? "none" : tables.toString();
  }

  private static ContractChange change(String subject, String text) {
    ChangeEffect effect =
        ChangeEffect.unproved("the table may get other rows or columns, which weir plan shows");
    return ContractChange.of(subject, text, effect, effect);
  }
}
