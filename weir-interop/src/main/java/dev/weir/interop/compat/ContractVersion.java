package dev.weir.interop.compat;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Wraps one of the two contracts being compared. As in a schema registry, the writer is the version
 * under which data was accepted, and the reader is the one that must accept it too.
 */
record ContractVersion(Contract contract) {
  List<String> names() {
    return contract.columns().stream().map(ColumnSpec::name).toList();
  }

  /** Folds case to compare names across contracts. No two columns of one differ only in case. */
  static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static List<String> folded(List<String> names) {
    return names.stream().map(ContractVersion::folded).toList();
  }

  /** Returns the column that takes a delivered column of this name. */
  Optional<ColumnSpec> column(String name) {
    List<String> alike = Names.matching(name, names());
    return alike.size() == 1 ? contract.column(alike.get(0)) : Optional.empty();
  }

  String root(String path) {
    return ColumnPath.rootOf(path, names());
  }

  /** Returns the declared type of a column or of a path into one. */
  Optional<Type> type(String path) {
    Optional<Type> root = column(root(path)).map(ColumnSpec::type);
    return ColumnPath.of(path, names()).map(inner -> root.flatMap(inner::within)).orElse(root);
  }

  /** A contract without columns accepts any column. */
  Contract.ExtraColumns extraColumns() {
    return contract.columns().isEmpty() ? Contract.ExtraColumns.KEEP : contract.extraColumns();
  }

  /** Returns whether all records of a delivery may leave a column out. */
  boolean isStream() {
    return contract.origin().deliversMessages();
  }

  /** Returns the checks that can keep a row from being loaded. */
  List<Check> enforced() {
    return contract.checks().stream().filter(check -> check.onFail() != OnFail.WARN).toList();
  }

  boolean alwaysHas(String kind, Predicate<List<String>> columns) {
    return contract.checks().stream()
        .filter(check -> check.is(kind) && check.isStrict() && check.isUnconditional())
        .anyMatch(check -> columns.test(folded(check.columns())));
  }

  boolean neverLacks(String column) {
    return alwaysHas("not_null", List.of(folded(column))::equals);
  }
}
