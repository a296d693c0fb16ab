package dev.weir.core.diff;

import dev.weir.core.diff.AlignedSides.Slot;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Narrows two relations to the rows that may differ. Rows are dealt into buckets, and a bucket is
 * dropped if both sides have the same count and the same sum of digests in it.
 */
final class DifferingRowFinder {
  static final String IN_FIRST = Position.RESERVED_PREFIX + "first";
  static final String IN_SECOND = Position.RESERVED_PREFIX + "second";

  static final Expr SURPLUS = Sql.column(IN_FIRST).minus(Sql.column(IN_SECOND));
  private static final int BUCKET_BITS = 18;

  /** Beyond this, a list of buckets would cost more than it spares. */
  private static final int MOST_LISTED = 1 << (BUCKET_BITS - 2);

  private static final int SHORT_DECIMAL = 18;

  private DifferingRowFinder() {}

  /**
   * Returns each distinct row that may differ, with its copies {@link #IN_FIRST} and {@link
   * #IN_SECOND}. Rows that agree in {@code together} are kept or dropped as one.
   */
  static Optional<Relation> of(Engine engine, AlignedSides sides, List<Slot> together) {
    Expr hash = new Expr.Call(Fn.HASH, together.stream().map(Slot::value).toList());
    Expr width = Sql.literal(1L << (Long.SIZE - 1 - BUCKET_BITS));
    Expr bucket = together.isEmpty() ? Sql.literal(0) : hash.dividedBy(width).cast(Type.BIGINT);
    List<Expr> differing = differingBuckets(engine, sides, bucket);
    if (differing.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> values = Sql.keyColumns(sides.slots().size());
    List<Select.Item> columns = Sql.asKeys(values);
    Expr isSuspect = differing.size() > MOST_LISTED ? Sql.TRUE : Sql.in(bucket, differing);
    List<Select.Item> counts =
        List.of(copies(IN_FIRST).as(IN_FIRST), copies(IN_SECOND).as(IN_SECOND));
    Relation suspects = both(sides, columns).where(isSuspect);
    return Optional.of(suspects.select(Sql.concat(columns, counts)).groupBy(values));
  }

  private static List<Expr> differingBuckets(Engine engine, AlignedSides sides, Expr bucket) {
    Expr digest = Sql.column("digest");
    Expr signed = digest.times(SURPLUS).cast(Type.decimal(Type.MAX_PRECISION, 0));
    Relation sums =
        both(sides, List.of(bucket.as("bucket"), digest(sides.slots()).as("digest")))
            .select(
                Sql.column("bucket").as("bucket"),
                Sql.sum(SURPLUS).as("surplus"),
                Sql.sum(signed).as("balance"))
            .groupBy(List.of(Sql.column("bucket")));
    Expr differs =
        Sql.or(Stream.of("surplus", "balance").map(sum -> Sql.column(sum).ne(Sql.literal(0))));
    return engine
        .rows(sums.columns(List.of("bucket")).filter(differs).first(MOST_LISTED + 1))
        .stream()
        .map(row -> Sql.literal(row.count("bucket")))
        .toList();
  }

  private static Relation both(AlignedSides sides, List<Select.Item> items) {
    Expr one = Sql.literal(1);
    Expr zero = Sql.literal(0);
    List<Select.Item> first = Sql.concat(items, List.of(one.as(IN_FIRST), zero.as(IN_SECOND)));
    List<Select.Item> second = Sql.concat(items, List.of(zero.as(IN_FIRST), one.as(IN_SECOND)));
    return new Relation.Union(List.of(sides.first().select(first), sides.second().select(second)));
  }

  private static Expr copies(String side) {
    return Sql.sum(Sql.column(side)).cast(Type.BIGINT);
  }

  static Expr digest(List<Slot> slots) {
    List<Expr> texts = new ArrayList<>();
    List<Expr> words = new ArrayList<>();
    slots.forEach(slot -> flatten(slot.value(), slot.type(), texts, words));
    words.add(Sql.literal(texts.size()));
    return new Expr.Call(Fn.DIGEST, Sql.concat(texts, words));
  }

  private static void flatten(Expr value, Type type, List<Expr> texts, List<Expr> words) {
    if (type.kind() == Type.Kind.STRUCT) {
      words.add(value.isNull());
      type.members()
          .forEach(member -> flatten(Sql.field(value, member.name()), member.type(), texts, words));
    } else if (type.kind() == Type.Kind.LIST) {
      texts.add(Sql.call(Fn.TO_JSON, spelled(value, type, 0)).cast(Type.TEXT));
    } else if (type.isText() || type.precision() > SHORT_DECIMAL) {
      texts.add(type.isText() ? value : value.cast(Type.TEXT));
    } else {
      words.add(value);
    }
  }

  /** Turns every leaf into text, because an engine's JSON may round a time or a number. */
  private static Expr spelled(Expr value, Type type, int depth) {
    if (type.kind() == Type.Kind.LIST) {
      return CommonType.each(value, item -> spelled(item, type.element(), depth + 1), depth);
    }
    return type.kind() == Type.Kind.STRUCT
        ? new Expr.Struct(
                new Schema(type.members()).names(),
                type.members().stream()
                    .map(member -> spelled(Sql.field(value, member.name()), member.type(), depth))
                    .toList())
            .onlyIf(value.isNotNull())
        : value.cast(Type.TEXT);
  }
}
