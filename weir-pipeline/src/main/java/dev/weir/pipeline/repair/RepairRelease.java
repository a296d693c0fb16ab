package dev.weir.pipeline.repair;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Operator;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LostFileStore;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.RunScope;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a repair on record, and builds the products that had been waiting for a damaged table. */
public record RepairRelease(
    Publisher publisher, Operator operator, List<String> catalog, FileRepair.Result files) {
  /**
   * Makes a release, unless no file was repaired or given up.
   *
   * @param view null if the project's contracts cannot be read
   * @param stopped the tables that runs had found damaged
   */
  public RunResult publish(@Nullable LakeView view, Set<String> stopped) {
    Lake lake = publisher.lake();
    long next = lake.history().latestRelease() + 1;
    List<Decision> decisions = decisions();
    Runnable entry =
        () ->
            new LostFileStore(lake.database())
                .add(Lists.map(files.lost(), RepairReport.Entry::file), next);
    if (!files.isNews() || next == 1) {
      if (!decisions.isEmpty()) {
        publisher.lease().write(() -> decisions.forEach(lake.decisions()::add));
      }
      return new RunResult(null, next - 1, List.of(), List.of());
    }
    Set<String> behind = view == null ? Set.of() : productsBehind(view, stopped);
    if (view != null && !behind.isEmpty()) {
      Candidate candidate = build(view, behind);
      if (candidate.release() != null) {
        return publisher.publish(
            candidate.deciding(decisions), view.project(), outcome -> true, entry);
      }
    }
    publisher.publishUnchanged(decisions, entry);
    return new RunResult(next, next, List.of(), List.of());
  }

  /** A product whose contract has changed stays as it was published, until a run builds it. */
  private static Set<String> productsBehind(LakeView view, Set<String> stopped) {
    Set<String> behind = new TreeSet<>();
    FingerprintTracker fingerprints = view.fingerprints();
    for (Contract product : view.dependencies().products()) {
      String table = product.table();
      Set<String> inputs = view.dependencies().upstream(table);
      if (view.states().containsKey(table)
          && (stopped.contains(table)
              || !Collections.disjoint(inputs, stopped)
              || !Collections.disjoint(inputs, behind))
          && !fingerprints.isRedefined(product)
          && (!Collections.disjoint(inputs, behind)
              || fingerprints
                  .change(product, fingerprints.published(), view.session().now())
                  .filter(change -> change.cause() == FingerprintTracker.Cause.TABLES)
                  .isPresent())) {
        behind.add(table);
      }
    }
    return behind;
  }

  private static Candidate build(LakeView view, Set<String> products) {
    Set<String> blocked =
        view.lake().deliveries().open().stream()
            .filter(delivery -> delivery.state() == DeliveryState.BLOCKED)
            .map(Delivery::table)
            .collect(Collectors.toSet());
    Set<String> others =
        Set.copyOf(
            Lists.filter(
                Lists.map(view.dependencies().products(), Contract::table),
                table -> !products.contains(table)));
    RunPlan plan =
        new RunPlan(
            List.of(new RunPlan.BuildProducts(), new RunPlan.ReviewTables()),
            new RunScope(products, Set.of(), blocked, others),
            List.of(),
            List.of());
    return new Evaluator(view, new DeliveryReader(view), new BlockedTableCache(view.clock()), plan)
        .evaluate();
  }

  /** Returns a decision for the catalog, and one for each table. */
  private List<Decision> decisions() {
    List<Decision> decisions = new ArrayList<>();
    if (!catalog.isEmpty()) {
      decisions.add(operator.decides(Decision.Kind.REPAIR, null, null, String.join(" ", catalog)));
    }
    Map<String, List<RepairReport.Entry>> byTable =
        new TreeMap<>(
            Lists.groupBy(
                Sql.concat(files.repaired(), files.lost()),
                entry -> entry.tables().isEmpty() ? "" : entry.tables().get(0)));
    byTable.forEach(
        (table, entries) -> {
          List<RepairReport.Entry> lost = Lists.filter(entries, files.lost()::contains);
          List<Long> releases =
              lost.stream()
                  .flatMap(entry -> entry.releases().stream())
                  .distinct()
                  .sorted()
                  .toList();
          String details = "Repaired " + Plural.of(entries.size() - lost.size(), "file") + ".";
          if (!lost.isEmpty()) {
            details +=
                " Gave up on %s, of %s from %s to %s."
                    .formatted(
                        Plural.of(lost.size(), "file"),
                        Plural.of(releases.size(), "release"),
                        releases.get(0),
                        releases.get(releases.size() - 1));
          }
          decisions.add(
              operator.decides(
                  Decision.Kind.REPAIR, table.isEmpty() ? null : table, null, details));
        });
    return decisions;
  }
}
