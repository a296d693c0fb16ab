package dev.weir.pipeline.status;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.contract.Contract;
import dev.weir.core.due.Schedule;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.LateAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.Deadline;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.damage.TableDamage;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.product.InputAlignment;
import dev.weir.pipeline.plan.TablesWithoutContract;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out where each table stands, without taking the lock. */
public final class StatusReader {
  static final int RECENT = 10;

  private final Project project;
  private final TableDependencies dependencies;
  private final @Nullable LakeView view;
  private final @Nullable Disclosure disclosure;
  private final @Nullable DeadlineReader deadlines;
  private final boolean isBrief;
  private final Map<String, TableDamage> damage;
  private final Map<String, TableStatus> statuses = new TreeMap<>();

  /** For each table, the late ones that its rows come from. */
  private final Map<String, List<String>> lateSources = new HashMap<>();

  private StatusReader(
      Project project,
      TableDependencies dependencies,
      @Nullable LakeView view,
      boolean isBrief,
      Map<String, TableDamage> damage) {
    this.isBrief = isBrief;
    this.project = view == null ? project : view.project();
    this.disclosure = view == null ? null : Disclosure.of(project, view.lake());
    this.dependencies = dependencies;
    this.view = view == null ? null : view.at(view.session().now());
    this.deadlines = view != null && project.hasDeadlines() ? new DeadlineReader(view) : null;
    this.damage = damage;
  }

  public static ProjectStatus of(Project project) {
    return of(project, DamagedTables::find);
  }

  /** A sensor's answer starts other jobs, so it also asks a bucket whether the files are there. */
  public static ProjectStatus forSensor(Project project) {
    return of(project, DamagedTables::findAnywhere);
  }

  private static ProjectStatus of(
      Project project, Function<Lake, Map<String, TableDamage>> damage) {
    try (EngineSession session = project.settings().engine().open(Scratch::temporary);
        Lake lake = Lake.open(project.settings()).orElse(null)) {
      LakeView view = lake == null ? null : LakeView.of(project, lake, session);
      TableDependencies dependencies =
          view == null ? TableDependencies.of(project, session.engine()) : view.dependencies();
      return new StatusReader(
              project, dependencies, view, false, lake == null ? Map.of() : damage.apply(lake))
          .read();
    }
  }

  /**
   * Returns the status for a run's reports. It has only the last closed delivery of each table,
   * without its verdict. It looks for new files only where a table would be late without them.
   */
  public static ProjectStatus brief(LakeView view) {
    return new StatusReader(
            view.project(), view.dependencies(), view.reread(), true, view.lake().damage().all())
        .read();
  }

  private ProjectStatus read() {
    project.contracts().values().stream()
        .filter(contract -> !contract.isProduct())
        .forEach(this::addDelivered);
    dependencies.products().forEach(this::addProduct);
    // Reports have a page for each contract, and none for these.
    if (!isBrief && view != null) {
      TablesWithoutContract.of(project, view.states().values(), view.lake().deliveries().open())
          .forEach(table -> statuses.put(table.table(), table));
    }
    return new ProjectStatus(
        String.valueOf(project.settings().root().getFileName()),
        List.copyOf(statuses.values()),
        view == null ? List.of() : view.lake().history().releases(RECENT));
  }

  private void addDelivered(Contract contract) {
    if (view == null) {
      add(contract, DeliveredStanding.withoutLake(project, contract), null);
      return;
    }
    DeliveredStanding reader =
        new DeliveredStanding(new Staleness(view, !isBrief), contract, isBrief);
    Standing standing = ofDamage(contract, reader::deliveries).orElseGet(reader::read);
    Schedule schedule = contract.due();
    Deadline due = schedule == null || deadlines == null ? null : deadlines.of(contract, schedule);
    if (due != null && due.late()) {
      standing = standing.late(due.sentence(), LateAdvice.of(contract, project));
      lateSources.put(contract.table(), List.of(contract.table()));
    }
    add(contract, standing, due);
  }

  private void addProduct(Contract product) {
    List<TableStatus> inputs = Lists.map(dependencies.inputs(product.table()), this::statusOf);
    LakeView lake = view;
    Standing standing =
        ofDamage(product, List::of)
            .orElseGet(
                () ->
                    lake == null
                        ? ProductStanding.withoutLake(project, product, inputs)
                        : new ProductStanding(
                                new Staleness(lake, !isBrief), product, inputs, isBrief)
                            .read());
    List<String> late =
        inputs.stream()
            .flatMap(input -> lateSources.getOrDefault(input.table(), List.of()).stream())
            .distinct()
            .toList();
    lateSources.put(product.table(), late);
    add(
        product,
        late.isEmpty()
            ? standing
            : standing.noting(ProductStanding.builtFrom(late, Condition.LATE)),
        null);
  }

  private TableStatus statusOf(String table) {
    return requireNonNull(statuses.get(table));
  }

  private Optional<Standing> ofDamage(Contract contract, Supplier<List<Outcome>> deliveries) {
    return Optional.ofNullable(damage.get(contract.table()))
        .map(found -> DamagedTables.outcome(found, clock()))
        .map(
            block ->
                Standing.blocked(block, project, Sql.concat(List.of(block), deliveries.get())));
  }

  private Clock clock() {
    return project.settings().engine().clock();
  }

  private void add(Contract contract, Standing standing, @Nullable Deadline due) {
    TableState table = view == null ? null : view.states().get(contract.table());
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
            project
                .settings()
                .invocation()
                .address(standing.withWaivers(contract.asOf(clock().instant())).reason().strip()),
            standing.advice(),
            table == null ? 0 : table.rows(),
            table == null ? 0 : table.quarantined(),
            table == null ? 0 : table.waiting(),
            watermark == null ? null : InputAlignment.shown(watermark, hides),
            table == null ? null : table.release(),
            due,
            disclosure == null
                ? standing.outcomes()
                : Lists.map(standing.outcomes(), disclosure::ofKept)));
  }
}
