package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The plan step. It decides what to load, build and judge, in which order, and what must wait and
 * why. It uses no engine and no disk, and changes nothing.
 *
 * @param tablePlanner gives the plan of one table; see {@link TablePlan#of}
 */
public record Planner(
    Project project,
    TableDependencies dependencies,
    LakeSnapshot lake,
    CollectResult collected,
    Function<TablePlanInput, TablePlan> tablePlanner) {

  /** Plans a run, which loads the open deliveries of its tables and brings them up to date. */
  public RunPlan planRun(List<Outcome> damage, List<String> firstNotices) {
    Drops drops = new Drops(project, dependencies, lake);
    List<String> notices = new ArrayList<>(firstNotices);
    RunSelection selection = collected.selection();
    notices.addAll(selection.notices());
    notices.addAll(TablesWithoutContract.notices(project, lake.tables().values()));
    notices.addAll(collected.notices());
    List<RunPlan.Step> steps = new ArrayList<>();
    List<List<Contract>> toCome = new ArrayList<>(drops.groups());
    toCome.replaceAll(group -> Lists.filter(group, each -> selection.has(each.table())));
    toCome.removeIf(List::isEmpty);
    while (!toCome.isEmpty()) {
      List<Contract> group = next(toCome);
      List<Contract> unloaded = toCome.stream().flatMap(List::stream).toList();
      Predicate<Contract> isParent =
          product -> reads(group, List.of(product)) && !reads(List.of(product), unloaded);
      steps.add(new RunPlan.BuildParents(Lists.filter(dependencies.products(), isParent)));
      steps.add(load(group, drops, lake::open));
      if (!isWhole(group)
          && group.stream().anyMatch(table -> !lake.open(table.table()).isEmpty())) {
        String names = Names.list(group, Contract::table);
        notices.add("The new files of " + names + " publish together, so they all wait.");
      }
      toCome.remove(group);
    }
    steps.addAll(List.of(new RunPlan.BuildProducts(), new RunPlan.ReviewTables()));
    List<Outcome> stalls =
        Lists.filter(collected.stalls().values(), stall -> stall.state() == DeliveryState.BLOCKED);
    List<Outcome> blocks =
        Lists.filter(Sql.concat(damage, stalls), block -> selection.has(block.table()));
    Set<String> tables = new TreeSet<>(Lists.filter(project.contracts().keySet(), selection::has));
    RunScope scope = new RunScope(tables, selection.rebuilt(), Set.of(), selection.leftOut());
    return new RunPlan(steps, scope, blocks, notices);
  }

  /**
   * Plans a replay, which rebuilds tables from their kept deliveries and publishes nothing if one
   * of those fails. The open deliveries of linked tables come along, so that no table publishes
   * alone.
   */
  public RunPlan planReplay(Set<String> rebuilt, List<String> notices) {
    Drops drops = new Drops(project, dependencies, lake);
    Function<String, List<Delivery>> deliveries =
        table ->
            rebuilt.contains(table)
                ? kept(table)
                : lake.open(table).stream().takeWhile(delivery -> !delivery.isUndone()).toList();
    List<RunPlan.Step> steps = new ArrayList<>();
    for (List<Contract> group : drops.groups()) {
      if (group.stream().map(Contract::table).anyMatch(rebuilt::contains)) {
        RunPlan.LoadTables load = load(group, drops, deliveries);
        steps.add(
            new RunPlan.VerifyRawCopies(
                Lists.filter(
                    load.group().offered(),
                    delivery -> rebuilt.contains(delivery.table()) && !delivery.isAbsent())));
        steps.add(load);
      }
    }
    steps.add(
        new RunPlan.RequireRebuilt(
            Lists.filter(rebuilt, table -> !project.contract(table).isProduct())));
    steps.add(new RunPlan.BuildProducts());
    steps.add(new RunPlan.RequireRebuilt(List.copyOf(rebuilt)));
    steps.add(new RunPlan.ReviewTables());
    return new RunPlan(steps, scopeBesideRuns(rebuilt), List.of(), notices);
  }

  /** Plans a readmission, which takes no delivery and updates what is built from its table. */
  public RunPlan planReadmission(String table, long delivery, Readmission readmission) {
    Drops drops = new Drops(project, dependencies, lake);
    LoadGroup group = load(drops.groupOf(table), drops, unused -> List.of()).group();
    List<RunPlan.Step> steps =
        List.of(
            new RunPlan.Readmit(table, group, delivery, readmission),
            new RunPlan.RequireRebuilt(List.of(table)),
            new RunPlan.BuildProducts(),
            new RunPlan.ReviewTables());
    return new RunPlan(steps, scopeBesideRuns(Set.of()), List.of(), List.of());
  }

  /** Returns the scope of a command that refreshes nothing, and leaves the last run's blocks. */
  private RunScope scopeBesideRuns(Set<String> rebuilt) {
    Set<String> blocked =
        lake.open().stream()
            .filter(delivery -> delivery.state() == DeliveryState.BLOCKED)
            .map(Delivery::table)
            .collect(Collectors.toSet());
    return new RunScope(Set.of(), rebuilt, blocked, Set.of());
  }

  /** Plans to load one table's published deliveries again, and nothing else. */
  public RunPlan planRereading(Contract contract) {
    String table = contract.table();
    List<Delivery> loaded = lake.loaded().getOrDefault(table, List.of());
    List<RunPlan.Step> steps =
        List.of(
            new RunPlan.VerifyRawCopies(loaded),
            load(List.of(contract), new Drops(project, dependencies, lake), unused -> loaded),
            new RunPlan.RequireRebuilt(List.of(table)));
    RunScope scope = new RunScope(Set.of(), Set.of(table), Set.of(), Set.of());
    return new RunPlan(steps, scope, List.of(), List.of());
  }

  /** Plans these deliveries of one table. */
  public TablePlan planTable(Contract contract, List<Delivery> deliveries) {
    Map<Long, NotReady> notReady = new HashMap<>();
    Set<Long> confirmed = new HashSet<>();
    for (Delivery delivery : deliveries) {
      Optional.ofNullable(collected.notReady().get(delivery.id()))
          .ifPresent(why -> notReady.put(delivery.id(), why));
      Optional.ofNullable(lake.manifests().get(delivery.id()))
          .filter(ManifestStore.Listing::confirmed)
          .ifPresent(unused -> confirmed.add(delivery.id()));
    }
    Outcome stall = collected.stalls().get(contract.table());
    DeliveryLog log = lake.logs().getOrDefault(contract.table(), DeliveryLog.EMPTY);
    String unfinished = stall == null ? null : stall.path();
    return tablePlanner.apply(
        new TablePlanInput(contract, deliveries, log, notReady, confirmed, unfinished));
  }

  /**
   * Returns the first group that reads no other one, so that parents are loaded before their
   * children.
   */
  private List<Contract> next(List<List<Contract>> groups) {
    return Lists.find(
            groups,
            group ->
                groups.stream().noneMatch(other -> !other.equals(group) && reads(group, other)))
        .orElse(groups.get(0));
  }

  private boolean reads(List<Contract> readers, List<Contract> tables) {
    return readers.stream()
        .map(reader -> dependencies.upstream(reader.table()))
        .anyMatch(read -> tables.stream().map(Contract::table).anyMatch(read::contains));
  }

  private RunPlan.LoadTables load(
      List<Contract> group, Drops drops, Function<String, List<Delivery>> deliveries) {
    boolean isWhole = isWhole(group);
    Predicate<Delivery> isReady =
        delivery ->
            isWhole
                || delivery.state() != DeliveryState.PENDING
                || delivery.arrival() < collected.arrival();
    List<TablePlan> plans = new ArrayList<>();
    for (Contract table : group) {
      plans.add(
          planTable(table, deliveries.apply(table.table()).stream().takeWhile(isReady).toList()));
    }
    return new RunPlan.LoadTables(LoadGroup.of(plans, drops, lake.clock()));
  }

  /**
   * While a file of linked tables is still being written, the rows that refer to it would look like
   * orphans.
   */
  private boolean isWhole(List<Contract> group) {
    return group.size() == 1
        || group.stream().map(Contract::table).noneMatch(collected.stalls()::containsKey);
  }

  private List<Delivery> kept(String table) {
    List<Delivery> kept =
        Sql.concat(lake.loaded().getOrDefault(table, List.of()), lake.open(table));
    if (kept.isEmpty()) {
      throw WeirException.invalid(
          table + " has no kept deliveries to replay. To take some: weir run");
    }
    return kept;
  }
}
