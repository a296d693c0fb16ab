package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.contract.Contract;
import dev.weir.core.project.TableDependencies;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.collect.FeedCollector;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which open deliveries share a manifest or a group of feeds, and so publish together or not at
 * all.
 */
public final class Drops {
  private final Map<Delivery, ManifestStore.Kept> manifests = new HashMap<>();
  private final Map<String, List<Delivery>> byPath = new HashMap<>();
  private final Set<List<String>> copies = new HashSet<>();
  private final Map<Delivery, List<Delivery>> fed = new HashMap<>();
  private final List<Set<String>> feeds = new ArrayList<>();
  private final TableDependencies dependencies;

  public Drops(LakeView run) {
    this.dependencies = run.dependencies();
    List<Delivery> open = run.lake().deliveries().open();
    for (Delivery delivery : open) {
      // What a rollback undid comes back table by table, as the user chooses.
      if (run.project().contracts().containsKey(delivery.table()) && !delivery.isUndone()) {
        run.lake().manifests().of(delivery).ifPresent(listing -> add(delivery, listing.manifest()));
      }
    }
    for (List<Contract> group : FeedCollector.groups(run.project())) {
      Set<String> tables = group.stream().map(Contract::table).collect(Collectors.toSet());
      feeds.add(tables);
      // A table that a snapshot left unchanged stands on an earlier one, so none goes ahead alone.
      List<Delivery> drop =
          open.stream().filter(delivery -> tables.contains(delivery.table())).toList();
      drop.stream()
          .filter(delivery -> !delivery.isUndone())
          .forEach(delivery -> fed.put(delivery, drop));
    }
  }

  private void add(Delivery delivery, ManifestStore.Kept manifest) {
    manifests.put(delivery, manifest);
    byPath.computeIfAbsent(manifest.path(), unused -> new ArrayList<>()).add(delivery);
    copies.add(List.of(delivery.table(), manifest.sha256()));
  }

  /** Those that must publish with a delivery. */
  public List<Delivery> mates(Delivery delivery) {
    ManifestStore.Kept own = manifests.get(delivery);
    if (own == null) {
      return fed.getOrDefault(delivery, List.of());
    }
    return requireNonNull(byPath.get(own.path())).stream()
        .filter(other -> !other.equals(delivery) && isSameDrop(delivery, other))
        .toList();
  }

  /** One path may serve night after night, and then the manifests' bytes tell the drops apart. */
  private boolean isSameDrop(Delivery one, Delivery other) {
    String first = requireNonNull(manifests.get(one)).sha256();
    String second = requireNonNull(manifests.get(other)).sha256();
    return first.equals(second)
        || !(copies.contains(List.of(one.table(), second))
            || copies.contains(List.of(other.table(), first)));
  }

  /** The delivered tables, in groups that checks, manifests or feeds link, with parents first. */
  public List<List<Contract>> groups() {
    List<List<Contract>> groups = new ArrayList<>(dependencies.linkedSources());
    List<Set<String>> together = new ArrayList<>(feeds);
    byPath
        .values()
        .forEach(
            drop -> together.add(drop.stream().map(Delivery::table).collect(Collectors.toSet())));
    for (Set<String> tables : together) {
      List<List<Contract>> joined =
          groups.stream()
              .filter(group -> group.stream().map(Contract::table).anyMatch(tables::contains))
              .toList();
      if (joined.size() > 1) {
        groups.set(groups.indexOf(joined.get(0)), joined.stream().flatMap(List::stream).toList());
        groups.removeAll(joined);
      }
    }
    return groups;
  }
}
