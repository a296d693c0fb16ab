package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.RunSelection;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The collect step. It keeps a raw copy of whatever is new at each table's source, and enters it in
 * the catalog as a delivery. A source that cannot be read stops only its own table.
 */
public final class Collector {
  private Collector() {}

  public static CollectResult collect(
      LakeView view,
      Lease lease,
      CollectRequest request,
      RunSelection selected,
      TopicConnections topics) {
    DeliveryStore deliveries = view.lake().deliveries();
    Map<String, Outcome> stalls = new TreeMap<>();
    CollectContext context =
        new CollectContext(
            view,
            lease,
            request,
            deliveries.nextArrival(
                table -> selected.has(table) && view.project().contracts().containsKey(table)),
            stalls,
            new HashMap<>(),
            new ArrayList<>());
    ManifestFiles manifests = new ManifestFiles(context);
    RunSelection selection = take(context, selected, manifests, topics);
    for (String table : view.project().contracts().keySet()) {
      if (!selection.has(table) || !request.reads().test(table)) {
        deliveries.stall(table).ifPresent(stall -> stalls.put(table, stall));
      } else if (stalls.containsKey(table) || deliveries.stall(table).isPresent()) {
        lease.writeDeferred(() -> deliveries.setStall(table, stalls.get(table)));
      }
    }
    Map<Long, NotReady> notReady = new ManifestMatcher(context, manifests, selection).apply();
    notReady.putAll(context.unfinished());
    deliveries.open().stream()
        .filter(Delivery::isUndone)
        .forEach(undone -> notReady.put(undone.id(), NotReady.UNDONE));
    return new CollectResult(context.arrival(), notReady, stalls, context.notices(), selection);
  }

  /** Takes what is new for the selected tables, and then for those that their manifests bring. */
  private static RunSelection take(
      CollectContext context,
      RunSelection selected,
      ManifestFiles manifests,
      TopicConnections topics) {
    FileCollector files = new FileCollector(context);
    RunSelection selection = selected;
    Predicate<String> isAdded = selected::has;
    while (true) {
      Predicate<String> reads = isAdded.and(context.request().reads());
      files.forEachSource(reads, files::collect);
      new FeedCollector(context).collect(reads);
      new TopicCollector(context, topics).collect(reads);
      manifests.announceFor(selection);
      files.forEachSource(reads, manifests::discover);
      manifests.discoverNearby();
      RunSelection before = selection;
      if (!before.leftOut().isEmpty()) {
        selection =
            before.with(new ManifestLinks(context, manifests, before).find(), changing(context));
      }
      if (selection.leftOut().equals(before.leftOut())) {
        return selection;
      }
      isAdded = Predicate.not(before::has).and(selection::has);
    }
  }

  /** Returns the tables that may change. More may come to a source that is not read to its end. */
  private static Set<String> changing(CollectContext context) {
    if (!context.request().waitsForSources()) {
      return context.project().contracts().keySet();
    }
    Set<String> tables = new HashSet<>(Lists.map(context.deliveries().open(), Delivery::table));
    context.view().states().values().stream()
        .filter(table -> table.waiting() > 0)
        .forEach(table -> tables.add(table.name()));
    return tables;
  }

  /** Returns what the last run found at the sources, for a command that does not look at them. */
  public static CollectResult lastFound(Project project, Lake lake) {
    Map<String, Outcome> stalls = new TreeMap<>();
    for (String table : project.contracts().keySet()) {
      lake.deliveries().stall(table).ifPresent(stall -> stalls.put(table, stall));
    }
    Map<Long, NotReady> notReady = new HashMap<>();
    for (Delivery delivery : lake.deliveries().open()) {
      boolean needsManifest =
          delivery.isAbsent()
              || project.originOf(delivery.table()).manifestOf(delivery.path()).isPresent();
      if (lake.manifests()
          .of(delivery)
          .map(listing -> !listing.confirmed())
          .orElse(needsManifest)) {
        String unchecked =
            delivery.isFolder()
                ? "It waits for a run to find its folder whole."
                : "It waits for a run to compare it with its manifest.";
        String reason = delivery.reason().isEmpty() ? unchecked : delivery.reason();
        boolean isBlocked = delivery.state() == DeliveryState.BLOCKED;
        Verdict verdict = isBlocked ? lake.history().verdict(delivery).orElse(null) : null;
        notReady.put(
            delivery.id(), new NotReady(verdict == null ? reason : verdict.reason(), verdict));
      }
    }
    return new CollectResult(0, notReady, stalls, List.of());
  }
}
