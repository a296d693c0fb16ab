package dev.weir.vault;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Set;

/** Refuses a source whose business keys would merge or split unnoticed by their letter case. */
final class KeyCaseGuard {
  private static final String OWN = "own";
  private static final String OTHER = "other";

  private final VaultTable.SourceTable feed;
  private final ProductHistory.Log log;
  private final EngineSession session;
  private final HashKeys keys;
  private final List<Operand> columns;
  private final List<String> names;

  KeyCaseGuard(VaultTable.SourceTable feed, ProductHistory.Log log, EngineSession session) {
    this.feed = feed;
    this.log = log;
    this.session = session;
    this.keys = feed.keys().orKeyOf(log.load(), feed.table());
    this.columns = keys.columns(log.versions());
    this.names = columns.stream().map(Operand::name).distinct().toList();
  }

  /** Where the source's own key tells two rows apart, only the contract may make them one. */
  void requireDecided() {
    if (keys.statesCase()
        || !Set.copyOf(names).equals(Set.copyOf(log.load().key()))
        || columns.stream().noneMatch(column -> column.type().isText())) {
      return;
    }
    List<Expr> folded =
        columns.stream()
            .map(one -> one.type().isText() ? Sql.call(Fn.LOWER, one.value()) : one.value())
            .toList();
    Expr isShared = Sql.aggregate(Agg.COUNT, Sql.TRUE).gt(Sql.literal(1));
    Relation groups = distinctKeys().select(isShared.as(OTHER)).groupBy(folded);
    long shared = session.engine().count(groups.where(Sql.column(OTHER)));
    if (shared > 0) {
      throw WeirException.badData(
          "%s has keys that differ only in letter case, and they would become %s here. If they mean"
              + " the same, set 'case_sensitive: false' under 'vault'. Otherwise set it to true in"
              + " each table with this hash key, and give those that are published a new file"
              + " name.",
          feed.table(), Plural.of(shared, "key"));
    }
  }

  /** Returns whether the published hashes were made with the opposite {@code case_sensitive}. */
  boolean differsFrom(Dataset published) {
    Relation hashes =
        distinctKeys()
            .select(
                keys.hash(log.versions()).value().as(OWN),
                keys.withOtherCase().hash(log.versions()).value().as(OTHER));
    Relation differing =
        session.materialize(hashes).rows().where(Sql.column(OWN).ne(Sql.column(OTHER)));
    // Where case is kept, the hash of 'AB' is also the other hash of 'ab'.
    return isAnyIn(published, differing, OTHER)
        && !(keys.keepsCase() && isAnyIn(published, differing, OWN));
  }

  private boolean isAnyIn(Dataset published, Relation hashes, String column) {
    List<Expr> stored = List.of(Sql.column(HashKeys.hashColumn(keys.name())));
    Expr found = Sql.foundIn(List.of(Sql.column(column)), published.rows(), stored);
    return session.engine().count(hashes.where(found)) > 0;
  }

  private Relation distinctKeys() {
    return log.versions().rows().columns(names).groupBy(Sql.columns(names));
  }
}
