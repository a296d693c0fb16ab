package dev.weir.lake.run;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Dependencies;
import dev.weir.core.contract.Project;
import dev.weir.core.engine.Workbench;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Hindsight;
import dev.weir.core.gate.Intake;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.core.sql.Schema;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Manifests;
import dev.weir.lake.catalog.Mark;
import dev.weir.lake.catalog.TableState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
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
 */
record Context(
    Project project,
    Dependencies dependencies,
    Lake lake,
    Workbench bench,
    Tables published,
    Map<String, TableState> states,
    Map<String, Outcome> holds,
    Set<String> replayed) {
  static Context of(Project project, Lake lake, Workbench bench, Set<String> replayed) {
    return new Context(
        project,
        Dependencies.of(project, bench.engine()),
        lake,
        bench,
        lake.published(project),
        lake.history().tables(),
        lake.loads().holds(),
        replayed);
  }

  /** In which the products that have been built in this run count as published. */
  Context after(Changes changes) {
    Map<String, Draft> products = new HashMap<>(changes.drafts);
    products.keySet().removeIf(table -> !project.contract(table).isProduct());
    return new Context(
        project,
        dependencies,
        lake,
        bench,
        Draft.over(published, products),
        states,
        holds,
        replayed);
  }

  /** The contract of a table that a user named. */
  static Contract contractNamed(Project project, String table) {
    if (!project.contracts().containsKey(table)) {
      throw WeirException.invalid(
          "There is no table '"
              + table
              + "'. "
              + Names.suggest(table, project.contracts().keySet()));
    }
    return project.contract(table);
  }

  /** Parses a delivery's raw copy; {@code known} settles what the contract leaves open. */
  Batch read(Delivery delivery, Schema known) {
    return read(
        delivery, known, new DraftSpellings(lake.spellings(), project.contract(delivery.table())));
  }

  /** The same, after the deliveries that a draft has loaded. */
  Batch read(Delivery delivery, Schema known, DraftSpellings spellings) {
    Contract contract = project.contract(delivery.table());
    return new Intake(
            bench,
            contract,
            delivery.release() == null ? null : hindsight(contract),
            spellings.before(delivery))
        .load(
            lake.raw().file(delivery),
            known,
            delivery.state() == State.PENDING ? null : project.settings());
  }

  /** The bench on which a delivery is judged. Its clock stands at the delivery's arrival. */
  Workbench benchFor(Delivery delivery) {
    // The catalog keeps whole seconds, and no row that had come by then may seem to be ahead.
    return bench.at(Instant.parse(delivery.arrivedAt()).plusSeconds(1).minus(1, ChronoUnit.MICROS));
  }

  /** The watermark that a delivery's manifest gives, if it is a time or a number. */
  @Nullable Mark statedMark(Delivery delivery) {
    return lake.manifests()
        .of(delivery)
        .map(Manifests.Listing::watermark)
        .flatMap(Mark::parse)
        .orElse(null);
  }

  Freshness freshness() {
    return new Freshness(project, dependencies, states);
  }

  private Hindsight hindsight(Contract contract) {
    Set<String> stored =
        Set.copyOf(
            published.find(contract.table()).map(Dataset::schema).orElse(Schema.NONE).names());
    Set<String> added = new HashSet<>(stored);
    // A column that is not published yet can only come with a delivery that is not.
    if (!lake.deliveries().open(contract.table()).isEmpty()) {
      contract.columns().forEach(column -> added.add(column.name()));
    }
    return new Hindsight(stored, added);
  }
}
