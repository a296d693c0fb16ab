package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.evaluate.product.InputAlignment;
import dev.weir.pipeline.evaluate.product.LakeProductHistory;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RowEquality;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Builds a product as one release has it, from that release's tables before or after an erasure.
 */
final class ProductRebuild {
  private final LakeView view;
  private final LakeRewrite rewrite;
  private final Contract contract;
  private final TableState state;
  private final long release;
  private final Map<String, TableState> states;

  /** Holds the rows of the product and of what is built with it, by table. */
  record Build(Map<TableName, Dataset> tables, boolean isBlocked) {}

  ProductRebuild(LakeView present, LakeRewrite rewrite, String product, long release) {
    this.rewrite = rewrite;
    this.release = release;
    this.states = requireNonNull(rewrite.releases().get(release));
    this.state = requireNonNull(states.get(product));
    this.view = present.at(moment(present.lake(), state));
    this.contract = view.contract(product);
  }

  /** Returns the time that the build took for now. */
  private static Instant moment(Lake lake, TableState product) {
    return lake.fingerprints()
        .of(product)
        .map(all -> all.get(FingerprintTracker.BUILD))
        .filter(built -> !built.until().equals(Instant.MAX))
        .map(InputFingerprint::from)
        .orElseGet(() -> Instant.parse(lake.history().publishedAt(product.release())));
  }

  /** Tells whether the release has the product as today's contract builds it from its inputs. */
  boolean isCurrent() {
    return view.fingerprints().definition(view.contract(state.name())).equals(state.definition())
        && view.dependencies().inputs(state.name()).stream()
            .map(states::get)
            .allMatch(input -> input != null && input.release() <= state.release());
  }

  /** Tells whether today's contract gives the release's rows all the same. */
  boolean reproduces() {
    return build(TableRewrite::before).filter(this::isAsPublished).isPresent();
  }

  boolean readsChange() {
    return view.dependencies().reads(state.name()).stream()
        .anyMatch(table -> rewrite.changes(table, release));
  }

  boolean isAsPublished(Build build) {
    return Stream.of(TableNamespace.TABLES, TableNamespace.QUARANTINE)
        .allMatch(
            kind -> {
              Dataset built = requireNonNull(build.tables().get(kind.of(state.name())));
              return read(kind.of(state.name()), TableRewrite::before)
                  .filter(old -> built.schema().fields().containsAll(old.schema().fields()))
                  .filter(
                      old ->
                          RowEquality.holds(
                              view.engine(),
                              old.rows(),
                              built.rows(),
                              Sql.columns(old.schema().names())))
                  .isPresent();
            });
  }

  /** Returns the build without the erased rows, unless it cannot be made. */
  Optional<Build> afterErasure() {
    return build(TableRewrite::after);
  }

  private interface Side {
    Optional<TableContents> of(TableRewrite table, long release);
  }

  private Optional<TableContents> read(TableName name, Side side) {
    return Optional.ofNullable(rewrite.partsOf(name.name()).get(name))
        .flatMap(table -> side.of(table, release));
  }

  private Optional<Build> build(Side side) {
    if (!states.keySet().containsAll(view.dependencies().inputs(state.name()))) {
      return Optional.empty();
    }
    Tables tables =
        Tables.lazy(
            view.project().contracts().keySet(),
            name ->
                read(TableName.of(name), side)
                    .map(rows -> new Dataset(rows.rows(), rows.schema()))
                    .or(view.contract(name)::declared));
    try {
      InputAlignment alignment =
          InputAlignment.of(state.name(), view, input -> requireNonNull(states.get(input)), tables);
      return alignment.obstacle() != null
          ? Optional.empty()
          : Optional.of(build(side, tables, alignment));
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.COULD_NOT_RUN
          && !(e instanceof EngineException failure
              && failure.fault() != EngineException.Fault.MACHINE)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Build build(Side side, Tables tables, InputAlignment alignment) {
    Function<String, TableTimeline> timelines =
        input ->
            TableTimeline.of(view.lake(), view.contract(input), release, name -> read(name, side));
    Tables inputs = alignment.apply(tables, timelines);
    // Entities keep the ids that they have in this release.
    LakeProductHistory past =
        new LakeProductHistory(view.with(tables), state.name(), inputs, timelines, new TreeMap<>());
    Dataset rows = contract.origin().asProduct().orElseThrow().build(view.session(), inputs, past);
    Gate gate = new Gate(view.session(), contract);
    Batch batch =
        StoredSchemaCheck.checked(
            new BatchReader(view.session(), contract).build(rows), Schema.NONE, contract);
    ScreenedBatch screened = gate.screen(batch, null, inputs);
    DraftTable draft = new DraftTable(view, contract);
    draft.build(screened, requireNonNull(state.definition()), alignment.cutoff());
    Map<TableName, Dataset> built = new LinkedHashMap<>();
    for (TableNamespace kind : List.of(TableNamespace.TABLES, TableNamespace.QUARANTINE)) {
      TableName name = kind.of(state.name());
      built.put(name, requireNonNull(draft.staged().get(name)).contents().orElseThrow().ranked());
    }
    past.attached()
        .forEach(
            (attached, from) -> {
              // The changes are a log of all builds, which one build cannot give.
              if (attached != EntitySideTable.CHANGES) {
                built.put(
                    TableNamespace.ENTITIES.of(attached.of(state.name())),
                    from.apply(screened.accepted()));
              }
            });
    boolean isPublished = state.equals(view.states().get(state.name()));
    return new Build(
        built,
        isPublished
            && gate.conclude(screened, inputs, check -> !check.type().needsHistory()).blocked());
  }
}
