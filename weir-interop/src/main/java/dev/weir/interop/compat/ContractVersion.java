package dev.weir.interop.compat;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Sql;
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

  static List<String> namesOf(ColumnSpec column) {
    return Sql.concat(List.of(column.name()), column.aliases());
  }

  /** Tells whether some column has this name or alias. */
  boolean takes(String name) {
    return contract.columns().stream()
        .anyMatch(column -> !Names.matching(name, namesOf(column)).isEmpty());
  }

  /**
   * Returns this contract's version of the other's column. It has the same name, or else one of the
   * two keeps the other's name as an alias.
   */
  Optional<ColumnSpec> counterpart(ColumnSpec theirs, ContractVersion other) {
    return candidate(theirs, other)
        .filter(own -> other.candidate(own, this).equals(Optional.of(theirs)));
  }

  private Optional<ColumnSpec> candidate(ColumnSpec theirs, ContractVersion other) {
    return column(theirs.name())
        .or(
            () ->
                Lists.find(
                    contract.columns(),
                    own ->
                        other.column(own.name()).isEmpty()
                            && !(Names.matching(own.name(), theirs.aliases()).isEmpty()
                                && Names.matching(theirs.name(), own.aliases()).isEmpty())));
  }

  List<String> inputsOf(ColumnSpec column) {
    return new ComputedColumns(contract.columns()).inputsOf(column);
  }

  /** Returns the columns of a file's fields in their order, if the file has no header. */
  List<String> fields() {
    return contract.origin().readOptions().layout().isHeaderless()
        ? Lists.filter(names(), contract::isDelivered)
        : List.of();
  }

  /** Tells whether a delivery that lacks the column gives null there. */
  boolean mayLack(ColumnSpec column) {
    return isStream() || column.optional();
  }

  /** Returns the proviso under which its deliveries had no column of these names. */
  String unlessUndeclared(List<String> names) {
    return extraColumns() == Contract.ExtraColumns.BLOCK
        ? ""
        : ", provided that none had an undeclared "
            + (isStream() ? "key" : "column")
            + " '"
            + String.join("' or '", names)
            + "'";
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
