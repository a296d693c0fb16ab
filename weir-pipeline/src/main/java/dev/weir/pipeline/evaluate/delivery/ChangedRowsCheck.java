package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Plural;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds the rows that were changed at a feed's source, which an appended table would hold twice.
 */
record ChangedRowsCheck(LakeView view, Contract contract) {
  List<CheckResult> findings(Delivery delivery, Dataset batch, Supplier<Optional<Dataset>> table) {
    if (LoadStrategy.of(contract).displacesRows()
        || contract.redelivery() == Contract.Redelivery.APPEND
        || delivery.release() != null) {
      return List.of();
    }
    List<String> source =
        contract.origin().asFeed().orElseThrow().keyInDoubt(view.lake().raw().file(delivery));
    ExpectedColumns columns =
        new DeliveredColumns(contract, Schema.NONE).describe(batch.schema().names(), Set.of());
    List<String> key =
        source.stream()
            .flatMap(name -> columns.find(name).stream())
            .map(ExpectedColumn::name)
            .toList();
    Dataset loaded = key.isEmpty() || key.size() < source.size() ? null : table.get().orElse(null);
    if (loaded == null) {
      return List.of();
    }
    List<Expr> values = Sql.columns(key);
    Expr isLoaded = Sql.foundIn(values, loaded.as(batch.schema()), values);
    long changed = view.engine().count(batch.rows().where(isLoaded));
    String found =
        ("%s of the source changed after being loaded. In the contract, set 'load: merge' and 'key:"
                + " [%s]' to keep the latest version of each, or 'redelivery: append' to keep all")
            .formatted(Plural.of(changed, "row"), String.join(", ", key));
    return changed == 0
        ? List.of()
        : List.of(
            CheckResult.builtIn(Verdict.REDELIVERY, "a row must be new", Status.FAILED, found));
  }
}
