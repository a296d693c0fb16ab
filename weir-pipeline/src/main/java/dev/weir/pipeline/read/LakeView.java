package dev.weir.pipeline.read;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.SchemaBackfill;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Load;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Schema;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.disclosure.ReleaseTables;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.fingerprint.Fingerprints;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.plan.path.PathPosition;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What every step of a run works with.
 *
 * @param published the tables as the latest release left them
 * @param states the same release's record of each table, by name
 * @param holds what the last run left blocked or waiting without a delivery, by table
 * @param replayed the tables that are being rebuilt from their deliveries
 * @param soFar what the run had decided when this step began
 */
public record LakeView(
    Project project,
    TableDependencies dependencies,
    Lake lake,
    EngineSession bench,
    Tables published,
    Map<String, TableState> states,
    Map<String, Outcome> holds,
    Set<String> replayed,
    Fingerprints fingerprints,
    Changes soFar) {

  public static LakeView of(Project project, Lake lake, EngineSession bench, Set<String> replayed) {
    return of(project, TableDependencies.of(project, bench.engine()), lake, bench, replayed);
  }

  private static LakeView of(
      Project written,
      TableDependencies dependencies,
      Lake lake,
      EngineSession bench,
      Set<String> replayed) {
    Project project = Disclosure.of(written, lake).project();
    Map<String, TableState> states = lake.history().tables();
    return new LakeView(
        project,
        dependencies,
        lake,
        bench,
        ReleaseTables.of(lake, project),
        states,
        lake.loads().holds(),
        replayed,
        new Fingerprints(project, dependencies, bench.engine(), lake, states),
        new Changes());
  }

  /** With the lake as it is now, once the run has published. */
  public LakeView reread() {
    return of(project, dependencies, lake, bench, replayed);
  }

  /** With a clock that stands still, so that all products and checks see one moment. */
  public LakeView at(Instant now) {
    return new LakeView(
        project,
        dependencies,
        lake,
        bench.at(now),
        published,
        states,
        holds,
        replayed,
        fingerprints,
        soFar);
  }

  /** With contracts that read no other tables than the project's own do. */
  public LakeView under(Map<String, Contract> contracts) {
    return new LakeView(
        new Project(project.settings(), contracts),
        dependencies,
        lake,
        bench,
        published,
        states,
        holds,
        replayed,
        fingerprints,
        soFar);
  }

  /** In which these tables too are rebuilt from their deliveries. */
  public LakeView replaying(Set<String> tables) {
    Set<String> all = new HashSet<>(replayed);
    all.addAll(tables);
    return new LakeView(
        project, dependencies, lake, bench, published, states, holds, all, fingerprints, soFar);
  }

  /** In which the products that have been built in this run count as published. */
  public LakeView after(Changes changes) {
    Map<String, DraftTable> products = new HashMap<>(changes.drafts);
    products.keySet().removeIf(table -> !project.contract(table).isProduct());
    return new LakeView(
        project,
        dependencies,
        lake,
        bench,
        DraftTable.over(published, products),
        states,
        holds,
        replayed,
        fingerprints,
        changes);
  }

  /** Whether a table is damaged, or is built from or checked against one that is. */
  public boolean readsDamaged(String table) {
    return lake.damage().isStopped(table)
        || dependencies.reads(table).stream().anyMatch(lake.damage()::isStopped);
  }

  /** Parses a delivery's raw copy; {@code known} settles what the contract leaves open. */
  public Batch read(Delivery delivery, Schema known) {
    Contract contract = project.contract(delivery.table());
    return TablePlan.of(this, contract, List.of(), Map.of())
        .read(delivery, known, new TableSpellings(lake.spellings(), contract));
  }

  /** Parses the files of a delivery, after the deliveries that a draft has loaded. */
  Batch read(Delivery delivery, List<DataFile> files, Schema known, TableSpellings spellings) {
    Contract contract = project.contract(delivery.table());
    return new BatchReader(
            bench.at(dateOf(delivery, contract)),
            contract,
            delivery.release() == null ? null : hindsight(contract),
            spellings.before(delivery))
        .load(files, known, delivery.state() == DeliveryState.PENDING ? null : project.settings());
  }

  /** The bench on which a delivery is judged. Its clock stands where {@link DeliveryClock} says. */
  public EngineSession benchFor(Delivery delivery) {
    return bench.at(new DeliveryClock(this).momentOf(delivery));
  }

  /** The watermark that a delivery's manifest gives, if it is a time or a number. */
  public @Nullable Watermark statedMark(Delivery delivery) {
    return lake.manifests()
        .of(delivery)
        .map(ManifestStore.Listing::watermark)
        .flatMap(Watermark::parse)
        .orElse(null);
  }

  /**
   * The moment against which its watermarks are far ahead: its arrival, or the day in its path, as
   * long as that rejects no watermark which had passed by then.
   */
  private static Instant dateOf(Delivery delivery, Contract contract) {
    Instant arrived = Instant.parse(delivery.arrivedAt());
    Instant earliest = arrived.minus(Load.FAR_AHEAD).plus(3, ChronoUnit.DAYS);
    return contract.load().watermark() == null
        ? arrived
        : PathPosition.of(delivery)
            .day()
            .map(day -> day.atStartOfDay(ZoneOffset.UTC).toInstant())
            .filter(arrived::isAfter)
            .map(day -> Collections.max(List.of(day, earliest)))
            .orElse(arrived);
  }

  private SchemaBackfill hindsight(Contract contract) {
    Set<String> stored =
        Set.copyOf(
            published.find(contract.table()).map(Dataset::schema).orElse(Schema.NONE).names());
    Set<String> added = new HashSet<>(stored);
    // A column that is not published yet can only come with a delivery that is not.
    if (!lake.deliveries().open(contract.table()).isEmpty()) {
      contract.columns().forEach(column -> added.add(column.name()));
    }
    return new SchemaBackfill(stored, added);
  }
}
