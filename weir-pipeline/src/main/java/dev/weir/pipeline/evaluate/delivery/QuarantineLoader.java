package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchPart;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.QuarantinedRecords;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReadmissionLog;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Judges quarantined records again. It reads them anew from their deliveries' raw copies, under
 * today's contract and with the cells that have been corrected.
 */
final class QuarantineLoader {
  private static final String SUBJECT = "its quarantined records";

  private final LakeView view;
  private final DeliveryReader reader;
  private final DraftTable draft;
  private final LateRowLoader late;
  private final Readmission readmission;
  private final Contract contract;
  private final EngineSession session;
  private final Supplier<Tables> tables;
  private final Map<Long, ReadmissionTally> tallies = new LinkedHashMap<>();

  QuarantineLoader(
      EvaluationContext evaluation,
      Readmission readmission,
      DraftTable draft,
      LateRowLoader late,
      Supplier<Tables> tables) {
    this.readmission = readmission;
    this.session = evaluation.view().session().at(Instant.parse(readmission.at()));
    this.view = evaluation.view();
    this.reader = evaluation.reader();
    this.draft = draft;
    this.late = late;
    this.contract = draft.contract().asOf(session.now());
    this.tables = tables;
  }

  /** Says what has become of the records. */
  ReadmissionTally tally() {
    return tallies.values().stream().reduce(ReadmissionTally.NONE, ReadmissionTally::plus);
  }

  /**
   * Carries out a readmission, and returns a verdict if that blocks it.
   *
   * @param earlier those whose corrections it builds on
   * @param later in a replay the readmissions that follow, which load the records that they correct
   */
  Optional<Verdict> load(ReadmissionLog earlier, ReadmissionLog later) {
    // A record may be the parent of one that an earlier delivery brought.
    boolean mayFreeOthers =
        readmission.parts().size() > 1
            && contract.checks().stream()
                .flatMap(check -> check.refs(Ref.Other.class).stream())
                .anyMatch(ref -> ref.table().equals(contract.table()));
    long before;
    do {
      before = tally().admitted();
      List<Long> present = draft.quarantine().deliveries();
      for (Readmission.Part part : readmission.parts()) {
        long id = part.delivery();
        Optional<Verdict> block =
            present.contains(id)
                ? load(part, earlier.edits(id).plus(part.edits()), later.edits(id).positions())
                : Optional.empty();
        if (block.isPresent()) {
          return block;
        }
      }
    } while (mayFreeOthers && tally().admitted() > before);
    late.markUnreviewed();
    return Optional.empty();
  }

  private Optional<Verdict> load(Readmission.Part part, RecordEdits made, Set<Long> spared) {
    Delivery delivery = view.lake().deliveries().byId(part.delivery());
    RecordEdits edits = reader.carriedEdits(delivery).plus(made);
    EmptyColumns empty = new EmptyColumns(contract, view.engine(), draft.tablesOfRows());
    Schema known = draft.isBlank() ? Schema.NONE : draft.schema();
    Batch whole = empty.read(known, columns -> reader.read(delivery, columns, edits));
    if (draft.hasOutdatedDeletes() && !whole.unchecked().failed(Verdict.COLUMNS_CHANGED)) {
      whole = StoredSchemaCheck.withOutdatedDeletes(whole, contract);
    }
    // How many records may be invalid was settled when the delivery was published.
    List<CheckResult> faults =
        Lists.filter(whole.unchecked().blockers(), it -> !it.name().equals(FailedRows.RECORDS));
    if (!faults.isEmpty()) {
      return Optional.of(Verdict.of(faults));
    }
    QuarantinedRecords records = draft.quarantine().find(delivery.id(), whole, edits);
    List<Long> named = part.positions();
    Expr isNamed =
        named == null
            ? Sql.not(Sql.column(QuarantinedRecords.WAITS))
            : Position.isIn(BatchPart.positions(session, named));
    Expr isSpared = Position.isIn(BatchPart.positions(session, spared));
    Materialized taken =
        session.materialize(records.found().where(isNamed).where(Sql.not(isSpared)));
    long unread =
        named == null ? view.engine().count(records.rows().where(Position.VALUE.isNull())) : 0;
    ReadmissionTally tally = ReadmissionTally.ofUnread(unread);
    Optional<Verdict> block = Optional.empty();
    if (taken.count() > 0) {
      empty.retype(known, whole.data().schema());
      BatchPart own = new BatchPart(session, whole, taken.rows());
      Expr isLoaded = Sql.not(Position.isIn(records.found()));
      LoadRecord load = draft.loads().of(delivery.id());
      boolean isOutdated = LoadStrategy.of(contract).isSnapshot() && load.rank() < draft.rank();
      ScreenedBatch screened = screen(own, load, isLoaded, isOutdated);
      if (isOutdated) {
        Dataset rows = screened.accepted();
        draft.addToEarlierSnapshots(
            rows.with(Rank.of(rows.rows(), rows.schema(), screened.rank()).rows()));
      } else {
        MendedDeliveryChecks checks = checks(own, load, isLoaded);
        block = checks.block(screened);
        checks.keepViolations(screened, draft.violations());
        late.warn(checks.warnings(screened));
        late.place(screened, rank(whole, load));
      }
      long outdated = isOutdated ? screened.added() : 0;
      draft.requarantine(delivery.id(), taken.rows(), screened, outdated);
      tally =
          tally.plus(
              ReadmissionTally.of(view.engine(), contract, delivery.id(), screened, outdated));
    }
    tallies.merge(delivery.id(), tally, ReadmissionTally::followedBy);
    return block;
  }

  /** Each message of a merged topic has a rank of its own, and its delivery has the last. */
  private Expr rank(Batch whole, LoadRecord load) {
    return ranksEach(whole)
        ? Sql.literal(load.rank() - whole.delivered()).plus(Position.VALUE)
        : Sql.literal(load.rank());
  }

  private boolean ranksEach(Batch whole) {
    return whole.messages() != null && LoadStrategy.of(contract).comparesVersions();
  }

  private MendedDeliveryChecks checks(BatchPart own, LoadRecord load, Expr isLoaded) {
    long first = load.rank() - (ranksEach(own.whole()) ? own.whole().delivered() - 1 : 0);
    Expr isOther =
        Sql.or(Rank.VALUE.lt(Sql.literal(first)), Rank.VALUE.gt(Sql.literal(load.rank())));
    Dataset table = draft.ranked().orElseThrow();
    return new MendedDeliveryChecks(
        contract, own, isLoaded, table.with(table.rows().where(isOther)), tables);
  }

  private ScreenedBatch screen(BatchPart own, LoadRecord load, Expr isLoaded, boolean isOutdated) {
    Batch batch = own.batch();
    Set<String> tolerated = checks(own, load, isLoaded).tolerated();
    Contract rules =
        LateRowLoader.rules(
            contract,
            batch.data().schema(),
            check -> judgesRows(check) && !tolerated.contains(check.name()));
    if (view.lake().loads().abandoned().contains(load.delivery())) {
      // The operator has given up waiting for this delivery's parents.
      rules = rules.with(Lists.map(rules.checks(), check -> check.unlimited(OnFail.QUARANTINE)));
    }
    Dataset earlier = draft.ranked().orElseThrow();
    Expr rank = rank(own.whole(), load);
    LoadStrategy strategy = LoadStrategy.of(contract);
    if (isOutdated) {
      rules = LateRowLoader.ofEarlierSnapshot(rules);
    } else if (strategy.isSnapshot() && !contract.load().key().isEmpty()) {
      batch =
          own.withoutTakenKeys(
              batch, contract.load().key(), earlier.rows().where(Rank.VALUE.eq(rank)));
    } else if (strategy.comparesVersions() && batch.messages() == null) {
      rank = own.rankInLog(contract.load(), load.rank(), isLoaded);
      earlier = own.beforeDeletes(contract.load(), load.rank(), isLoaded, earlier);
    }
    return late.screen(new Gate(own.session(), rules), batch, earlier, rank, tables.get(), SUBJECT);
  }

  private static boolean judgesRows(Check check) {
    CheckType.Judges judges = check.type().judges();
    return judges == CheckType.Judges.ROWS
        || judges == CheckType.Judges.RELATED_ROWS
        || check.onFail().setsAside();
  }
}
