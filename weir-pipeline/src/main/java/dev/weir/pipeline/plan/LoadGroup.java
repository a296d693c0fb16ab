package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The plan for tables that checks or manifests link. A delivery that is blocked or waits holds the
 * later deliveries of its own table, and those of the other tables from the same drop on. So no
 * reader sees orders without their lines.
 *
 * @param tables the plan of each table, with parents first
 * @param ready the deliveries to load, in order
 * @param stopped the outcomes of those that are blocked, wait or are held
 */
public record LoadGroup(
    List<TablePlan> tables, List<Delivery> ready, List<Outcome> stopped, Drops drops, Clock clock) {
  public LoadGroup {
    tables = List.copyOf(tables);
    ready = List.copyOf(ready);
    stopped = List.copyOf(stopped);
  }

  static LoadGroup of(List<TablePlan> tables, Drops drops, Clock clock) {
    Map<Long, NotReady> notReady = new HashMap<>();
    tables.forEach(table -> notReady.putAll(table.notReady()));
    List<Delivery> all = tables.stream().flatMap(table -> table.deliveries().stream()).toList();
    LoadGroup group = new LoadGroup(tables, all, List.of(), drops, clock);
    // Blocks come first, so that none hides behind a file that is merely late.
    for (DeliveryState state : List.of(DeliveryState.BLOCKED, DeliveryState.WAITING)) {
      for (Delivery delivery : all) {
        NotReady why = notReady.get(delivery.id());
        if (why != null && why.state() == state) {
          group = group.stopping(delivery, why);
        }
      }
    }
    for (Delivery torn = group.torn(group.ready); torn != null; torn = group.torn(group.ready)) {
      group =
          group.stopping(torn, new NotReady("It waits for the other files of its manifest.", null));
    }
    return group;
  }

  /** Stops a delivery for its own reason, even if it is already held for another delivery. */
  private LoadGroup stopping(Delivery delivery, NotReady why) {
    Outcome own = why.outcomeOf(delivery, clock);
    UnaryOperator<Outcome> replace =
        held -> Objects.equals(held.delivery(), delivery.id()) ? own : held;
    return ready.contains(delivery)
        ? holding(delivery, own)
        : with(ready, Lists.map(stopped, replace));
  }

  public List<String> names() {
    return Lists.map(tables, table -> table.contract().table());
  }

  public TablePlan plan(String table) {
    return Lists.find(tables, plan -> plan.contract().table().equals(table)).orElseThrow();
  }

  /** Returns all deliveries that were planned, including those that will not be loaded. */
  public List<Delivery> offered() {
    return tables.stream().flatMap(table -> table.input().deliveries().stream()).toList();
  }

  public List<Delivery> ready(String table) {
    return Lists.filter(ready, delivery -> delivery.table().equals(table));
  }

  /**
   * Returns a plan in which a delivery is stopped with this outcome, and holds all that depend on
   * it.
   */
  public LoadGroup holding(Delivery blocked, Outcome outcome) {
    boolean waits = outcome.state() == DeliveryState.WAITING;
    List<Outcome> outcomes = new ArrayList<>(stopped);
    outcomes.add(outcome);
    Set<Delivery> free = Set.copyOf(before(blocked));
    for (Delivery other : ready) {
      if (!free.contains(other) && !other.equals(blocked)) {
        String reason =
            (other.table().equals(blocked.table())
                    ? "It waits for "
                    : "It publishes together with " + blocked.table() + " ")
                + blocked
                + (waits ? ", which is not complete." : ", which is " + outcome.state() + ".");
        outcomes.add(
            other.outcome(waits ? DeliveryState.WAITING : DeliveryState.HELD, reason, null, clock));
      }
    }
    return with(Lists.filter(ready, free::contains), outcomes);
  }

  /** Returns a plan that also reports an outcome of a whole table. */
  public LoadGroup reporting(Outcome outcome) {
    return with(ready, Sql.concat(stopped, List.of(outcome)));
  }

  /** Returns a plan that leaves a delivery out, and holds no other for it. */
  public LoadGroup without(Delivery delivery) {
    return with(Lists.filter(ready, other -> !other.equals(delivery)), stopped);
  }

  /** Returns a plan in which a delivery is closed as superseded. */
  public LoadGroup superseding(Delivery delivery, String reason) {
    TablePlan own = plan(delivery.table());
    List<TablePlan> plans = new ArrayList<>(tables);
    plans.set(plans.indexOf(own), own.closing(delivery, DeliveryState.SUPERSEDED, reason));
    return new LoadGroup(plans, without(delivery).ready, stopped, drops, clock);
  }

  /**
   * Returns what can be published without a delivery: all that are known to be of earlier drops.
   */
  public List<Delivery> before(Delivery cut) {
    List<Delivery> free = new ArrayList<>(earlierThan(cut));
    for (Delivery torn = torn(free); torn != null; torn = torn(free)) {
      free.retainAll(Set.copyOf(earlierThan(torn)));
    }
    return free;
  }

  private LoadGroup with(List<Delivery> deliveries, List<Outcome> outcomes) {
    return new LoadGroup(tables, deliveries, outcomes, drops, clock);
  }

  /** Returns the first of these deliveries that would publish without another of its drop. */
  private @Nullable Delivery torn(List<Delivery> deliveries) {
    Set<Delivery> all = Set.copyOf(deliveries);
    Predicate<Delivery> isLeftOut =
        mate -> !all.contains(mate) && !plan(mate.table()).isSettled(mate);
    return Lists.find(deliveries, each -> drops.mates(each).stream().anyMatch(isLeftOut))
        .orElse(null);
  }

  private List<Delivery> earlierThan(Delivery cut) {
    List<Delivery> own = ready(cut.table());
    List<Delivery> earlier = own.subList(0, own.indexOf(cut));
    List<Delivery> all = new ArrayList<>();
    for (String table : names()) {
      all.addAll(table.equals(cut.table()) ? earlier : Drops.before(cut, earlier, ready(table)));
    }
    return all;
  }
}
