package dev.weir.core.change;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import java.util.List;

/** Compares two versions of a table. weir-analysis implements it. */
public interface VersionComparer {
  RowChanges compare(Engine engine, Versions versions);

  /**
   * Holds the rows in which two versions of a table may differ.
   *
   * @param before has no columns if the table is new
   * @param shared how many further rows lie in files that both versions have
   * @param keys the sets of columns that the contract says identify a row, the best first
   * @param isProduct whether a query computes the rows, and so may round a sum in its own way
   */
  record Versions(
      Dataset before, Dataset after, long shared, List<List<String>> keys, boolean isProduct) {}
}
