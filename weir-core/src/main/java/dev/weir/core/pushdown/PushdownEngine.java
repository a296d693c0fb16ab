package dev.weir.core.pushdown;

import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.input.Records;
import java.util.Optional;

/** Runs queries inside a {@link RemoteDatabase}, so that the rows stay there. */
public interface PushdownEngine extends Engine {
  /** Returns a table of the database for the checks of another table to read. */
  Dataset dataset(RemoteDatabase.Table table);

  /**
   * Returns a table's rows in the contract's types. The result is empty if a value would have to be
   * parsed or rejected, or if rows that the contract sets aside could not be found again.
   *
   * @param rowId SQL for a bigint that names a row in every query of the snapshot, if there is one
   */
  Optional<Records> records(RemoteDatabase.Table table, Optional<String> rowId, Contract contract);

  /** Tells the user where the work so far was done. */
  String note();
}
