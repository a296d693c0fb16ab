package dev.weir.pipeline.publish;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DropResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.read.DamagedTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Removes tables whose contracts are gone, in a release. Earlier releases keep them, and their raw
 * copies stay.
 */
public final class TableDrop {
  private final Project project;
  private final Lake lake;
  private final Lease lease;

  private TableDrop(Project project, Lake lake, Lease lease) {
    this.project = project;
    this.lake = lake;
    this.lease = lease;
  }

  /** Drops all of these tables, or none. */
  public static DropResult execute(Settings settings, Set<String> tables, String reason) {
    Operator operator = Operator.of(settings, reason);
    Project project = Project.readIfAny(settings);
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress())) {
      DamagedTables damaged = new DamagedTables(lake, lease);
      damaged.recheck();
      DropResult result = new TableDrop(project, lake, lease).drop(tables, operator);
      damaged.afterRepair();
      return result;
    }
  }

  /** Makes a drop again, on an overlay whose last release is the one before it. */
  public static void repeat(Publisher publisher, Set<String> tables) {
    commit(publisher, tables, CatalogUpdate.of(List.of(), null));
  }

  private static void commit(Publisher publisher, Set<String> tables, CatalogUpdate update) {
    long release = publisher.lake().history().latestRelease() + 1;
    Map<TableName, StagedTable> files = new LinkedHashMap<>();
    Map<String, Long> generations = new TreeMap<>();
    for (String table : tables) {
      files.putAll(publisher.lake().iceberg().drop(table, release - 1));
      generations.put(table, release);
    }
    List<TableState> empty = Lists.map(tables, table -> TableState.empty(table, release, false));
    publisher.commit(
        new StagedRelease(
            release, null, empty, files, List.of(), List.of(), List.of(), generations),
        update);
  }

  private DropResult drop(Set<String> tables, Operator operator) {
    Map<String, TableState> states = lake.history().tables();
    Set<String> known = new TreeSet<>(states.keySet());
    lake.deliveries().open().forEach(delivery -> known.add(delivery.table()));
    tables.forEach(table -> requireWithoutContract(table, known));
    refuseReaders(tables, known);

    long release = lake.history().latestRelease() + 1;
    List<DropResult.Table> dropped = new ArrayList<>();
    for (String table : tables) {
      if (isDamaged(table)) {
        var unused = lake.iceberg().repair().discardDamaged(table);
      }
      TableState last = states.getOrDefault(table, TableState.empty(table, 0, false));
      dropped.add(
          new DropResult.Table(
              table, last.rows(), last.quarantined(), lake.deliveries().open(table).size()));
    }
    List<Outcome> holds =
        Lists.filter(lake.loads().holds().values(), hold -> !tables.contains(hold.table()));
    List<Decision> decisions =
        Lists.map(
            dropped,
            each -> operator.decides(Decision.Kind.DROP, each.table(), null, each.sentence()));
    commit(
        new Publisher(lake, lease, project.settings().engine().progress()),
        tables,
        CatalogUpdate.of(List.of(), holds).deciding(decisions));
    return new DropResult(release, dropped);
  }

  private boolean isDamaged(String table) {
    return lake.damage().isStopped(table)
        || lake.iceberg().repair().inspect(table, Set.of()).isPresent();
  }

  private void requireWithoutContract(String table, Set<String> known) {
    if (project.contracts().containsKey(table)) {
      throw WeirException.invalid(
          "%s still has a contract. To drop the table, first delete %s.",
          table, project.fileOf(table));
    }
    if (known.contains(table)) {
      return;
    }
    if (!lake.history().generations().at(Long.MAX_VALUE).containsKey(table)) {
      throw WeirException.invalid(
          "The lake has no table '%s'. %s", table, Names.suggest(table, known));
    }
    // What earlier releases keep of it may be damaged, and dropping it again gives that up.
    if (!isDamaged(table)) {
      throw WeirException.invalid(table + " has been dropped already.");
    }
  }

  private void refuseReaders(Set<String> tables, Set<String> inLake) {
    // A name in a query means the contract, if there is one in any letter case.
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(project.contracts().keySet());
    names.addAll(inLake);
    Set<String> known = Set.copyOf(names);
    try (EngineSession session = project.settings().engine().open(lake::scratch)) {
      for (Contract contract : project.contracts().values()) {
        Set<String> read = new TreeSet<>(contract.origin().inputs(session.engine(), known));
        contract.checks().forEach(check -> read.addAll(check.tables(session.engine(), known)));
        read.retainAll(tables);
        if (!read.isEmpty()) {
          throw WeirException.invalid(
              "%s still reads %s, so nothing was dropped. Change or delete that contract first.",
              project.fileOf(contract.table()), Names.list(read));
        }
      }
    }
  }
}
