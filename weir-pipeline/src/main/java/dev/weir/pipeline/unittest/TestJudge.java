package dev.weir.pipeline.unittest;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.TestResult;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** Compares what a table gave with what its test expects. */
record TestJudge(Engine engine, Contract contract, UnitTest test) {
  /** What a run tests of any batch, beside the contract's checks. */
  private static final List<String> BUILT_IN =
      List.of(FailedRows.RECORDS, "columns", "spelling", "load", "loss");

  /** Refuses a name under {@code fails} that could never be a failed check. */
  void requireKnownChecks() {
    List<String> names = Lists.map(contract.checks(), Check::name);
    Set<String> seen = new HashSet<>();
    for (Node name : Objects.requireNonNullElse(test.fails(), List.<Node>of())) {
      if (!seen.add(name.oneOf("check", Sql.concat(names, BUILT_IN)))) {
        throw name.error("'fails' names '%s' twice. Keep one.", name);
      }
      if (contract.checks().stream()
          .anyMatch(check -> check.name().equals(name.text()) && check.type().needsHistory())) {
        throw name.error("'%s' compares with earlier deliveries, and a test has none.", name);
      }
    }
  }

  static boolean isAmong(CheckResult result, List<Check> checks) {
    return checks.stream().anyMatch(check -> check.name().equals(result.name()));
  }

  TestResult judge(String name, TestTables.Evaluated evaluated, List<String> assumptions) {
    List<CheckResult> results = evaluated.verdict().checks();
    results.forEach(this::requireJudged);
    List<CheckResult> failed =
        Lists.filter(results, result -> result.status().blocks() || result.status().flags());
    List<Node> fails = test.fails();
    List<String> named = fails == null ? List.of() : Lists.map(fails, Node::text);
    // Without 'fails', the contract's checks may fail, since rows with few columns rarely pass.
    List<CheckResult> unexpected =
        Lists.filter(
            failed,
            result ->
                fails == null
                    ? result.status().blocks() && !isAmong(result, contract.checks())
                    : !named.contains(result.name()));
    List<String> missing =
        Lists.filter(named, check -> failed.stream().noneMatch(each -> each.name().equals(check)));
    List<String> problems = new ArrayList<>();
    TestResult.RowDifference rows = null;
    boolean lacksColumns = unexpected.stream().anyMatch(result -> result.name().equals("columns"));
    if (test.expect() != null && !lacksColumns) {
      rows =
          new RowComparison(engine, contract.table(), evaluated.rows(), test.expect())
              .difference()
              .orElse(null);
    }
    if (rows != null) {
      problems.add(summary(rows));
    }
    if (!unexpected.isEmpty()) {
      problems.add(checks(Lists.map(unexpected, CheckResult::name)) + " failed");
    }
    if (!missing.isEmpty()) {
      problems.add(checks(missing) + " did not fail");
    }
    List<String> notes = new ArrayList<>();
    for (CheckResult result : rows == null || fails != null ? List.<CheckResult>of() : failed) {
      if (!unexpected.contains(result) && result.status() != Status.WARNED) {
        notes.add("Set aside by " + result.name() + ": " + result.finding() + ".");
      }
    }
    return new TestResult(
        contract.table(),
        name,
        test.place().location(),
        problems.isEmpty() ? Status.PASSED : Status.FAILED,
        String.join("; ", problems),
        rows,
        unexpected,
        missing,
        problems.isEmpty() ? List.of() : Sql.concat(notes, assumptions));
  }

  /** A check that never saw the rows has neither passed nor failed on them. */
  private void requireJudged(CheckResult result) {
    if (result.status().couldNotRun() || result.stopped()) {
      String what =
          isAmong(result, contract.checks())
              ? "the check " + result.name() + " could not run: "
              : "";
      String message = test.place().location() + ": " + what + result.finding();
      throw result.status() == Status.ERROR
          ? WeirException.couldNotRun(message)
          : WeirException.invalid(message);
    }
  }

  private static String checks(List<String> names) {
    return (names.size() == 1 ? "the check " : "the checks ") + Names.list(names);
  }

  private static String summary(TestResult.RowDifference rows) {
    StringJoiner parts = new StringJoiner(", ");
    if (!rows.changed().isEmpty()) {
      parts.add(Plural.of(rows.changed().size(), "row") + " different");
    }
    if (!rows.missing().isEmpty()) {
      parts.add(Plural.of(rows.missing().size(), "row") + " missing");
    }
    if (!rows.unexpected().isEmpty()) {
      parts.add(Plural.of(rows.unexpected().size(), "row") + " unexpected");
    }
    return parts.toString();
  }
}
