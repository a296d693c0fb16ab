package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Takes an overlay's catalog back to a release, and then offers it the deliveries of each later
 * one. Call its methods in transactions of that catalog.
 */
public final class CatalogRewind {
  /** Like those of a dropped table, deliveries that have yet to come are filed under this name. */
  private static final String LATER = "@later";

  private static final Map<String, String> BY_RELEASE =
      Map.of(
          "weir_releases",
          "release",
          "weir_tables",
          "as_of",
          "weir_loads",
          "as_of",
          "weir_deletes",
          "as_of",
          "weir_spellings",
          "release",
          "weir_bases",
          "release",
          "weir_baselines",
          "release",
          "weir_generations",
          "as_of",
          "weir_contracts",
          "as_of",
          "weir_clocks",
          "release");

  private static final List<String> OF_THE_PRESENT =
      List.of("weir_holds", "weir_stalls", "weir_damage", "weir_abandoned");

  private final CatalogDatabase real;
  private final CatalogDatabase copy;
  private final Set<Long> abandoned;

  /** This has the state of each delivery that has yet to come, under its table's filed name. */
  private final Map<String, TreeMap<Long, DeliveryState>> later = new HashMap<>();

  public CatalogRewind(CatalogDatabase real, CatalogDatabase copy) {
    this.real = real;
    this.copy = copy;
    this.abandoned = new LoadHistory(real).abandoned();
  }

  /** Forgets all that came after a release, and all tables but those that {@code isKept} names. */
  public void to(long release, Predicate<String> isKept) {
    Map<Long, LoadRecord> then = new LoadHistory(copy).all(release);
    copy.forEach(
        "SELECT delivery, table_name, state FROM weir_deliveries",
        row -> {
          if (!then.containsKey(row.getLong(1)) && !row.getString(3).matches("applied|reverted")) {
            later
                .computeIfAbsent(row.getString(2), unused -> new TreeMap<>())
                .put(row.getLong(1), Names.constant(DeliveryState.class, row.getString(3)));
          }
        });
    copy.update(
        "UPDATE weir_deliveries SET table_name = ?, release = NULL, loaded = NULL, quarantined ="
            + " NULL, waiting = NULL WHERE delivery NOT IN (SELECT delivery FROM weir_loads WHERE"
            + " as_of <= ?)",
        LATER,
        release);
    copy.updateEach(
        "UPDATE weir_deliveries SET state = ?, release = ?, loaded = ?, quarantined = ?, waiting ="
            + " ? WHERE delivery = ?",
        then.values(),
        load ->
            List.of(
                load.state(),
                load.release(),
                load.loaded(),
                load.quarantined(),
                load.waiting(),
                load.delivery()));
    GenerationStore generations = new GenerationStore(copy);
    Map<String, Long> earlier = generations.at(release);
    generations
        .at(Long.MAX_VALUE)
        .keySet()
        .forEach(
            table -> generations.change(Long.MAX_VALUE, table, earlier.getOrDefault(table, 0L)));
    BY_RELEASE.forEach(
        (rows, column) ->
            copy.update("DELETE FROM " + rows + " WHERE " + column + " > ?", release));
    OF_THE_PRESENT.forEach(rows -> copy.update("DELETE FROM " + rows));
    List<String> others =
        Lists.filter(
            copy.query("SELECT DISTINCT table_name FROM weir_tables", row -> row.getString(1)),
            isKept.negate());
    for (String rows : List.of("weir_tables", "weir_generations")) {
      copy.updateEach("DELETE FROM " + rows + " WHERE table_name = ?", others, List::of);
    }
  }

  /** Opens the deliveries that a release loaded into some tables, and no others. */
  public void offer(ReleaseChanges release, Predicate<String> isKept) {
    copy.update(
        "UPDATE weir_deliveries SET state = 'skipped' WHERE state IN ('pending', 'waiting',"
            + " 'blocked', 'held')");
    for (LoadRecord load : release.loaded()) {
      String table = GenerationStore.tableOf(load.table());
      if (isKept.test(table)) {
        offer(load.delivery(), table, later.getOrDefault(load.table(), new TreeMap<>()));
      }
    }
    for (LoadRecord load : release.loads().values()) {
      if (load.waiting() == 0 && abandoned.contains(load.delivery())) {
        copy.update(
            "INSERT INTO weir_abandoned VALUES (?) ON CONFLICT DO NOTHING", load.delivery());
      }
    }
  }

  private void offer(long delivery, String table, NavigableMap<Long, DeliveryState> toCome) {
    if (copy.number("SELECT count(*) FROM weir_loads WHERE delivery = ?", delivery) > 0) {
      // A replay takes it again. If a rollback has undone it, it is blocked until then.
      copy.update(
          "UPDATE weir_deliveries SET state = 'blocked' WHERE delivery = ? AND state = 'skipped'",
          delivery);
      return;
    }
    List<Long> files =
        new ArrayList<>(
            real.query(
                "SELECT part FROM weir_parts WHERE delivery = ?", row -> row.getLong(1), delivery));
    files.removeIf(
        part ->
            copy.number(
                    "SELECT count(*) FROM weir_loads WHERE delivery = ? OR delivery IN (SELECT"
                        + " delivery FROM weir_parts WHERE part = ?)",
                    part,
                    part)
                > 0);
    files.add(delivery);
    // What had come before it and was not loaded still has its place in the table's order.
    Map<Long, DeliveryState> before = toCome.headMap(Collections.max(files), true);
    before.forEach(
        (id, state) -> enter(id, table, isNeverLoaded(state) ? state : DeliveryState.SKIPPED));
    before.clear();
    files.forEach(file -> enter(file, table, DeliveryState.PENDING));
    // The planner finds out again which published delivery it corrects.
    copy.update(
        "DELETE FROM weir_corrections WHERE delivery = ? AND corrects IN (SELECT delivery FROM"
            + " weir_loads)",
        delivery);
  }

  private static boolean isNeverLoaded(DeliveryState state) {
    return state == DeliveryState.DUPLICATE
        || state == DeliveryState.SUPERSEDED
        || state == DeliveryState.JOINED;
  }

  /** Gives a delivery to a table. */
  public void enter(long delivery, String table, DeliveryState state) {
    copy.update(
        "UPDATE weir_deliveries SET table_name = ?, state = ? WHERE delivery = ?",
        table,
        state,
        delivery);
  }
}
