package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Takes erased rows out of the products, in every kept release. A version is built again if that is
 * possible, and otherwise loses the rows that hold erased values.
 */
final class ProductErasure {
  private final LakeView view;
  private final LakeRewrite rewrite;
  private final RowFinder finder;
  private final ErasedValues values;
  private final TraceFinder traces;

  /** This has the tables that lose rows, and gains each product that does. */
  private final Map<String, ErasedRows> erased;

  private final List<String> notes = new ArrayList<>();
  private final Set<String> failing = new TreeSet<>();

  ProductErasure(
      LakeView view,
      LakeRewrite rewrite,
      RowFinder finder,
      ErasedValues values,
      Map<String, ErasedRows> erased) {
    this.view = view;
    this.rewrite = rewrite;
    this.finder = finder;
    this.values = values;
    this.erased = erased;
    this.traces = new TraceFinder(view, values, erased);
  }

  /** Rewrites the products, each after its inputs, and then those that have no contract. */
  void stage() {
    Set<String> stored = rewrite.tables(true);
    for (Contract product : view.dependencies().products()) {
      if (stored.remove(product.table())) {
        stage(product);
      }
    }
    for (String product : stored) {
      if (!erased.containsKey(product)) {
        stage(Contract.of(product, List.of()));
      }
    }
    stageViolations();
  }

  private void stage(Contract contract) {
    String name = contract.table();
    boolean readsErased = !Collections.disjoint(view.dependencies().reads(name), erased.keySet());
    if (!readsErased && !traces.mayHaveRead(name)) {
      return;
    }
    view.session().progress().step("Erasing from " + name);
    TableRewrite rows = rewrite.of(TableNamespace.TABLES, name).orElseThrow();
    Product product = contract.origin().asProduct().orElse(null);
    Function<Schema, Expr> isTrace = columns -> traces.inProduct(name, columns);
    if (product != null && product.readsLogs()) {
      Function<Schema, Expr> isOfErased =
          product.erasedRows(view.session(), input -> log(input, true), input -> log(input, false));
      // A hub keeps a key for as long as any of its sources has it.
      isTrace =
          columns ->
              Sql.or(
                  isOfErased.apply(columns),
                  product.hubOrLink().isPresent() ? Sql.FALSE : traces.inVault(name, columns));
    } else {
      rebuild(contract, rows);
    }
    rows.remove(TraceFinder.positions(isTrace), view.session());
    if (rows.isChanged()) {
      ErasedRows lost = ErasedRows.of(view.session(), contract, rows);
      erased.put(name, lost);
      values.addOfProduct(lost);
    }
    for (TableNamespace kind : List.of(TableNamespace.QUARANTINE, TableNamespace.ENTITIES)) {
      rewrite
          .all(kind, name)
          .forEach(
              part ->
                  part.remove(
                      TraceFinder.positions(columns -> traces.besideProduct(name, columns)),
                      view.session()));
    }
  }

  private void rebuild(Contract contract, TableRewrite rows) {
    String name = contract.table();
    List<Long> having =
        Lists.filter(
            rewrite.releases().keySet(),
            release -> requireNonNull(rewrite.releases().get(release)).containsKey(name));
    List<Long> filtered = new ArrayList<>();
    for (List<Long> releases : Lists.groupBy(having, rows::version).values()) {
      if (!(contract.isProduct() && rebuild(name, releases))
          && rows.before(releases.get(0)).filter(old -> old.count() > 0).isPresent()) {
        filtered.addAll(releases);
      }
    }
    if (!filtered.isEmpty()) {
      Collections.sort(filtered);
      notes.add(
          ("%s could not be built again as %s %s it, because its contract or its inputs were others"
               + " then. Rows with an erased value go, but totals and values computed from erased"
               + " rows stay there until weir clean expires %s.")
              .formatted(
                  name,
                  (filtered.size() == 1 ? "release " : "releases ") + Names.list(filtered),
                  filtered.size() == 1 ? "has" : "have",
                  filtered.size() == 1 ? "that release" : "those releases"));
    }
  }

  /** Settles the version of a product that these releases share, and tells whether it could. */
  private boolean rebuild(String name, List<Long> releases) {
    ProductRebuild rebuild =
        releases.stream()
            .map(release -> new ProductRebuild(view, rewrite, name, release))
            .filter(ProductRebuild::isCurrent)
            .findFirst()
            .or(
                () ->
                    Optional.of(new ProductRebuild(view, rewrite, name, releases.get(0)))
                        .filter(ProductRebuild::reproduces))
            .orElse(null);
    if (rebuild == null) {
      return false;
    }
    long release = releases.get(0);
    if (rebuild.readsChange()) {
      ProductRebuild.Build build = rebuild.afterErasure().orElse(null);
      if (build == null) {
        return false;
      }
      if (!rebuild.isAsPublished(build)) {
        Set<String> hidden =
            new HashSet<>(
                requireNonNull(requireNonNull(rewrite.releases().get(release)).get(name))
                    .sensitive());
        build
            .tables()
            .forEach(
                (table, built) -> {
                  hidden.addAll(view.contract(name).hiddenAmong(built.schema().names()).keySet());
                  Set<String> unbounded =
                      table.namespace().isEmpty() ? hidden : Set.copyOf(built.schema().names());
                  Optional.ofNullable(rewrite.partsOf(name).get(table))
                      .ifPresent(part -> part.replace(release, built, unbounded, view.session()));
                });
        if (build.isBlocked()) {
          failing.add(name);
          notes.add(
              name
                  + " fails a check without the erased rows. It is stale, and the next run reports"
                  + " the failure.");
        }
      }
    }
    TableName log = TableNamespace.ENTITIES.of(EntitySideTable.CHANGES.of(name));
    rewrite
        .partsOf(name)
        .forEach(
            (table, part) -> {
              // The violations and the changes of entities gather the rows of many builds.
              if (!table.equals(log) && !table.equals(TableNamespace.VIOLATIONS.of(table.name()))) {
                part.settle(release);
              }
            });
    return true;
  }

  /** Returns all versions of an input's erased rows, or of its other rows. */
  private Optional<ProductHistory.Log> log(String input, boolean areErased) {
    Contract contract = view.contract(input);
    ErasedRows rows = erased.get(input);
    if (rows != null && !contract.isProduct()) {
      return Optional.of(finder.of(input).loaded(areErased));
    }
    Schema schema = view.schemaOf(input);
    if (schema.fields().isEmpty() || (rows == null && areErased)) {
      return Optional.empty();
    }
    Relation versions =
        rows != null && areErased
            ? new Dataset(rows.erased(), rows.schema()).as(schema)
            : ErasedRows.union(
                rewrite.of(TableNamespace.TABLES, input).map(TableRewrite::after).orElse(List.of()),
                schema);
    return Optional.of(new ProductHistory.Log(new Dataset(versions, schema), contract.load()));
  }

  private void stageViolations() {
    for (String table : related()) {
      boolean hasContract = view.project().contracts().containsKey(table);
      Schema own = hasContract ? view.schemaOf(table) : Schema.NONE;
      Set<String> others = hasContract ? view.dependencies().upstream(table) : Set.of();
      for (TableRewrite rule : rewrite.all(TableNamespace.VIOLATIONS, table)) {
        rule.remove(
            TraceFinder.positions(columns -> traces.inQueryOn(table, own, others, columns)),
            view.session());
      }
    }
  }

  /** Returns the tables that lose rows, and those whose checks or builds read one that does. */
  Set<String> related() {
    Set<String> related = new TreeSet<>(erased.keySet());
    for (String table : view.project().contracts().keySet()) {
      if (!Collections.disjoint(view.dependencies().upstream(table), erased.keySet())) {
        related.add(table);
      }
    }
    return related;
  }

  /** Has the next run build the products again whose checks fail now. Call it in a transaction. */
  void markStale() {
    for (String product : failing) {
      Map<String, InputFingerprint> recorded = new TreeMap<>(view.fingerprints().recorded(product));
      recorded.replaceAll((name, fingerprint) -> fingerprint.withVersions(Map.of()));
      view.lake().fingerprints().put(requireNonNull(view.states().get(product)), recorded);
    }
  }

  List<String> notes() {
    return notes;
  }
}
