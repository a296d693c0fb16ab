package dev.weir.pipeline.erase;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.result.EraseResult;
import dev.weir.core.settings.Operator;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.SqlTokens;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.CountCorrection;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * One erasure. It is staged in full, and then takes effect in one transaction of the catalog. What
 * is left to do after that needs no knowledge of the erased rows; see {@link LeftoverSweep}.
 */
public final class Erasure {
  private static final int MOST_KEYS_SHOWN = 20;

  private final LakeView view;
  private final EraseRequest request;
  private final RowFinder finder;
  private final LakeRewrite rewrite;
  private final ErasedValues values;
  private final Map<String, ErasedRows> erased = new LinkedHashMap<>();
  private final Map<String, RecordErasure> records = new LinkedHashMap<>();
  private final ProductErasure products;

  private Erasure(LakeView view, EraseRequest request, RowFinder finder) {
    this.view = view;
    this.request = request;
    this.finder = finder;
    this.rewrite = new LakeRewrite(view.lake());
    this.values = new ErasedValues(view.engine());
    this.products = new ProductErasure(view, rewrite, finder, values, erased);
  }

  /** Finds all that goes and writes what takes its place, as working files. */
  public static Erasure stage(LakeView lake, EraseRequest request) {
    LakeRewrite stored = new LakeRewrite(lake.lake());
    LakeView view = withContractFor(lake, stored, request.table());
    RowFinder finder = new RowFinder(view, stored, request);
    finder.match(request.condition(view.project().settings()));
    while (true) {
      Erasure erasure = new Erasure(view, request, finder);
      erasure.stage();
      if (!erasure.orphansRowsOfProducts()) {
        return erasure;
      }
    }
  }

  /** A table whose contract is gone is read as files of any columns. */
  private static LakeView withContractFor(LakeView view, LakeRewrite stored, String table) {
    Map<String, Contract> contracts = new TreeMap<>(view.project().contracts());
    Contract contract = contracts.get(table);
    if (contract == null
        ? stored.tables(true).contains(table) && !stored.tables(false).contains(table)
        : contract.isProduct()) {
      List<String> sources =
          contract == null
              ? List.of()
              : Lists.filter(
                  view.dependencies().upstream(table), input -> !view.contract(input).isProduct());
      throw WeirException.invalid(
          "%s is a product, so its rows would come back with its next build. Erase them from %s,"
              + " and they leave %s too.",
          table,
          sources.isEmpty() ? "the tables that it was built from" : Names.list(sources),
          table);
    }
    if (contract != null) {
      return view;
    }
    Set<String> known = new TreeSet<>(contracts.keySet());
    view.lake().deliveries().all().forEach(delivery -> known.add(delivery.table()));
    if (!known.contains(table)) {
      throw WeirException.invalid("There is no table '%s'. %s", table, Names.suggest(table, known));
    }
    String yaml = "from: {files: '*'}";
    contracts.put(table, ContractReader.read(table, YamlParser.parse(yaml, table), yaml));
    return LakeView.of(
        new Project(view.project().settings(), contracts), view.lake(), view.session());
  }

  private void stage() {
    for (RowSelection selection : finder.selections()) {
      ErasedRows rows = selection.rows();
      List<String> naming = rows.key().size() == 1 ? rows.key() : List.of();
      if (rows.table().equals(request.table())) {
        values.addPersonal(rows, literals(), Sql.columns(finder.columns()));
        naming = Sql.concat(naming, finder.columns().size() == 1 ? finder.columns() : List.of());
      }
      if (!selection.isEmpty()) {
        values.add(rows, naming);
        erased.put(rows.table(), rows);
      }
    }
    for (RowSelection selection : finder.selections()) {
      String table = selection.versions().contract().table();
      view.session().progress().step("Erasing from " + table);
      for (TableNamespace store : RowVersions.STORES) {
        rewrite.of(store, table).ifPresent(rows -> rows.remove(selection::among, view.session()));
      }
      RecordErasure own = new RecordErasure(view, selection, values, columnsOf(table));
      rewrite
          .of(TableNamespace.QUARANTINE, table)
          .ifPresent(new QuarantineErasure(view, own, values)::removeFrom);
      records.put(table, own);
    }
    if (!erased.isEmpty()) {
      products.stage();
    }
  }

  /** Returns the texts in the condition, which may be in a malformed record and in no row. */
  private List<String> literals() {
    SqlTokens tokens = SqlTokens.of(request.where());
    return IntStream.range(0, tokens.size())
        .filter(at -> tokens.is(at, SqlTokens.Kind.STRING))
        .mapToObj(at -> tokens.key(at).replaceAll("^'|'$", "").replace("''", "'"))
        .toList();
  }

  private List<String> columnsOf(String table) {
    return table.equals(request.table()) ? finder.columns() : List.of();
  }

  /**
   * Adds the delivered rows that reference what a product loses, and tells whether there are any.
   */
  private boolean orphansRowsOfProducts() {
    boolean hasMore = false;
    for (ErasedRows product :
        Lists.filter(erased.values(), rows -> !records.containsKey(rows.table()))) {
      TableRewrite rows = rewrite.of(TableNamespace.TABLES, product.table()).orElseThrow();
      TableContents before = rows.before(latest()).orElse(null);
      if (before != null) {
        Dataset all = new Dataset(before.rows(), before.schema());
        hasMore |=
            finder.follow(
                product.table(),
                List.of(
                    new RowFinder.Loss(all, all.with(rows.after(latest()).orElseThrow().rows()))));
      }
    }
    return hasMore;
  }

  private long latest() {
    return view.lake().history().latestRelease();
  }

  /** Says what would go. */
  public EraseResult preview() {
    return new EraseResult(request.table(), true, tables(true), notes(), 0);
  }

  /** Makes it take effect, unless nothing matches. The old files are still there afterwards. */
  public EraseResult commit(Publisher publisher) {
    List<EraseResult.Table> tables = tables(false);
    if (tables.isEmpty()) {
      return new EraseResult(request.table(), false, tables, notes(), 0);
    }
    Lake lake = view.lake();
    List<ErasedRecords> copies = new ArrayList<>();
    Map<Long, Set<Long>> lines = new HashMap<>();
    records.forEach(
        (table, own) -> {
          copies.add(
              new ErasedRecords(
                  view.contract(table),
                  own.positions(),
                  finder.of(table).keys(),
                  values.listed(),
                  columnsOf(table)));
          lines.putAll(own.lines());
        });
    List<Runnable> corrections =
        records.values().stream()
            .flatMap(own -> new CountErasure(view, rewrite, own).corrections().stream())
            .toList();
    List<CountCorrection.TableCounts> counts = rewrite.counts();
    Set<String> related = new TreeSet<>(Sql.concat(products.related(), records.keySet()));
    ResultErasure results = new ResultErasure(lake, values, related, lines);
    List<String> notes = notes();
    RawErasure raw = RawErasure.prepare(view, copies);
    view.session().progress().step("Writing the releases anew");
    publisher.amend(
        rewrite.prepare(),
        () -> {
          raw.record();
          counts.forEach(new CountCorrection(lake.database())::set);
          corrections.forEach(Runnable::run);
          products.markStale();
          results.apply();
          Operator given = request.operator();
          Operator operator =
              new Operator(given.name(), results.sentence(given.reason()), given.clock());
          String details =
              Lists.join(" ", tables, each -> "From " + each.table() + ": " + each.sentence());
          lake.decisions()
              .add(
                  operator
                      .decides(Decision.Kind.ERASE, request.table(), null, details)
                      .withTerms(String.join(" ", related)));
        });
    return new EraseResult(request.table(), false, tables, Sql.concat(notes, raw.notes()), 0);
  }

  private List<EraseResult.Table> tables(boolean showsKeys) {
    List<EraseResult.Table> tables = new ArrayList<>();
    for (String table : new LinkedHashSet<>(Sql.concat(records.keySet(), erased.keySet()))) {
      RecordErasure own = records.get(table);
      Map<Delivery, long[]> positions = own == null ? Map.of() : own.positions();
      if (erased.containsKey(table)
          || !positions.isEmpty()
          || rewrite.partsOf(table).values().stream().anyMatch(TableRewrite::isChanged)) {
        tables.add(
            new EraseResult.Table(
                table,
                own == null,
                own == null
                    ? changedRows(table)
                    : rewrite.lost(TableNamespace.TABLES, table, latest()),
                Math.max(
                    0,
                    rewrite.lost(TableNamespace.QUARANTINE, table, latest())
                        + rewrite.lost(TableNamespace.WAITING, table, latest())),
                positions.values().stream().mapToLong(each -> each.length).sum(),
                Lists.map(positions.keySet(), Delivery::id),
                rewrite.releases().keySet().stream()
                    .filter(release -> rewrite.changes(table, release))
                    .count(),
                showsKeys && own != null ? keys(table) : List.of()));
      }
    }
    return tables;
  }

  private long changedRows(String product) {
    TableRewrite rows = rewrite.of(TableNamespace.TABLES, product).orElseThrow();
    TableContents before = rows.before(latest()).orElse(null);
    if (before == null) {
      return 0;
    }
    List<Expr> digest = List.of(ErasedRows.digest(before.schema().names()));
    return view.engine()
        .count(
            before
                .rows()
                .where(Sql.not(Sql.foundIn(digest, rows.after(latest()).orElseThrow().rows()))));
  }

  private List<String> keys(String table) {
    Dataset keys = finder.of(table).keys();
    List<String> names = keys.schema().names();
    if (names.isEmpty() || !view.contract(table).hiddenAmong(names).isEmpty()) {
      return List.of();
    }
    return Lists.map(
        view.engine()
            .rows(Select.from(keys.rows()).orderBy(Sql.columns(names)).first(MOST_KEYS_SHOWN)),
        row -> Lists.join(" and ", names, name -> name + " = " + Json.text(row.get(name))));
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(products.notes());
    records.values().forEach(own -> notes.addAll(own.notes()));
    notes.addAll(new RemainingValues(view, values, erased).notes());
    return notes;
  }
}
