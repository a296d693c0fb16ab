package dev.weir.pipeline.erase;

import dev.weir.core.ExitCode;
import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.text.PersonalText;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.lake.catalog.ErasureStore.Searched;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * Keeps erased records out when they come again. Before a new delivery is planned, its raw copy
 * loses the records whose hashes an erasure has left, so no later step can see them.
 */
public final class ErasedRecordFilter {
  private static final int MOST_VALUES = 10_000;

  private final LakeView view;
  private final Lease lease;
  private final ErasureStore store;
  private final CopyRewriter rewriter;
  private final Map<HashRule, Relation> known = new HashMap<>();
  private final List<String> notices = new ArrayList<>();

  private ErasedRecordFilter(LakeView view, Lease lease) {
    this.view = view;
    this.lease = lease;
    this.store = view.lake().erasures();
    this.rewriter = new CopyRewriter(view);
  }

  /** Filters what has come since the last call, and returns what the run is to say of it. */
  public static List<String> apply(LakeView view, Lease lease, Map<String, Searched> tables) {
    ErasedRecordFilter filter = new ErasedRecordFilter(view, lease);
    tables.forEach(
        (table, searched) -> {
          Contract contract = view.project().contracts().get(table);
          if (contract != null && !contract.isProduct()) {
            filter.filter(contract, searched);
          }
        });
    List<String> old = filter.store.toDelete();
    if (!old.isEmpty()) {
      old.forEach(view.lake().raw()::delete);
      lease.write(filter.store::setDeleted);
    }
    return filter.notices;
  }

  private void filter(Contract contract, Searched searched) {
    Lake lake = view.lake();
    String table = contract.table();
    String terms = Fingerprint.of(contract.definition());
    NavigableSet<Long> ids = new TreeSet<>(store.deliveriesAfter(table, searched.delivery()));
    if (!terms.equals(searched.contract())) {
      // Another contract may find records, or keys, where the last one found none.
      for (Delivery open : lake.deliveries().open(table)) {
        for (Delivery part : new DeliveryReader(view).withParts(open)) {
          FolderListing.filesOf(lake, part).forEach(file -> ids.add(file.id()));
        }
      }
    } else if (ids.isEmpty()) {
      return;
    }
    List<HashRule> rules = Lists.map(store.rules(table), HashRule::parse);

    long last = Math.max(searched.delivery(), ids.isEmpty() ? 0 : ids.last());
    for (long id : ids) {
      Delivery delivery = lake.deliveries().byId(id);
      if (delivery.isAbsent() && delivery.state().isOpen()) {
        last = Math.min(last, id - 1);
      } else if (!delivery.isAbsent() && !delivery.isFolder()) {
        filter(delivery, contract, rules);
      }
    }

    Searched now = new Searched(last, terms);
    if (!now.equals(searched)) {
      lease.writeDeferred(() -> store.setSearched(table, now));
    }
  }

  private void filter(Delivery delivery, Contract contract, List<HashRule> rules) {
    DeliveryReader reader = new DeliveryReader(view);
    Batch batch;
    try {
      batch = reader.readAlone(delivery);
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.COULD_NOT_RUN) {
        throw e;
      }
      notice(
          delivery, "cannot be read, so its raw copy may hold records that were erased earlier.");
      return;
    }
    List<Relation> going = new ArrayList<>(List.of(Position.NONE));
    List<Relation> alike = new ArrayList<>(List.of(Position.NONE));
    for (HashRule rule : rules) {
      Relation hashed = rule.of(batch, contract).orElse(null);
      if (hashed != null) {
        Expr isKnown =
            Sql.foundIn(List.of(Sql.column(HashRule.HASH)), hashes(delivery.table(), rule));
        (rule.kind() == HashRule.Kind.VALUE ? alike : going)
            .add(hashed.where(isKnown).select(Position.ITEM));
      } else if (rule.kind() != HashRule.Kind.VALUE) {
        notice(
            delivery,
            "lacks one of %s, so Weir cannot tell whether it has records that were erased earlier."
                .formatted(Names.list(rule.columns())));
      }
    }
    LongStream.Builder found = LongStream.builder();
    view.engine().query(Sql.union(going), row -> found.add(row.count(Position.COLUMN)));
    long[] positions = found.build().sorted().distinct().toArray();
    Relation gone = CopyRewriter.positions(view.session(), positions);
    long similar =
        view.engine()
            .count(
                Sql.union(alike)
                    .where(Sql.not(Position.isIn(gone)))
                    .select(Position.ITEM)
                    .groupBy(Position.KEY));
    if (similar > 0) {
      notice(
          delivery,
          "has %s with a value by which rows were erased earlier, and Weir treats such a record as new. If it is not, erase it again."
              .formatted(Plural.of(similar, "record")));
    }
    if (positions.length > 0) {
      rewrite(delivery, reader, batch, positions, rules);
    }
    long erased = store.count(view.lake().deliveries().byId(delivery.id()));
    if (positions.length > 0 || (erased > 0 && delivery.state() == DeliveryState.PENDING)) {
      notice(
          delivery,
          "has %s that Weir leaves out, because of an earlier erasure."
              .formatted(Plural.of(erased, "record")));
    }
  }

  private void rewrite(
      Delivery delivery,
      DeliveryReader reader,
      Batch batch,
      long[] positions,
      List<HashRule> rules) {
    ValueFinder values =
        identifying(batch, CopyRewriter.positions(view.session(), positions), rules);
    List<CopyRewriter.Rewritten> copies =
        new ArrayList<>(List.of(rewriter.rewrite(delivery, reader, batch, positions, values)));
    if (view.contract(delivery.table()).origin().asSource().isPresent()) {
      // Another table's own records are no concern of this one, so its notes are left unsaid.
      copies.addAll(
          new CopyCleaner(view, rewriter, values, new ArrayList<>())
              .cleanShared(List.of(delivery), Set.of()));
    }
    lease.write(
        () -> {
          copies.forEach(copy -> copy.record(view.lake()));
          store.forgetUnused();
        });
  }

  /** Returns the values of these records that a condition has named, or that look personal. */
  private ValueFinder identifying(Batch batch, Relation positions, List<HashRule> rules) {
    Set<String> named = new HashSet<>();
    Lists.filter(rules, rule -> rule.kind() == HashRule.Kind.VALUE)
        .forEach(rule -> named.addAll(rule.columns()));
    List<String> texts =
        new Schema(Lists.filter(batch.data().schema().fields(), it -> it.type().isText())).names();
    Set<String> values = new HashSet<>();
    if (!texts.isEmpty()) {
      Relation rows =
          batch.data().rows().where(Position.isIn(positions)).columns(texts).first(MOST_VALUES);
      for (Row row : view.engine().rows(rows)) {
        for (String column : texts) {
          if (row.get(column) instanceof String value
              && (named.contains(column) || PersonalText.in(value).isPresent())) {
            values.add(value);
          }
        }
      }
    }
    return new ValueFinder(values);
  }

  private Relation hashes(String table, HashRule rule) {
    return known.computeIfAbsent(
        rule,
        unused -> {
          try (StagingWriter out =
              new StagingWriter(view.session().scratch(), List.of(HashRule.HASH))) {
            store.forEachHash(table, rule.json(), hash -> out.add(1, List.of(hash)));
            return out.relation();
          }
        });
  }

  private void notice(Delivery delivery, String text) {
    notices.add(delivery.table() + ": " + delivery + " " + text);
  }
}
