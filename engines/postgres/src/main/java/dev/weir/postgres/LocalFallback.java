package dev.weir.postgres;

import dev.weir.core.engine.Engine;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Rewrites a relation for the embedded engine, fetching as little from the database as that needs.
 *
 * @param fetcher gives the local copy of a relation, if the database can compute it
 */
record LocalFallback(
    PostgresEngine remote, Engine local, Function<Relation, Optional<Relation>> fetcher) {

  Relation of(Relation relation) {
    return remote.readsDatabase(relation)
        ? fetcher.apply(relation).orElseGet(() -> withLocalLastStep(relation))
        : relation;
  }

  /** Rewrites a relation whose last step the database cannot compute. */
  Relation withLocalLastStep(Relation relation) {
    if (relation instanceof Relation.UserQuery query) {
      bindTablesOf(query.text());
    }
    if (!(relation instanceof Select select)) {
      return RelationRewriter.withInputs(relation, this::of);
    }
    Optional<Select> narrow = overNeededRows(select, select.filter());
    if (narrow.isEmpty() && !select.filter().equals(Sql.TRUE)) {
      narrow = overNeededRows(select, Sql.TRUE);
    }
    Select moved =
        narrow.orElseGet(
            () ->
                remote.readsDatabase(select.source())
                    ? select.withSource(withLocalLastStep(select.source()))
                    : select);
    moved
        .expressions()
        .filter(Expr.UserSql.class::isInstance)
        .forEach(sql -> bindTablesOf("SELECT (" + ((Expr.UserSql) sql).text() + "\n)"));
    return RelationRewriter.withKeys(moved, this::of);
  }

  private void bindTablesOf(String query) {
    remote.tablesOf(query).forEach((name, rows) -> local.bind(TableName.of(name), of(rows)));
  }

  /** Fetches only needed rows: the database applies the filter, and runs the user's own SQL. */
  private Optional<Select> overNeededRows(Select select, Expr filter) {
    Relation source = select.source();
    Optional<Schema> schema = remote.schemaInDatabase(source);
    if (schema.isEmpty()) {
      return Optional.empty();
    }
    Map<Expr, String> computed = new LinkedHashMap<>();
    Expr here = filter.equals(Sql.TRUE) ? select.filter() : Sql.TRUE;
    Select rest =
        RelationRewriter.rewrite(
            new Select(
                source, select.items(), here, select.groups(), select.order(), select.limit()),
            expr ->
                expr instanceof Expr.UserSql
                        && remote.schemaInDatabase(source.select(expr.as("value"))).isPresent()
                    ? Sql.column(
                        computed.computeIfAbsent(
                            expr, unused -> Position.RESERVED_PREFIX + "sql" + computed.size()))
                    : expr);
    Set<String> read = RelationRewriter.columns(rest);
    boolean readsAll = rest.items().isEmpty() || RelationRewriter.hasUserSql(rest);
    List<String> names = schema.get().names();
    List<Select.Item> items =
        new ArrayList<>(
            Sql.keep(names.stream().filter(name -> readsAll || read.contains(name)).toList()));
    computed.forEach((sql, name) -> items.add(sql.as(name)));
    Select kept = rest.items().isEmpty() ? rest.withItems(Sql.keep(names)) : rest;
    return fetcher
        .apply(
            source.select(items.isEmpty() ? Sql.keep(names.subList(0, 1)) : items).filter(filter))
        .map(kept::withSource);
  }
}
