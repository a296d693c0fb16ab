package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes the deletes, and the events that change nothing, out of the rows of a merge's batch. */
record ChangeSplitter(EngineSession session, Contract contract, RecordKinds kinds) {
  /** Splits the batch, and rejects the records that are no clear version of a key. */
  Batch split(Batch whole) {
    Load load = contract.load();
    if (!LoadStrategy.of(load).comparesVersions() || !whole.hasColumnsOf(load)) {
      return whole;
    }
    // SQL that names a column which the delivery lacks would fail as if the contract were wrong.
    Optional<DeleteCondition> condition =
        DeleteCondition.of(session, contract)
            .filter(unused -> whole.delivered() > 0 && !whole.unchecked().blocked());
    if (!kinds.isLog() && load.deleteWhen() == null) {
      return UnclearVersions.reject(session, load, whole, false);
    }
    // A database gives its rows in no order, so a delete can tie with an update.
    if (contract.origin().asFeed().isPresent()) {
      return withoutChanges(UnclearVersions.reject(session, load, whole, false), condition);
    }
    Batch batch = withoutChanges(whole, condition);
    if (condition.filter(DeleteCondition::readsFlattenedEvents).isPresent()) {
      batch =
          withoutNullLines(batch)
              .rejecting(session, UnavailableValue.causes(batch.data().schema()));
    }
    long passedOver = batch.changes().passedOver();
    if (passedOver > 0) {
      batch =
          batch.noting(
              List.of("passed over " + Plural.of(passedOver, "event") + " with no change"));
    }
    // Where a watermark is to tell which update is newer, a file's lines may be in any order.
    boolean isInOrder = kinds.isLog() || load.watermark() == null;
    return UnclearVersions.reject(session, load, batch, isInOrder);
  }

  private Batch withoutChanges(Batch whole, Optional<DeleteCondition> condition) {
    Load load = contract.load();
    Batch batch = whole;
    Expr isDelete = kinds.is(RecordKinds.Kind.DELETE);
    Expr isTruncate = kinds.is(RecordKinds.Kind.TRUNCATE);
    Expr isPassedOver = kinds.is(RecordKinds.Kind.NO_CHANGE);
    Relation rows = batch.data().rows();
    if (!batch.rejects().isKnownEmpty()) {
      List<String> columns = Sql.concat(batch.data().schema().names(), List.of(Position.COLUMN));
      Relation excused =
          batch.rejects().where(Sql.or(isExcused(batch, condition), isTruncate, isPassedOver));
      // Spark cannot plan a union of parts that filter by the same subquery.
      rows = Sql.union(rows.columns(columns), session.materialize(excused.columns(columns)).rows());
    }
    if (condition.isPresent()) {
      isDelete = Sql.or(isDelete, Position.isIn(condition.get().positions(batch, rows)));
    }
    // A delete with no key stays among the rows, where it is rejected like any such record.
    Expr hasKey = Sql.and(Sql.columns(load.key()).stream().map(Expr::isNotNull));
    Expr isChange = Sql.or(Sql.and(isDelete, hasKey), isTruncate, isPassedOver);
    Materialized found =
        isChange.equals(Sql.FALSE)
            ? null
            : keep(
                rows.where(isChange)
                    .select(
                        items(
                            batch.data(),
                            condition.filter(DeleteCondition::readsFlattenedEvents).isPresent())),
                condition);
    if (found == null || found.count() == 0) {
      return batch.with(new Changes(Position.NONE, 0, 0, false, true));
    }
    long passedOver = count(found, isPassedOver);
    Relation deletes =
        passedOver == found.count() ? Position.NONE : found.rows().where(Sql.not(isPassedOver));
    boolean truncates = count(found, isTruncate) > 0;
    if (truncates) {
      deletes = withKeylessTruncates(deletes, batch.data().schema());
    }
    return batch
        .without(session, found.rows())
        .with(new Changes(deletes, found.count() - passedOver, passedOver, truncates, true));
  }

  private Materialized keep(Relation changes, Optional<DeleteCondition> condition) {
    try {
      return session.materialize(changes);
    } catch (EngineException e) {
      if (condition.isEmpty() || e.fault() == EngineException.Fault.MACHINE || e.isDamagedFile()) {
        throw e;
      }
      throw condition.get().failedOnRecord(e);
    }
  }

  /**
   * A truncate is known by having no key, and a path or a {@code compute} may have given it one.
   */
  private Relation withKeylessTruncates(Relation deletes, Schema schema) {
    List<String> key = contract.load().key();
    Expr isTruncate = kinds.is(RecordKinds.Kind.TRUNCATE);
    for (String name : new ComputedColumns(contract.columns()).deliveredFor(key)) {
      boolean mayBeInPath =
          contract.origin().asSource().isPresent()
              && (contract.isFromPath(name)
                  || contract.column(name).filter(ColumnSpec::isComputed).isEmpty());
      if (mayBeInPath
          && session.engine().count(deletes.where(isTruncate).where(Sql.column(name).isNotNull()))
              > 0) {
        throw WeirException.badData(
            "an event says that the source's table was truncated, but the key has %s from the path,"
                + " so this table holds other sources' rows too. Deliver a delete for each row in"
                + " its place, or give each source a table of its own.",
            name);
      }
    }
    List<Select.Item> items =
        Lists.map(
            schema.names(),
            name ->
                (key.contains(name)
                        ? Sql.column(name).onlyIf(Sql.not(isTruncate))
                        : Sql.column(name))
                    .as(name));
    return session.materialize(deletes.select(items, Position.ITEM)).rows();
  }

  /** A file has a tombstone as null, with no key. Its delete comes just before it. */
  private Batch withoutNullLines(Batch batch) {
    Records records = batch.records();
    Expr isNull = Sql.column(Records.RAW).trim().eq(Sql.literal("null")).isTrue();
    long nulls =
        records.malformedCount() == 0
            ? 0
            : session.engine().count(records.malformed().where(isNull));
    return nulls == 0
        ? batch
        : batch.passingOver(records.malformed().where(Sql.not(isNull)), nulls);
  }

  private long count(Materialized records, Expr condition) {
    return condition.equals(Sql.FALSE)
        ? 0
        : session.engine().count(records.rows().where(condition));
  }

  /** Tests whether a rejected record has all its faults in columns that a delete does not need. */
  private Expr isExcused(Batch batch, Optional<DeleteCondition> condition) {
    // An error of the whole key has the names of all its columns.
    List<String> needed =
        Sql.concat(
            DeleteCondition.neededBy(contract),
            List.of(String.join(", ", contract.load().key())),
            condition.map(its -> its.columnsIn(batch.data().schema())).orElse(List.of()));
    return Sql.not(Position.isIn(RecordErrors.failing(batch.rejects(), needed)));
  }

  /**
   * Selects a delete's columns. Senders that must fill a time for which they have no value write
   * the start of 1970, and such a delete would lose to every row. Debezium fills a number with 0.
   */
  private List<Select.Item> items(Dataset data, boolean isFlattened) {
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    for (Field field : data.schema().fields()) {
      Expr value = Sql.column(field.name());
      boolean isWatermark =
          field.name().equals(contract.load().watermark())
              && !contract.load().key().contains(field.name());
      if (isWatermark && isFlattened && field.type().isNumber()) {
        value = value.onlyIf(value.ne(Sql.literal(0)));
      } else if (isWatermark && field.type().isTime()) {
        List<Instant> starts = new ArrayList<>(List.of(Instant.EPOCH));
        contract
            .column(field.name())
            .map(column -> column.adjustment().zone())
            .ifPresent(zone -> starts.add(LocalDate.EPOCH.atStartOfDay(zone).toInstant()));
        value =
            value.onlyIf(
                Sql.not(Sql.in(value, Lists.map(starts, data.column(field.name())::literal))));
      }
      items.add(value.as(field.name()));
    }
    return items;
  }
}
