package dev.weir.lake.run;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.catalog.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Scope;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Validator;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Project;
import dev.weir.core.engine.Engine;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** Finds the rows of other tables that would lose their parent when rows of one are replaced. */
record Orphans(Project project, Engine engine, Tables before, Tables after) {
  static final String CHECK = "orphans";

  List<CheckResult> of(String parent) {
    List<CheckResult> findings = new ArrayList<>();
    for (Contract child : project.contracts().values()) {
      for (Check check : child.checks()) {
        boolean binds =
            !child.isProduct()
                && check.onFail() != OnFail.WARN
                && check.type() == KeyChecks.REFERENCES
                && check.args().get(KeyChecks.TO).get(0).table().equals(parent);
        long orphans =
            binds ? after.find(child.table()).map(rows -> count(check, rows)).orElse(0L) : 0;
        if (orphans > 0) {
          findings.add(
              CheckResult.builtIn(
                  CHECK,
                  "no published row may lose its parent",
                  Status.FAILED,
                  Plural.of(orphans, "row")
                      + " of "
                      + child.table()
                      + " would no longer meet "
                      + check.name()
                      + " ("
                      + check.sentence()
                      + ")"));
        }
      }
    }
    return findings;
  }

  private long count(Check check, Dataset children) {
    return engine.count(
        children
            .rows()
            .where(Sql.and(fails(check, children, after), Sql.not(failed(check, children)))));
  }

  private Expr failed(Check check, Dataset children) {
    try {
      return fails(check, children, before);
    } catch (WeirException replayChangesTheColumn) {
      return Sql.FALSE;
    }
  }

  private Expr fails(Check check, Dataset children, Tables parents) {
    // Under no name of their own, so that a table that references itself is seen as it was.
    return ((Rule.PerRow)
            Validator.bind(engine, check, Scope.of(Position.RESERVED_PREFIX, children, parents)))
        .fails();
  }
}
