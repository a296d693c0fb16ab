package dev.weir.pipeline.read;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.pipeline.plan.RecordOverlap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Counts on the engine how many keys and records of two files are the same. */
public final class RecordComparison {
  private static final Pattern ID = Pattern.compile("(?i:(.*[^a-z])?(id|key|sku))|.*[a-z]I[dD]");

  private RecordComparison() {}

  /** Returns the overlap, or nothing if a file cannot be read or no column is common to all. */
  public static Optional<RecordOverlap> of(
      Engine engine, Contract contract, List<Optional<Batch>> earlier, Optional<Batch> later) {
    if (later.isEmpty() || earlier.stream().anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    List<Batch> before = Lists.map(earlier, Optional::orElseThrow);
    List<String> columns = new ArrayList<>(later.get().data().schema().names());
    before.forEach(batch -> columns.retainAll(batch.data().schema().names()));
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    Relation old = Sql.union(Lists.map(before, batch -> asText(batch, columns)));
    Relation now = asText(later.get(), columns);
    List<String> declared = RecordOverlap.declaredKey(contract);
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
    long recurring = engine.count(keyed.where(isIn(key, now)));
    long repeated = engine.count(keyed.where(isIn(columns, now)));
    long unread = oldCount - keyedCount;
    boolean isKnown = isDeclared || (isFirstUnique && ID.matcher(first.get(0)).matches());
    return Optional.of(
        new RecordOverlap(
            keyedCount,
            newCount,
            recurring,
            repeated,
            unread,
            isDeclared,
            isKnown,
            isIn(columns, old)));
  }

  /**
   * Selects columns as text, because a column with no declared type may have another type in each
   * file.
   */
  private static Relation asText(Batch batch, List<String> columns) {
    List<Select.Item> items = Lists.map(columns, name -> Sql.column(name).cast(Type.TEXT).as(name));
    Stream<Relation> others =
        Stream.of(batch.rejects(), batch.changes().deletes()).filter(part -> !part.isKnownEmpty());
    return Sql.union(
        Stream.concat(Stream.of(batch.data().rows()), others)
            .<Relation>map(part -> part.select(items))
            .toList());
  }

  private static Expr isIn(List<String> columns, Relation rows) {
    // A further key makes one null equal another.
    List<Expr> values =
        Stream.concat(
                columns.stream().map(name -> Sql.column(name).cast(Type.TEXT)), Stream.of(Sql.TRUE))
            .toList();
    return Sql.foundIn(values, rows, values);
  }
}
