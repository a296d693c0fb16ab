package dev.weir.pipeline.status;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Source;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.damage.TableDamage;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.delivery.WaitingRecords;
import dev.weir.pipeline.evaluate.product.InputAlignment;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.TablesWithoutContract;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out where each table stands, without taking the lock. */
public final class StatusReader {
  private static final int RECENT = 10;
  private static final String RUN = Staleness.RUN;
  private static final String CLEAR_BLOCK = "Clear that block, then run: weir run";

  private final Project project;
  private final TableDependencies dependencies;
  private final @Nullable Lake lake;
  private final @Nullable Staleness staleness;
  private final Map<String, TableState> tables;
  private final @Nullable Disclosure disclosure;
  private final boolean isBrief;
  private final Map<String, Outcome> holds;
  private final Map<String, TableDamage> damage;
  private final Map<String, TableStatus> statuses = new TreeMap<>();

  private record Standing(Condition condition, String reason, String nextStep) {
    static final Standing PUBLISHED = new Standing(Condition.PUBLISHED, "", "");

    static Standing blocked(Outcome outcome, Project project) {
      String which =
          outcome.delivery() == null
              ? ""
              : "Delivery " + outcome.delivery() + " (" + outcome.path() + ") is blocked. ";
      return new Standing(
          Condition.BLOCKED, which + outcome.reason(), BlockAdvice.nextStep(outcome, project));
    }

    static Standing waiting(String reason, String nextStep) {
      return new Standing(Condition.WAITING, reason, nextStep);
    }
  }

  /**
   * A brief reader takes only the last closed delivery of each table, without its verdict, and does
   * not look for new files.
   */
  private StatusReader(
      Project project, TableDependencies dependencies, @Nullable LakeView view, boolean isBrief) {
    this.isBrief = isBrief;
    this.project = view == null ? project : view.project();
    this.disclosure = view == null ? null : Disclosure.of(project, view.lake());
    this.dependencies = dependencies;
    this.lake = view == null ? null : view.lake();
    this.holds = view == null ? Map.of() : view.holds();
    this.damage =
        lake == null ? Map.of() : isBrief ? lake.damage().all() : DamagedTables.find(lake);
    this.tables = view == null ? Map.of() : view.states();
    this.staleness = view == null ? null : new Staleness(view.at(view.session().now()), !isBrief);
  }

  public static ProjectStatus of(Project project) {
    try (EngineSession session = project.settings().engine().open(Scratch::temporary);
        Lake lake = Lake.open(project.settings()).orElse(null)) {
      LakeView view = lake == null ? null : LakeView.of(project, lake, session);
      TableDependencies dependencies =
          view == null ? TableDependencies.of(project, session.engine()) : view.dependencies();
      return new StatusReader(project, dependencies, view, false).read();
    }
  }

  /**
   * Returns the status for a run's reports. It reads only the lake, because the run has just listed
   * the sources.
   */
  public static ProjectStatus brief(LakeView view) {
    return new StatusReader(view.project(), view.dependencies(), view.reread(), true).read();
  }

  ProjectStatus read() {
    for (Contract contract : project.contracts().values()) {
      if (damage.containsKey(contract.table())) {
        Outcome block = DamagedTables.outcome(damage.get(contract.table()), clock());
        List<Outcome> outcomes = Sql.concat(List.of(block), deliveries(contract.table()));
        add(contract, Standing.blocked(block, project), outcomes);
      } else if (!contract.isProduct()) {
        addDelivered(contract, contract.origin().asSource().orElse(null));
      }
    }
    dependencies.products().stream()
        .filter(product -> !damage.containsKey(product.table()))
        .forEach(this::addProduct);
    // Reports have a page for each contract, and none for these.
    if (!isBrief) {
      TablesWithoutContract.of(project, tables.values())
          .forEach(table -> statuses.put(table.table(), table));
    }
    return new ProjectStatus(
        String.valueOf(project.settings().root().getFileName()),
        List.copyOf(statuses.values()),
        lake == null ? List.of() : lake.history().releases(RECENT));
  }

  /** A feed has no {@code source} to look at: only a run asks it what is new. */
  private void addDelivered(Contract contract, @Nullable Source source) {
    List<Outcome> outcomes = deliveries(contract.table());
    if (lake != null) {
      lake.deliveries().stall(contract.table()).ifPresent(stall -> outcomes.add(0, stall));
      Optional.ofNullable(holds.get(contract.table())).ifPresent(hold -> outcomes.add(0, hold));
    }
    try {
      add(contract, standing(contract, source, outcomes), outcomes);
    } catch (WeirException e) {
      if (source == null || !(e.getCause() instanceof IOException)) {
        throw e;
      }
      outcomes.add(
          0,
          NotReady.blocked(Gate.stopped(e))
              .stall(contract.table(), source.location(), Outcome.timestamp(clock())));
      add(contract, Standing.blocked(outcomes.get(0), project), outcomes);
    }
  }

  private List<Outcome> deliveries(String table) {
    List<Outcome> outcomes = new ArrayList<>();
    if (lake != null) {
      for (Delivery delivery : lake.deliveries().recent(table, isBrief ? 1 : RECENT)) {
        DeliveryState state = delivery.state();
        boolean hasVerdict = state.isOpen() ? state == DeliveryState.BLOCKED : !isBrief;
        outcomes.add(
            delivery.currentOutcome(
                hasVerdict ? lake.history().verdict(delivery).orElse(null) : null));
      }
    }
    return outcomes;
  }

  private Standing standing(Contract contract, @Nullable Source source, List<Outcome> newestFirst) {
    List<Outcome> open = Lists.filter(newestFirst, outcome -> outcome.state().isOpen());
    Optional<Outcome> blocked =
        open.stream()
            .filter(outcome -> outcome.state() == DeliveryState.BLOCKED)
            .reduce((newer, older) -> older);
    if (blocked.isPresent()) {
      return Standing.blocked(blocked.get(), project);
    }
    if (!open.isEmpty()) {
      Outcome first = open.get(open.size() - 1);
      String count = Plural.of(open.size(), "delivery");
      String step =
          first.state() == DeliveryState.WAITING ? "When it has come, run: weir run" : RUN;
      return Standing.waiting(
          count + " not published yet, from " + first.path() + " on. " + first.reason(),
          first.state() == DeliveryState.HELD ? CLEAR_BLOCK : step);
    }
    List<String> fresh;
    try {
      fresh = isBrief || source == null ? List.of() : newFiles(contract.table(), source);
    } catch (WeirException e) {
      if (e.exitCode() != ExitCode.DATA_FAILED) {
        throw e;
      }
      return Standing.waiting(e.finding(), RUN);
    }
    if (!fresh.isEmpty()) {
      return Standing.waiting(
          Plural.of(fresh.size(), "new file") + ", from " + fresh.get(0) + " on.", RUN);
    }
    TableState table = tables.get(contract.table());
    if (lake != null && table != null && table.waiting() > 0) {
      return Standing.waiting(
          WaitingRecords.of(contract, lake.loads().waiting(contract.table()).values()).sentence()
              + ".",
          "When the parents have come, run: weir run");
    }
    if (table == null || staleness == null) {
      String step =
          source == null ? RUN : "Deliver a file at " + source.location() + ", then run: weir run";
      return Standing.waiting("Nothing has been published yet.", step);
    }
    return staleness
        .ofDelivered(contract)
        .map(stale -> new Standing(Condition.STALE, stale.why(), stale.nextStep()))
        .orElse(Standing.PUBLISHED);
  }

  private List<String> newFiles(String table, Source source) {
    Map<String, DeliveryStore.Seen> seen = lake == null ? Map.of() : lake.deliveries().seen(table);
    Predicate<Source.Arrival> isSeen =
        file -> seen.containsKey(file.path()) && file.hasVersion(seen.get(file.path()).version());
    return source.arrivals(project.settings()).stream()
        .filter(isSeen.negate())
        .map(Source.Arrival::path)
        .toList();
  }

  private void addProduct(Contract product) {
    List<Outcome> builds =
        lake == null ? List.of() : lake.history().builds(product.table(), isBrief ? 1 : RECENT);

    List<String> inputs = dependencies.inputs(product.table());
    List<String> stuck =
        Lists.filter(inputs, input -> isStuck(requireNonNull(statuses.get(input))));
    List<String> absent = Lists.filter(inputs, input -> !tables.containsKey(input));
    Outcome hold = holds.get(product.table());
    boolean waitsAgain = hold != null && hold.state() == DeliveryState.WAITING;
    boolean isBlocked =
        !waitsAgain
            && !builds.isEmpty()
            && builds.get(0).state() == DeliveryState.BLOCKED
            && !builds.get(0).failed(Verdict.DAMAGED)
            && staleness != null
            && staleness.isDue(product);
    // A failed build is history once a later one has come, or none is needed any longer.
    List<Outcome> outcomes = new ArrayList<>(builds);
    outcomes
        .subList(isBlocked ? 1 : 0, builds.size())
        .removeIf(build -> build.state() == DeliveryState.BLOCKED);
    Standing standing;
    if (isBlocked) {
      standing = Standing.blocked(builds.get(0), project);
    } else if (!stuck.isEmpty()) {
      standing = Standing.waiting("It waits for " + Names.list(stuck) + ".", CLEAR_BLOCK);
      outcomes.add(
          0,
          Outcome.ofTable(product.table(), DeliveryState.HELD, standing.reason(), null, clock()));
    } else if (!absent.isEmpty()) {
      standing = Standing.waiting("It waits for the first rows of " + Names.list(absent) + ".", "");
    } else {
      standing = built(product);
    }
    add(product, standing, outcomes);
  }

  /** Returns the standing of a product whose inputs are all published. */
  private Standing built(Contract product) {
    if (staleness == null) {
      return new Standing(Condition.STALE, Staleness.UNBUILT, RUN);
    }
    Optional<String> stale = staleness.ofProduct(product);
    LakeView view = staleness.view();
    InputAlignment alignment =
        InputAlignment.of(product.table(), view, this::state, view.published());
    TableState lagging = alignment.lagging();
    String since =
        lagging == null
            ? ""
            : " %s last changed at %s."
                .formatted(lagging.name(), view.lake().history().publishedAt(lagging.release()));
    if (alignment.obstacle() != null && stale.isPresent()) {
      return Standing.waiting(alignment.obstacle() + since, "");
    }
    return stale
        .map(why -> new Standing(Condition.STALE, why, RUN))
        .orElse(new Standing(Condition.PUBLISHED, alignment.sentence() + since, ""));
  }

  private Clock clock() {
    return project.settings().engine().clock();
  }

  private TableState state(String table) {
    return tables.getOrDefault(table, TableState.empty(table, 0, false));
  }

  private static boolean isStuck(TableStatus input) {
    return input.outcomes().stream().anyMatch(Outcome::holdsProducts);
  }

  private void add(Contract contract, Standing standing, List<Outcome> outcomes) {
    TableState table = tables.get(contract.table());
    Watermark watermark = table == null ? null : table.watermark();
    boolean hides =
        watermark != null && disclosure != null && disclosure.hidesWatermark(contract.table());
    statuses.put(
        contract.table(),
        new TableStatus(
            contract.table(),
            contract.description(),
            contract.owner(),
            contract.isProduct(),
            dependencies.inputs(contract.table()),
            standing.condition(),
            standing.reason().strip(),
            standing.nextStep(),
            table == null ? 0 : table.rows(),
            table == null ? 0 : table.quarantined(),
            table == null ? 0 : table.waiting(),
            watermark == null ? null : InputAlignment.shown(watermark, hides),
            table == null ? null : table.release(),
            disclosure == null ? outcomes : Lists.map(outcomes, disclosure::ofKept)));
  }
}
