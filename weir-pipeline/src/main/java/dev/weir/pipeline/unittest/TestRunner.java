package dev.weir.pipeline.unittest;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.Status;
import dev.weir.core.result.TestReport;
import dev.weir.core.result.TestResult;
import dev.weir.core.settings.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Runs the tests of a project's contracts. It reads no source, and opens no lake. */
public final class TestRunner {
  private final EngineSession session;
  private final ProjectTables tables;

  private TestRunner(EngineSession session, Project project) {
    this.session = session;
    this.tables = new ProjectTables(session, project);
  }

  /** Runs the tests of the selected tables. It throws if that would be none. */
  public static TestReport run(Project project, TableSelection selection) {
    try (EngineSession session = project.settings().engine().open(Scratch::temporary)) {
      TestRunner runner = new TestRunner(session, project);
      List<TestResult> results = new ArrayList<>();
      for (Contract contract : selected(project, selection, session.engine())) {
        Set<String> names = new HashSet<>();
        contract.tests().forEach(test -> results.add(runner.run(contract, test, names)));
      }
      return new TestReport(results);
    }
  }

  private static List<Contract> selected(Project project, TableSelection selection, Engine engine) {
    List<String> tested =
        Lists.filter(
            project.contracts().keySet(), table -> !project.contract(table).tests().isEmpty());
    Set<String> chosen =
        selection.withDownstream().isEmpty()
            ? selection.named()
            : selection.tables(project, TableDependencies.of(project, engine));
    List<String> tables =
        Lists.filter(tested, table -> selection.isAll() || chosen.contains(table));
    for (String table : selection.named()) {
      if (selection.withDownstream().contains(table) ? tables.isEmpty() : !tested.contains(table)) {
        throw WeirException.invalidAt(
            project.fileOf(table),
            table
                + " has no tests. Add some under 'tests'."
                + (tested.isEmpty()
                    ? ""
                    : " These tables have tests: " + Names.list(tested) + "."));
      }
    }
    if (tables.isEmpty()) {
      throw WeirException.invalid(
          "No contract has tests, so nothing could fail. Add some under 'tests' in %s/NAME.yml.",
          Settings.TABLES);
    }
    return Lists.map(tables, project::contract);
  }

  private TestResult run(Contract contract, Node written, Set<String> names) {
    String name = written.get("name").map(Node::toString).orElse("(no name)");
    TestTables given = null;
    try {
      UnitTest test = UnitTest.read(written, contract, tables.project().contracts().keySet());
      if (!names.add(name)) {
        throw written
            .require("name")
            .error("another test of %s is also named '%s'. Rename one.", contract.table(), name);
      }
      TestJudge judge = new TestJudge(session.engine(), contract, test);
      judge.requireKnownChecks();
      EngineSession stopped = session.at(Objects.requireNonNullElse(test.now(), session.now()));
      given = new TestTables(stopped, tables, contract.table(), test);
      return judge.judge(name, given.evaluate(), given.notes());
    } catch (WeirException e) {
      return new TestResult(
          contract.table(),
          name,
          written.location(),
          Status.of(e.exitCode()),
          e.getMessage(),
          null,
          List.of(),
          List.of(),
          given == null ? List.of() : given.notes());
    }
  }
}
