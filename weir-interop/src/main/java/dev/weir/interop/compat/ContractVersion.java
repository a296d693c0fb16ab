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
 * One side of a comparison. As in a schema registry, the writer is the version under which data was
 * accepted, and the reader the one that must accept it too.
 */
record ContractVersion(Contract contract) {
  List<String> names() {
    return contract.columns().stream().map(ColumnSpec::name).toList();
  }

  /** To compare names across contracts. No two columns of one differ only in case. */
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

  /** The column that a path starts at. */
  String root(String path) {
    return ColumnPath.rootOf(path, names());
  }

  /** The declared type of a column or of a path into one. */
  Optional<Type> type(String path) {
    Optional<Type> root = column(root(path)).map(ColumnSpec::type);
    return ColumnPath.of(path, names()).map(inner -> root.flatMap(inner::within)).orElse(root);
  }

  /** A contract without columns takes any. */
  Contract.ExtraColumns extraColumns() {
    return contract.columns().isEmpty() ? Contract.ExtraColumns.KEEP : contract.extraColumns();
  }

  /** Whether a record may leave a column out even if all others of its delivery do. */
  boolean isStream() {
    return contract.origin().deliversMessages();
  }

  /** The checks that can keep a row from being loaded. */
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
