package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.text.PersonalText;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Finds the records of a table's batches whose hashes earlier erasures have left. */
final class HashMatcher {
  private static final int MOST_VALUES = 10_000;
  private static final int SHORTEST_VALUE = 6;
  private static final Pattern SEPARATORS = Pattern.compile("[,;|\t\r\n\"<>{}]+");

  private final LakeView view;
  private final Contract contract;
  private final List<HashRule> rules;
  private final Map<HashRule, Relation> known = new HashMap<>();

  /**
   * What a batch has.
   *
   * @param positions those of the records that are to be kept out, in rising order
   * @param similar how many other records have a value that an erasure's condition named
   * @param lacking the columns of each rule that could not be applied
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Matches(long[] positions, long similar, List<List<String>> lacking) {
    int count() {
      return positions.length;
    }
  }

  HashMatcher(LakeView view, Contract contract) {
    this.view = view;
    this.contract = contract;
    this.rules = Lists.map(view.lake().erasures().rules(contract.table()), HashRule::parse);
  }

  Matches match(Batch batch) {
    List<Relation> going = new ArrayList<>(List.of(Position.NONE));
    List<Relation> alike = new ArrayList<>(List.of(Position.NONE));
    List<List<String>> lacking = new ArrayList<>();
    for (HashRule rule : rules) {
      boolean isOfValue = rule.kind() == HashRule.Kind.VALUE;
      Relation hashed = rule.of(batch, contract).orElse(null);
      if (hashed != null) {
        (isOfValue ? alike : going).add(known(hashed, rule));
      } else if (!isOfValue) {
        lacking.add(rule.columns());
      }
      if (isOfValue && batch.records().malformedCount() > 0) {
        going.add(known(fieldsOfMalformed(batch, rule), rule));
      }
    }
    long[] positions = positions(going).toArray();
    long similar = positions(alike).filter(it -> Arrays.binarySearch(positions, it) < 0).count();
    return new Matches(positions, similar, lacking);
  }

  private LongStream positions(List<Relation> parts) {
    LongStream.Builder found = LongStream.builder();
    view.engine().query(Sql.union(parts), row -> found.add(row.count(Position.COLUMN)));
    return found.build().sorted().distinct();
  }

  /** A malformed record has no key, so whatever may be one of its fields is hashed. */
  private Relation fieldsOfMalformed(Batch batch, HashRule rule) {
    try (StagingWriter out = new StagingWriter(view.session().scratch(), List.of(HashRule.HASH))) {
      view.engine()
          .query(
              batch.records().malformed(),
              row ->
                  SEPARATORS
                      .splitAsStream(String.valueOf(row.get(Records.RAW)))
                      .forEach(
                          field ->
                              out.add(
                                  row.count(Position.COLUMN), List.of(rule.of(field.strip())))));
      return out.relation();
    }
  }

  private Relation known(Relation hashed, HashRule rule) {
    Relation hashes = known.computeIfAbsent(rule, this::stored);
    return hashed
        .where(Sql.foundIn(List.of(Sql.column(HashRule.HASH)), hashes))
        .select(Position.ITEM);
  }

  private Relation stored(HashRule rule) {
    try (StagingWriter out = new StagingWriter(view.session().scratch(), List.of(HashRule.HASH))) {
      view.lake()
          .erasures()
          .forEachHash(contract.table(), rule.json(), hash -> out.add(1, List.of(hash)));
      return out.relation();
    }
  }

  /** Returns the values that only the matched rows have, and that were named or look personal. */
  ValueFinder identifying(Batch batch, Matches found) {
    Expr goes = Position.isIn(CopyRewriter.positions(view.session(), found.positions()));
    Relation rows = batch.data().rows();
    Set<String> values = new HashSet<>();
    for (Field field : Lists.filter(batch.data().schema().fields(), it -> it.type().isText())) {
      List<String> column = List.of(field.name());
      boolean isNamed =
          rules.stream()
              .anyMatch(
                  rule -> rule.kind() == HashRule.Kind.VALUE && rule.columns().equals(column));
      Relation own =
          rows.where(goes)
              .where(Sql.not(Sql.foundIn(Sql.columns(column), rows.where(Sql.not(goes)))));
      for (Row row : view.engine().rows(own.columns(column).first(MOST_VALUES))) {
        if (row.get(field.name()) instanceof String value
            && ((isNamed && value.length() >= SHORTEST_VALUE)
                || PersonalText.in(value).isPresent())) {
          values.add(value);
        }
      }
    }
    return new ValueFinder(values);
  }
}
