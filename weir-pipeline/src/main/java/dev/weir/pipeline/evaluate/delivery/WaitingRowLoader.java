package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Judges a table's waiting rows again. A row is loaded if its parents have come, and superseded if
 * a newer version has. It is quarantined if it now breaks a rule or was given up. Otherwise it goes
 * on waiting.
 */
final class WaitingRowLoader {

  private final LakeView view;
  private final DraftTable draft;
  private final Quarantine quarantine;
  private final Engine engine;
  private final LateRowLoader late;
  private long loaded;
  private long superseded;
  private long refused;

  /** What becomes of a row that stops waiting. A superseded one counts as loaded too. */
  private enum Fate {
    LOADED,
    SUPERSEDED,
    REFUSED
  }

  WaitingRowLoader(LakeView view, DraftTable draft, LateRowLoader late) {
    this.late = late;
    this.view = view;
    this.draft = draft;
    this.quarantine = draft.quarantine();
    this.engine = view.engine();
  }

  /** Says in a sentence what has become of waiting rows so far. It is empty if none has moved. */
  String sentence() {
    List<String> parts = new ArrayList<>();
    if (loaded > 0) {
      parts.add(
          Plural.number(loaded)
              + " loaded"
              + (superseded == 0 ? "" : " (" + Plural.number(superseded) + " superseded)"));
    }
    if (refused > 0) {
      parts.add(Plural.number(refused) + " quarantined for good");
    }
    String rest = ", " + Plural.number(quarantine.waiting()) + " still waiting.";
    return parts.isEmpty() ? "" : "Of its waiting records: " + String.join(", ", parts) + rest;
  }

  /** Judges the waiting rows until none moves, since rows that it loads may supersede others. */
  void load(Supplier<Tables> tables) {
    boolean hasMoved = true;
    while (hasMoved) {
      hasMoved = judgeOnce(tables.get());
    }
  }

  /** Tells whether any row has stopped waiting. */
  private boolean judgeOnce(Tables tables) {
    if (quarantine.waiting() == 0) {
      return false;
    }
    Schema table = withGainedColumns(draft.schema());
    Schema columns = Rank.addTo(quarantine.waitingSchema(table)).with(Position.FIELD);
    Relation all = view.session().materialize(quarantine.waitingRows().as(columns)).rows();
    Expr isAbandoned =
        Sql.in(Quarantine.DELIVERY, Lists.map(view.lake().loads().abandoned(), Sql::literal));
    // A snapshot is the whole table, so the waiting rows of an earlier one are out of date.
    Expr isOutdated = Sql.and(Sql.not(isAbandoned), late.isOutdated(Rank.VALUE));
    Relation open = all.where(Sql.not(Sql.or(isAbandoned, isOutdated)));
    Contract rules = rules(table, quarantine.waitingRows().schema());
    ScreenedBatch screened = screen(open, table, rules, tables);
    Relation waits = withErrors(open, screened.waits(), columns);
    // An aligned product may yet read an earlier snapshot, so that snapshot's rows go on waiting.
    Expr isWanted =
        isOutdated.equals(Sql.FALSE)
            ? Sql.FALSE
            : Sql.and(isOutdated, Sql.not(draft.isObsoleteWhileWaiting()));
    Expr waitsOn = Sql.FALSE;
    if (!isWanted.equals(Sql.FALSE)) {
      ScreenedBatch earlier =
          screen(all.where(isWanted), table, LateRowLoader.ofEarlierSnapshot(rules), tables);
      draft.addToEarlierSnapshots(earlier.accepted());
      waitsOn = Position.isIn(earlier.waits());
    }
    // A version that has lost goes on waiting while an aligned product may yet read it.
    Expr isOutranked =
        screened.outranked() instanceof Relation.Empty
            ? Sql.FALSE
            : Sql.and(Position.isIn(screened.outranked()), draft.isObsoleteWhileWaiting());
    Relation outdated =
        Sql.union(
            List.of(all.where(Sql.and(isOutdated, Sql.not(waitsOn))), waits.where(isOutranked)));
    Relation failing =
        Sql.union(List.of(all.where(isAbandoned), withErrors(open, screened.failures(), columns)));
    long moved = count(screened, outdated, failing);
    if (moved > 0) {
      late.place(screened, Rank.VALUE);
      quarantine.refuse(failing, engine.count(failing));
      quarantine.keepWaiting(
          table,
          Sql.union(List.of(waits.where(Sql.not(isOutranked)), all.where(waitsOn))),
          quarantine.waiting() - moved);
      // The oldest of a delivery's rows may have gone.
      for (var since : quarantine.waitingSince().entrySet()) {
        LoadRecord load = draft.loads().of(since.getKey());
        if (!load.since().equals(since.getValue())) {
          draft.loads().put(load.waitingSince(since.getValue()));
        }
      }
    }
    return moved > 0;
  }

  private ScreenedBatch screen(Relation rows, Schema table, Contract rules, Tables tables) {
    Dataset data = new Dataset(rows, table, draft.contract().hiddenAmong(table.names()));
    return late.screen(
        new Gate(view.session(), rules),
        Batch.of(data, engine.count(rows)),
        draft.ranked().orElseThrow(),
        Rank.VALUE,
        tables,
        "its waiting records");
  }

  /** The contract's key, watermark and SQL may name columns that no delivery has brought yet. */
  private Schema withGainedColumns(Schema table) {
    Schema all = table;
    for (ColumnSpec column : draft.contract().columns()) {
      if (column.type() != null && table.find(column.name()).isEmpty()) {
        all = all.with(new Field(column.name(), column.type()));
      }
    }
    return all;
  }

  /**
   * Enters the moves in the counts of their deliveries, and returns the number of rows that move.
   */
  private long count(ScreenedBatch screened, Relation outdated, Relation failing) {
    long before = loaded + refused;
    enter(screened.placement().added(), Fate.LOADED);
    enter(screened.placement().losers(), Fate.SUPERSEDED);
    enter(outdated, Fate.SUPERSEDED);
    enter(failing, Fate.REFUSED);
    return loaded + refused - before;
  }

  private void enter(Relation rows, Fate fate) {
    if (rows instanceof Relation.Empty) {
      return;
    }
    for (Row row :
        engine.rows(
            rows.select(Quarantine.DELIVERY.as("delivery"), Sql.COUNT_ROWS.as("n"))
                .groupBy(List.of(Quarantine.DELIVERY)))) {
      long n = row.count("n");
      long asRefused = fate == Fate.REFUSED ? n : 0;
      long asSuperseded = fate == Fate.SUPERSEDED ? n : 0;
      LoadRecord load = draft.loads().of(row.count("delivery"));
      draft.loads().put(load.admitting(n - asRefused, asSuperseded, asRefused));
      loaded += n - asRefused;
      superseded += asSuperseded;
      refused += asRefused;
    }
  }

  /** Returns the rows that have errors, with these errors in place of their earlier ones. */
  private static Relation withErrors(Relation rows, Relation errors, Schema columns) {
    List<String> others = Lists.filter(columns.names(), name -> !name.equals(RecordErrors.COLUMN));
    return new Relation.LeftJoin(errors, rows.columns(others), List.of(Position.COLUMN))
        .columns(columns.names());
  }

  /** Waiting rows have passed their own checks already, and are judged only against other rows. */
  private Contract rules(Schema table, Schema waiting) {
    Predicate<String> isGained =
        name -> draft.contract().column(name).isPresent() && waiting.find(name).isEmpty();
    return LateRowLoader.rules(
        draft.contract().asOf(view.session().now()),
        table,
        check ->
            check.type().judges() == CheckType.Judges.RELATED_ROWS
                // A column that the contract has just gained is null in all of them.
                && check.columns().stream().noneMatch(isGained));
  }
}
