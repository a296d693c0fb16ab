package dev.weir.core.contract;

import dev.weir.core.check.Check;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.macro.Macros;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Product;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the SQL of a contract. */
public final class ContractSql {
  private ContractSql() {}

  /**
   * Expands the macros in all SQL but that of the checks, whose kinds say which arguments are SQL.
   */
  static Node expand(Node root, Macros macros) {
    if (macros == Macros.NONE) {
      return root;
    }
    return root.changing("from", from -> from.changing("sql", macros::expand))
        .changing("delete_when", macros::expand)
        .changing("columns", columns -> inComputes(columns, macros));
  }

  private static Node inComputes(Node columns, Macros macros) {
    return Node.map(
        columns.location(),
        columns.entries().stream()
            .map(
                each ->
                    new Node.Entry(each.key(), each.value().changing("compute", macros::expand)))
            .toList());
  }

  /** Returns the definitions of the macros that a contract calls, directly or not. */
  public static Set<Node.Entry> macrosOf(Contract contract) {
    return macrosIn(all(contract.origin(), contract.load(), contract.columns(), contract.checks()));
  }

  static List<Node> all(Origin origin, Load load, List<ColumnSpec> columns, List<Check> checks) {
    List<Node> found = new ArrayList<>();
    origin.asProduct().flatMap(Product::query).ifPresent(query -> found.add(query.node()));
    Optional.ofNullable(load.deleteWhen()).ifPresent(found::add);
    for (ColumnSpec column : columns) {
      if (column.compute() != null) {
        found.add(column.compute());
      }
    }
    for (Check check : checks) {
      for (Ref.Code code : check.refs(Ref.Code.class)) {
        found.add(code.node());
      }
    }
    return found;
  }

  /** Returns what this SQL takes from other files than the contract, as it is written there. */
  static String writtenElsewhere(List<Node> sql) {
    StringBuilder text = new StringBuilder();
    for (Node each : sql) {
      if (each.wholeFile().isPresent()) {
        text.append("\n---\n").append(each.written());
      }
    }
    for (Node.Entry macro : macrosIn(sql)) {
      text.append("\n---\n").append(macro.name()).append(": ").append(macro.value().written());
    }
    return text.toString();
  }

  private static Set<Node.Entry> macrosIn(List<Node> sql) {
    Set<Node.Entry> macros = new LinkedHashSet<>();
    for (Node each : sql) {
      macros.addAll(each.macros());
    }
    return macros;
  }
}
