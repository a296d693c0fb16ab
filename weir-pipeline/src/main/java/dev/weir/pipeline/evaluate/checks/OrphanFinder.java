package dev.weir.pipeline.evaluate.checks;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds the rows that would have no parent in the tables as they are {@code after} a change.
 *
 * @param drafts the tables that the change has loaded so far
 */
public record OrphanFinder(LakeView view, Tables after, Map<String, DraftTable> drafts) {
  public OrphanFinder(LakeView view, Tables after) {
    this(view, after, Map.of());
  }

  public static final String CHECK = "orphans";

  private record Link(Contract child, Check check) {}

  /** The result that reports orphans, and the reference that they would break. */
  public record Finding(Check reference, CheckResult result) {}

  public static Verdict addTo(Verdict verdict, List<Finding> findings) {
    return verdict.with(Lists.map(findings, Finding::result));
  }

  /** Tells whether a table's change could take a parent from any row. */
  public boolean endangers(DraftTable parent) {
    return !links(parent).isEmpty();
  }

  /** Finds the rows that had a parent in this table and would have none. */
  public List<Finding> leftBy(DraftTable parent) {
    List<Finding> findings = new ArrayList<>();
    for (Link link : links(parent)) {
      Dataset rows = after.find(link.child().table()).orElse(null);
      if (rows != null) {
        Expr isNewOrphan =
            Sql.and(fails(link.check(), rows, after), Sql.not(failed(link.check(), rows)));
        finding(link, rows.rows().where(isNewOrphan)).ifPresent(findings::add);
      }
    }
    return findings;
  }

  /**
   * Tells whether a reference is judged only after the last delivery. A later snapshot may rightly
   * drop a parent whose children are gone by then too.
   */
  public boolean isDeferred(Check check, Contract child) {
    return check.onFail() == OnFail.BLOCK
        && !check.tolerance().isGiven()
        && mayLoseParent(check, child);
  }

  /** Tells whether every row that the table has after its last delivery must meet a reference. */
  private boolean holdsInTheEnd(Check check, Contract child) {
    return isDeferred(check, child) || (check.onFail().setsAside() && mayLoseParent(check, child));
  }

  /** Tells whether a check is a reference to another table whose deliveries can take keys away. */
  public boolean mayLoseParent(Check check, Contract child) {
    return check.type() == KeyChecks.REFERENCES
        && !parentOf(check).equals(child.table())
        && dropsKeys(view.contract(parentOf(check)));
  }

  /** Tells whether a table's deliveries can take keys away. */
  public boolean dropsKeys(Contract table) {
    LoadStrategy load = LoadStrategy.of(table);
    return load.isSnapshot()
        || (load.comparesVersions()
            && (table.origin().deliversMessages()
                || table.load().deleteWhen() != null
                || hasDeletes(table.table())));
  }

  /** A contract does not say that its files hold change events, so only their deletes tell. */
  private boolean hasDeletes(String table) {
    DraftTable draft = drafts.get(table);
    return draft != null
        ? !draft.deletes().isKnownEmpty()
        : view.lake()
            .iceberg()
            .read(TableNamespace.DELETED.of(table), view.lake().history().latestRelease())
            .isPresent();
  }

  /**
   * Finds the new rows of a table whose parents a later delivery has removed.
   *
   * @param allowed for a reference, how many such rows each of some deliveries may have
   */
  public List<Finding> amongNewRows(
      DraftTable child, long lastPublishedRank, Function<Check, Map<Long, Long>> allowed) {
    Contract contract = child.contract();
    Expr isNew = Rank.VALUE.gt(Sql.literal(lastPublishedRank));
    List<Finding> findings = new ArrayList<>();
    for (Check check : contract.checks()) {
      if (holdsInTheEnd(check, contract)) {
        Dataset rows = child.ranked().orElseThrow();
        Relation orphans = rows.rows().where(isNew).where(fails(check, rows, after));
        Set<Long> excused = new HashSet<>();
        allowed
            .apply(check)
            .forEach(
                (delivery, most) -> {
                  if (view.engine().count(orphans.where(child.loads().isOf(Set.of(delivery))))
                      <= most) {
                    excused.add(delivery);
                  }
                });
        Relation rest =
            excused.isEmpty() ? orphans : orphans.where(Sql.not(child.loads().isOf(excused)));
        finding(new Link(contract, check), rest).ifPresent(findings::add);
      }
    }
    return findings;
  }

  private List<Link> links(DraftTable parent) {
    return view.project().contracts().values().stream()
        .filter(child -> !child.isProduct())
        .flatMap(child -> child.checks().stream().map(check -> new Link(child, check)))
        .filter(link -> link.check().onFail() != OnFail.WARN && mayOrphan(parent, link.check()))
        .toList();
  }

  /** Tells whether a check refers to a table whose change may take away values that it needs. */
  static boolean mayOrphan(DraftTable parent, Check reference) {
    if (!refersTo(reference, parent.contract().table())) {
      return false;
    }
    List<Ref.Other> keys = reference.args().get(KeyChecks.TO);
    return parent.mayLose(Lists.map(keys, key -> requireNonNull(key.column())));
  }

  /**
   * Returns the first reference to such a parent that a verdict has found broken, by the child's
   * own rows or by these orphans.
   */
  public Optional<Check> broken(Contract child, Verdict verdict, List<Finding> orphans) {
    Predicate<Check> hasFailed =
        check ->
            verdict.result(check.name()).filter(its -> its.status() == Status.FAILED).isPresent();
    Predicate<Check> isBroken = hasFailed.or(Lists.map(orphans, Finding::reference)::contains);
    return Lists.find(child.checks(), check -> holdsInTheEnd(check, child) && isBroken.test(check));
  }

  public static boolean refersTo(Check check, String table) {
    return check.type() == KeyChecks.REFERENCES && parentOf(check).equals(table);
  }

  public static String parentOf(Check reference) {
    return reference.args().get(KeyChecks.TO).get(0).table();
  }

  private Optional<Finding> finding(Link link, Relation orphans) {
    long count = view.engine().count(orphans);
    String rows = Plural.of(count, "row") + " of " + link.child().table();
    return count == 0
        ? Optional.empty()
        : Optional.of(new Finding(link.check(), finding(rows, link.check())));
  }

  public static CheckResult finding(String rows, Check reference) {
    return CheckResult.builtIn(
        CHECK,
        "no published row may lose its parent",
        Status.FAILED,
        rows + " would no longer meet " + reference.name() + " (" + reference.sentence() + ")");
  }

  private Expr failed(Check check, Dataset children) {
    if (view.lake().iceberg().repair().isDiscarded(parentOf(check))) {
      return Sql.FALSE;
    }
    try {
      return fails(check, children, view.published());
    } catch (WeirException replayChangesTheColumn) {
      return Sql.FALSE;
    }
  }

  private Expr fails(Check check, Dataset children, Tables parents) {
    // The rows are bound under a reserved name, so that a table that references itself sees its
    // earlier state.
    CheckScope scope = CheckScope.of(Position.RESERVED_PREFIX, children, parents);
    return ((Rule.PerRow) Validator.bind(view.engine(), check, scope, view.session().now()))
        .fails();
  }
}
