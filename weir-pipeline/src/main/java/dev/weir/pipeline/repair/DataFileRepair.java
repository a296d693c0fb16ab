package dev.weir.pipeline.repair;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.DataFileRestorer;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRepair;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rebuilds lost data files by making the releases that wrote them again, as few as will do. */
final class DataFileRepair implements AutoCloseable {
  private static final String UNPROVEN =
      "Its table was made again, but nothing proves that those are the same rows.";

  private final Settings settings;
  private final Lake lake;
  private final Lease lease;
  private final EngineSession session;
  private final ContractHistory contracts;
  private final RepairLog log;

  /** These are the lost files of the table at hand, by path, with the releases that need each. */
  private final Map<String, List<Long>> lost = new TreeMap<>();

  /** A redo from the first release serves all later files too, so it stays open. */
  private @Nullable ReleaseRedo fromStart;

  private @Nullable WeirException startFailure;

  DataFileRepair(
      Settings settings,
      Lake lake,
      Lease lease,
      EngineSession session,
      ContractHistory contracts,
      RepairLog log) {
    this.settings = settings;
    this.lake = lake;
    this.lease = lease;
    this.session = session;
    this.contracts = contracts;
    this.log = log;
  }

  /** Takes inputs before what is built from them, which can then start from a sound release. */
  void repair(List<Damage> files) {
    Map<String, List<Damage>> byTable = Lists.groupBy(files, damage -> damage.tables().get(0));
    Map<String, Integer> inputs = new TreeMap<>();
    for (String table : byTable.keySet()) {
      try {
        inputs.put(
            table, contracts.withInputs(Set.of(table), 1, lake.history().latestRelease()).size());
      } catch (WeirException reportedWithItsFiles) {
        inputs.put(table, 0);
      }
    }
    inputs.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(table -> repair(table.getKey(), requireNonNull(byTable.get(table.getKey()))));
  }

  private void repair(String table, List<Damage> files) {
    files.forEach(damage -> lost.put(damage.file(), damage.releases()));
    TreeMap<Long, List<String>> byRelease =
        new TreeMap<>(Lists.groupBy(lost.keySet(), this::releaseToRedo));
    byRelease.forEach((release, paths) -> repair(table, release, paths));
    lost.clear();
    close();
  }

  /** Makes whole tables again whose metadata is lost and has no second copy. */
  void repairMetadata(List<Damage> files) {
    long latest = lake.history().latestRelease();
    Lists.groupBy(files, damage -> TableKey.holding(damage.file() + "/.").orElseThrow())
        .forEach(
            (key, damage) -> {
              String table = damage.get(0).tables().get(0);

              try (ReleaseRedo redo =
                  new ReleaseRedo(settings, lake, contracts, session, needed(table, 1, latest))) {
                redo.startAt(0, other -> false);
                redo.advanceTo(latest);
                if (freshTables()
                    .remadeMetadata(key, session)
                    .adopt(redo.lake().iceberg(), lease)) {
                  damage.forEach(
                      each ->
                          log.repaired(
                              each.file(),
                              "Its table was made again, and has each release's counts and the old"
                                  + " files' rows."));
                } else {
                  damage.forEach(each -> log.failed(each.file(), UNPROVEN));
                }
              } catch (WeirException e) {
                damage.forEach(
                    each ->
                        log.failed(each.file(), "Its table cannot be made again: " + e.finding()));
              }
            });
  }

  /** Each table is read afresh, because a restored file may have changed its metadata. */
  private TableRepair freshTables() {
    return new IcebergTables(lake.database(), lake.storage(), new DamageLog()).repair();
  }

  /** Under a contract that may have changed, the last release has the most rows to compare. */
  private long releaseToRedo(String path) {
    List<Long> releases = requireNonNull(lost.get(path));
    return contracts.isKept(releases.get(0))
        ? releases.get(0)
        : Collections.max(Lists.filter(releases, release -> !contracts.isKept(release)));
  }

  private void repair(String table, long release, List<String> paths) {
    long base =
        contracts.isKept(release)
            ? Lists.filter(lake.history().kept(), kept -> kept < release).stream()
                .max(Long::compare)
                .orElse(0L)
            : 0;
    List<Runnable> ways = new ArrayList<>();
    TableState state = lake.history().tables(release).get(table);
    if (state != null && state.definition() != null) {
      ways.add(() -> build(table, release, state, paths));
    }
    if (base > 0) {
      ways.add(() -> redoFrom(base, table, release, paths));
    }
    ways.add(() -> redoFromStart(table, release, paths));
    String reason = UNPROVEN;
    for (Runnable way : ways) {
      if (paths.stream().anyMatch(lost::containsKey)) {
        try {
          way.run();
          reason = UNPROVEN;
        } catch (WeirException e) {
          // This throws if the failure was the loss of the lock.
          lease.write(() -> {});
          reason = "Release " + release + " cannot be made again: " + e.finding();
        }
      }
    }
    for (String path : Lists.filter(paths, lost::containsKey)) {
      log.failed(path, reason);
    }
  }

  /** A product that keeps no history needs only its inputs, as the same release has them. */
  private void build(String product, long release, TableState state, List<String> paths) {
    Set<String> tables = contracts.withInputs(Set.of(product), state.release(), state.release());
    try (ReleaseRedo redo = new ReleaseRedo(settings, lake, contracts, session, tables)) {
      redo.startAt(release, table -> tables.contains(table) && !table.equals(product));
      redo.build(product, state.release());
      // Its violations would name the wrong release, and its side tables may have a history.
      String folder = Names.of(TableNamespace.TABLES) + "/";
      restore(
          redo,
          release,
          Lists.filter(paths, path -> path.startsWith(folder)),
          proofOfProduct(product, state));
      restore(redo, release, paths, DataFileRestorer.Proof.DIGEST);
    }
  }

  /** Format 1 took no digests, but it noted the text of the contract that built a product. */
  private DataFileRestorer.Proof proofOfProduct(String product, TableState state) {
    long built = state.release();
    if (contracts.isKept(built) || !contracts.isRepeatable(Set.of(product), built, built)) {
      return DataFileRestorer.Proof.DIGEST;
    }
    Project project = contracts.project(Set.of(product), built);
    Map<String, TableState> states = lake.history().tables(built);
    Contract contract = project.contract(product);
    FingerprintTracker tracker =
        new FingerprintTracker(
            project,
            TableDependencies.of(project, session.engine()),
            session.engine(),
            lake,
            states);
    boolean isSame =
        contract.written() != null
            && contract.written().root().require("from").has("sql")
            && !tracker.isRedefined(contract)
            && ClockUse.atMost(contract.written().root().toString()) == ClockUse.NONE;
    return isSame ? DataFileRestorer.Proof.DERIVATION : DataFileRestorer.Proof.DIGEST;
  }

  private void redoFrom(long base, String table, long release, List<String> paths) {
    try (ReleaseRedo redo =
        new ReleaseRedo(settings, lake, contracts, session, needed(table, base + 1, release))) {
      redo.startAt(base, redo.tables()::contains);
      redo.advanceTo(release);
      restore(redo, release, paths, weakestProof(redo, table, base, release));
    }
  }

  private void redoFromStart(String table, long release, List<String> paths) {
    if (startFailure != null) {
      throw startFailure;
    }
    ReleaseRedo redo = fromStart;
    try {
      if (redo == null) {
        redo =
            new ReleaseRedo(
                settings,
                lake,
                contracts,
                session,
                needed(table, 1, lake.history().latestRelease()));
        fromStart = redo;
        redo.startAt(0, other -> false);
      }
      redo.advanceTo(release);
    } catch (WeirException e) {
      startFailure = e;
      throw e;
    }
    restore(redo, release, paths, weakestProof(redo, table, 0, release));
  }

  private Set<String> needed(String table, long from, long to) {
    if (contracts.find(table, to).isEmpty()) {
      throw WeirException.invalid(
          "the lake has kept no contract of %s, and the project has none that can be read.", table);
    }
    Set<String> tables = new TreeSet<>(Set.of(table));
    lost.forEach(
        (path, releases) -> {
          if (path.startsWith(Names.of(TableNamespace.HISTORY) + "/")) {
            tables.addAll(contracts.readers(table, releases.get(0)));
          }
        });
    return contracts.withInputs(tables, from, to);
  }

  /** Only a delivered table's rows follow from its deliveries. A product needs its digest. */
  private DataFileRestorer.Proof weakestProof(
      ReleaseRedo redo, String table, long base, long release) {
    if (contracts.find(table, release).filter(Contract::isProduct).isPresent()
        || !contracts.isRepeatable(
            contracts.withInputs(Set.of(table), base + 1, release), base + 1, release)
        || !counts(lake, table, release).equals(counts(redo.lake(), table, release))) {
      return DataFileRestorer.Proof.DIGEST;
    }
    return contracts.isKept(base + 1)
        ? DataFileRestorer.Proof.DERIVATION
        : DataFileRestorer.Proof.AGREEMENT;
  }

  private static List<?> counts(Lake lake, String table, long release) {
    String filedAs = lake.history().generations().filedIn(table, release);
    return lake.loads().of(filedAs, release).values().stream()
        .filter(LoadRecord::isLoaded)
        .map(load -> List.of(load.delivery(), load.loaded(), load.quarantined(), load.waiting()))
        .toList();
  }

  private void restore(
      ReleaseRedo redo, long release, List<String> paths, DataFileRestorer.Proof weakest) {
    DataFileRestorer.Remade remade =
        new DataFileRestorer.Remade(
            redo.lake().iceberg(),
            redo.release(),
            weakest,
            weakest == DataFileRestorer.Proof.AGREEMENT
                && contracts.shapesValues(redo.tables(), release));
    for (TableKey key :
        paths.stream()
            .filter(lost::containsKey)
            .flatMap(path -> TableKey.holding(path).stream())
            .distinct()
            .toList()) {
      freshTables()
          .dataFiles(key, session, lease)
          .restore(release, lost, remade)
          .forEach(
              (path, proof) -> {
                lost.remove(path);
                log.repaired(path, sentence(proof));
              });
    }
  }

  private static String sentence(DataFileRestorer.Proof proof) {
    return switch (proof) {
      case CHECKSUM -> "It was made again, and has its checksum.";
      case DIGEST -> "Its rows were made again, and have their digest.";
      case DERIVATION ->
          "Its rows were made again from the same inputs and contracts. The counts and all intact"
              + " rows agree.";
      case AGREEMENT ->
          "Its rows were made again under a later contract, because format 1 kept none. The"
              + " columns, the counts and all intact rows agree.";
    };
  }

  @Override
  public void close() {
    if (fromStart != null) {
      fromStart.close();
    }
    fromStart = null;
    startFailure = null;
  }
}
