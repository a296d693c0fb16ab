package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Precedence;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.gate.WithheldRecords;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.collect.ManifestComparison;
import dev.weir.pipeline.evaluate.checks.AcceptanceJudge;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.plan.LoadGroup;
import dev.weir.pipeline.plan.RecordOverlap;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RecordComparison;
import dev.weir.pipeline.read.RecordFaults;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Reads deliveries, sets their failing rows aside, and writes them into their tables' drafts.
 *
 * @param parsed the batches that attempts share, so that no file is read twice
 */
record DeliveryStager(
    LakeView view,
    DeliveryReader reader,
    LoadGroup group,
    Map<Delivery, Batch> parsed,
    AcceptanceJudge acceptances) {

  /**
   * A delivery that has been read.
   *
   * @param replaced the deliveries whose rows it takes the place of
   * @param isInDoubt whether a finding says that its identity or its position is unclear
   */
  record Read(Delivery delivery, Batch batch, List<Delivery> replaced, boolean isInDoubt) {
    /** Tells whether running its checks would only hide the cause of its block. */
    boolean isHopeless(Contract contract) {
      Verdict verdict = batch.unchecked();
      return verdict.failed(Verdict.MANIFEST)
          // Every key would be a duplicate.
          || isInDoubt
          // Checks on a missing column would fail as if the contract were wrong.
          || (batch.lacksColumnOf(contract) && verdict.blocked())
          // The table's rows cannot be read in these columns.
          || verdict.exitCode() == ExitCode.INVALID;
    }
  }

  /**
   * Reads a delivery for a draft. One that {@code restarts} counts as having no rows or columns.
   */
  Read read(Delivery delivery, DraftTable draft, boolean restarts) {
    Contract contract = draft.contract();
    Schema known = restarts || draft.isBlank() ? Schema.NONE : draft.schema();
    Supplier<Optional<Dataset>> table = () -> restarts ? Optional.empty() : draft.current();
    TablePlan plan = group.plan(delivery.table());
    EmptyColumns empty = new EmptyColumns(contract, view.engine(), draft.tablesOfRows());
    Batch batch = parsed.get(delivery);
    if (batch == null) {
      batch =
          empty.read(
              known, columns -> reader.read(plan.files(delivery), columns, draft.spellings()));
      parsed.put(delivery, batch);
    }
    if (!restarts
        && draft.hasOutdatedDeletes()
        && !batch.unchecked().failed(Verdict.COLUMNS_CHANGED)) {
      batch = StoredSchemaCheck.withOutdatedDeletes(batch, contract);
    }
    empty.retype(known, batch.data().schema());
    List<CheckResult> doubts = plan.doubts(delivery);
    if (doubts.isEmpty() && batch.unchecked().failed(FailedRows.RECORDS)) {
      batch =
          batch.with(
              new RecordFaults(view, reader, contract).findings(plan.files(delivery), batch));
    }
    if (doubts.isEmpty() && !acceptances.ofDelivery(delivery, batch.unchecked()).blocked()) {
      doubts =
          contract.origin().asFeed().isPresent()
              ? new ChangedRowsCheck(view, contract).findings(delivery, batch.data(), table)
              : new SnapshotAgeCheck(view, plan).findings(delivery, batch.data(), table);
    }
    List<CheckResult> manifest = manifestFindings(plan.files(delivery), delivery, batch);
    Batch judged = batch.with(manifest.isEmpty() ? doubts : manifest);
    return new Read(delivery, judged, plan.replaced(delivery), !doubts.isEmpty());
  }

  /** Screens a delivery, and writes it into the draft unless that blocks it. */
  ScreenedBatch stage(Read read, DraftTable draft, Gate gate, Tables tables) {
    Contract contract = draft.contract();
    long first = draft.withdraw(read.replaced());
    boolean isOfMessages = read.batch().messages() != null;
    boolean ranksEach = isOfMessages && LoadStrategy.of(contract).comparesVersions();
    long rank = ranksEach ? first - 1 + read.batch().delivered() + erased(read.delivery()) : first;
    boolean readsTable =
        LoadStrategy.of(contract).displacesRows()
            || contract.checks().stream()
                .anyMatch(
                    check ->
                        !check.refs(Ref.Code.class).isEmpty()
                            || !check.refs(Ref.Other.class).isEmpty()
                            || check.type().judges() == CheckType.Judges.RELATED_ROWS);
    Dataset earlier = readsTable ? draft.ranked().orElse(null) : null;
    Expr rankOfRow = ranksEach ? Sql.literal(first - 1).plus(Position.VALUE) : Sql.literal(rank);
    Precedence precedence = precedence(read, draft, rank).remembering(draft.deletes());
    BiFunction<Gate, Batch, ScreenedBatch> screening =
        (judge, batch) -> {
          ScreenedBatch rows = judge.screen(batch, earlier, rankOfRow, precedence, tables);
          rows.overrule(
              result -> acceptances.ofDelivery(read.delivery(), rows.delivered(), result));
          return rows;
        };
    Set<Long> corrected =
        read.delivery().release() == null && read.replaced().isEmpty()
            ? Set.of()
            : reader.edits(read.delivery()).positions();
    ScreenedBatch screened =
        corrected.isEmpty()
            ? screening.apply(gate, read.batch())
            : new WithheldRecords(view.session(), BatchPart.positions(view.session(), corrected))
                .screen(gate, read.batch(), screening);
    if (!screened.isBlocked()) {
      draft.spellings().add(read.delivery(), read.batch().spellings());
      draft.add(read.delivery(), rank, view.statedWatermark(read.delivery()), screened);
    }
    return screened;
  }

  private Precedence precedence(Read read, DraftTable draft, long rank) {
    Contract contract = draft.contract();
    if (!LoadStrategy.of(contract).comparesVersions() || contract.origin().asSource().isEmpty()) {
      return Precedence.AS_LOADED;
    }
    TablePlan plan = group.plan(contract.table());
    Map<Long, Long> loaded = draft.deliveriesByRank();
    Expr isRepeated = isRepeated(read, plan, loaded.values());
    loaded.put(rank, read.delivery().id());
    return plan.order().precedence(loaded).repeating(isRepeated);
  }

  /**
   * A file whose path states no position applies when it comes. If it mostly repeats the previous
   * file at that path, those records must not undo what other files have changed since.
   */
  private Expr isRepeated(Read read, TablePlan plan, Collection<Long> loaded) {
    DeliveryOrder order = plan.order();
    Delivery delivery = read.delivery();
    List<Delivery> atPath =
        loaded.stream()
            .map(order::byId)
            .filter(other -> other.path().equals(delivery.path()))
            .toList();
    if (atPath.isEmpty()
        || atPath.size() == loaded.size()
        || !read.replaced().isEmpty()
        || plan.contract().load().watermark() != null
        || order.path(delivery).isStated()
        || order.watermark(delivery).isPresent()) {
      return Sql.FALSE;
    }
    Optional<Batch> previous = reader.records(atPath.get(atPath.size() - 1));
    return RecordComparison.of(
            view.engine(), plan.contract(), List.of(previous), Optional.of(read.batch()))
        .filter(RecordOverlap::isCorrection)
        .map(RecordOverlap::isRepeated)
        .orElse(Sql.FALSE);
  }

  private List<CheckResult> manifestFindings(List<Delivery> files, Delivery delivery, Batch batch) {
    ManifestStore manifests = view.lake().manifests();
    ManifestStore.Listing listing = manifests.of(delivery).orElse(null);
    if (listing == null) {
      return List.of();
    }
    String manifest = listing.manifest().path();
    List<Long> listed =
        files.stream()
            .flatMap(file -> manifests.of(file).map(ManifestStore.Listing::rows).stream())
            .toList();
    long rows = listed.stream().mapToLong(Long::longValue).sum();
    long sent = batch.delivered() + files.stream().mapToLong(this::erased).sum();
    if (listed.size() == files.size() && rows != sent) {
      String paths = Names.list(files, Delivery::path);
      String found = (files.size() == 1 ? " has " : " have ") + Plural.of(sent, "record");
      String said = ", but " + manifest + " says " + Plural.number(rows);
      return List.of(ManifestComparison.finding(paths + found + said));
    }
    boolean isAligned = !view.dependencies().aligning(delivery.table()).isEmpty();
    String finding =
        "the watermark of %s is '%s', which is neither a time such as 2026-03-04T06:00:00Z nor a"
            + " number";
    return isAligned && listing.watermark() != null && view.statedWatermark(delivery) == null
        ? List.of(ManifestComparison.finding(finding.formatted(manifest, listing.watermark())))
        : List.of();
  }

  private long erased(Delivery delivery) {
    return FolderListing.filesOf(view.lake(), delivery).stream()
        .mapToLong(view.lake().erasures()::count)
        .sum();
  }
}
