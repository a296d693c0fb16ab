package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.pipeline.plan.RecordOverlap;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Collects the hashes by which one table's erased records will be known again. */
final class ErasedHashes {
  private static final int AT_ONCE = 10_000;

  private final LakeView view;
  private final ErasedRecords erased;
  private final List<HashRule> rules;

  /** The hashes wait in the engine, because there may be millions. */
  private final Map<HashRule, List<Relation>> hashes = new LinkedHashMap<>();

  ErasedHashes(LakeView view, ErasedRecords erased) {
    this.view = view;
    this.erased = erased;
    this.rules =
        new ArrayList<>(
            Lists.map(view.lake().erasures().rules(erased.contract().table()), HashRule::parse));
    if (!erased.keys().schema().fields().isEmpty()) {
      HashRule rule = rule(HashRule.Kind.KEY, erased.keys().schema().names());
      add(rule, rule.of(erased.keys()));
    }
  }

  /** Adds the records of a batch that are at these positions. */
  void add(Batch batch, Relation positions) {
    Contract contract = erased.contract();
    Schema schema = batch.data().schema();
    List<String> key = RecordOverlap.declaredKey(contract);
    // A computed column may read the clock, and so differ each time.
    List<String> delivered =
        Lists.filter(
            schema.names(), name -> contract.column(name).filter(ColumnSpec::isDerived).isEmpty());
    Dataset keys = erased.keys();
    if (keys.schema().fields().isEmpty()) {
      add(
          key.isEmpty() ? rule(HashRule.Kind.RECORD, delivered) : rule(HashRule.Kind.KEY, key),
          batch,
          positions);
    } else {
      // A key may lose only some versions, such as those that name an erased parent. Its other
      // versions must still come in.
      HashRule byKey = rule(HashRule.Kind.KEY, keys.schema().names());
      Expr isOfErasedKey = Sql.foundIn(List.of(Sql.column(HashRule.HASH)), byKey.of(keys));
      Relation covered =
          byKey
              .of(batch, contract)
              .map(all -> all.where(Position.isIn(positions)).where(isOfErasedKey))
              .orElse(Position.NONE);
      add(
          rule(HashRule.Kind.RECORD, delivered),
          batch,
          positions.where(Sql.not(Position.isIn(covered))));
    }
    if (batch.invalid() > 0) {
      add(rule(HashRule.Kind.TEXT, List.of()), batch, positions);
    }
    ValueFinder values = new ValueFinder(erased.values());
    for (String column : erased.columns()) {
      Field field = schema.find(column).filter(it -> it.type().isText()).orElse(null);
      if (field != null && !values.isEmpty() && !key.equals(List.of(field.name()))) {
        HashRule rule = rule(HashRule.Kind.VALUE, List.of(field.name()));
        Expr identifies = Sql.and(Position.isIn(positions), values.isIn(Sql.column(field.name())));
        add(rule, rule.of(batch.data().with(batch.data().rows().where(identifies))));
      }
    }
  }

  private void add(HashRule rule, Batch batch, Relation positions) {
    if (rule.kind() == HashRule.Kind.TEXT || !rule.columns().isEmpty()) {
      rule.of(batch, erased.contract())
          .ifPresent(all -> add(rule, all.where(Position.isIn(positions))));
    }
  }

  /** Erasures share their rules, so that a new delivery is hashed once however many there were. */
  private HashRule rule(HashRule.Kind kind, List<String> columns) {
    Optional<HashRule> known =
        Lists.find(rules, rule -> rule.kind() == kind && rule.columns().equals(columns));
    if (known.isEmpty()) {
      rules.add(HashRule.salted(kind, columns));
    }
    return known.orElse(rules.get(rules.size() - 1));
  }

  private void add(HashRule rule, Relation found) {
    Relation kept = view.session().materialize(found.columns(List.of(HashRule.HASH))).rows();
    hashes.computeIfAbsent(rule, unused -> new ArrayList<>()).add(kept);
  }

  /** Call it in the erasure's transaction. */
  void record() {
    ErasureStore store = view.lake().erasures();
    String table = erased.contract().table();
    hashes.forEach(
        (rule, parts) -> {
          Set<String> some = new TreeSet<>();
          Consumer<Row> add =
              row -> {
                some.add(String.valueOf(row.get(HashRule.HASH)));
                if (some.size() == AT_ONCE) {
                  store.addHashes(table, rule.json(), List.copyOf(some));
                  some.clear();
                }
              };
          parts.forEach(part -> view.engine().query(part, add));
          store.addHashes(table, rule.json(), some);
        });
    if (!hashes.isEmpty() && !store.searched().containsKey(table)) {
      // The empty fingerprint has the next run search the open deliveries too.
      long last = view.lake().deliveries().nextNumber() - 1;
      store.setSearched(table, new ErasureStore.Searched(last, ""));
    }
  }
}
