package dev.weir.entities.match;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.LatinText;
import dev.weir.entities.values.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pairs worth comparing by blocking: the engine pairs records that share a rare value.
 */
final class CandidatePairFinder {
  static final String PAIR = "pair";

  private static final String KEY = "block";
  private static final String OTHER = "other";
  private static final String SOURCE = "source";
  private static final String OTHER_SOURCE = "other_source";
  private static final Expr RECORD = Position.VALUE;
  private static final int MOST_FIELDS = 9;
  private static final int MOST_RECORDS_OF_A_VALUE = 3;
  private static final int RAREST_WORDS = 4;
  private static final int STEM = 5;
  private static final long KEYS_AT_ONCE = 8_000_000;

  private final EngineSession session;
  private final MatchRecords input;

  /** A block has at most this many records. A small table can afford larger blocks. */
  private final int limit;

  /** These are the attributes with the most distinct values. */
  private final List<Integer> fields;

  private CandidatePairFinder(EngineSession session, MatchRecords input) {
    this.session = session;
    this.input = input;
    this.limit = (int) Math.max(8, Math.min(60, 4_500 / Math.sqrt(input.size)));
    this.fields =
        IntStream.range(0, input.attributes.length)
            .boxed()
            .sorted(Comparator.comparingInt(field -> -column(field).values().length))
            .limit(MOST_FIELDS)
            .toList();
  }

  /** Returns each pair once, as a {@link PackedPair} in the column {@link #PAIR}. */
  static Materialized candidates(EngineSession session, MatchRecords input) {
    return new CandidatePairFinder(session, input).candidates();
  }

  private EncodedColumn column(int field) {
    return input.attributes[field].column();
  }

  private Materialized candidates() {
    Relation codes = session.materialize(codes()).rows();
    List<Expr> keys = keys();
    List<Relation> found = new ArrayList<>();
    int atOnce = (int) Math.max(1, KEYS_AT_ONCE / input.size);
    for (int from = 0; from < keys.size(); from += atOnce) {
      Expr list = new Expr.Call(Fn.LIST, keys.subList(from, Math.min(keys.size(), from + atOnce)));
      Select.Item key = Sql.call(Fn.EXPLODE, list).as(KEY);
      found.add(within(codes.columns(List.of(Position.COLUMN, SOURCE), key)));
    }
    found.add(within(words()));
    for (int field : fields) {
      if (isSelective(field)
          && Arrays.stream(column(field).counts()).anyMatch(count -> count > limit)) {
        found.add(neighbours(codes, field));
      }
    }
    Expr pair = Sql.column(PAIR);
    return session.materialize(Sql.union(found).select(pair.as(PAIR)).groupBy(List.of(pair)));
  }

  private static Expr code(int field) {
    return Sql.column("field" + field);
  }

  private Relation codes() {
    List<String> names =
        Sql.concat(List.of(SOURCE), fields.stream().map(field -> "field" + field).toList());
    try (StagingWriter out = new StagingWriter(session.scratch(), names)) {
      List<@Nullable Integer> row = new ArrayList<>();
      for (int record = 0; record < input.size; record++) {
        row.clear();
        row.add(source(record));
        for (int field : fields) {
          row.add(
              input.code(field, record) == EncodedColumn.MISSING
                  ? null
                  : input.code(field, record));
        }
        out.add(record, row);
      }
      return asNumbers(out.relation(), names);
    }
  }

  /** Returns a number that two records share only if they cannot match. */
  private int source(int record) {
    return input.sources == null || input.sources[record] == EncodedColumn.MISSING
        ? -1 - record
        : input.sources[record];
  }

  private static Relation asNumbers(Relation staged, List<String> names) {
    return staged.select(
        Sql.concat(
            List.of(RECORD.as(Position.COLUMN)),
            names.stream().map(name -> Sql.column(name).cast(Type.BIGINT).as(name)).toList()));
  }

  /** Returns a blocking key for each attribute and for each two. No two keys are ever equal. */
  private List<Expr> keys() {
    List<Expr> keys = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      for (int j = i; j < fields.size(); j++) {
        Expr both = plus(times(code(fields.get(i)), input.size), code(fields.get(j)));
        keys.add(plus(times(both, MOST_FIELDS * MOST_FIELDS), Sql.literal(keys.size())));
      }
    }

    return keys;
  }

  private static Expr times(Expr a, Object factor) {
    return a.times(Sql.literal(factor));
  }

  private static Expr plus(Expr a, Expr b) {
    return a.plus(b);
  }

  private static Select.Item pair(Expr lower, Expr higher) {
    return plus(times(lower, PackedPair.SPAN), higher).as(PAIR);
  }

  /** Returns all pairs in each block that is small enough. */
  private Relation within(Relation keyed) {
    Expr key = Sql.column(KEY);
    Expr size = Sql.column("size");
    Relation present = keyed.where(key.isNotNull());
    Relation small =
        present
            .select(key.as(KEY), Sql.COUNT_ROWS.as("size"))
            .groupBy(List.of(key))
            .where(Sql.and(size.gt(Sql.literal(1)), size.le(Sql.literal(limit))));
    Expr isSmall = new Expr.Lookup(List.of(key), small.select(Sql.asKeys(List.of(key))));
    Relation members = session.materialize(present.where(isSmall)).rows();
    Relation others =
        members.select(key.as(KEY), RECORD.as(OTHER), Sql.column(SOURCE).as(OTHER_SOURCE));
    Relation pairs =
        new Relation.LeftJoin(members, others, List.of(KEY))
            .where(Sql.and(Sql.column(OTHER).gt(RECORD), fromTwoSources()));
    return session.materialize(pairs.select(pair(RECORD, Sql.column(OTHER)))).rows();
  }

  private static Expr fromTwoSources() {
    return Sql.column(SOURCE).ne(Sql.column(OTHER_SOURCE));
  }

  private boolean isSelective(int field) {
    ValueKind kind = input.attributes[field].kind();
    return field == fields.get(0)
        || field == input.title
        || kind == ValueKind.IDENTIFIER
        || kind == ValueKind.FAMILY_NAME
        || kind.isContact();
  }

  /** Chains the records that share a value, so that an entity larger than a block stays whole. */
  private Relation neighbours(Relation codes, int field) {
    List<Expr> order =
        Sql.concat(
            fields.stream().filter(other -> other != field).map(CandidatePairFinder::code).toList(),
            List.of(RECORD));
    Function<Expr, Expr> next =
        value -> Sql.aggregate(Agg.NEXT, value).over(List.of(code(field)), order);
    Expr other = Sql.column(OTHER);
    Expr isLower = other.gt(RECORD);
    return codes
        .where(code(field).isNotNull())
        .select(
            RECORD.as(Position.COLUMN),
            Sql.column(SOURCE).as(SOURCE),
            next.apply(RECORD).as(OTHER),
            next.apply(Sql.column(SOURCE)).as(OTHER_SOURCE))
        .where(fromTwoSources())
        .select(pair(Sql.ifElse(isLower, RECORD, other), Sql.ifElse(isLower, other, RECORD)));
  }

  /** Blocks by words. A few records of each value are enough, as the rest share the whole value. */
  private Relation words() {
    List<String> names = List.of(SOURCE, KEY);
    try (StagingWriter out = new StagingWriter(session.scratch(), names)) {
      for (int field = 0; field < input.attributes.length; field++) {
        ValueKind kind = input.attributes[field].kind();
        String[] values = column(field).values();
        if (!kind.hasWords()
            || (kind.isContact()
                && Arrays.stream(values).noneMatch(value -> value.contains(" ")))) {
          continue;
        }
        Map<String, Integer> uses = new HashMap<>();
        for (String value : values) {
          terms(value, field).forEach(term -> uses.merge(term, 1, Integer::sum));
        }
        int[] staged = new int[values.length];
        for (int record = 0; record < input.size; record++) {
          int code = input.code(field, record);
          if (code != EncodedColumn.MISSING
              && staged[code]++ < (input.sources == null ? 1 : MOST_RECORDS_OF_A_VALUE)) {
            for (String key : rare(terms(values[code], field), uses, field)) {
              out.add(record, List.of(source(record), key.hashCode() * 64L + field));
            }
          }
        }
      }
      return asNumbers(out.relation(), names);
    }
  }

  /** A title's words are also looked up by each end, one of which a slip leaves intact. */
  private Set<String> terms(String value, int field) {
    Set<String> terms = new LinkedHashSet<>(LatinText.split(value));
    if (field == input.title) {
      for (String word : Sql.concat(LatinText.split(value), List.of(value.replace(" ", "")))) {
        if (word.length() >= STEM) {
          terms.add(word.substring(0, STEM) + "-");
          terms.add("-" + word.substring(word.length() - STEM));
        }
      }
    }
    return terms;
  }

  private List<String> rare(Set<String> terms, Map<String, Integer> uses, int field) {
    List<String> keys = new ArrayList<>();
    List<String> common = new ArrayList<>();
    for (String term : terms) {
      int count = uses.getOrDefault(term, 0);
      if (count > 1 && count <= limit) {
        keys.add(term);
      } else if (count > limit && field == input.title && term.indexOf('-') < 0) {
        common.add(term);
      }
    }
    common.sort(
        Comparator.<String>comparingInt(term -> uses.getOrDefault(term, 0))
            .thenComparing(term -> term));
    for (int i = 0; i < Math.min(RAREST_WORDS, common.size()); i++) {
      for (int j = 0; j < i; j++) {
        keys.add(common.get(j) + " " + common.get(i));
      }
    }
    return keys;
  }
}
