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
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.pipeline.evaluate.checks.HistoryCheckJudge;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.fingerprint.Fingerprints;
import dev.weir.pipeline.read.LakeView;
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

  private final LakeView run;
  private final Changes changes;
  private final Contract contract;
  private final TrialBuilds lookahead;
  private final InputAlignment alignment;
  private final Tables inputs;
  private final LakeProductHistory past;
  private final ViolationCollector seen;
  private final Gate gate;
  private @Nullable ScreenedBatch sifting;

  public ProductBuild(LakeView run, Changes changes, Contract contract) {
    Tables tables = DraftTable.over(run.published(), changes.drafts);
    this.run = run;
    this.changes = changes;
    this.contract = contract;
    this.lookahead = new TrialBuilds(run, changes);
    this.alignment =
        InputAlignment.of(
            contract.table(), run, input -> requireNonNull(changes.state(input, run)), tables);
    this.inputs = alignment.apply(tables, this::timeline);
    this.past =
        new LakeProductHistory(run, contract.table(), inputs, this::timeline, new TreeMap<>());
    this.seen = new ViolationCollector(run.bench(), rule -> true);
    this.gate = new Gate(run.bench(), contract, seen);
  }

  InputAlignment alignment() {
    return alignment;
  }

  private TableTimeline timeline(String input) {
    DraftTable draft = changes.drafts.get(input);
    return draft != null
        ? draft.timeline()
        : TableTimeline.of(
            run.lake(), run.project().contract(input), run.lake().history().latestRelease());
  }

  /** Builds the rows when first called, and sets aside those that its checks say to. */
  private ScreenedBatch sifted() {
    if (sifting == null) {
      Dataset rows = contract.origin().asProduct().orElseThrow().build(run.bench(), inputs, past);
      Batch batch =
          StoredSchemaCheck.checked(
              new BatchReader(run.bench(), contract).build(traced(rows)), Schema.NONE, contract);
      Tables tables = inputs;
      if (lookahead.siftsInCircle(contract)) {
        Gate lenient = new Gate(run.bench(), lookahead.withoutCircle(contract));
        tables = tablesWith(draftOf(lenient.sift(batch, null, tablesWith(null))));
      } else if (contract.checks().stream().anyMatch(check -> check.onFail().setsAside())) {
        tables = tablesWith(null);
      }
      sifting = gate.sift(batch, null, tables);
    }
    return sifting;
  }

  /** Notes where its columns come from, and hides those that come from hidden ones. */
  private Dataset traced(Dataset rows) {
    refuseKeysAsNames(rows);
    Map<String, String> hidden = new HashMap<>(rows.hidden());
    Set<ColumnName> anyInput =
        run.dependencies().inputs(contract.table()).stream()
            .map(ColumnName::anyOf)
            .collect(Collectors.toSet());
    for (String name : rows.schema().names()) {
      Set<ColumnName> sources = new TreeSet<>(rows.lineage().getOrDefault(name, anyInput));
      inputs.filter().whyHidden(sources).ifPresent(why -> hidden.putIfAbsent(name, why));
      ColumnName column = new ColumnName(contract.table(), name);
      sources.add(column);
      changes.lineage.put(column, sources);
    }
    return new Dataset(rows.rows(), rows.schema(), hidden);
  }

  /** Every report shows the names of columns, and {@code unnest} makes names of a struct's keys. */
  private void refuseKeysAsNames(Dataset rows) {
    for (String input : run.dependencies().inputs(contract.table())) {
      List<Dataset> table =
          inputs.find(input).stream().filter(found -> !found.hidden().isEmpty()).toList();
      if (table.isEmpty()) {
        continue;
      }
      String written =
          run.project().contracts().values().stream()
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
    DraftTable draft = new DraftTable(run, contract);
    draft.build(rows, run.fingerprints().definition(contract), alignment.cutoff());
    return draft;
  }

  /** What its checks see, if the product is published as a draft has it, or else stays as it is. */
  private Tables tablesWith(@Nullable DraftTable own) {
    if (!lookahead.isNeededBy(contract.table())) {
      return inputs;
    }
    Map<String, DraftTable> drafts = new HashMap<>(changes.drafts);
    if (own != null) {
      drafts.put(contract.table(), own);
    }
    return alignment.apply(lookahead.tables(contract.table(), drafts), this::timeline);
  }

  /** Judges the build, and adds it to the changes unless that blocks it. */
  Verdict publish() {
    ScreenedBatch rows = sifted();
    DraftTable early =
        lookahead.isNeededBy(contract.table()) && !rows.isBlocked() ? draftOf(rows) : null;
    Tables tables = tablesWith(early);
    Changes measured = new Changes();
    Verdict verdict =
        new HistoryCheckJudge(run, measured)
            .judge(
                contract,
                changes.outcomes,
                rows,
                tables,
                gate.conclude(rows, tables, check -> true));
    if (verdict.blocked()) {
      return lookahead.explain(contract.table(), verdict);
    }
    DraftTable draft = early != null ? early : draftOf(rows);
    Tables after =
        DraftTable.over(
            DraftTable.over(run.published(), changes.drafts), Map.of(contract.table(), draft));
    List<CheckResult> orphans = new OrphanFinder(run, after).leftBy(draft);
    if (!orphans.isEmpty()) {
      return verdict.with(orphans);
    }
    past.attached().forEach((name, from) -> draft.attach(name, from.apply(rows.accepted())));
    Verdict kept = draft.violations().keep(verdict, seen);
    changes.drafts.put(contract.table(), draft);
    changes.bases.put(contract.table(), Map.of(Fingerprints.BUILD, basis(verdict)));
    changes.addAll(measured);
    return kept;
  }

  private InputFingerprint basis(Verdict verdict) {
    return run.fingerprints().built(contract, verdict, changes.versions(run), run.bench().now());
  }

  private InputFingerprint recorded() {
    return requireNonNull(run.fingerprints().recorded(contract.table()).get(Fingerprints.BUILD));
  }

  /**
   * For a product of which only the clock has moved: its new basis, if its rows and the findings of
   * its checks are those that are published.
   */
  Optional<InputFingerprint> unchanged() {
    return hasRowsOf(run.published().find(contract.table()).orElseThrow())
        ? withSameFindings()
        : Optional.empty();
  }

  private Optional<InputFingerprint> withSameFindings() {
    Verdict verdict =
        new Gate(run.bench(), contract)
            .conclude(sifted(), inputs, check -> !check.type().needsHistory());
    return Optional.of(basis(verdict))
        .filter(basis -> !verdict.blocked() && basis.findings().equals(recorded().findings()));
  }

  /**
   * Whether such a product is as current as a run can make it. One that shows an age in seconds is
   * out of date as soon as it is built, and must still be ready for a while.
   */
  public boolean isCurrent() {
    if (unchanged().isPresent()) {
      return true;
    }
    Instant now = run.bench().now();
    Instant built = recorded().from();
    return !now.isBefore(built)
        && now.isBefore(built.plus(GRACE))
        && count() == requireNonNull(run.states().get(contract.table())).rows()
        && withSameFindings().isPresent()
        && !new ProductBuild(run.at(now.plusSeconds(1)), changes, contract)
            .hasRowsOf(sifted().accepted());
  }

  private long count() {
    return sifted().delivered() - sifted().rejected();
  }

  /** A column that is {@code now()} in every row only says when it was built, and is left out. */
  private boolean hasRowsOf(Dataset other) {
    Dataset own = sifted().accepted();
    Engine engine = run.bench().engine();
    if (!own.schema().equals(other.schema()) || count() != engine.count(other.rows())) {
      return false;
    }
    List<Expr> compared =
        own.schema().names().stream()
            .map(own::column)
            .filter(column -> !isBuildTime(own, column))
            .map(Operand::value)
            .toList();
    if (count() == 0 || compared.isEmpty()) {
      return true;
    }
    Expr balance = Sql.column("balance");
    Relation both = Sql.union(List.of(weighted(own, compared, 1), weighted(other, compared, -1)));
    return engine.count(
            both.select(Sql.aggregate(Agg.SUM, balance).as("balance"))
                .groupBy(Sql.keyColumns(compared.size()))
                .where(Sql.not(balance.eq(Sql.literal(0)))))
        == 0;
  }

  private static Relation weighted(Dataset table, List<Expr> columns, long weight) {
    return table
        .rows()
        .select(Sql.concat(Sql.asKeys(columns), List.of(Sql.literal(weight).as("balance"))));
  }

  private boolean isBuildTime(Dataset built, Operand column) {
    return column.type().isTime()
        && !column.type().equals(Type.DATE)
        && run.bench()
                .engine()
                .count(built.rows().where(column.value().eq(column.literal(run.bench().now()))))
            == count();
  }
}
