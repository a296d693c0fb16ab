package dev.weir.pipeline.plan;

import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How much the records of a later file have in common with those of earlier ones. That tells a
 * correction from the next batch, and a new version of a snapshot from another part of it.
 *
 * @param recurring the earlier records whose key the later file has
 * @param repeated the earlier records that the later file has unchanged
 * @param unreadKeys the earlier records whose key is null, which {@code earlier} leaves out
 * @param isKeyKnown false if the key is only guessed, or is the whole record
 * @param isRepeated whether a record of the later file is one of the earlier ones
 */
public record RecordOverlap(
    long earlier,
    long later,
    long recurring,
    long repeated,
    long unreadKeys,
    boolean isKeyDeclared,
    boolean isKeyKnown,
    Expr isRepeated) {
  private static final Pattern ID = Pattern.compile("(?i:(.*[^a-z])?(id|key|sku))|.*[a-z]I[dD]");

  /** Empty if either side cannot be read, or they have no column in common. */
  public static Optional<RecordOverlap> of(
      Engine engine, Contract contract, List<Optional<Batch>> earlier, Optional<Batch> later) {
    if (later.isEmpty() || earlier.stream().anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    List<Batch> before = earlier.stream().map(Optional::orElseThrow).toList();
    List<String> columns = new ArrayList<>(later.get().data().schema().names());
    before.forEach(batch -> columns.retainAll(batch.data().schema().names()));
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    Relation old = Sql.union(before.stream().map(batch -> asText(batch, columns)).toList());
    Relation now = asText(later.get(), columns);
    List<String> declared = declaredKey(contract);
    List<String> first = columns.subList(0, 1);
    long oldCount = engine.count(old);
    long newCount = engine.count(now);
    boolean isDeclared = !declared.isEmpty() && columns.containsAll(declared);
    boolean isFirstUnique =
        !isDeclared
            && engine.count(old.columns(first).groupBy(Sql.columns(first))) == oldCount
            && engine.count(now.columns(first).groupBy(Sql.columns(first))) == newCount;
    List<String> key = isDeclared ? declared : isFirstUnique ? first : columns;
    // A record whose key could not be read may be any of the later ones.
    Relation keyed =
        key.equals(columns) && !isDeclared && !isFirstUnique
            ? old
            : old.where(Sql.and(Sql.columns(key).stream().map(Expr::isNotNull)));
    long keyedCount = engine.count(keyed);
    return Optional.of(
        new RecordOverlap(
            keyedCount,
            newCount,
            engine.count(keyed.where(isIn(key, now))),
            engine.count(keyed.where(isIn(columns, now))),
            oldCount - keyedCount,
            isDeclared,
            isDeclared || (isFirstUnique && ID.matcher(first.get(0)).matches()),
            isIn(columns, old)));
  }

  /** The contract's key, or else the columns of a check that they are unique. */
  static List<String> declaredKey(Contract contract) {
    return !contract.load().key().isEmpty()
        ? contract.load().key()
        : contract.checks().stream()
            .filter(check -> check.type() == KeyChecks.UNIQUE && check.onFail() != OnFail.WARN)
            .map(Check::columns)
            .findFirst()
            .orElse(List.of());
  }

  /** As text, because a column with no declared type may have another in each file. */
  private static Relation asText(Batch batch, List<String> columns) {
    List<Select.Item> items =
        columns.stream().map(name -> Sql.column(name).cast(Type.TEXT).as(name)).toList();
    Relation rows = batch.data().rows().select(items);
    return batch.rejects() instanceof Relation.Empty
        ? rows
        : Sql.union(List.of(rows, batch.rejects().select(items)));
  }

  private static Expr isIn(List<String> columns, Relation rows) {
    // A further key makes one null equal another.
    List<Expr> values =
        Stream.concat(
                columns.stream().map(name -> Sql.column(name).cast(Type.TEXT)), Stream.of(Sql.TRUE))
            .toList();
    return Sql.foundIn(values, rows, values);
  }

  /**
   * Whether the later file has every earlier value of the declared key, or repeats most of the
   * earlier records.
   */
  public boolean isCorrection() {
    return (isKeyDeclared && earlier > 0 && recurring == earlier) || repeatsMost();
  }

  /** Whether at least half of the earlier keys recur, and at least half of those unchanged. */
  boolean repeatsMost() {
    return repeated > 0 && recurring * 2 >= earlier && repeated * 2 >= recurring;
  }

  /** Whether the later file keeps the keys, and changes little beyond so many failed records. */
  public boolean mends(long failed) {
    boolean keepsGoodRecords =
        isKeyKnown && recurring == earlier && repeated * 2 >= recurring - failed;
    return (isCorrection() || keepsGoodRecords) && !exchangesKeys();
  }

  /** Whether each side has keys that the other lacks. */
  boolean exchangesKeys() {
    return isKeyKnown && recurring < earlier && recurring + unreadKeys < later;
  }

  /** Whether at least half of the keys of the smaller side are on the other too. */
  boolean sharesKeys() {
    return recurring > 0 && recurring * 2 >= Math.min(earlier, later);
  }

  /** How many keys and records are on one side only. */
  long difference() {
    return 2 * (earlier + later - recurring - repeated);
  }
}
