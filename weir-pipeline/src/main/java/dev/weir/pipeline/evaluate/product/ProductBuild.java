package dev.weir.pipeline.evaluate.product;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.pipeline.evaluate.checks.HistoryCheckJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RowEquality;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One build of a product, from the tables as the release being made would have them. */
public final class ProductBuild {
  /** How long a product counts as current if no two of its builds have the same rows. */
  private static final Duration GRACE = Duration.ofMinutes(10);

  private final EvaluationContext evaluation;
  private final LakeView view;
  private final PendingChanges changes;
  private final Contract contract;
  private final TrialBuilds trials;
  private final InputAlignment alignment;
  private final Tables inputs;
  private final LakeProductHistory past;
  private final ViolationCollector seen;
  private final Gate gate;
  private @Nullable ScreenedBatch screened;

  public ProductBuild(EvaluationContext evaluation, PendingChanges changes, Contract product) {
    this.evaluation = evaluation;
    this.view = evaluation.view();
    Tables tables = DraftTable.over(view.published(), changes.drafts());
    this.changes = changes;
    this.contract = product.asOf(view.session().now());
    this.trials = new TrialBuilds(evaluation, changes);
    this.alignment =
        InputAlignment.of(
            contract.table(), view, input -> requireNonNull(changes.state(input, view)), tables);
    this.inputs = alignment.apply(tables, this::timeline);
    this.past =
        new LakeProductHistory(view, contract.table(), inputs, this::timeline, new TreeMap<>());
    this.seen = new ViolationCollector(view.session(), rule -> true);
    this.gate = new Gate(view.session(), contract, seen);
  }

  InputAlignment alignment() {
    return alignment;
  }

  private TableTimeline timeline(String input) {
    DraftTable draft = changes.drafts().get(input);
    return draft != null
        ? draft.timeline()
        : TableTimeline.of(
            view.lake(), view.contract(input), view.lake().history().latestRelease());
  }

  /** Builds the rows when first called, and sets aside those that its checks say to. */
  private ScreenedBatch screened() {
    if (screened == null) {
      Dataset rows =
          contract.origin().asProduct().orElseThrow().build(view.session(), inputs, past);
      Batch batch =
          StoredSchemaCheck.checked(
              new BatchReader(view.session(), contract).build(traced(rows)), Schema.NONE, contract);
      Tables tables = inputs;
      if (trials.hasCircularCheck(contract)) {
        Gate lenient = new Gate(view.session(), trials.withoutCircularChecks(contract));
        tables = tablesWith(draftOf(lenient.screen(batch, null, tablesWith(null))));
      } else if (contract.checks().stream().anyMatch(check -> check.onFail().setsAside())) {
        tables = tablesWith(null);
      }
      screened = gate.screen(batch, null, tables);
    }
    return screened;
  }

  /** Notes where its columns come from, and hides those that come from hidden ones. */
  private Dataset traced(Dataset rows) {
    refuseKeysAsNames(rows);
    Map<String, HidingReason> hidden = new HashMap<>(rows.hidden());
    Set<ColumnName> anyInput =
        view.dependencies().inputs(contract.table()).stream()
            .map(ColumnName::anyOf)
            .collect(Collectors.toSet());
    for (String name : rows.schema().names()) {
      Set<ColumnName> sources = new TreeSet<>(rows.lineage().getOrDefault(name, anyInput));
      inputs.filter().whyHidden(sources).ifPresent(why -> hidden.putIfAbsent(name, why));
      ColumnName column = new ColumnName(contract.table(), name);
      sources.add(column);
      evaluation.lineage().put(column, sources);
    }
    return new Dataset(rows.rows(), rows.schema(), hidden);
  }

  /** Every report shows the names of columns, and {@code unnest} makes names of a struct's keys. */
  private void refuseKeysAsNames(Dataset rows) {
    for (String input : view.dependencies().inputs(contract.table())) {
      List<Dataset> table =
          inputs.find(input).stream().filter(found -> !found.hidden().isEmpty()).toList();
      if (table.isEmpty()) {
        continue;
      }
      String written =
          view.project().contracts().values().stream()
              .map(Contract::definition)
              .collect(Collectors.joining("\n"));
      List<String> keys = SensitiveStructKeys.of(table, written).keys();
      if (rows.schema().names().stream()
          .anyMatch(name -> keys.contains(name) && table.get(0).schema().find(name).isEmpty())) {
        throw WeirException.invalid(
            "the query makes column names of the keys inside a sensitive column of "
                + input
                + ", and those may be data. Declare that column's type, or select its fields by"
                + " name.");
      }
    }
  }

  private DraftTable draftOf(ScreenedBatch rows) {
    DraftTable draft = new DraftTable(view, contract);
    draft.build(rows, view.fingerprints().definition(contract), alignment.cutoff());
    return draft;
  }

  /**
   * Returns the tables that its checks see if the product is published as this draft, or stays as
   * it is for null.
   */
  private Tables tablesWith(@Nullable DraftTable own) {
    if (!trials.isNeededBy(contract.table())) {
      return inputs;
    }
    Map<String, DraftTable> drafts =
        (own == null ? changes : changes.withDrafts(List.of(own))).drafts();
    return alignment.apply(trials.tables(contract.table(), drafts), this::timeline);
  }

  /** Judges the build, and returns its outcome with its draft, unless it is blocked. */
  PendingChanges evaluate() {
    ScreenedBatch rows = screened();
    DraftTable early =
        trials.isNeededBy(contract.table()) && !rows.isBlocked() ? draftOf(rows) : null;
    Tables tables = tablesWith(early);
    HistoryCheckJudge history = new HistoryCheckJudge(view);
    Verdict verdict =
        history.judge(
            contract, changes.outcomes(), rows, tables, gate.conclude(rows, tables, check -> true));
    if (verdict.blocked()) {
      return blocked(trials.explain(contract.table(), verdict));
    }
    DraftTable draft = early != null ? early : draftOf(rows);
    PendingChanges release = changes.withDrafts(List.of(draft));
    Tables after = DraftTable.over(view.published(), release.drafts());
    List<OrphanFinder.Finding> orphans = new OrphanFinder(view, after).leftBy(draft);
    if (!orphans.isEmpty()) {
      return blocked(OrphanFinder.addTo(verdict, orphans));
    }
    past.attached().forEach((name, from) -> draft.attach(name, from.apply(rows.accepted())));
    Verdict kept = draft.violations().keep(verdict, seen);
    Outcome outcome =
        Outcome.ofTable(
            contract.table(), DeliveryState.PUBLISHED, alignment.sentence(), kept, view.clock());
    return PendingChanges.of(outcome)
        .withDrafts(List.of(draft))
        .withBaselines(history.measured())
        .withBuild(contract.table(), fingerprint(verdict, release));
  }

  private PendingChanges blocked(Verdict verdict) {
    return PendingChanges.of(Outcome.blocked(contract.table(), verdict, view.clock()));
  }

  private InputFingerprint fingerprint(Verdict verdict, PendingChanges release) {
    return view.fingerprints()
        .built(contract, verdict, release.versions(view), view.session().now());
  }

  private InputFingerprint recorded() {
    return requireNonNull(
        view.fingerprints().recorded(contract.table()).get(FingerprintTracker.BUILD));
  }

  /**
   * Returns a new fingerprint for a product of which only the time has changed, if its rows and
   * findings are those that are published.
   */
  Optional<InputFingerprint> unchanged() {
    return hasRowsOf(view.published().find(contract.table()).orElseThrow())
        ? withSameFindings()
        : Optional.empty();
  }

  private Optional<InputFingerprint> withSameFindings() {
    Verdict verdict =
        new Gate(view.session(), contract)
            .conclude(screened(), inputs, check -> !check.type().needsHistory());
    return Optional.of(fingerprint(verdict, changes))
        .filter(now -> !verdict.blocked() && now.findings().equals(recorded().findings()));
  }

  /**
   * Tells whether such a product is as current as a run can make it. One that shows an age in
   * seconds is out of date as soon as it is built, and must still count as ready for a while.
   */
  public boolean isCurrent() {
    if (unchanged().isPresent()) {
      return true;
    }
    Instant now = view.session().now();
    Instant built = recorded().from();
    return !now.isBefore(built)
        && now.isBefore(built.plus(GRACE))
        && count() == requireNonNull(view.states().get(contract.table())).rows()
        && withSameFindings().isPresent()
        && !new ProductBuild(evaluation.on(view.at(now.plusSeconds(1))), changes, contract)
            .hasRowsOf(screened().accepted());
  }

  private long count() {
    return screened().delivered() - screened().rejected();
  }

  /**
   * Compares the built rows with others. A column that is {@code now()} in every row only says when
   * it was built, and is left out.
   */
  private boolean hasRowsOf(Dataset other) {
    Dataset own = screened().accepted();
    Engine engine = view.engine();
    if (!own.schema().equals(other.schema()) || count() != engine.count(other.rows())) {
      return false;
    }
    List<Expr> compared =
        own.schema().names().stream()
            .map(own::column)
            .filter(column -> !isBuildTime(own, column))
            .map(Operand::value)
            .toList();
    return count() == 0
        || compared.isEmpty()
        || RowEquality.holds(engine, own.rows(), other.rows(), compared);
  }

  private boolean isBuildTime(Dataset built, Operand column) {
    return column.type().isTime()
        && !column.type().equals(Type.DATE)
        && view.engine()
                .count(built.rows().where(column.value().eq(column.literal(view.session().now()))))
            == count();
  }
}
