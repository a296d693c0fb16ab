package dev.weir.pipeline.read;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.DamageStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.ChecksumScan;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Lets a run go on around damaged tables. A pass that meets new damage publishes nothing, and is
 * repeated with that table stopped. The catalog remembers the table until a later run finds it
 * sound.
 */
public final class DamagedTables {
  private final Lake lake;
  private final Lease lease;
  private final DamageLog log;
  private Map<String, TableDamage> recorded;

  public DamagedTables(Lake lake, Lease lease) {
    this.lake = lake;
    this.lease = lease;
    this.log = lake.damage();
    this.recorded = new DamageStore(lake.database()).recorded();
  }

  /**
   * Returns the damage in the latest release, for a reader. Only a lake on a disk is examined
   * afresh.
   */
  public static Map<String, TableDamage> find(Lake lake) {
    Map<String, TableDamage> recorded = new DamageStore(lake.database()).recorded();
    if (lake.storage().bucket().isPresent()) {
      return recorded;
    }
    Map<String, Set<String>> suspects = new ChecksumScan(lake.database(), lake.storage()).find();
    recorded.forEach(
        (table, damage) ->
            suspects.computeIfAbsent(table, unused -> new HashSet<>()).add(damage.path()));
    Map<String, TableDamage> found = new TreeMap<>();
    var repair = lake.iceberg().repair();
    suspects.forEach(
        (table, paths) ->
            repair.inspect(table, paths).ifPresent(damage -> found.put(table, damage)));
    return found;
  }

  /** Does the same, and of a lake in a bucket reads the metadata and lists the data files. */
  public static Map<String, TableDamage> findAnywhere(Lake lake) {
    if (lake.storage().bucket().isEmpty()) {
      return find(lake);
    }
    // Only a run can clear what runs have found, because the bytes of data files are not read here.
    Map<String, TableDamage> found = new TreeMap<>(find(lake));
    for (String table : lake.history().tables().keySet()) {
      found.computeIfAbsent(
          table, unused -> lake.iceberg().repair().inspect(table, Set.of()).orElse(null));
    }
    return found;
  }

  public static Outcome outcome(TableDamage damage, Clock clock) {
    String rule = "a table's files must be as Weir wrote them";
    String finding = damage.finding().replaceFirst("\\.$", "");
    Verdict verdict =
        Verdict.unread(CheckResult.builtIn(Verdict.DAMAGED, rule, Status.ERROR, finding));
    return Outcome.ofTable(damage.table(), DeliveryState.BLOCKED, damage.finding(), verdict, clock);
  }

  /** Stops the tables that are still damaged, and lets the others go on. */
  public void recheck() {
    for (TableDamage damage : recorded.values()) {
      if (lake.iceberg().repair().inspect(damage.table(), Set.of(damage.path())).isEmpty()) {
        lake.iceberg().repair().catchUp(damage.table(), lease);
      }
    }
    stop();
  }

  /** Takes a quick look at all tables, and then stops those that are damaged. */
  public void search() {
    var unused = find(lake);
    recheck();
  }

  /** Looks again at the damage that a replay or a rollback may have left behind. */
  public void afterRepair() {
    Map<String, TableDamage> all = new TreeMap<>(recorded);
    var repair = lake.iceberg().repair();
    repair.takeDiscarded().forEach(damage -> all.putIfAbsent(damage.table(), damage));
    all.values().forEach(damage -> repair.inspect(damage.table(), Set.of(damage.path())));
    stop();
    all.keySet().removeIf(log::isStopped);
    if (!all.isEmpty()) {
      // The damage may have left a block behind, such as that of waiting records which could not be
      // read.
      List<Outcome> holds = new ArrayList<>(lake.loads().holds().values());
      holds.removeIf(
          hold -> all.containsKey(hold.table()) && hold.exitCode() == ExitCode.COULD_NOT_RUN);
      lease.writeDeferred(() -> lake.loads().setHolds(holds));
    }
  }

  /** Stops the tables in which damage has been found, and records them. */
  public void stop() {
    log.stopAll();
    Map<String, TableDamage> found = log.all();
    if (!found.equals(recorded)) {
      lease.writeDeferred(() -> new DamageStore(lake.database()).record(found.values()));
      recorded = found;
    }
  }

  /**
   * Repeats a pass until it meets no new damage. The pass must call {@link
   * DamageLog#requireNoNewDamage} before it publishes.
   */
  public <T> T retryAround(Supplier<T> pass) {
    while (true) {
      try {
        return pass.get();
      } catch (WeirException e) {
        if (log.newDamage().isEmpty()) {
          throw e;
        }
      }
      stop();
    }
  }

  /** Records and throws what a report has met, after the run itself was done. */
  public void throwNewDamage() {
    Optional<TableDamage> news = log.newDamage();
    if (news.isPresent()) {
      stop();
      throw new DamageException(news.get());
    }
  }

  /** Returns a block for each of the project's tables that is stopped. */
  public List<Outcome> blocks(Project project) {
    return log.all().values().stream()
        .filter(damage -> project.contracts().containsKey(damage.table()))
        .map(damage -> outcome(damage, lake.clock()))
        .toList();
  }
}
