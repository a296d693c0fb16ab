package dev.weir.pipeline.publish;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.AcceptRule;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.TableViolations;
import dev.weir.pipeline.plan.Acceptance;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What {@code weir accept} is asked to publish, once it is known that it may. */
public record AcceptRequest(
    Project project, String reason, List<Delivery> deliveries, List<Acceptance> acceptances) {

  public static Operator operator(Settings settings, String reason) {
    if (reason.isBlank()) {
      throw WeirException.invalid(
          "The reason is empty. Say why the delivery may be published, for those who read its"
              + " data.");
    }
    return Operator.of(settings, reason);
  }

  /** Refuses the request unless each delivery that it names can be accepted. */
  public static AcceptRequest of(
      Project project, Lake lake, List<String> names, Operator operator) {
    List<Delivery> open = lake.deliveries().open();
    List<Delivery> named =
        names.stream().map(name -> find(name, open, project, lake)).distinct().toList();
    List<Acceptance> acceptances = new ArrayList<>();
    for (Delivery delivery : named) {
      // One that is held now may have been blocked before a linked delivery was.
      Optional<Verdict> verdict =
          lake.history()
              .verdict(delivery)
              .filter(Verdict::blocked)
              .filter(
                  unused ->
                      delivery.state() == DeliveryState.BLOCKED
                          || delivery.state() == DeliveryState.HELD);
      verdict
          .flatMap(seen -> acceptance(delivery, seen, project, operator))
          .ifPresent(acceptances::add);
      if (verdict.isEmpty()
          && named.stream().noneMatch(other -> other.state() == DeliveryState.BLOCKED)) {
        throw WeirException.invalid(
            "Cannot accept %s: it is %s, and has failed no check. %s To see what it waits for: weir"
                + " status",
            delivery,
            delivery.state(),
            delivery.reason().isEmpty() ? "No run has judged it." : delivery.reason());
      }
    }
    return new AcceptRequest(project, operator.reason(), named, acceptances);
  }

  private static Delivery find(String name, List<Delivery> open, Project project, Lake lake) {
    Contract table = project.contracts().get(name);
    if (table == null
        || open.stream()
            .anyMatch(each -> name.equals(each.path()) || name.equals(String.valueOf(each.id())))) {
      return DeliveryNames.find(name, open, project.settings().root());
    }
    if (table.isProduct()) {
      throw WeirException.invalid(
          "%s is a product, so it has no delivery to accept. Correct the data it is built from or,"
              + " to let a check fail for a while, give that check warn_until in %s. Then: weir"
              + " run",
          name, project.fileOf(name));
    }
    List<Delivery> blocked =
        Lists.filter(lake.deliveries().open(name), each -> each.state() == DeliveryState.BLOCKED);
    throw WeirException.invalid(
        "%s is a table. Name a delivery by its number or its path. %s",
        name,
        blocked.isEmpty()
            ? "None of its own is blocked."
            : "Blocked: " + Names.list(blocked) + ".");
  }

  private static Optional<Acceptance> acceptance(
      Delivery delivery, Verdict verdict, Project project, Operator operator) {
    Outcome block = NotReady.blocked(verdict).outcomeOf(delivery, operator.clock());
    Optional<String> obstacle = AcceptRule.obstacle(block, project);
    if (obstacle.isPresent()) {
      throw WeirException.invalid(
          "Cannot accept %s. %s\n%s", delivery, obstacle.get(), BlockAdvice.of(block, project));
    }
    Contract contract = project.contract(delivery.table());
    List<CheckResult> seen = new ArrayList<>();
    List<Acceptance.Failure> failures = new ArrayList<>();
    for (CheckResult result : verdict.blockers()) {
      Optional<Check> check = AcceptRule.checkOf(result, contract);
      // A check that has changed since must pass, or fail where the operator can see it.
      if (check.isPresent() || result.version() == null) {
        seen.add(result);
        failures.add(
            new Acceptance.Failure(
                check.map(Check::fingerprint).orElse(result.check()),
                result.failedRows(),
                check.flatMap(its -> TableViolations.ofValue(its, result)).orElse(null)));
      }
    }
    Decision decision = operator.decides(Decision.Kind.ACCEPT, delivery.table(), delivery.id(), "");
    return Optional.of(
            new Acceptance(
                decision,
                new Acceptance.Terms(verdict.delivered(), failures),
                new Verdict(
                    verdict.delivered(), verdict.accepted(), verdict.rejected(), List.of(), seen)))
        .filter(unused -> !seen.isEmpty());
  }

  /** Returns the tables that the deliveries may hold, with all that is built from those. */
  public TableSelection tables(LakeView view) {
    Drops drops = LakeSnapshotReader.drops(view);
    List<String> tables =
        deliveries.stream()
            .flatMap(delivery -> drops.groupOf(project.require(delivery.table()).table()).stream())
            .filter(linked -> !view.lake().deliveries().open(linked.table()).isEmpty())
            .map(linked -> linked.table() + "+")
            .toList();
    return TableSelection.parse(tables, project);
  }

  /** Adds which deliveries have not been published, and how to go on with them. */
  public RunResult explained(RunResult run) {
    return run.withNotices(notices(run.outcomes()));
  }

  private List<String> notices(List<Outcome> outcomes) {
    Set<Long> open = new TreeSet<>();
    Set<Long> together = new TreeSet<>();
    boolean areAcceptable = true;
    boolean isHeld =
        outcomes.stream()
            .anyMatch(outcome -> outcome.state() == DeliveryState.HELD && isNamed(outcome));
    for (Outcome outcome : outcomes) {
      Long id = outcome.delivery();
      if (id != null && outcome.state().isOpen() && isNamed(outcome)) {
        open.add(id);
      }
      if (outcome.state() == DeliveryState.BLOCKED && id != null && (isHeld || open.contains(id))) {
        together.add(id);
        areAcceptable &= AcceptRule.obstacle(outcome, project).isEmpty();
      }
    }
    if (open.isEmpty()) {
      return List.of();
    }
    String notice =
        "Nothing is accepted of "
            + (open.size() == 1 ? "delivery " : "deliveries ")
            + Names.list(open)
            + ", which did not publish.";
    if (!areAcceptable || together.isEmpty()) {
      return List.of(notice + " Clear what holds it, and then accept it again.");
    }
    together.addAll(open);
    List<Object> command = new ArrayList<>(List.of("accept"));
    command.addAll(together);
    command.addAll(List.of("--reason", reason));
    return List.of(
        notice
            + " To accept the failures above as well: "
            + Invocation.PLAIN.line(command.toArray()));
  }

  private boolean isNamed(Outcome outcome) {
    return deliveries.stream().anyMatch(each -> Objects.equals(each.id(), outcome.delivery()));
  }
}
