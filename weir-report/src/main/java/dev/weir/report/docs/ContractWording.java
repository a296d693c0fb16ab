package dev.weir.report.docs;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.check.Check;
import dev.weir.core.check.Margin;
import dev.weir.core.check.Tolerance;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Words a contract in plain English. */
final class ContractWording {
  private ContractWording() {}

  /** Words all that a contract says beside its columns and its checks. */
  static List<String> of(Contract contract, List<String> inputs) {
    List<String> terms = new ArrayList<>();
    Load load = contract.load();
    if (!contract.isProduct()) {
      terms.add(contract.origin().describe());
      if (contract.due() != null) {
        terms.add("A delivery is due " + contract.due().describe() + ".");
      }
      terms.add(loading(contract));
      terms.add(
          contract.maxInvalid().amount().signum() == 0
              ? "One record that cannot be read into its columns' types blocks the delivery."
              : contract.maxInvalid().equals(Margin.ALL)
                  ? "Records that cannot be read into their columns' types go to quarantine."
                  : "Records that cannot be read into their columns' types go to quarantine. More"
                      + " than "
                      + contract.maxInvalid()
                      + " of them block the delivery.");
    } else {
      terms.add(
          "It is built"
              + (inputs.isEmpty() ? "" : " from " + Names.list(inputs))
              + ", and built again whenever an input or its definition changes.");
      contract
          .origin()
          .asProduct()
          .flatMap(Product::queryFile)
          .ifPresent(file -> terms.add("Its query is in " + file + "."));
    }
    if (!load.key().isEmpty()) {
      terms.add("A row is identified by " + Names.list(load.key()) + ".");
    }
    if (load.deleteWhen() != null) {
      terms.add("A record deletes its row if " + load.deleteWhen().written().strip() + ".");
    }
    if (load.watermark() != null) {
      terms.add(load.watermark() + " says how recent a row is.");
    }
    if (!load.partitions().isEmpty()) {
      List<String> parts = new ArrayList<>();
      for (Load.Partition part : load.partitions()) {
        boolean isValue = part.grain() == Load.Grain.VALUE;
        parts.add((isValue ? "" : "the " + Names.of(part.grain()) + " of ") + part.column());
      }
      terms.add("It is stored in partitions by " + Names.list(parts) + ".");
    }
    if (!contract.columns().isEmpty() && !contract.isProduct()) {
      terms.add(
          (contract.columns().stream().anyMatch(ColumnSpec::optional)
                  ? "A missing column that is not optional"
                  : "A missing column")
              + " blocks the delivery"
              + switch (contract.extraColumns()) {
                case BLOCK -> ", and so does one that is not declared.";
                case IGNORE -> ". One that is not declared is left out.";
                case KEEP -> ". One that is not declared is kept.";
              });
    }
    contract.columns().forEach(column -> shaping(contract, column).ifPresent(terms::add));
    Set<String> sensitive = new TreeSet<>(contract.hidden().keySet());
    sensitive.remove(ColumnName.ANY);
    if (!sensitive.isEmpty()) {
      terms.add("No report shows a value of " + Names.list(sensitive) + ".");
    }
    return terms;
  }

  private static Optional<String> shaping(Contract contract, ColumnSpec column) {
    List<String> parts = new ArrayList<>();
    if (contract.isFromPath(column.name())) {
      parts.add("comes from the file's path");
    }
    if (!column.aliases().isEmpty()) {
      parts.add("may come as " + String.join(" or ", column.aliases()));
    }
    if (column.optional()) {
      parts.add("is optional");
    }
    if (column.adjustment().zone() != null) {
      parts.add("is in the time of " + column.adjustment().zone() + " unless it has an offset");
    }
    if (column.compute() != null) {
      parts.add("is computed as " + column.compute().written().strip());
    }
    if (column.adjustment().rounds()) {
      parts.add("is rounded to its type");
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(column.name() + " " + String.join(", and ", parts) + ".");
  }

  private static String loading(Contract contract) {
    return switch (contract.load().mode()) {
      case APPEND ->
          "Each delivery adds its rows."
              + switch (contract.redelivery()) {
                case BLOCK -> "";
                case REPLACE -> " A file that comes again takes the place of its earlier rows.";
                case APPEND -> " So does a file that comes again.";
              };
      case REPLACE -> "Each delivery takes the place of all rows.";
      case MERGE ->
          "Each delivery adds new rows and updates known ones; the most recent version wins.";
    };
  }

  /** Says what becomes of data that breaks a check. */
  static String consequence(Check check) {
    Waiver waiver = check.waiver();
    return waiver == null
        ? usualConsequence(check)
        : "Warns up to and including %s (UTC). After that: %s"
            .formatted(
                waiver.until(), usualConsequence(check.with(waiver.tolerance(), waiver.onFail())));
  }

  private static String usualConsequence(Check check) {
    Double mostly = check.tolerance().mostly();
    Long most = check.tolerance().maxFailures();
    String share = mostly == null ? "" : Plural.about((1 - mostly) * 100) + "% of rows";
    String rows = most == null ? "" : Plural.of(most, "row");
    String limit = share + (share.isEmpty() || rows.isEmpty() ? "" : " or ") + rows;
    String beyond = limit.isEmpty() ? "" : " beyond " + limit;
    return switch (check.onFail()) {
      case BLOCK -> "Blocks" + beyond;
      case WARN -> "Warns" + beyond;
      case QUARANTINE ->
          "Quarantines the row; blocks"
              + (limit.isEmpty()
                  ? " beyond " + Tolerance.QUARANTINE_PERCENT + "% of rows"
                  : beyond);
      case WAIT -> "The row waits for its parent" + (limit.isEmpty() ? "" : "; blocks" + beyond);
    };
  }
}
