package dev.weir.pipeline.status;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.TableStatus.Condition;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.product.InputAlignment;
import dev.weir.pipeline.read.LakeView;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Works out where a product of a lake stands.
 *
 * @param inputs the statuses of the tables that it is built from
 * @param isBrief see {@link StatusReader#brief}
 */
record ProductStanding(
    Staleness staleness, Contract product, List<TableStatus> inputs, boolean isBrief) {
  /** Returns the standing of a product whose project has no lake yet. */
  static Standing withoutLake(Project project, Contract product, List<TableStatus> inputs) {
    return ofInputs(product, inputs, List.of(), project)
        .orElse(
            new Standing(
                Condition.STALE,
                Staleness.UNBUILT,
                Standing.toRun(Standing.RUN, project),
                List.of()));
  }

  Standing read() {
    LakeView view = staleness.view();
    List<Outcome> builds =
        view.lake().history().builds(product.table(), isBrief ? 1 : StatusReader.RECENT);
    // A failed build is history once a later one has come, or none is needed any longer.
    List<Outcome> passed = Lists.filter(builds, build -> build.state() != DeliveryState.BLOCKED);
    if (!builds.isEmpty() && stillBlocks(builds.get(0))) {
      return Standing.blocked(
          builds.get(0), view.project(), Sql.concat(builds.subList(0, 1), passed));
    }
    return ofInputs(product, inputs, passed, view.project()).orElseGet(() -> ofBuilt(passed));
  }

  private boolean stillBlocks(Outcome lastBuild) {
    Outcome hold = staleness.view().holds().get(product.table());
    boolean waitsAgain = hold != null && hold.state() == DeliveryState.WAITING;
    return !waitsAgain
        && lastBuild.state() == DeliveryState.BLOCKED
        && !lastBuild.failed(Verdict.DAMAGED)
        && staleness.isDue(product);
  }

  /** Returns the standing of a product that cannot be built from its inputs as they are. */
  private static Optional<Standing> ofInputs(
      Contract product, List<TableStatus> inputs, List<Outcome> builds, Project project) {
    Clock clock = project.settings().engine().clock();
    List<String> stuck =
        names(inputs, input -> input.outcomes().stream().anyMatch(Outcome::holdsProducts));
    if (!stuck.isEmpty()) {
      String reason = "It waits for " + Names.list(stuck) + ".";
      Outcome held = Outcome.ofTable(product.table(), DeliveryState.HELD, reason, null, clock);
      return Optional.of(
          new Standing(
              Condition.WAITING,
              reason,
              Standing.toRun(Standing.CLEAR_BLOCK, project),
              Sql.concat(List.of(held), builds)));
    }
    List<String> absent = names(inputs, input -> input.release() == null);
    return absent.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Standing(
                Condition.WAITING,
                "It waits for the first rows of " + Names.list(absent) + ".",
                Advice.NONE,
                builds));
  }

  private Standing ofBuilt(List<Outcome> builds) {
    Optional<String> stale = staleness.ofProduct(product);
    LakeView view = staleness.view();
    InputAlignment alignment =
        InputAlignment.of(
            product.table(),
            view,
            table -> view.states().getOrDefault(table, TableState.empty(table, 0, false)),
            view.published());
    TableState lagging = alignment.lagging();
    String since =
        lagging == null
            ? ""
            : " %s last changed at %s."
                .formatted(lagging.name(), view.lake().history().publishedAt(lagging.release()));
    if (alignment.obstacle() != null && stale.isPresent()) {
      return new Standing(Condition.WAITING, alignment.obstacle() + since, Advice.NONE, builds);
    }
    List<String> behind =
        names(inputs, input -> input.product() && input.condition() == Condition.STALE);
    return stale
        .or(
            () ->
                behind.isEmpty()
                    ? Optional.empty()
                    : Optional.of(builtFrom(behind, Condition.STALE)))
        .map(
            why ->
                new Standing(
                    Condition.STALE, why, Standing.toRun(Standing.RUN, view.project()), builds))
        .orElse(
            new Standing(Condition.PUBLISHED, alignment.sentence() + since, Advice.NONE, builds));
  }

  /** Says that a product is built from tables that are in a condition. */
  static String builtFrom(List<String> tables, Condition condition) {
    return "It is built from %s, which %s %s."
        .formatted(Names.list(tables), tables.size() == 1 ? "is" : "are", condition);
  }

  private static List<String> names(List<TableStatus> inputs, Predicate<TableStatus> test) {
    return inputs.stream().filter(test).map(TableStatus::table).toList();
  }
}
