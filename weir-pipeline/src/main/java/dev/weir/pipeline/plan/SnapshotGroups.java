package dev.weir.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.FileOrder;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathTimes;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells by their manifests and paths which files belong to one snapshot. */
final class SnapshotGroups {
  private final TablePlan plan;
  private final DeliveryInspector inspector;
  private final DeliveryOrder order;

  private final Map<Long, String> manifests;
  private final Map<String, List<String>> listings = new HashMap<>();

  /** The ids of the jobs that wrote an output into several folders, such as one for each day. */
  private final Set<String> partitionedJobs = new HashSet<>();

  SnapshotGroups(FileRules rules) {
    this.plan = rules.plan;
    this.inspector = rules.files;
    this.order = plan.order();

    this.manifests = plan.input().log().manifests();
    Map<String, String> folders = new HashMap<>();
    for (Delivery delivery : plan.deliveries()) {
      String folder = DataFile.beside(delivery.path(), "");
      job(delivery)
          .filter(job -> !folders.computeIfAbsent(job, unused -> folder).equals(folder))
          .ifPresent(partitionedJobs::add);
    }
  }

  boolean shareManifest(Delivery one, Delivery other) {
    return Objects.equals(manifests.get(one.id()), manifests.get(other.id()));
  }

  Optional<String> job(Delivery file) {
    return Optional.ofNullable(order.path(file).part())
        .map(PathPosition.Part::job)
        .filter(job -> !job.isEmpty());
  }

  /** Returns a value that all files of one snapshot share. It is empty if nothing tells. */
  List<?> snapshot(Delivery delivery) {
    if (delivery.isFolder()) {
      return List.of();
    }
    if (listed(delivery).size() > 1) {
      return List.of(requireNonNull(manifests.get(delivery.id())));
    }
    Optional<String> job = job(delivery).filter(partitionedJobs::contains);
    if (job.isPresent()) {
      return List.of(job.get());
    }
    List<?> stated = snapshot(delivery.path(), order.path(delivery));
    Optional<Watermark> watermark = order.watermark(delivery);
    if (watermark.isPresent()) {
      return List.of(watermark.get(), stated);
    }
    return stated.isEmpty() ? Stream.ofNullable(manifests.get(delivery.id())).toList() : stated;
  }

  /** Returns the same value for a file that is no delivery yet. */
  List<?> snapshotAt(String path) {
    return snapshot(
        path, order.position(path, inspector.batchOf(plan.contract().table(), path), plan.now()));
  }

  private List<?> snapshot(String file, PathPosition path) {
    List<BigInteger> numbers = path.numbers().subList(0, path.certain());
    if (!path.isDated() && numbers.isEmpty() && !partition(file).isEmpty()) {
      return List.of(order.paths().export(file));
    }
    PathPosition.Part part = path.part();
    if (!path.isDated()) {
      return numbers.isEmpty() && part != null ? List.of(part.export()) : numbers;
    }
    // The order of the readings counts, since 01-02 and 02-01 have the same two.
    if (part == null) {
      return List.of(List.copyOf(path.readings()), numbers);
    }
    // A time behind the number of a part may be the moment at which that part was written.

    boolean isOfFolder = PathTimes.dayIn(part.export(), plan.now()).isPresent();
    return List.of(
        path.readings().stream()
            .map(times -> times.get(0))
            .map(time -> List.of(isOfFolder ? time : time.truncatedTo(ChronoUnit.DAYS)))
            .distinct()
            .toList(),
        numbers);
  }

  /** Returns the values by which its path divides a snapshot, unless each file is a whole one. */
  List<String> partition(String file) {
    return plan.contract().origin().order() == FileOrder.PATH
        ? List.of()
        : order.paths().partition(file);
  }

  /** Tells whether a manifest or the id of a job says which files its snapshot has. */
  boolean isStatedWhole(Delivery file) {
    return !listed(file).isEmpty() || job(file).filter(partitionedJobs::contains).isPresent();
  }

  /** Returns the paths of this table that the manifest of an open delivery lists. */
  List<String> listed(Delivery delivery) {
    String digest = manifests.get(delivery.id());
    if (digest == null || !delivery.state().isOpen()) {
      return List.of();
    }
    return listings.computeIfAbsent(
        digest,
        unused ->
            Lists.filter(
                inspector.listedPaths(delivery),
                plan.contract().origin().asSource().orElseThrow()::takes));
  }

  /** Returns a value that all parts of one output share, going by their manifest or their names. */
  String output(Delivery file) {
    PathPosition.Part part = order.path(file).part();
    return job(file)
        .filter(partitionedJobs::contains)
        .orElse(part != null ? part.export() : manifests.getOrDefault(file.id(), file.path()));
  }
}
