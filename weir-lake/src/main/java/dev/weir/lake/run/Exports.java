package dev.weir.lake.run;

import dev.weir.core.Plural;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.core.source.DataFile;
import dev.weir.core.source.FileOrder;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Mark;
import dev.weir.lake.order.Comparison;
import dev.weir.lake.order.DeliveryOrder;
import dev.weir.lake.order.PathPosition;
import dev.weir.lake.order.PathTimes;
import dev.weir.lake.order.PathWords;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the files of one snapshot under {@code load: replace}, where each would otherwise replace
 * the others. Files of one date, number, manifest or folder of parts are one snapshot, unless a
 * later one is a new version of an earlier one.
 */
final class Exports {
  private static final String RULE = "a replacement must be the whole table";

  private final LoadPlan plan;
  private final DeliveryOrder order;
  private final Lake lake;
  private final Map<Long, String> manifests;

  /** The ids of the jobs that wrote an output into several folders, such as one for each day. */
  private final Set<String> partitionedJobs = new HashSet<>();

  Exports(LoadPlan plan) {
    this.plan = plan;
    this.order = plan.order();
    this.lake = plan.run().lake();
    this.manifests = lake.manifests().digests(plan.contract().table());
  }

  void join() {
    Map<String, String> folders = new HashMap<>();
    for (Delivery delivery : plan.deliveries()) {
      String folder = DataFile.beside(delivery.path(), "");
      job(delivery)
          .filter(job -> !folders.computeIfAbsent(job, unused -> folder).equals(folder))
          .ifPresent(partitionedJobs::add);
    }
    Map<List<?>, List<Delivery>> open = new LinkedHashMap<>();
    plan.deliveries().stream()
        .filter(delivery -> delivery.state().isOpen() && !delivery.isUndone())
        .sorted(order.sorted())
        .forEach(
            delivery ->
                open.computeIfAbsent(snapshot(delivery), unused -> new ArrayList<>())
                    .add(delivery));
    Map<List<?>, Delivery> previous = new HashMap<>();
    for (Delivery delivery : open.isEmpty() ? List.<Delivery>of() : order.all()) {
      if (delivery.state() == State.PUBLISHED
          || (delivery.state() == State.SKIPPED && !plan.parts(delivery).isEmpty())) {
        previous.put(snapshot(delivery), delivery);
      }
    }
    open.forEach(
        (snapshot, deliveries) -> {
          if (snapshot.isEmpty()) {
            doubtUnnamed(deliveries);
          } else if (!waits(snapshot, deliveries)) {
            join(deliveries, previous.get(snapshot));
          }
        });
    doubtPartitioned();
  }

  private Optional<String> job(Delivery file) {
    return Optional.ofNullable(order.path(file).part())
        .map(PathPosition.Part::job)
        .filter(job -> !job.isEmpty());
  }

  /** What the files of one snapshot share; empty if nothing tells. */
  private List<?> snapshot(Delivery delivery) {
    Optional<String> job = job(delivery).filter(partitionedJobs::contains);
    if (job.isPresent()) {
      return List.of(job.get());
    }
    List<?> stated = snapshot(order.path(delivery));
    Optional<Mark> mark = order.mark(delivery);
    if (mark.isPresent()) {
      return List.of(mark.get(), stated);
    }
    return stated.isEmpty() ? Stream.ofNullable(manifests.get(delivery.id())).toList() : stated;
  }

  private static List<?> snapshot(PathPosition path) {
    List<BigInteger> numbers = path.numbers().subList(0, path.certain());
    PathPosition.Part part = path.part();
    if (!path.isDated()) {
      return numbers.isEmpty() && part != null ? List.of(part.export()) : numbers;
    }
    if (part == null) {
      return List.of(path.readings(), numbers);
    }
    // A time behind the number of a part may be the moment at which that part was written.
    Instant time = path.earliest().orElseThrow();
    boolean isOfFolder = PathTimes.dayIn(part.export()).isPresent();
    return List.of(Set.of(List.of(isOfFolder ? time : time.truncatedTo(ChronoUnit.DAYS))), numbers);
  }

  /** Has all files of a snapshot wait while one of them is not complete. */
  private boolean waits(List<?> snapshot, List<Delivery> deliveries) {
    Optional<String> unfinished =
        deliveries.stream()
            .filter(delivery -> plan.holdups().containsKey(delivery.id()))
            .map(Delivery::path)
            .findFirst()
            .or(() -> beingWritten(snapshot));
    unfinished.ifPresent(
        path ->
            deliveries.stream()
                .filter(delivery -> !delivery.path().equals(path))
                .forEach(delivery -> await(delivery, path + ", which is of the same snapshot")));
    return unfinished.isPresent();
  }

  private Optional<String> beingWritten(List<?> snapshot) {
    Settings settings = plan.run().project().settings();
    return lake.deliveries()
        .stall(plan.contract().table())
        .map(Outcome::path)
        .filter(plan.source()::takes)
        .filter(
            path ->
                snapshot(
                        order.position(
                            path, plan.source().at(settings, path).batch(), Instant.now()))
                    .equals(snapshot));
  }

  private void await(Delivery delivery, String what) {
    plan.holdups()
        .putIfAbsent(delivery.id(), Holdup.waiting(what, delivery.arrivedAt(), plan.contract()));
  }

  private void join(List<Delivery> open, @Nullable Delivery previous) {
    List<Delivery> files = new ArrayList<>(previous == null ? List.of() : plan.files(previous));
    for (Delivery delivery : open) {
      if (previous != null && previous.state() == State.SKIPPED && files.contains(delivery)) {
        plan.close(delivery, State.SKIPPED, "It is a part of " + previous + ", which was skipped.");
        continue;
      }
      List<Delivery> ended = endedBy(delivery, files);
      Delivery newer =
          ended.stream()
              .filter(file -> order.compare(delivery, file) == Comparison.EARLIER)
              .findFirst()
              .orElse(null);
      if (newer != null) {
        plan.closeOutdated(delivery, newer);
        continue;
      }
      if (ended.size() == files.size()) {
        load(files, previous);
        files.clear();
      } else {
        ended.forEach(file -> drop(file, files, "Its place was taken by " + delivery + "."));
      }
      files.add(delivery);
    }
    removed(files).forEach(file -> drop(file, files, "Its file was removed from its export."));
    load(files, previous);
  }

  private void drop(Delivery file, List<Delivery> files, String reason) {
    files.remove(file);
    if (isPlanned(file)) {
      plan.close(file, State.SUPERSEDED, reason);
    }
  }

  private boolean isPlanned(Delivery file) {
    return file.state().isOpen() && !plan.isSettled(file);
  }

  /** Has the last new file load all of them. */
  private void load(List<Delivery> files, @Nullable Delivery previous) {
    Delivery last = files.stream().filter(this::isPlanned).reduce((one, next) -> next).orElse(null);
    if (last == null) {
      return;
    }
    PathPosition.Part part = order.path(last).part();
    if (part != null && files.size() < part.total()) {
      await(last, Plural.of(part.total() - files.size(), "further part") + " of its export");
    }
    List<Delivery> parts = files.stream().filter(file -> !file.equals(last)).toList();
    plan.join(last, parts);
    if (previous != null && previous.id() < last.id() && !parts.stream().allMatch(this::isNew)) {
      plan.place(last, previous);
    }
  }

  private boolean isNew(Delivery file) {
    return file.state().isOpen();
  }

  /** Those of a snapshot's files so far of which a delivery is a new version. */
  private List<Delivery> endedBy(Delivery delivery, List<Delivery> files) {
    PathWords words = PathWords.of(delivery.path());
    List<Delivery> namesakes =
        files.stream().filter(file -> PathWords.of(file.path()).namesSameFile(words)).toList();
    if (!namesakes.isEmpty()) {
      return namesakes;
    }
    Map<String, List<Delivery>> outputs =
        files.stream()
            .collect(Collectors.groupingBy(this::output, LinkedHashMap::new, Collectors.toList()));
    List<Delivery> siblings =
        Objects.requireNonNullElse(outputs.remove(output(delivery)), List.of());
    if (!siblings.isEmpty()
        && areAllWhole()
        && plan.contents().overlap(siblings, delivery).filter(Overlap::sharesKeys).isPresent()) {
      return siblings;
    }
    if (!siblings.isEmpty() || outputs.isEmpty()) {
      return rewritten(delivery, siblings);
    }
    // One comparison with all of them is enough for a further part, which is the usual case.
    boolean sharesKeys =
        plan.contents()
            .overlap(files, delivery)
            .filter(overlap -> overlap.recurring() > 0)
            .isPresent();
    return outputs.values().stream()
        .filter(output -> isVersion(delivery, output, sharesKeys))
        .flatMap(List::stream)
        .toList();
  }

  /** What the files share that a manifest or their names show to be parts of one output. */
  private String output(Delivery file) {
    PathPosition.Part part = order.path(file).part();
    return job(file)
        .filter(partitionedJobs::contains)
        .orElse(part != null ? part.export() : manifests.getOrDefault(file.id(), file.path()));
  }

  /** A part's number that comes again under another name starts a new output. */
  private List<Delivery> rewritten(Delivery delivery, List<Delivery> siblings) {
    Delivery twin =
        siblings.stream()
            .filter(file -> partName(file).isPresent() && partName(file).equals(partName(delivery)))
            .findFirst()
            .orElse(null);
    if (twin == null) {
      return List.of();
    }
    if (twin.arrival() == delivery.arrival() && !order.statesOtherPosition(delivery, twin)) {
      doubt(delivery, twin, "are the same part of two exports. Skip the older export's files");
      return List.of();
    }
    return siblings.stream().filter(file -> file.arrival() <= twin.arrival()).toList();
  }

  private Optional<String> partName(Delivery file) {
    return Optional.ofNullable(order.path(file).part())
        .map(part -> DataFile.beside(file.path(), part.number()));
  }

  private boolean isVersion(Delivery delivery, List<Delivery> output, boolean mayShareKeys) {
    Delivery first = output.get(0);
    Overlap overlap =
        mayShareKeys
            ? plan.contents().overlap(output, delivery).filter(Overlap::sharesKeys).orElse(null)
            : null;
    PathWords own = PathWords.of(delivery.path());
    PathWords theirs = PathWords.of(first.path());
    boolean isSure =
        overlap != null
            ? overlap.repeatsMost()
                || !Overlap.declaredKey(plan.contract()).isEmpty()
                || own.resembles(theirs)
                || (overlap.isKeyKnown() && own.differsOnlyInNumbers(theirs))
                || order.path(delivery).mayBeTime()
            : order.path(delivery).mayBeTime() && first.arrival() < delivery.arrival();
    boolean isUnclear = !isSure && (overlap != null || order.path(delivery).mayBeTime());
    if (isUnclear && !areAllWhole()) {
      doubtParts(delivery, first);
      return false;
    }
    return isSure || isUnclear;
  }

  /**
   * The earlier files that the sender has taken out of the export. Where all are gone, the inbox
   * was only emptied.
   */
  private List<Delivery> removed(List<Delivery> files) {
    List<Delivery> fresh = files.stream().filter(file -> file.state() == State.PENDING).toList();
    List<Delivery> earlier = files.stream().filter(file -> file.state() != State.PENDING).toList();
    List<Delivery> gone =
        files.size() == 1 ? List.of() : earlier.stream().filter(plan::isGone).toList();
    if (gone.isEmpty()) {
      return gone;
    }
    long rewritten =
        fresh.stream()
            .filter(file -> lake.deliveries().at(file.table(), file.path()).size() > 1)
            .count();
    // One part of a dated export may be corrected alone, while an undated one comes anew each
    // night.
    boolean isNewExport = rewritten > (order.path(gone.get(0)).isStated() ? 1 : 0);
    if (gone.size() < earlier.size() || isNewExport) {
      return gone;
    }
    return rewritten == 0
        ? List.of()
        : gone.stream()
            .filter(
                file ->
                    plan.contents()
                        .overlap(List.of(file), fresh.get(0))
                        .filter(Overlap::sharesKeys)
                        .isPresent())
            .toList();
  }

  /** Files that came together, state no position and share no key may be parts or snapshots. */
  private void doubtUnnamed(List<Delivery> deliveries) {
    for (int i = 1; i < deliveries.size(); i++) {
      if (mayBeParts(deliveries.get(i - 1), deliveries.get(i))) {
        doubtParts(deliveries.get(i - 1), deliveries.get(i));
        return;
      }
    }
  }

  /** Folders such as day=2026-03-01/ may hold a snapshot each, or divide one by its column day. */
  private void doubtPartitioned() {
    List<Delivery> first =
        plan.open().stream()
            .filter(file -> !file.isUndone() && order.mark(file).isEmpty())
            .filter(file -> DataFile.beside(file.path(), "").contains("="))
            .sorted(order.sorted())
            .limit(2)
            .toList();
    if (first.size() == 2 && mayBeParts(first.get(0), first.get(1))) {
      doubtParts(first.get(0), first.get(1));
    }
  }

  /** Whether the contract says that files which may be versions are versions. */
  private boolean areAllWhole() {
    return plan.contract().load().allowsLoss()
        || List.of(FileOrder.PATH, FileOrder.ARRIVAL).contains(plan.source().order());
  }

  private boolean mayBeParts(Delivery first, Delivery next) {
    return !areAllWhole()
        && first.arrival() == next.arrival()
        && !first.path().equals(next.path())
        && Stream.of(first, next).noneMatch(each -> plan.holdups().containsKey(each.id()))
        && plan.contents()
            .overlap(plan.files(first), next)
            .filter(overlap -> Math.min(overlap.earlier(), overlap.later()) > 0)
            .filter(
                overlap -> (overlap.isKeyKnown() ? overlap.recurring() : overlap.repeated()) == 0)
            .isPresent();
  }

  private void doubtParts(Delivery delivery, Delivery other) {
    doubt(
        delivery,
        other,
        "may be parts of one table, or two versions of it. If they are parts, deliver them as one"
            + " zip, or in one folder as part-1, part-2 and so on. If each is the whole table, set"
            + " 'order: path' under 'from' in the contract");
  }

  private void doubt(Delivery delivery, Delivery other, String finding) {
    plan.doubt(delivery, "loss", RULE, "this file and " + other + " " + finding);
  }
}
