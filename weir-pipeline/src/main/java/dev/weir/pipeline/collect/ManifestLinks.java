package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.origin.Source;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.plan.RunSelection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds the tables that manifests tie together, so that a run of some tables splits no drop. */
record ManifestLinks(CollectContext context, ManifestFiles files, RunSelection selection) {
  List<RunSelection.Link> find() {
    Map<String, Set<String>> tables = new TreeMap<>();
    Function<String, Set<String>> at =
        path -> tables.computeIfAbsent(path, unused -> new TreeSet<>());
    Set<ManifestStore.Kept> manifests = new HashSet<>();
    for (Delivery delivery : context.openFiles()) {
      Optional<ManifestStore.Kept> recorded =
          context.lake().manifests().of(delivery).map(ManifestStore.Listing::manifest);
      recorded.ifPresent(manifests::add);
      recorded.ifPresent(kept -> at.apply(kept.path()).add(delivery.table()));
      awaitedBy(delivery).forEach(path -> at.apply(path).add(delivery.table()));
    }
    manifests.addAll(files.found());
    manifests.forEach(kept -> at.apply(kept.path()).addAll(files.tablesOf(kept)));
    // Many manifests tie the same tables, and the first of them is reason enough.
    Set<Set<String>> tied = new HashSet<>();
    List<RunSelection.Link> links = new ArrayList<>();
    tables.forEach(
        (path, together) -> {
          if (tied.add(together)) {
            links.addAll(
                RunSelection.between(together, "it shares the manifest " + path + " with "));
          }
        });
    return links;
  }

  /** Returns a delivery's own manifest, and those in its folder that may yet come to list it. */
  private List<String> awaitedBy(Delivery delivery) {
    Source source = context.view().source(delivery.table());
    List<String> paths = new ArrayList<>(files.pathFor(delivery, source).stream().toList());
    if (selection.has(delivery.table())) {
      // This also adds its own manifest to those that have been found.
      paths.forEach(own -> listsNothing(delivery, own));
      paths.addAll(
          Lists.filter(files.pathsBeside(delivery, source), path -> listsNothing(delivery, path)));
    }
    return paths;
  }

  private boolean listsNothing(Delivery delivery, String manifest) {
    try {
      return files.paths(files.current(delivery.table(), manifest)).isEmpty();
    } catch (WeirException reportedWithTheDelivery) {
      return true;
    }
  }
}
