package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.lineage.ColumnDemand;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Product;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the tables as one test has them. A table has the rows that the test gives. A product that
 * it does not give is built if something upstream has rows, and any other table is empty.
 */
final class TestTables {
  private final EngineSession session;
  private final ProjectTables known;
  private final Project project;
  private final String subject;
  private final UnitTest test;
  private final Map<String, PartialTable> found = new HashMap<>();
  private final Set<String> takenAsEmpty = new TreeSet<>();
  private final Set<String> losingRows = new TreeSet<>();
  private final Set<ColumnName> takenAsNull = new TreeSet<>();

  /** Holds the rows that a table would take, and what the checks that were run say of them. */
  record Evaluated(Dataset rows, Verdict verdict) {}

  TestTables(EngineSession session, ProjectTables known, String subject, UnitTest test) {
    this.session = session;
    this.known = known;
    this.project = known.project();
    this.subject = subject;
    this.test = test;
  }

  /** Evaluates the table under test. Without {@code fails}, only checks that set rows aside run. */
  Evaluated evaluate() {
    Contract contract = project.contract(subject);
    requireFittingTables(contract);
    test.given().keySet().stream().filter(table -> !table.equals(subject)).forEach(this::find);
    return evaluate(contract, test.fails() == null ? screening(contract) : contract.checks());
  }

  /**
   * Says what became of the tables and columns that it did not give, which may explain a failure.
   */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!takenAsEmpty.isEmpty()) {
      notes.add("Not given, and so empty: " + Names.list(takenAsEmpty) + ".");
    }
    if (!losingRows.isEmpty()) {
      notes.add("Built on the way, with rows set aside: " + Names.list(losingRows) + ".");
    }
    if (!takenAsNull.isEmpty()) {
      notes.add("Not given, and so null: " + Names.list(takenAsNull) + ".");
    }
    return notes;
  }

  private void requireFittingTables(Contract contract) {
    WrittenRows own = test.given().get(subject);
    List<String> inputs = known.inputs(subject);
    if (contract.isProduct() && own != null) {
      throw own.place()
          .error(
              "%s is built from other tables. Give rows of those: %s.",
              subject, Names.list(inputs));
    }
    if (contract.isProduct() ? test.given().isEmpty() && !inputs.isEmpty() : own == null) {
      throw test.place()
          .error(
              "the test gives no rows to start from. Add given: {%s: [...]}.",
              inputs.isEmpty() ? subject : inputs.get(0));
    }
    Set<String> read = new TreeSet<>();
    collect(Sql.concat(inputs, known.readBy(contract.checks(), subject)), this::needs, read);
    test.given()
        .forEach(
            (table, rows) -> {
              if (!table.equals(subject) && !read.contains(table)) {
                throw rows.place()
                    .error(
                        "the rows of %s would not be read in this test of %s. %s",
                        table,
                        subject,
                        read.isEmpty() ? "Remove them." : "It reads: " + Names.list(read) + ".");
              }
            });
  }

  /** Returns the tables that it takes to build one, which are none if the test gives it. */
  private List<String> needs(String table) {
    List<String> inputs = inputsOf(table);
    return inputs.isEmpty()
        ? inputs
        : Sql.concat(inputs, known.readBy(screening(project.contract(table)), table));
  }

  private List<String> inputsOf(String table) {
    return test.given().containsKey(table) ? List.of() : known.inputs(table);
  }

  private Set<String> upstream(String table) {
    Set<String> tables = new HashSet<>();
    collect(inputsOf(table), this::inputsOf, tables);
    return tables;
  }

  private static void collect(
      List<String> tables, Function<String, List<String>> next, Set<String> into) {
    for (String table : tables) {
      if (into.add(table)) {
        collect(next.apply(table), next, into);
      }
    }
  }

  private static List<Check> screening(Contract contract) {
    return Lists.filter(contract.checks(), check -> check.onFail().setsAside());
  }

  private PartialTable find(String table) {
    if (!found.containsKey(table)) {
      WrittenRows given = test.given().get(table);
      if (given != null && !table.equals(subject)) {
        found.put(table, known.columnsOf(table).holding(given, table));
      } else if (hasRowsOfItsOwn(table)
          || upstream(table).stream().anyMatch(this::hasRowsOfItsOwn)) {
        evaluateUpstream(project.contract(table));
      } else {
        takenAsEmpty.add(table);
        found.put(table, known.columnsOf(table).emptied());
      }
    }
    return requireNonNull(found.get(table));
  }

  /** A product that reads no table, such as a calendar, has rows whatever is given. */
  private boolean hasRowsOfItsOwn(String table) {
    return table.equals(subject)
        || test.given().containsKey(table)
        || (project.contract(table).isProduct() && known.inputs(table).isEmpty());
  }

  /** Its checks may fail on rows with few columns, but rows that are lost must not go unnoticed. */
  private void evaluateUpstream(Contract contract) {
    List<Check> checks = screening(contract);
    Verdict verdict = evaluate(contract, checks).verdict();
    if (verdict.rejected() > 0) {
      losingRows.add(contract.table());
    }
    for (CheckResult result : verdict.blockers()) {
      if (result.stopped() || result.status().couldNotRun() || !TestJudge.isAmong(result, checks)) {
        throw test.place()
            .error(
                "%s cannot be built from the given rows: %s. Correct them, or give rows of %1$s.",
                contract.table(), result.finding());
      }
    }
  }

  private Evaluated evaluate(Contract contract, List<Check> checks) {
    String table = contract.table();
    requireSettableClock(contract, checks);
    CheckColumns columns = new CheckColumns(session, contract, checks);
    TestBatch read =
        contract.isProduct()
            ? TestBatch.built(session, contract, build(contract), columns)
            : TestBatch.delivered(
                session,
                new GivenDelivery(contract, requireNonNull(test.given().get(table))),
                columns);
    Batch batch = read.batch();
    put(table, read.holding(batch.data().rows()));
    if (batch.lacksColumnOf(contract) || batch.unchecked().exitCode() == ExitCode.INVALID) {
      return new Evaluated(batch.data(), batch.unchecked());
    }
    List<Check> screening = Lists.filter(checks, check -> check.onFail().setsAside());
    List<Check> plain = Lists.filter(screening, check -> !readsProductOf(table, check));
    if (plain.size() < screening.size()) {
      // As in a run, such a check sees the product as it would be if that check set nothing aside.
      put(table, read.holding(screen(contract.with(plain), batch, columns).placement().added()));
    }
    Contract judged = contract.with(checks);
    ScreenedBatch screened = screen(judged, batch, columns);
    Relation rows = screened.placement().added();
    put(table, read.holding(rows));
    Verdict verdict =
        new Gate(session, judged).conclude(screened, others(table, checks, columns), check -> true);
    return new Evaluated(batch.data().with(rows), verdict);
  }

  private ScreenedBatch screen(Contract contract, Batch batch, CheckColumns columns) {
    // Once any check sets rows aside, the gate judges all those of single rows at this step.
    List<Check> judged = screening(contract).isEmpty() ? List.of() : contract.checks();
    return new Gate(session, contract)
        .screen(batch, null, others(contract.table(), judged, columns));
  }

  private boolean readsProductOf(String table, Check check) {
    return known.readBy(List.of(check), table).stream()
        .anyMatch(other -> upstream(other).contains(table));
  }

  /** Sets a table's rows, and forgets the products that were built from its former ones. */
  private void put(String table, PartialTable rows) {
    found.keySet().removeIf(other -> upstream(other).contains(table));
    found.put(table, rows);
  }

  /** Finds all tables first, because building one binds names that a check may have bound. */
  private Tables others(String table, List<Check> checks, CheckColumns columns) {
    Map<String, PartialTable> tables = new LinkedHashMap<>();
    known.readBy(checks, table).forEach(other -> tables.put(other, find(other)));
    tables.put(table, find(table));
    ColumnDemand demand = columns.demandOn(tables);
    return Tables.lazy(
        project.contracts().keySet(),
        name ->
            Optional.ofNullable(tables.get(name))
                .map(each -> each.withColumns(demand.columnsOf(name)))
                .map(each -> each.dataset(column -> Optional.empty())));
  }

  private PartialTable build(Contract contract) {
    String table = contract.table();
    if (upstream(table).contains(table)) {
      throw WeirException.invalidAt(
          project.fileOf(table), table + " is built from itself, through a cycle of products.");
    }
    Product product = contract.origin().asProduct().orElseThrow();
    // An unset variable would otherwise stand in the query as its own name.
    product.query().ifPresent(code -> code.node().filled());
    Map<String, PartialTable> inputs = new LinkedHashMap<>();
    known.inputs(table).forEach(input -> inputs.put(input, find(input)));
    PartialBuild build = new PartialBuild(session, project, product, inputs);
    for (String input : Lists.filter(inputs.keySet(), test.given()::containsKey)) {
      Schema declared = known.columnsOf(input).schema();
      requireNonNull(test.given().get(input))
          .refuseNearMisses(
              build.readOf(input),
              column ->
                  build.mentions(column)
                      || test.expects(column)
                      || WrittenRows.find(column, declared).isPresent());
    }
    takenAsNull.addAll(
        Lists.filter(
            build.untyped(),
            each -> build.mentions(each.column()) && !takenAsEmpty.contains(each.table())));
    return build.rows();
  }

  private void requireSettableClock(Contract contract, List<Check> checks) {
    Engine engine = session.engine();
    if (test.now() == null || engine.sqlClock().isPresent()) {
      return;
    }
    Stream<Ref.Code> sql =
        Stream.concat(
            contract.origin().asProduct().flatMap(Product::query).stream(),
            CheckColumns.sqlOf(contract, checks).stream());
    if (sql.anyMatch(code -> code.clockUse(engine) != ClockUse.NONE)) {
      throw WeirException.couldNotRun(
          "%s: the SQL of %s reads the clock, which 'now' cannot set on this engine. Run the test"
              + " with --engine duckdb.",
          test.place().location(), contract.table());
    }
  }
}
