package dev.weir.interop.compat;

import dev.weir.core.compat.Compatibility;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares two versions of a contract from their text alone, without any data. */
public final class ContractComparison {
  private ContractComparison() {}

  /**
   * Compares two files, each with its own query and macros.
   *
   * @param current the project that the command runs in
   */
  public static Compatibility ofFiles(
      Path old,
      Path next,
      @Nullable Settings current,
      Environment environment,
      Consumer<String> notes) {
    return new ContractPair(old, next, current, environment, notes).compare();
  }

  public static Compatibility of(Contract before, Contract after) {
    ContractVersion old = new ContractVersion(before);
    ContractVersion next = new ContractVersion(after);
    return new Compatibility(
        Sql.concat(
            Sql.concat(
                ProductChanges.of(before.origin(), after.origin()), ColumnChanges.of(old, next)),
            new TableChanges(old, next).all(),
            CheckChanges.of(old, next)));
  }
}
