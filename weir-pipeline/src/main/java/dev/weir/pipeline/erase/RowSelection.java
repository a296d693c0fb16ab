package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * The rows that an erasure takes from one delivered table. They are kept as keys and digests, so
 * that a condition is evaluated once and means the same in every store.
 */
final class RowSelection {
  private final EngineSession session;
  private final RowVersions versions;
  private final List<Expr> key;

  /** Every version of these keys goes. */
  private Relation keys = Position.NONE;

  /** These are the digests of the rows that go although their keys do not. */
  private Relation singles = Position.NONE;

  private Materialized erased;

  RowSelection(EngineSession session, RowVersions versions) {
    this.session = session;
    this.versions = versions;
    this.key = Sql.columns(versions.key());
    this.erased = new Materialized(versions.none(), 0);
  }

  RowVersions versions() {
    return versions;
  }

  /** Adds rows with all other versions of their keys, and tells whether any is new. */
  boolean addWithVersions(Relation matches) {
    return add(matches, Position.NONE);
  }

  /**
   * Adds rows that reference erased ones. A key whose present row references something else loses
   * only the versions that do, because it now belongs to somebody else.
   */
  boolean addReferencing(Relation matches) {
    Relation rows = fixed(matches);
    if (rows.isKnownEmpty() || key.isEmpty()) {
      return add(rows, Position.NONE);
    }
    Expr isMatch = Sql.foundIn(digest(), rows);
    return add(rows, versions.latest().where(Sql.foundIn(key, rows)).where(Sql.not(isMatch)));
  }

  private boolean add(Relation matches, Relation spared) {
    Relation rows = fixed(matches);
    if (rows.isKnownEmpty()) {
      return false;
    }
    Expr hasKey = key.isEmpty() ? Sql.FALSE : Sql.and(key.stream().map(Expr::isNotNull));
    if (!key.isEmpty()) {
      Relation more = rows.where(hasKey).where(Sql.not(Sql.foundIn(key, fixed(spared))));
      keys =
          fixed(Sql.union(keys, more.columns(versions.key())).columns(versions.key()).groupBy(key));
    }
    Relation digests = rows.where(Sql.not(Sql.foundIn(key, keys))).select(Sql.asKeys(digest()));
    singles = fixed(Sql.union(singles, digests));
    long before = erased.count();
    erased = session.materialize(versions.all().where(goes()));
    return erased.count() > before;
  }

  private Relation fixed(Relation rows) {
    Materialized found = rows.isKnownEmpty() ? null : session.materialize(rows);
    return found == null || found.count() == 0 ? Position.NONE : found.rows();
  }

  private List<Expr> digest() {
    return List.of(ErasedRows.digest(versions.schema().names()));
  }

  /** Is true of the rows that go, among rows in the columns of {@link RowVersions#all}. */
  Expr goes() {
    return Sql.or(Sql.foundIn(key, keys), Sql.foundIn(digest(), singles, Sql.keyColumns(1)));
  }

  boolean isEmpty() {
    return erased.count() == 0;
  }

  Relation erased() {
    return erased.rows();
  }

  Relation kept() {
    return versions.all().where(Sql.not(goes()));
  }

  Dataset keys() {
    Schema schema =
        new Schema(Lists.map(versions.key(), name -> versions.schema().find(name).orElseThrow()));
    return new Dataset(keys.isKnownEmpty() ? new Relation.Empty(schema) : keys, schema);
  }

  /** Returns the positions of the rows that go, among those of one of the table's stores. */
  Relation among(Dataset ranked) {
    return isEmpty() ? Position.NONE : versions.aligned(ranked).where(goes()).select(Position.ITEM);
  }

  ErasedRows rows() {
    return new ErasedRows(
        session, versions.contract().table(), versions.schema(), versions.key(), erased(), kept());
  }

  /** Returns the versions that a vault has seen, of the erased rows or of the others. */
  ProductHistory.Log loaded(boolean areErased) {
    Expr isLoaded = Sql.or(RowVersions.Kind.LOADED.isOfRow(), RowVersions.Kind.NARROW.isOfRow());
    Relation rows = (areErased ? erased() : kept()).where(isLoaded);
    return new ProductHistory.Log(
        new Dataset(rows, versions.presentSchema()), versions.contract().load());
  }
}
