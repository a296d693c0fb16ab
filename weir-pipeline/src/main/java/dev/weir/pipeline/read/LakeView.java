package dev.weir.pipeline.read;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Source;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.disclosure.ReleaseTables;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of a project's lake at its latest release, with an engine to read it. It holds
 * no lock, so whoever has only a view cannot change the catalog.
 *
 * @param project its contracts know all columns that the lake remembers as sensitive
 * @param published the rows of each table
 * @param states the release's record of each table
 * @param holds by table, what the last run left blocked or waiting without a delivery
 */
public record LakeView(
    Project project,
    TableDependencies dependencies,
    Lake lake,
    EngineSession session,
    Tables published,
    Map<String, TableState> states,
    Map<String, Outcome> holds,
    FingerprintTracker fingerprints) {

  public static LakeView of(Project project, Lake lake, EngineSession session) {
    return of(project, TableDependencies.of(project, session.engine()), lake, session);
  }

  private static LakeView of(
      Project written, TableDependencies dependencies, Lake lake, EngineSession session) {
    Project project = asOf(Disclosure.of(written, lake).project(), session.now());
    Map<String, TableState> states = lake.history().tables();
    var tracker = new FingerprintTracker(project, dependencies, session.engine(), lake, states);
    Tables tables = ReleaseTables.of(lake, project);
    return new LakeView(
        project, dependencies, lake, session, tables, states, lake.loads().holds(), tracker);
  }

  /** Returns a view of the lake as it is now, for use after a release. */
  public LakeView reread() {
    return of(project, dependencies, lake, session);
  }

  /**
   * Returns a view whose engine takes one moment for now, so that all products and checks agree on
   * it.
   */
  public LakeView at(Instant now) {
    return with(asOf(project, now), session.at(now), published);
  }

  /** A check whose waiver ends becomes another check, so all that it has judged is due again. */
  private static Project asOf(Project project, Instant now) {
    Map<String, Contract> contracts = new TreeMap<>(project.contracts());
    contracts.replaceAll((table, contract) -> contract.asOf(now));
    return new Project(project.settings(), Collections.unmodifiableMap(contracts), project.files());
  }

  /** Returns a view with other contracts, which must read no more tables than the project's own. */
  public LakeView under(Map<String, Contract> contracts) {
    return with(new Project(project.settings(), contracts), session, published);
  }

  public LakeView with(Tables tables) {
    return with(project, session, tables);
  }

  private LakeView with(Project other, EngineSession on, Tables tables) {
    return new LakeView(other, dependencies, lake, on, tables, states, holds, fingerprints);
  }

  public Contract contract(String table) {
    return project.contract(table);
  }

  public Engine engine() {
    return session.engine();
  }

  /** Returns the clock that dates outcomes. Unlike the session's, it never stands still. */
  public Clock clock() {
    return lake.clock();
  }

  /** Returns the columns of a published table, or {@link Schema#NONE} if it has none yet. */
  public Schema schemaOf(String table) {
    return published.find(table).map(Dataset::schema).orElse(Schema.NONE);
  }

  /** Tells whether a table is damaged, or is built from or checked against one that is. */
  public boolean readsDamaged(String table) {
    return lake.damage().isStopped(table)
        || dependencies.reads(table).stream().anyMatch(lake.damage()::isStopped);
  }

  /** Returns the watermark that a delivery's manifest gives, if it is a time or a number. */
  public @Nullable Watermark statedWatermark(Delivery delivery) {
    return lake.manifests().watermark(delivery).flatMap(Watermark::parse).orElse(null);
  }

  /** Computes one aggregate of a column, such as its greatest value. */
  public @Nullable Object aggregate(Agg which, Dataset rows, String column) {
    Relation query = rows.rows().select(Sql.aggregate(which, Sql.column(column)).as("found"));
    return engine().rows(query).get(0).get("found");
  }

  /** Returns the greatest or the least value of a watermark column, or null if it has none. */
  public @Nullable Watermark watermarkIn(Agg which, Dataset rows, String column) {
    Object found = aggregate(which, rows, column);
    return found == null ? null : Watermark.of(found);
  }

  /** Returns the source of a table that is delivered as files. */
  public Source source(String table) {
    return project.originOf(table).asSource().orElseThrow();
  }

  public Source.Arrival fileAt(String table, String path) {
    return source(table).at(project.settings(), path);
  }

  /** Returns the project's tables that a check reads. */
  public Set<String> tablesReadBy(Check check) {
    return check.tables(engine(), project.contracts().keySet());
  }

  /** Tells whether a check reads a product that is built from a table. */
  public boolean readsProductOf(Check check, String table) {
    return tablesReadBy(check).stream().anyMatch(other -> dependencies.isBuiltFrom(other, table));
  }

  /** Refuses a contract that cannot be the one of the lake's table of its name. */
  public void refuseConflicts() {
    refuseDropped();
    for (Contract contract : project.contracts().values()) {
      for (TableState table : states.values()) {
        boolean isProduct = table.definition() != null;
        if (table.name().equals(contract.table())
            ? contract.isProduct() != isProduct
            : table.name().equalsIgnoreCase(contract.table())) {
          String kind = isProduct ? "product" : "delivered table";
          throw WeirException.invalid(
              ("%s: the lake has a %s named %s. Give this table another name, or move its contract"
                      + " away while you remove the old table: weir drop %3$s")
                  .formatted(project.fileOf(contract.table()), kind, table.name()));
        }
      }
    }
  }

  /**
   * A follower, or a run that has waited for the lock, may still hold a dropped table's contract.
   */
  private void refuseDropped() {
    List<String> absent =
        Lists.filter(project.contracts().keySet(), table -> !states.containsKey(table));
    if (absent.isEmpty()) {
      return;
    }
    Set<String> dropped = lake.history().generations().at(lake.history().latestRelease()).keySet();
    for (String table : absent) {
      if (dropped.contains(table) && !Project.tableNames(project.settings()).contains(table)) {
        throw WeirException.couldNotRun(
            table
                + " has been dropped since this command read its contract. Start the command"
                + " again.");
      }
    }
  }
}
