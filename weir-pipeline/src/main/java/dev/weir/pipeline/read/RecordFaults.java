package dev.weir.pipeline.read;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.ManifestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Tells what else is wrong when too many of a delivery's records are invalid. These faults show as
 * invalid records too, but no operator may accept them.
 */
public record RecordFaults(LakeView view, DeliveryReader reader, Contract contract) {
  private static final Set<String> OF_LINES = Set.of("csv", "tsv", "txt", "jsonl", "ndjson");

  public List<CheckResult> findings(List<Delivery> files, Batch batch) {
    List<CheckResult> findings = new ArrayList<>();
    if (hasKeyFaults(batch)) {
      findings.add(
          CheckResult.builtIn(
              Verdict.KEY,
              "each record must have a key, and be one clear version of it",
              Status.FAILED,
              "some of the invalid records have no key, or repeat one"));
    }
    if (contract.origin().asSource().isPresent() && !isConfirmed(files) && isCut(files, batch)) {
      findings.add(
          CheckResult.builtIn(
              Verdict.CUT_OFF,
              "a file must be whole",
              Status.FAILED,
              "its last record is invalid and has no line break, so it may be cut off. Have the"
                  + " whole file sent again or, if it is whole, end it with a line break"));
    }
    return findings;
  }

  /** A key that does not parse is none of these, since such a record is set aside in any table. */
  private boolean hasKeyFaults(Batch batch) {
    List<String> key = contract.load().key();
    if (!LoadStrategy.of(contract).comparesVersions()
        || batch.rejects().isKnownEmpty()
        || !batch.data().schema().names().containsAll(key)) {
      return false;
    }
    Relation whole = batch.rejects().where(Sql.and(Sql.columns(key).stream().map(Expr::isNotNull)));
    Relation repeated = RecordErrors.failing(whole, List.of(String.join(", ", key)));
    return view.engine().count(Sql.union(repeated, RecordErrors.lacking(batch.rejects(), key))) > 0;
  }

  private boolean isConfirmed(List<Delivery> files) {
    return files.stream()
        .allMatch(
            file ->
                view.lake()
                    .manifests()
                    .of(file)
                    .filter(ManifestStore.Listing::confirmed)
                    .isPresent());
  }

  private boolean isCut(List<Delivery> deliveries, Batch batch) {
    List<DataFile> files =
        deliveries.stream().flatMap(each -> reader.unpacked(each).files().stream()).toList();
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
      if (OF_LINES.contains(file.extension())
          && RawCopyInspector.lastByte(file) == DeliveryIdentityStore.Ending.NO_LINE_BREAK
          && Math.max(last(batch.records().malformed(), i), last(batch.rejects(), i))
              > last(batch.data().rows(), i)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the position of the last of these records that is in a file, or -1 if none is. */
  private long last(Relation records, int file) {
    if (records.isKnownEmpty()) {
      return -1;
    }
    Relation last =
        records
            .where(Position.FILE_INDEX.eq(Sql.literal(file)))
            .select(Sql.max(Position.VALUE).as("last"));
    return view.engine().rows(last).get(0).get("last") instanceof Number found
        ? found.longValue()
        : -1;
  }
}
