package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.SpellingMemory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A delivery, parsed and typed but not yet checked.
 *
 * @param data the records that parsed, with {@link Position#COLUMN}
 * @param rejects those that split but did not convert: {@link Position#COLUMN}, {@link
 *     RecordErrors#COLUMN} and the columns of {@code data}, which are null where they failed
 * @param invalid the number of rejects and of malformed records
 * @param findings what is wrong with the delivery's columns and records, if anything
 * @param messages null unless it comes from a topic
 * @param changes the records that are not in {@code data}, because they delete or change nothing
 * @param repeatedKeys at least the merge keys that {@code data} has twice; null if not known yet
 */
public record Batch(
    Dataset data,
    Records records,
    Relation rejects,
    long invalid,
    List<String> notes,
    List<CheckResult> findings,
    Reading reading,
    @Nullable MessageRecords messages,
    Changes changes,
    @Nullable Relation repeatedKeys) {
  /**
   * How a batch was read.
   *
   * @param files see {@link CheckScope}
   * @param spelled see {@link CheckScope}
   * @param readAs by column, the spelling that was found in it, unless that is the plain one
   * @param doubted the columns whose spelling is ambiguous
   * @param spellings what its table remembers once it is loaded
   * @param uncomputed every record that could be split, with its {@link RecordErrors}, as it was
   *     typed before any {@code compute}
   */
  public record Reading(
      List<String> files,
      Set<String> spelled,
      Map<String, String> readAs,
      Set<String> doubted,
      SpellingMemory spellings,
      Dataset uncomputed) {}

  Batch withRows(Dataset rows, Relation rejected, long count) {
    return new Batch(
        rows, records, rejected, count, notes, findings, reading, messages, changes, repeatedKeys);
  }

  private Batch withText(List<String> noted, List<CheckResult> found) {
    return new Batch(
        data, records, rejects, invalid, noted, found, reading, messages, changes, repeatedKeys);
  }

  /** Returns the batch as a range of messages. */
  Batch of(MessageRecords read) {
    return new Batch(
        data, records, rejects, invalid, notes, findings, reading, read, changes, repeatedKeys);
  }

  Batch with(Changes found) {
    return new Batch(
        data, records, rejects, invalid, notes, findings, reading, messages, found, repeatedKeys);
  }

  /** Counts some malformed records as events with no change, which leaves the {@code others}. */
  Batch passingOver(Relation others, long count) {
    Records sound =
        records.with(
            records.rows(), records.count() + count, others, records.malformedCount() - count);
    return new Batch(
        data,
        sound,
        rejects,
        invalid - count,
        notes,
        findings,
        reading,
        messages,
        changes.passingOver(count),
        repeatedKeys);
  }

  /** Takes the records at these positions out of the rows and out of the rejects. */
  Batch without(EngineSession session, Relation positions) {
    Expr goes = Position.isIn(positions);
    long excused = rejects.isKnownEmpty() ? 0 : session.engine().count(rejects.where(goes));
    return withRows(
        data.with(data.rows().where(Sql.not(goes))),
        excused == 0 ? rejects : rejects.where(Sql.not(goes)),
        invalid - excused);
  }

  /** Returns a verdict whose samples name their messages, if the batch has any. */
  Verdict located(Verdict verdict) {
    return messages == null ? verdict : messages.located(verdict);
  }

  public boolean lacksColumnOf(Contract contract) {
    return contract.columns().stream()
        .anyMatch(column -> data.schema().find(column.name()).isEmpty());
  }

  boolean hasColumnsOf(Load load) {
    return data.schema().names().containsAll(load.key())
        && (load.watermark() == null || data.schema().has(load.watermark()));
  }

  /** Moves the rows that have one of these errors to the invalid records. */
  Batch rejecting(EngineSession session, List<RecordErrors.Cause> causes) {
    if (causes.isEmpty()) {
      return this;
    }
    List<String> columns = Sql.concat(List.of(Position.COLUMN), data.schema().names());
    Materialized more =
        session.materialize(
            data.rows()
                .where(RecordErrors.any(causes))
                .columns(columns, RecordErrors.list(causes).as(RecordErrors.COLUMN)));
    if (more.count() == 0) {
      return this;
    }
    Relation earlier =
        rejects.isKnownEmpty()
            ? rejects
            : rejects.columns(Sql.concat(columns, List.of(RecordErrors.COLUMN)));
    return withRows(
        data.with(data.rows().where(Sql.not(Position.isIn(more.rows())))),
        Sql.union(earlier, more.rows()),
        invalid + more.count());
  }

  /** Makes a batch of rows that were read and typed before, and that have a {@link Position}. */
  public static Batch of(Dataset rows, long count) {
    return new Batch(
        rows,
        Records.typed(rows.rows(), rows.schema(), count),
        RecordErrors.NONE,
        0,
        List.of(),
        List.of(),
        new Reading(List.of(), Set.of(), Map.of(), Set.of(), SpellingMemory.NONE, rows),
        null,
        Changes.NONE,
        null);
  }

  public SpellingMemory spellings() {
    return reading.spellings();
  }

  public long delivered() {
    return records.count() + records.malformedCount();
  }

  CheckScope scope(String table, Relation earlier, Tables others) {
    return new CheckScope(
        table, data, records.count(), earlier, others, reading.files(), reading.spelled());
  }

  /** Returns the verdict on a batch whose findings leave no point in running its checks. */
  public Verdict unchecked() {
    return located(new Verdict(delivered(), delivered() - invalid, invalid, notes, findings));
  }

  Batch withRepeatedKeys(Relation keys) {
    return new Batch(
        data, records, rejects, invalid, notes, findings, reading, messages, changes, keys);
  }

  /**
   * Returns the text columns that may hold a value of another column, because fields may be out of
   * place.
   */
  List<String> shiftedColumns() {
    return !records.mayBeShifted()
        ? List.of()
        : data.schema().fields().stream()
            .filter(field -> field.type().isText())
            .map(Field::name)
            .toList();
  }

  /** Returns the rows with the {@link #shiftedColumns} hidden too, if any column is hidden. */
  public Dataset hidingShifted(Dataset rows, Predicate<String> isPublic) {
    Map<String, HidingReason> hidden = new HashMap<>(rows.hidden());
    HidingReason.anyOf(rows.hidden())
        .ifPresent(
            why ->
                shiftedColumns().stream()
                    .filter(isPublic.negate())
                    .forEach(name -> hidden.putIfAbsent(name, why.shifted())));
    return new Dataset(rows.rows(), rows.schema(), hidden);
  }

  /**
   * Hides the shifted columns, and removes the keys inside sensitive columns from its notes and
   * findings.
   */
  Batch guarded(Contract contract) {
    SensitiveStructKeys keys = SensitiveStructKeys.of(List.of(data), contract.definition());
    return withRows(hidingShifted(data, contract::isPublic), rejects, invalid)
        .withText(Lists.map(notes, keys::hideIn), Lists.map(findings, keys::hideIn));
  }

  Batch mapFindings(UnaryOperator<CheckResult> change) {
    return withText(notes, Lists.map(findings, change));
  }

  public Batch noting(List<String> first) {
    return withText(Sql.concat(first, notes), findings);
  }

  public Batch with(List<CheckResult> more) {
    return withText(notes, Sql.concat(findings, more));
  }
}
