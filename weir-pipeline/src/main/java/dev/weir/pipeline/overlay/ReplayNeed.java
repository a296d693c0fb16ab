package dev.weir.pipeline.overlay;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.fingerprint.ReadingFingerprint;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.StagedRelease;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RowEquality;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether one delivered table needs a replay after a planned run. It does if its contract
 * no longer fits the stored table, or if a replay gives other rows.
 *
 * @param match how its contract compared with the earlier ones before that run
 */
record ReplayNeed(PlannedRelease run, String table, ReadingFingerprint.Match match) {
  /**
   * A replay reads all of a table's deliveries. So a contract under which a run has loaded since is
   * tried only if the user names the table.
   */
  boolean isWorthTrying(boolean isNamed) {
    LakeView view = run.view();
    if (view.readsDamaged(table)) {
      return false;
    }
    // The run itself may have replaced all rows.
    if (ReadingFingerprint.of(view.contract(table), view.fingerprints()).match()
        == ReadingFingerprint.Match.ALL) {
      return isBlockedByRun();
    }
    return match != ReadingFingerprint.Match.LATEST || isNamed || misfit().isPresent();
  }

  /** Notes why the table needs the replay that gave this candidate, if it does. */
  void note(Candidate replay, Map<String, String> reasons) {
    misfit()
        .or(() -> replay.isAbandoned() ? doubt(replay) : difference(replay))
        .ifPresent(why -> reasons.put(table, why));
  }

  /**
   * Returns a contract that gives the same rows and blocks less: it has only the checks that set
   * rows aside, and does not insist on a new column that the sender has yet to add.
   */
  Contract onlyReading(Contract contract) {
    Schema stored = published().schema();
    List<Check> screening = Lists.filter(contract.checks(), check -> check.onFail().setsAside());
    return contract
        .with(Lists.map(screening, check -> check.unlimited(check.onFail())))
        .withColumns(
            Lists.map(contract.columns(), its -> stored.has(its.name()) ? its : its.asOptional()));
  }

  String reasonWithoutTrial() {
    return misfit().orElse("Its published rows may be read differently under this contract.");
  }

  private boolean isBlockedByRun() {
    return run.result().outcomes().stream()
        .anyMatch(each -> each.table().equals(table) && each.failed(Verdict.COLUMNS_CHANGED));
  }

  private Optional<String> misfit() {
    List<String> conflicts = conflicts();
    if (conflicts.isEmpty() && !isBlockedByRun()) {
      return Optional.empty();
    }
    String cause =
        conflicts.isEmpty() ? "this contract does not fit its rows" : String.join("; ", conflicts);
    return Optional.of("Its deliveries are blocked until it is replayed: " + cause + ".");
  }

  /** Compares the declared columns with the stored ones, as the next delivery would. */
  private List<String> conflicts() {
    TableContents published = published();
    if (published.count() == 0) {
      return List.of();
    }
    Contract contract = run.view().contract(table);
    List<Field> declared = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      if (column.type() != null && !takesType(published, column.name(), column.type())) {
        declared.add(new Field(column.name(), column.type()));
      }
    }
    Schema schema = new Schema(declared);
    Dataset next =
        new Dataset(new Relation.Empty(schema), schema, contract.hiddenAmong(schema.names()));
    return StoredSchemaCheck.conflicts(next, published.schema(), contract);
  }

  /** A column that has only been null is stored as text, and takes another type in place. */
  private boolean takesType(TableContents published, String column, Type type) {
    return !type.isText()
        && published.schema().fields().contains(new Field(column, Type.TEXT))
        && !published.hasValues(column, run.view().engine());
  }

  /** A replay that fails shows no rows. A failure of an open delivery is no sign of a change. */
  private Optional<String> doubt(Candidate replay) {
    List<Long> open = Lists.map(run.view().lake().deliveries().open(table), Delivery::id);
    boolean failsPublished =
        replay.update().outcomes().stream()
            .filter(each -> each.table().equals(table) && each.state() == DeliveryState.BLOCKED)
            .anyMatch(each -> each.delivery() != null && !open.contains(each.delivery()));
    if (failsPublished) {
      return Optional.of("A delivery that is published cannot be read under this contract.");
    }
    return Optional.of(reasonWithoutTrial()).filter(why -> match == ReadingFingerprint.Match.NONE);
  }

  private Optional<String> difference(Candidate replay) {
    StagedRelease release = requireNonNull(replay.release());
    TableState before = requireNonNull(run.view().states().get(table));
    TableState after = Lists.find(release.tables(), its -> its.name().equals(table)).orElseThrow();
    boolean isSame =
        before.rows() == after.rows()
            && before.quarantined() == after.quarantined()
            && before.waiting() == after.waiting()
            && (after.rows() == 0 || hasPublishedRows(release));
    if (isSame) {
      return Optional.empty();
    }
    return Optional.of(
        match == ReadingFingerprint.Match.UNKNOWN
            ? "The lake has no record of its earlier contract, and this one gives other rows."
            : "Its published rows would be read differently under this contract.");
  }

  /** A wider type or a new column of nulls is no difference: the next delivery brings those. */
  private boolean hasPublishedRows(StagedRelease release) {
    TableContents before = published();
    TableContents after =
        requireNonNull(release.files().get(TableName.of(table))).contents().orElseThrow();
    List<Field> kept = new ArrayList<>();
    for (Field field : before.schema().fields()) {
      if (after
          .schema()
          .find(field.name())
          .filter(its -> field.type().widensTo(its.type()))
          .isPresent()) {
        kept.add(field);
      } else if (before.hasValues(field.name(), run.view().engine())) {
        return false;
      }
    }
    Relation widened = new Dataset(before.rows(), new Schema(kept)).as(after.schema());
    List<Expr> columns = Lists.map(after.schema().names(), Sql::column);
    return RowEquality.holds(run.view().engine(), widened, after.rows(), columns);
  }

  private TableContents published() {
    return run.view().lake().iceberg().read(TableName.of(table), run.after()).orElseThrow();
  }
}
