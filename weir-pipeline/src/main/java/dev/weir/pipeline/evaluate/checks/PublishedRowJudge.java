package dev.weir.pipeline.evaluate.checks;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.check.Tolerance;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.pipeline.evaluate.draft.DraftLoads;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.fingerprint.CheckExtent;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges checks on the rows that a delivered table already has.
 *
 * @param changes what the release being made changes, which is nothing outside a run
 */
public record PublishedRowJudge(LakeView view, PendingChanges changes, Contract contract) {
  /** A check that cannot be judged on these rows has no result. */
  public Verdict judge(List<Check> checks, FailureListener listener) {
    Tables tables = DraftTable.over(view.published(), changes.drafts());
    Dataset table = tables.find(contract.table()).orElseThrow();
    List<CheckResult> results = new ArrayList<>();
    for (CheckExtent extent :
        List.of(CheckExtent.TABLE, CheckExtent.ROWS, CheckExtent.LATEST_DELIVERY)) {
      List<Check> alike =
          Lists.filter(
              checks,
              check ->
                  CheckExtent.of(check, view.engine()) == extent
                      && !needsDeliveredText(check, table));
      if (!alike.isEmpty()) {
        results.addAll(
            extent == CheckExtent.LATEST_DELIVERY
                ? ofLatestDelivery(alike, table, tables)
                : judge(view.session(), alike, scope(table, Sql.TRUE, tables), listener));
      }
    }
    // A check may name a column, or need a type, that comes only with the next delivery.
    results.removeIf(result -> result.stopped() && !hasColumns(table));
    Verdict verdict = Verdict.of(results);
    return verdict.blocked() ? withAccepted(verdict, checks, table, tables) : verdict;
  }

  /** Marks the failures that lie only in what an operator has accepted. */
  private Verdict withAccepted(Verdict verdict, List<Check> checks, Dataset table, Tables tables) {
    AcceptanceJudge acceptances = new AcceptanceJudge(view, changes);
    Verdict marked =
        acceptances.ofTable(
            contract.table(),
            loads(),
            null,
            verdict,
            (check, listener) -> {
              var unused =
                  judge(
                      view.session(),
                      List.of(check),
                      scope(table, Sql.TRUE, Sql.FALSE, tables),
                      listener);
            });
    return marked.map(
        result -> {
          Check check = Lists.find(checks, own -> own.name().equals(result.name())).orElseThrow();
          return result.status() == Status.FAILED
                  && isConfinedTo(
                      acceptances.deliveries(contract.table(), check).keySet(),
                      check,
                      table,
                      tables)
              ? result.as(Status.ACCEPTED)
              : result;
        });
  }

  /** Tells whether a check's failure is that of some deliveries alone. */
  private boolean isConfinedTo(Set<Long> accepted, Check check, Dataset table, Tables tables) {
    CheckExtent extent = CheckExtent.of(check, view.engine());
    if (accepted.isEmpty() || extent == CheckExtent.TABLE) {
      return false;
    }
    if (extent == CheckExtent.LATEST_DELIVERY) {
      return latest().filter(load -> accepted.contains(load.delivery())).isPresent();
    }
    // The other rows may need the accepted ones as their parents, or be their duplicates.
    Expr isAccepted = loads().isOf(accepted);
    return Stream.of(isAccepted, Sql.FALSE)
        .map(isBeside -> scope(table, Sql.not(isAccepted), isBeside, tables))
        .anyMatch(
            rest ->
                !Verdict.of(judge(view.session(), List.of(check), rest, FailureListener.NONE))
                    .blocked());
  }

  private Optional<LoadRecord> latest() {
    return deliveries().stream().max(Comparator.comparingLong(LoadRecord::rank));
  }

  /**
   * Returns the rows that fail a check, or nothing if it cannot be judged on them, or finds no
   * rows.
   */
  public Optional<FailedRows> failures(Check check) {
    List<FailedRows> found = new ArrayList<>();
    var unused =
        judge(
            List.of(check),
            new FailureListener() {
              @Override
              public boolean wants(Check any) {
                return true;
              }

              @Override
              public void onFailures(Check any, FailedRows failures) {
                found.add(failures.kept(view.session()));
              }
            });
    return found.stream()
        .findFirst()
        .map(rows -> new FailedRows(rows.rows(), rows.schema(), false));
  }

  private List<CheckResult> judge(
      EngineSession session, List<Check> checks, CheckScope scope, FailureListener listener) {
    Map<String, String> versions =
        checks.stream().collect(Collectors.toMap(Check::name, Check::version));
    return new Gate(session, contract, listener)
        .judge(Lists.map(checks, this::forPublishedRows), scope).stream()
            .map(judged -> judged.result().under(versions.get(judged.check().name())))
            .toList();
  }

  /**
   * A tolerance applies to each delivery alone, so it is widened for the rows of all deliveries
   * together.
   */
  private Check forPublishedRows(Check check) {
    if (check.onFail().setsAside()) {
      // The tolerance of such a check counts the rows that it sets aside. None of those may be in
      // the table.
      return check.with(new Tolerance(null, 0L), check.onFail());
    }
    Long most = check.tolerance().maxFailures();
    if (most == null || CheckExtent.of(check, view.engine()) != CheckExtent.ROWS || isSnapshot()) {
      return check;
    }
    long deliveries = Math.max(1, deliveries().size());
    return check.with(
        new Tolerance(
            check.tolerance().mostly(), Math.min(most, Long.MAX_VALUE / deliveries) * deliveries),
        check.onFail());
  }

  /** Judges the rows of the latest delivery, but only if the table still has exactly those. */
  private List<CheckResult> ofLatestDelivery(List<Check> checks, Dataset table, Tables tables) {
    LoadRecord latest = latest().orElse(null);
    if (latest == null || latest.waiting() > 0) {
      return List.of();
    }
    CheckScope scope =
        scope(table, isSnapshot() ? Sql.TRUE : Rank.VALUE.eq(Sql.literal(latest.rank())), tables);
    if (view.engine().count(scope.batch().rows()) != latest.loaded()) {
      return List.of();
    }
    Delivery delivery = view.lake().deliveries().byId(latest.delivery());
    return judge(new DeliveryClock(view).sessionFor(delivery), checks, scope, FailureListener.NONE);
  }

  private CheckScope scope(Dataset table, Expr isJudged, Tables tables) {
    return scope(
        table, isJudged, isJudged.equals(Sql.TRUE) ? Sql.FALSE : Sql.not(isJudged), tables);
  }

  /** The rows that meet {@code isBeside} are in the table without being judged. */
  private CheckScope scope(Dataset table, Expr isJudged, Expr isBeside, Tables tables) {
    DraftTable draft = changes.drafts().get(contract.table());
    Dataset ranked = draft != null ? draft.ranked().orElseThrow() : published().ranked();
    Schema schema = table.schema();
    boolean isEmpty = ranked.rows() instanceof Relation.Empty;
    Relation judged =
        isEmpty
            ? new Relation.Empty(schema.with(Position.FIELD))
            : ranked.rows().where(isJudged).columns(schema.with(Position.FIELD).names());
    Relation others =
        isEmpty || isBeside.equals(Sql.FALSE)
            ? new Relation.Empty(schema)
            : ranked.rows().where(isBeside).columns(schema.names());
    long size = requireNonNull(changes.state(contract.table(), view)).rows();
    return new CheckScope(
        contract.table(), table.with(judged), size, others, tables, List.of(), Set.of());
  }

  private TableContents published() {
    long release = view.lake().history().latestRelease();
    return view.lake().iceberg().read(TableName.of(contract.table()), release).orElseThrow();
  }

  private Collection<LoadRecord> deliveries() {
    return loads().loaded();
  }

  private DraftLoads loads() {
    DraftTable draft = changes.drafts().get(contract.table());
    return draft != null
        ? draft.loads()
        : new DraftLoads(view.lake().loads(), contract.table(), Long.MAX_VALUE);
  }

  private boolean isSnapshot() {
    return LoadStrategy.of(contract).isSnapshot();
  }

  private boolean hasColumns(Dataset table) {
    for (ColumnSpec column : contract.columns()) {
      Type stored = table.schema().find(column.name()).map(Field::type).orElse(null);
      if (stored == null || (column.type() != null && !column.type().equals(stored))) {
        return false;
      }
    }
    return true;
  }

  /** A column whose type was inferred is checked as text in the spelling that its file had. */
  private boolean needsDeliveredText(Check check, Dataset table) {
    return check.refs(Ref.Column.class).stream()
        .filter(Ref.Column::asText)
        .filter(column -> contract.column(column.name()).map(ColumnSpec::type).isEmpty())
        .flatMap(column -> table.schema().find(column.name()).stream())
        .anyMatch(field -> !field.type().isText() && !field.type().isNested());
  }
}
