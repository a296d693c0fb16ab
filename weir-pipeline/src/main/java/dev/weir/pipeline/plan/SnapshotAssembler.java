package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.RelativeOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the files of one snapshot under {@code load: replace}, where each would otherwise replace
 * the others. Files of one date, number, manifest or folder of parts are one snapshot, unless a
 * later one is a new version of an earlier one.
 */
record SnapshotAssembler(
    FileRules rules,
    TablePlan plan,
    DeliveryOrder order,
    SnapshotGroups groups,
    SnapshotVersions versions,
    Map<String, List<Delivery>> byPath) {

  void join() {
    Map<List<?>, List<Delivery>> open = new LinkedHashMap<>();
    for (Delivery delivery :
        plan.deliveries().stream()
            .filter(Delivery::awaitsFirstLoad)
            .sorted(order.sorted())
            .toList()) {
      open.computeIfAbsent(groups.snapshot(delivery), unused -> new ArrayList<>()).add(delivery);
    }
    Map<List<?>, Delivery> previous = new HashMap<>();
    for (Delivery delivery : open.isEmpty() ? List.<Delivery>of() : order.all()) {
      if (delivery.state() == DeliveryState.PUBLISHED
          || (delivery.state() == DeliveryState.SKIPPED && !plan.parts(delivery).isEmpty())) {
        previous.put(groups.snapshot(delivery), delivery);
      }
    }
    open.forEach(
        (snapshot, deliveries) -> {
          if (!snapshot.isEmpty() && !waits(snapshot, deliveries) && !joinListed(deliveries)) {
            join(deliveries, previous.get(snapshot));
          }
        });
  }

  /**
   * Joins the files that one manifest lists, including those that have not changed. Tells whether
   * there was such a manifest.
   */
  private boolean joinListed(List<Delivery> open) {
    Delivery last = open.get(open.size() - 1);
    List<String> paths = groups.listed(last);
    if (paths.size() < 2) {
      return false;
    }
    List<Delivery> parts = new ArrayList<>();
    for (String path : paths) {
      Stream<Delivery> earlier =
          atPath(path).stream()
              .filter(
                  file -> isSkippedMate(file, last) || (file.id() < last.id() && !file.isAbsent()));
      // An open file at the path comes last, and so is chosen over any other.
      Stream.concat(earlier, open.stream().filter(file -> file.path().equals(path)))
          .reduce((older, newer) -> newer)
          .filter(file -> !file.equals(last))
          .ifPresent(parts::add);
    }
    Delivery skipped = Lists.find(parts, file -> isSkippedMate(file, last)).orElse(null);
    if (skipped != null) {
      open.forEach(file -> closeAsPartOf(file, skipped));
    } else {
      plan.join(last, parts);
    }
    return true;
  }

  private boolean isSkippedMate(Delivery file, Delivery other) {
    return file.state() == DeliveryState.SKIPPED && groups.shareManifest(file, other);
  }

  private void closeAsPartOf(Delivery file, Delivery skipped) {
    plan.close(file, DeliveryState.SKIPPED, "It is a part of " + skipped + ", which was skipped.");
  }

  /**
   * Makes all files of a snapshot wait while one of them is not complete, and tells whether they
   * wait.
   */
  private boolean waits(List<?> snapshot, List<Delivery> deliveries) {
    Optional<String> unfinished =
        deliveries.stream()
            .filter(delivery -> plan.notReady().containsKey(delivery.id()))
            .map(Delivery::path)
            .findFirst()
            .or(() -> beingWritten(snapshot))
            .or(() -> partToCome(deliveries.get(0)));
    for (Delivery delivery : deliveries) {
      unfinished
          .filter(path -> !delivery.path().equals(path))
          .ifPresent(path -> await(delivery, path + ", which is of the same snapshot"));
    }
    return unfinished.isPresent();
  }

  private Optional<String> partToCome(Delivery file) {
    return order.path(file).part() == null || plan.input().confirmed().contains(file.id())
        ? Optional.empty()
        : rules.files.unfinishedPartBeside(file);
  }

  private Optional<String> beingWritten(List<?> snapshot) {
    Contract contract = plan.contract();
    return Optional.ofNullable(plan.input().unfinishedPath())
        .filter(contract.origin().asSource().orElseThrow()::takes)
        .filter(path -> groups.snapshotAt(path).equals(snapshot));
  }

  /** Returns the deliveries that have had a path, the oldest first. */
  private List<Delivery> atPath(String path) {
    return byPath.getOrDefault(path, List.of());
  }

  private void await(Delivery delivery, String what) {
    plan.notReady()
        .putIfAbsent(
            delivery.id(),
            NotReady.waiting(what, delivery.arrivedAt(), plan.contract(), plan.now()));
  }

  private void join(List<Delivery> open, @Nullable Delivery previous) {
    List<Delivery> files = new ArrayList<>(previous == null ? List.of() : plan.files(previous));
    Set<Delivery> newVersions = new HashSet<>();
    for (Delivery delivery : open) {
      if (previous != null
          && previous.state() == DeliveryState.SKIPPED
          && files.contains(delivery)) {
        closeAsPartOf(delivery, previous);
        continue;
      }
      List<Delivery> ended = versions.endedBy(delivery, files);
      Delivery newer =
          Lists.find(ended, file -> order.compare(delivery, file) == RelativeOrder.EARLIER)
              .orElse(null);
      if (newer != null) {
        plan.closeOutdated(delivery, newer);
        continue;
      }
      // A correction leaves no reason to judge the file that it corrects.
      boolean corrects =
          ended.stream().anyMatch(file -> order.words(file).namesSameFile(order.words(delivery)));
      boolean mends =
          !ended.isEmpty()
              && ended.stream()
                  .allMatch(
                      file -> file.state() == DeliveryState.BLOCKED && rules.files.isGone(file));
      if (ended.size() == files.size() && !corrects && !mends) {
        load(files, previous);
        files.clear();
      } else {
        ended.forEach(file -> drop(file, files, "Its place was taken by " + delivery + "."));
      }
      files.add(delivery);
      if (!ended.isEmpty() && !corrects) {
        newVersions.add(delivery);
      }
    }
    removed(files, newVersions)
        .forEach(file -> drop(file, files, "Its file was removed from its export."));
    load(files, previous);
  }

  private void drop(Delivery file, List<Delivery> files, String reason) {
    files.remove(file);
    if (isPlanned(file)) {
      plan.close(file, DeliveryState.SUPERSEDED, reason);
    }
  }

  private boolean isPlanned(Delivery file) {
    return file.state().isOpen() && !plan.isSettled(file);
  }

  /** Makes the last new file load all of them. */
  private void load(List<Delivery> files, @Nullable Delivery previous) {
    Delivery last = files.stream().filter(this::isPlanned).reduce((one, next) -> next).orElse(null);
    if (last == null) {
      return;
    }
    PathPosition.Part part = order.path(last).part();
    if (part != null && files.size() < part.total()) {
      await(last, Plural.of(part.total() - files.size(), "further part") + " of its export");
    }
    List<Delivery> parts = Lists.filter(files, file -> !file.equals(last));
    plan.join(last, parts);
    if (previous != null
        && previous.id() < last.id()
        && !parts.stream().allMatch(file -> file.state().isOpen())) {
      plan.place(last, previous);
    }
  }

  /**
   * Returns the earlier files that the sender has taken out of the export. If all are gone, the
   * inbox was only emptied.
   */
  private List<Delivery> removed(List<Delivery> files, Set<Delivery> newVersions) {
    List<Delivery> fresh = Lists.filter(files, file -> file.state() == DeliveryState.PENDING);
    List<Delivery> earlier = Lists.filter(files, file -> file.state() != DeliveryState.PENDING);
    List<Delivery> gone =
        files.size() == 1
            ? List.of()
            : Lists.filter(
                earlier, file -> order.withCopies(file).stream().allMatch(rules.files::isGone));
    if (gone.isEmpty()) {
      return gone;
    }
    long rewritten =
        fresh.stream()
            .filter(file -> atPath(file.path()).size() > 1 || newVersions.contains(file))
            .count();
    // One part of a dated export may be corrected alone, while an undated one comes anew each time.
    boolean isNewExport = rewritten > (order.path(gone.get(0)).isStated() ? 1 : 0);
    if (isNewExport) {
      return gone;
    }
    if (gone.size() < earlier.size()) {
      // While parts are only being added, loaded ones may be cleared away one after another.
      return Lists.filter(gone, file -> rewritten > 0 || file.state().isOpen());
    }
    return Lists.filter(
        gone, file -> rewritten > 0 && rules.shares(file, fresh.get(0), RecordOverlap::sharesKeys));
  }
}
