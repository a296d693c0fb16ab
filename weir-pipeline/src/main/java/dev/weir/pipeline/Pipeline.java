package dev.weir.pipeline;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.ReadmitResult;
import dev.weir.core.result.RunResult;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.catalog.SensitivityStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.inspect.LakeJournal;
import dev.weir.pipeline.overlay.PlannedRelease;
import dev.weir.pipeline.overlay.PlannedReplay;
import dev.weir.pipeline.overlay.PlannedRun;
import dev.weir.pipeline.overlay.ReplayFinder;
import dev.weir.pipeline.plan.Acceptance;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.RunSelection;
import dev.weir.pipeline.publish.AcceptRequest;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReplayedTables;
import dev.weir.pipeline.readmit.Readmit;
import dev.weir.pipeline.status.DeadlineReader;
import dev.weir.pipeline.status.StatusReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Puts the four steps together: {@link Collector}, {@link Planner}, {@link Evaluator} and {@link
 * Publisher}. Start here to follow a run.
 */
public final class Pipeline {
  private final Lake lake;
  private final Lease lease;
  private final EngineSession session;
  private final DamagedTables damaged;
  private final Publisher publisher;

  private Pipeline(Lake lake, Lease lease, EngineSession session) {
    this.lake = lake;
    this.lease = lease;
    this.session = session;
    this.damaged = new DamagedTables(lake, lease);
    this.publisher = new Publisher(lake, lease, session.progress());
  }

  /** Takes what is new, checks it, builds products, and publishes at most one release. */
  public static RunResult run(Project project, RunListener listener) {
    return run(project, TableSelection.ALL, listener);
  }

  /** Runs the selected tables, with those that they need or must publish with. */
  public static RunResult run(Project project, TableSelection selection, RunListener listener) {
    Progress progress = project.settings().engine().progress();
    try (RunMemory memory = new RunMemory(project)) {
      return run(project, selection, CollectRequest.EVERYTHING, memory, progress, listener);
    }
  }

  /**
   * Makes one of a follower's runs. {@code lockWait} hears of the wait for the lock, and may end it
   * by throwing.
   */
  public static RunResult run(
      Project project,
      TableSelection selection,
      CollectRequest request,
      RunMemory memory,
      Progress lockWait,
      RunListener listener) {
    Function<Pipeline, RunResult> work =
        pipeline -> pipeline.run(project, selection, request, memory, listener);
    return locked(project.settings(), Lake.create(project.settings()), lockWait, work);
  }

  private RunResult run(
      Project project,
      TableSelection selection,
      CollectRequest request,
      RunMemory memory,
      RunListener listener) {
    return run(project, selection, request, List.of(), memory, listener);
  }

  private RunResult run(
      Project project,
      TableSelection selection,
      CollectRequest request,
      List<Acceptance> acceptances,
      RunMemory memory,
      RunListener listener) {
    List<String> notices =
        new ArrayList<>(lease.followsCrash() ? List.of(RunResult.AFTER_CRASH) : List.of());
    // This comes first, so that the lake knows what is sensitive even if the contracts then prove
    // wrong.
    Disclosure disclosure = Disclosure.of(project, lake);
    disclosure.remember(lease).ifPresent(notices::add);
    LakeView view;
    RunResult result;
    try {
      view = LakeView.of(project, lake, session);
      damaged.recheck();
      view.refuseConflicts();
      RunSelection tables = RunSelection.of(selection, view.project(), view.dependencies());
      CollectResult collected = Collector.collect(view, lease, request, tables, memory.topics());
      memory
          .tables()
          .addAll(Lists.filter(project.contracts().keySet(), collected.selection()::has));
      // The clock stops only now, so that no row which has just been taken lies in its future.
      LakeView frozen = view.at(session.now());
      result =
          damaged.retryAround(
              () -> {
                DeliveryReader reader = new DeliveryReader(frozen);
                Planner planner =
                    LakeSnapshotReader.planner(
                        frozen, reader, collected, Set.of(), memory.blocked());
                RunPlan plan =
                    planner.planRun(damaged.blocks(project), notices).accepting(acceptances);
                Candidate candidate =
                    new Evaluator(frozen, reader, memory.blocked(), plan).evaluate();
                return publisher.publish(candidate, frozen.project(), memory.repeats()::isNew);
              });
      if (project.hasDeadlines()) {
        result = result.withNotices(DeadlineReader.afterRun(view, lease));
      }
    } catch (WeirException e) {
      listener.stopped(disclosure.sensitivity().fingerprint());
      throw lease.explain(e);
    }
    listener.report(result, journal(view).after(memory.repeats().news(result)));
    memory.repeats().remember(result);
    damaged.throwNewDamage();
    return result;
  }

  /**
   * Makes a run on an overlay of the lake, and then the replay that changed contracts call for. The
   * lake itself is only read. The reader may query the result until it returns.
   */
  public static <T> T plan(
      Project project, TableSelection selection, Function<PlannedRun, T> reader) {
    return overlaid(project, pipeline -> reader.apply(pipeline.plan(project, selection)));
  }

  private PlannedRun plan(Project project, TableSelection selection) {
    SensitivityMemory remembered = new SensitivityStore(lake.database()).read();
    LakeView before = LakeView.of(project, lake, session);
    RunListener nobody = (result, journal) -> {};
    ReplayFinder replays = new ReplayFinder(before, selection);
    try (RunMemory memory = new RunMemory(project)) {
      PlannedRelease run =
          PlannedRelease.of(
              before, () -> run(project, selection, CollectRequest.EVERYTHING, memory, nobody));
      Optional<PlannedReplay> replay =
          replays.after(run, tables -> rebuild(project, tables, nobody));
      return new PlannedRun(run, replay, remembered);
    }
  }

  /**
   * Publishes blocked deliveries in spite of the failures that their last verdicts show. It is a
   * run of their tables that takes no new files.
   */
  public static RunResult accept(
      Project project, List<String> deliveries, String reason, RunListener listener) {
    Operator operator = AcceptRequest.operator(project.settings(), reason);
    return locked(
        project,
        pipeline ->
            pipeline.accept(
                AcceptRequest.of(project, pipeline.lake, deliveries, operator), listener));
  }

  private RunResult accept(AcceptRequest request, RunListener listener) {
    RunListener explaining =
        new RunListener() {
          @Override
          public void stopped(String secrecy) {
            listener.stopped(secrecy);
          }

          @Override
          public void report(RunResult run, Journal journal) {
            listener.report(request.explained(run), journal);
          }
        };
    try (RunMemory memory = new RunMemory(request.project())) {
      return request.explained(
          run(
              request.project(),
              request.tables(),
              CollectRequest.NOTHING,
              request.acceptances(),
              memory,
              explaining));
    }
  }

  /** Rebuilds tables from their kept deliveries under today's contracts. It collects nothing. */
  public static RunResult replay(Project project, Set<String> tables, RunListener listener) {
    tables.forEach(project::require);
    return locked(project, pipeline -> pipeline.rebuild(project, tables, listener));
  }

  /** Judges the deliveries as a replay would, on an overlay of the lake. */
  public static RunResult dryRunReplay(Project project, Set<String> tables, RunListener listener) {
    tables.forEach(project::require);
    return overlaid(
        project, pipeline -> pipeline.rebuild(project, tables, candidate -> false, listener));
  }

  private RunResult rebuild(Project project, Set<String> tables, RunListener listener) {
    return rebuild(project, tables, candidate -> !candidate.isAbandoned(), listener);
  }

  private RunResult rebuild(
      Project project, Set<String> tables, Predicate<Candidate> isToPublish, RunListener listener) {
    damaged.recheck();
    ReplayedTables rebuilds = ReplayedTables.of(project, tables, lake, session);
    LakeView view = LakeView.of(project, lake, session).at(session.now());
    view.refuseConflicts();
    CollectResult found = Collector.lastFound(project, lake);
    RunResult result =
        damaged.retryAround(
            () -> {
              DeliveryReader reader = new DeliveryReader(view);
              BlockedTableCache cache = new BlockedTableCache(lake.clock());
              Planner planner =
                  LakeSnapshotReader.planner(view, reader, found, rebuilds.tables(), cache);
              RunPlan plan = planner.planReplay(rebuilds.tables(), rebuilds.notices());
              Candidate candidate = new Evaluator(view, reader, cache, plan).evaluate();
              return isToPublish.test(candidate)
                  ? publisher.publish(candidate, view.project(), outcome -> true)
                  : publisher.preview(candidate, view.project());
            });
    damaged.afterRepair();
    listener.report(result, journal(view).after(result));
    return result;
  }

  /** Judges quarantined records again, as they are or as a file corrects them. */
  public static ReadmitResult readmit(
      Project project, Readmit.Request request, BiConsumer<ReadmitResult, Journal> listener) {
    request.verify(project);
    return locked(project, pipeline -> pipeline.judgeAgain(project, request, listener));
  }

  private ReadmitResult judgeAgain(
      Project project, Readmit.Request request, BiConsumer<ReadmitResult, Journal> listener) {
    damaged.recheck();
    LakeView view = LakeView.of(project, lake, session).at(session.now());
    view.refuseConflicts();
    ReadmitResult result = damaged.retryAround(new Readmit(view, publisher, request)::execute);
    listener.accept(result, journal(view).after(result.run()));
    damaged.throwNewDamage();
    return result;
  }

  /** Locks a lake for reports, and first hides whatever has become sensitive since the last run. */
  public static void readJournal(Project project, Consumer<Journal> reader) {
    var unused = locked(project, pipeline -> pipeline.report(project, reader));
  }

  private Journal report(Project project, Consumer<Journal> reader) {
    Journal journal = journal(LakeView.of(project, lake, session));
    var unused = Disclosure.of(project, lake).remember(lease);
    damaged.search();
    reader.accept(journal);
    damaged.stop();
    lake.damage().requireNone();
    return journal;
  }

  private LakeJournal journal(LakeView view) {
    Supplier<ProjectStatus> status = () -> StatusReader.brief(view);
    return new LakeJournal(
        view.project(), view.dependencies(), lake, lease, view.session(), status);
  }

  private static <T> T locked(Project project, Function<Pipeline, T> work) {
    Settings settings = project.settings();
    return locked(settings, Lake.require(settings), settings.engine().progress(), work);
  }

  private static <T> T locked(
      Settings settings, Lake lake, Progress lockWait, Function<Pipeline, T> work) {
    try (lake;
        Lease lease = lake.lock(lockWait);
        EngineSession session = settings.engine().open(lake::scratch)) {
      return work.apply(new Pipeline(lake, lease, session));
    }
  }

  private static <T> T overlaid(Project project, Function<Pipeline, T> work) {
    try (LakeOverlay overlay = LakeOverlay.of(project.settings());
        EngineSession session = project.settings().engine().open(overlay.lake()::scratch)) {
      return work.apply(new Pipeline(overlay.lake(), overlay.lease(), session));
    }
  }
}
