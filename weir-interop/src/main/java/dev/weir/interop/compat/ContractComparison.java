package dev.weir.interop.compat;

import dev.weir.core.compat.Compatibility;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Sql;

/** Compares two versions of a contract from their text alone, without any data. */
public final class ContractComparison {
  private ContractComparison() {}

  public static Compatibility of(Contract before, Contract after) {
    ContractVersion old = new ContractVersion(before);
    ContractVersion next = new ContractVersion(after);
    return new Compatibility(
        Sql.concat(
            ColumnChanges.of(old, next),
            new TableChanges(old, next).all(),
            CheckChanges.of(old, next)));
  }
}
