package dev.weir.pipeline.status;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Source;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.TableStatus.Condition;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.collect.SeenFiles;
import dev.weir.pipeline.evaluate.delivery.WaitingRecords;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Works out where a delivered table of a lake stands, apart from its deadline.
 *
 * @param isBrief see {@link StatusReader#brief}
 */
record DeliveredStanding(Staleness staleness, Contract contract, boolean isBrief) {
  /** Returns the standing of a table whose project has no lake yet. */
  static Standing withoutLake(Project project, Contract contract) {
    return ofSource(project, contract, offered -> offered, List.of())
        .orElseGet(() -> unpublished(project, contract, List.of()));
  }

  Standing read() {
    LakeView view = staleness.view();
    Lake lake = view.lake();
    String table = contract.table();
    List<Outcome> outcomes =
        Stream.of(
                Stream.ofNullable(view.holds().get(table)),
                lake.deliveries().stall(table).stream(),
                deliveries().stream())
            .flatMap(each -> each)
            .toList();
    return ofOpen(outcomes)
        .or(
            () ->
                isBrief
                    ? Optional.empty()
                    : ofSource(
                        view.project(),
                        contract,
                        offered -> new SeenFiles(lake, table).news(offered),
                        outcomes))
        .orElseGet(() -> ofPublished(outcomes));
  }

  /** Returns the open deliveries and the latest others, the newest first. */
  List<Outcome> deliveries() {
    Lake lake = staleness.view().lake();
    List<Outcome> outcomes = new ArrayList<>();
    for (Delivery delivery :
        lake.deliveries().recent(contract.table(), isBrief ? 1 : StatusReader.RECENT)) {
      DeliveryState state = delivery.state();
      boolean hasVerdict = state.isOpen() ? state == DeliveryState.BLOCKED : !isBrief;
      outcomes.add(
          delivery.currentOutcome(
              hasVerdict ? lake.history().verdict(delivery).orElse(null) : null));
    }
    return outcomes;
  }

  private Optional<Standing> ofOpen(List<Outcome> newestFirst) {
    List<Outcome> open = Lists.filter(newestFirst, outcome -> outcome.state().isOpen());
    Optional<Outcome> blocked =
        open.stream()
            .filter(outcome -> outcome.state() == DeliveryState.BLOCKED)
            .reduce((newer, older) -> older);
    if (blocked.isPresent() || open.isEmpty()) {
      return blocked.map(block -> Standing.blocked(block, staleness.view().project(), newestFirst));
    }
    Outcome first = open.get(open.size() - 1);
    String count = Plural.of(open.size(), "delivery");
    String step = first.state() == DeliveryState.WAITING ? "When it has come, run" : Standing.RUN;
    return Optional.of(
        new Standing(
            Condition.WAITING,
            count + " not published yet, from " + first.path() + " on. " + first.reason(),
            Standing.toRun(
                first.state() == DeliveryState.HELD ? Standing.CLEAR_BLOCK : step,
                staleness.view().project()),
            newestFirst));
  }

  /** Looks for new files. Only a run asks a database or a topic what is new. */
  private static Optional<Standing> ofSource(
      Project project,
      Contract contract,
      UnaryOperator<List<Source.Arrival>> news,
      List<Outcome> outcomes) {
    Source source = contract.origin().asSource().orElse(null);
    if (source == null) {
      return Optional.empty();
    }
    try {
      List<Source.Arrival> files = news.apply(source.arrivals(project.settings()));
      return files.stream()
          .findFirst()
          .map(first -> Plural.of(files.size(), "new file") + ", from " + first.path() + " on.")
          .map(
              reason ->
                  new Standing(
                      Condition.WAITING, reason, Standing.toRun(Standing.RUN, project), outcomes));
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.DATA_FAILED) {
        return Optional.of(
            new Standing(
                Condition.WAITING, e.finding(), Standing.toRun(Standing.RUN, project), outcomes));
      }
      if (!(e.getCause() instanceof IOException)) {
        throw e;
      }
      String now = Outcome.timestamp(project.settings().engine().clock());
      Outcome block =
          NotReady.blocked(Gate.stopped(e)).stall(contract.table(), source.location(), now);
      return Optional.of(Standing.blocked(block, project, Sql.concat(List.of(block), outcomes)));
    }
  }

  private Standing ofPublished(List<Outcome> outcomes) {
    LakeView view = staleness.view();
    TableState table = view.states().get(contract.table());
    if (table == null) {
      return unpublished(view.project(), contract, outcomes);
    }
    if (table.waiting() > 0) {
      WaitingRecords waiting =
          WaitingRecords.of(contract, view.lake().loads().waiting(contract.table()).values());
      return new Standing(
          Condition.WAITING,
          waiting.sentence() + ".",
          Standing.toRun("When the parents have come, run", view.project()),
          outcomes);
    }
    return staleness
        .ofDelivered(contract)
        .map(stale -> new Standing(Condition.STALE, stale.why(), stale.advice(), outcomes))
        .orElse(new Standing(Condition.PUBLISHED, "", Advice.NONE, outcomes));
  }

  private static Standing unpublished(Project project, Contract contract, List<Outcome> outcomes) {
    String step =
        contract
            .origin()
            .asSource()
            .map(source -> "Deliver a file at " + source.location() + ", then run")
            .orElse(Standing.RUN);
    return new Standing(
        Condition.WAITING,
        "Nothing has been published yet.",
        Standing.toRun(step, project),
        outcomes);
  }
}
