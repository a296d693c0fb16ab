package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Tables;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnDemand;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.project.Project;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a product from tables that may lack columns and types, as its first build would. */
final class PartialBuild {
  /** The most ways in which to try giving types to untyped columns. */
  private static final int MOST_TRIALS = 150;

  private static final List<Type> TIME_TYPES = List.of(Type.TIMESTAMP, Type.DATE);
  private static final Pattern TIME_NAME =
      Pattern.compile("(?i).*(date|time|day|month|birth|_at$|_on$|ts$|dt$).*");

  private final EngineSession session;
  private final Project project;
  private final Product product;
  private final Map<String, PartialTable> inputs = new LinkedHashMap<>();
  private final Set<String> mentioned;
  private final boolean isOpen;

  PartialBuild(
      EngineSession session, Project project, Product product, Map<String, PartialTable> known) {
    this.session = session;
    this.project = project;
    this.product = product;
    ColumnDemand demand = PartialTable.demandOn(known);
    Optional<ParsedUserSql> query =
        product.query().map(code -> ParsedUserSql.inspect(session.engine(), code));
    this.mentioned = query.map(ParsedUserSql::mentioned).orElse(Set.of());
    this.isOpen = query.map(sql -> demand.add(sql.treeOn(""))).orElse(false);
    known.forEach((name, table) -> inputs.put(name, table.withColumns(demand.columnsOf(name))));
  }

  /** Returns the columns that are null because no row gives them and no contract types them. */
  List<ColumnName> untyped() {
    List<ColumnName> all = new ArrayList<>();
    inputs.forEach(
        (name, table) -> table.untyped().forEach(column -> all.add(new ColumnName(name, column))));
    return all;
  }

  /** Tells whether the product's query names a column. */
  boolean mentions(String column) {
    return mentioned.contains(column.toLowerCase(Locale.ROOT));
  }

  /** Returns the columns that its query names and that an input has, or is taken to have. */
  List<String> readOf(String input) {
    return Lists.filter(requireNonNull(inputs.get(input)).schema().names(), this::mentions);
  }

  /** Returns the product's rows, which are valid only until other tables are bound. */
  PartialTable rows() {
    Dataset rows = build();
    Predicate<ColumnName> isUnsure =
        column -> requireNonNull(inputs.get(column.table())).isUnsure(column);
    Set<ColumnName> anyInput = Set.copyOf(Lists.map(inputs.keySet(), ColumnName::anyOf));
    List<String> guessed =
        Lists.filter(
            rows.schema().names(),
            name -> rows.lineage().getOrDefault(name, anyInput).stream().anyMatch(isUnsure));
    return new PartialTable(rows.rows(), rows.schema(), Set.copyOf(guessed), isOpen);
  }

  /**
   * A bare NULL suits all SQL but that on dates and times, where an engine cannot choose among a
   * function's forms. So if the query is refused, it is tried with some of those columns as times.
   */
  private Dataset build() {
    WeirException first = null;
    for (Map<ColumnName, Type> types : (Iterable<Map<ColumnName, Type>>) trials()::iterator) {
      try {
        return build(types);
      } catch (WeirException e) {
        if (e.exitCode() != ExitCode.INVALID || product.query().isEmpty()) {
          throw e;
        }
        first = first == null ? e : first;
      }
    }
    throw requireNonNull(first);
  }

  /**
   * Lists the likeliest choices first: none, all that are named like times, then one, two, three.
   */
  private Stream<Map<ColumnName, Type>> trials() {
    List<ColumnName> named =
        Lists.filter(untyped(), each -> TIME_NAME.matcher(each.column()).matches());
    List<ColumnName> all = Sql.concat(named, untyped()).stream().distinct().toList();
    Set<Map<ColumnName, Type>> trials = new LinkedHashSet<>(List.of(Map.of()));
    for (Type type : TIME_TYPES) {
      trials.add(named.stream().collect(Collectors.toMap(column -> column, column -> type)));
    }
    Deque<Map<ColumnName, Type>> open = new ArrayDeque<>(List.of(Map.of()));
    while (!open.isEmpty() && trials.size() < MOST_TRIALS) {
      Map<ColumnName, Type> fewer = open.poll();
      for (ColumnName column : Lists.filter(all, each -> !fewer.containsKey(each))) {
        for (Type type : TIME_TYPES) {
          Map<ColumnName, Type> more = new HashMap<>(fewer);
          more.put(column, type);
          if (trials.add(more) || fewer.isEmpty()) {
            open.add(more);
          }
        }
      }
    }
    return trials.stream().limit(MOST_TRIALS);
  }

  private Dataset build(Map<ColumnName, Type> types) {
    Map<String, Dataset> bound = new HashMap<>();
    inputs.forEach(
        (name, table) ->
            bound.put(
                name,
                table.dataset(
                    column -> Optional.ofNullable(types.get(new ColumnName(name, column))))));
    Tables tables =
        Tables.lazy(project.contracts().keySet(), name -> Optional.ofNullable(bound.get(name)));
    return product.build(session, tables, new FirstBuild(tables));
  }

  /** The history of a product that has never been built, whose inputs were all loaded just now. */
  private final class FirstBuild implements ProductHistory {
    private final Tables tables;

    FirstBuild(Tables tables) {
      this.tables = tables;
    }

    @Override
    public Optional<Dataset> published() {
      return Optional.empty();
    }

    @Override
    public boolean isRedefined() {
      return false;
    }

    @Override
    public Map<String, Product> products() {
      return project.origins(Origin::asProduct);
    }

    @Override
    public Log log(String input) {
      Dataset table = tables.find(input).orElseThrow();
      Expr now = Sql.literal(session.now().atOffset(ZoneOffset.UTC));
      return new Log(
          new Dataset(
              table.rows().columns(table.schema().names(), now.as(LOADED_AT)),
              table.schema().with(new Field(LOADED_AT, Type.TIMESTAMPTZ))),
          project.contract(input).load());
    }

    @Override
    public void attach(EntitySideTable name, UnaryOperator<Dataset> rows) {
      // A test judges the product's own rows alone.
    }
  }
}
