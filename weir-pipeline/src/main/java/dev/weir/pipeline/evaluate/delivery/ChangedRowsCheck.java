package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the rows that were changed at a feed's source, which an appended table would hold twice.
 */
record ChangedRowsCheck(LakeView view, Contract contract) {
  List<CheckResult> findings(Delivery delivery, Dataset batch, Supplier<Optional<Dataset>> table) {
    Engine engine = view.engine();
    boolean mayDoubt =
        !LoadStrategy.of(contract).displacesRows()
            && contract.redelivery() != Contract.Redelivery.APPEND
            && delivery.release() == null;
    List<String> source =
        mayDoubt
            ? contract.origin().asFeed().orElseThrow().keyInDoubt(view.lake().raw().file(delivery))
            : List.of();
    List<String> key =
        source.stream()
            .flatMap(
                column ->
                    batch.schema().names().stream()
                        .filter(name -> Names.loose(name).equals(Names.loose(column)))
                        .limit(1))
            .toList();
    List<Expr> values = Sql.columns(key);
    long changed =
        key.isEmpty() || key.size() < source.size()
            ? 0
            : table
                .get()
                .map(
                    rows ->
                        engine.count(
                            batch
                                .rows()
                                .where(Sql.foundIn(values, rows.as(batch.schema()), values))))
                .orElse(0L);
    String found =
        Plural.of(changed, "row")
            + " of the source changed after being loaded. In the contract, set 'load: merge' and"
            + " 'key: ["
            + String.join(", ", key)
            + "]' to keep the latest version of each, or 'redelivery: append' to keep all";
    return changed == 0
        ? List.of()
        : List.of(
            CheckResult.builtIn(Verdict.REDELIVERY, "a row must be new", Status.FAILED, found));
  }
}
