package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.NaturalOrder;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Origin;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Knows which deliveries belong together. Files that one manifest lists, or tables that one
 * database snapshot holds, form a <em>drop</em>, which publishes whole or not at all.
 */
public final class Drops {
  private final Map<Delivery, ManifestStore.Kept> manifests = new HashMap<>();
  private final Map<String, List<Delivery>> byPath = new HashMap<>();
  private final Set<List<String>> copies = new HashSet<>();
  private final Map<Delivery, List<Delivery>> fed = new HashMap<>();
  private final List<Set<String>> feeds = new ArrayList<>();
  private final TableDependencies dependencies;

  public Drops(Project project, TableDependencies dependencies, LakeSnapshot lake) {
    this.dependencies = dependencies;
    List<Delivery> open = lake.open();
    for (Delivery delivery : open) {
      // What a rollback undid comes back table by table, as the user chooses.
      if (project.contracts().containsKey(delivery.table()) && !delivery.isUndone()) {
        Optional.ofNullable(lake.manifests().get(delivery.id()))
            .ifPresent(listing -> add(delivery, listing.manifest()));
      }
    }
    for (List<Contract> group : feedGroups(project)) {
      Set<String> tables = group.stream().map(Contract::table).collect(Collectors.toSet());
      feeds.add(tables);
      // A table that this snapshot left unchanged still has its rows from an earlier one, so no
      // table goes ahead alone.
      List<Delivery> drop = Lists.filter(open, delivery -> tables.contains(delivery.table()));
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

  /** Returns the deliveries that must publish together with one. */
  List<Delivery> mates(Delivery delivery) {
    ManifestStore.Kept own = manifests.get(delivery);
    if (own == null) {
      return fed.getOrDefault(delivery, List.of());
    }
    return Lists.filter(
        requireNonNull(byPath.get(own.path())),
        other -> !other.equals(delivery) && isSameDrop(delivery, other));
  }

  /** One path may be used again and again, and then the manifests' bytes tell the drops apart. */
  private boolean isSameDrop(Delivery one, Delivery other) {
    String first = requireNonNull(manifests.get(one)).sha256();
    String second = requireNonNull(manifests.get(other)).sha256();
    return first.equals(second)
        || !(copies.contains(List.of(one.table(), second))
            || copies.contains(List.of(other.table(), first)));
  }

  /**
   * Returns the delivered tables, in groups that checks, manifests or feeds link, with parents
   * first.
   */
  List<List<Contract>> groups() {
    List<List<Contract>> groups = new ArrayList<>(dependencies.linkedSources());
    List<Set<String>> together = new ArrayList<>(feeds);
    for (List<Delivery> drop : byPath.values()) {
      together.add(drop.stream().map(Delivery::table).collect(Collectors.toSet()));
    }
    for (Set<String> tables : together) {
      List<List<Contract>> joined =
          Lists.filter(
              groups, group -> group.stream().map(Contract::table).anyMatch(tables::contains));
      if (joined.size() > 1) {
        groups.set(groups.indexOf(joined.get(0)), joined.stream().flatMap(List::stream).toList());
        groups.removeAll(joined);
      }
    }
    return groups;
  }

  /** Returns a delivered table with all that are linked to it. */
  public List<Contract> groupOf(String table) {
    return Lists.find(groups(), group -> Lists.map(group, Contract::table).contains(table))
        .orElseThrow();
  }

  /** Returns the tables of each group of feeds, which are read in one snapshot. */
  public static Collection<List<Contract>> feedGroups(Project project) {
    Map<String, List<Contract>> groups = new TreeMap<>();
    for (var feed : project.origins(Origin::asFeed).entrySet()) {
      Contract contract = project.contract(feed.getKey());
      groups.computeIfAbsent(feed.getValue().group(), unused -> new ArrayList<>()).add(contract);
    }
    return groups.values();
  }

  /**
   * Returns the deliveries of a linked table that came before a cut. The {@code earlier} ones
   * precede it in its own table.
   */
  static List<Delivery> before(Delivery cut, List<Delivery> earlier, List<Delivery> linked) {
    int end = linked.size();
    while (end > 0 && !cameBefore(linked.get(end - 1), cut, earlier)) {
      end--;
    }
    return linked.subList(0, end);
  }

  private static boolean cameBefore(Delivery other, Delivery cut, List<Delivery> earlier) {
    return other.state() == DeliveryState.PUBLISHED
        || earlier.stream().anyMatch(free -> cameTogether(free, other))
        || isOfEarlierDrop(other, cut);
  }

  public static boolean isOfEarlierDrop(Delivery other, Delivery cut) {
    // Names that differ only in their digits, such as two versions, are in the order of their
    // drops.
    boolean isComparable = !cut.batch().isEmpty() && shape(other).equals(shape(cut));
    PathPosition theirs = PathPosition.of(other);
    RelativeOrder byDate =
        theirs.isDated() ? theirs.comparedTo(PathPosition.of(cut)) : RelativeOrder.UNRELATED;
    if (byDate == RelativeOrder.EARLIER || byDate == RelativeOrder.LATER) {
      return other.arrival() <= cut.arrival() && byDate == RelativeOrder.EARLIER;
    }
    return (isComparable && byDate != RelativeOrder.UNCLEAR)
        ? other.arrival() <= cut.arrival() && NaturalOrder.compare(other.batch(), cut.batch()) < 0
        : other.arrival() < cut.arrival();
  }

  private static boolean cameTogether(Delivery one, Delivery other) {
    return one.batch().equals(other.batch())
        && (!one.batch().isEmpty() || one.arrival() == other.arrival());
  }

  private static String shape(Delivery delivery) {
    return delivery.batch().replaceAll("[0-9]+", "0");
  }
}
