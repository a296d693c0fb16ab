package dev.weir.lake.run;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.core.source.DataFile;
import dev.weir.core.source.FileOrder;
import dev.weir.core.source.Manifest;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Manifests;
import dev.weir.lake.catalog.Mark;
import dev.weir.lake.order.Comparison;
import dev.weir.lake.order.DeliveryOrder;
import dev.weir.lake.order.PathPosition;
import dev.weir.lake.order.PathTimes;
import dev.weir.lake.order.PathWords;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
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
  private final Map<String, List<String>> listings = new HashMap<>();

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
          if (!snapshot.isEmpty() && !waits(snapshot, deliveries) && !joinListed(deliveries)) {
            join(deliveries, previous.get(snapshot));
          }
        });
  }

  private Optional<String> job(Delivery file) {
    return Optional.ofNullable(order.path(file).part())
        .map(PathPosition.Part::job)
        .filter(job -> !job.isEmpty());
  }

  /** What the files of one snapshot share; empty if nothing tells. */
  private List<?> snapshot(Delivery delivery) {
    if (listed(delivery).size() > 1) {
      return List.of(requireNonNull(manifests.get(delivery.id())));
    }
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

  /** The paths of this table that the manifest of an open delivery lists. */
  private List<String> listed(Delivery delivery) {
    String digest = manifests.get(delivery.id());
    if (digest == null || !delivery.state().isOpen()) {
      return List.of();
    }
    return listings.computeIfAbsent(
        digest,
        unused -> {
          Manifests.Kept kept = lake.manifests().of(delivery).orElseThrow().manifest();
          try {
            return Manifest.parse(Files.readAllBytes(lake.raw().resolve(kept.raw())), kept.path())
                .stream()
                .flatMap(manifest -> manifest.files().keySet().stream())
                .filter(plan.source()::takes)
                .toList();
          } catch (IOException | WeirException reportedWithTheDelivery) {
            return List.of();
          }
        });
  }

  /** A manifest that lists several files is the snapshot, with those that have not changed. */
  private boolean joinListed(List<Delivery> open) {
    Delivery last = open.get(open.size() - 1);
    List<String> paths = listed(last);
    if (paths.size() < 2) {
      return false;
    }
    List<Delivery> parts = new ArrayList<>();
    for (String path : paths) {
      open.stream()
          .filter(file -> file.path().equals(path))
          .reduce((older, newer) -> newer)
          .or(
              () ->
                  lake.deliveries().at(last.table(), path).stream()
                      .filter(
                          file ->
                              isSkippedMate(file, last)
                                  || (file.id() < last.id() && !file.isAbsent()))
                      .reduce((older, newer) -> newer))
          .filter(file -> !file.equals(last))
          .ifPresent(parts::add);
    }
    Delivery skipped =
        parts.stream().filter(file -> isSkippedMate(file, last)).findFirst().orElse(null);
    if (skipped != null) {
      open.forEach(file -> closeAsPartOf(file, skipped));
    } else {
      plan.join(last, parts);
    }
    return true;
  }

  private boolean isSkippedMate(Delivery file, Delivery other) {
    return file.state() == State.SKIPPED
        && Objects.equals(manifests.get(file.id()), manifests.get(other.id()));
  }

  private void closeAsPartOf(Delivery file, Delivery skipped) {
    plan.close(file, State.SKIPPED, "It is a part of " + skipped + ", which was skipped.");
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
        closeAsPartOf(delivery, previous);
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
      // A correction under another name leaves no reason to judge the file that it corrects.
      boolean corrects =
          order.words(delivery).isRevised()
              && ended.stream()
                  .anyMatch(file -> order.words(file).namesSameFile(order.words(delivery)));
      boolean mends =
          !ended.isEmpty()
              && ended.stream()
                  .allMatch(file -> file.state() == State.BLOCKED && plan.isGone(file));
      if (ended.size() == files.size() && !corrects && !mends) {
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
    PathWords words = order.words(delivery);
    List<Delivery> namesakes =
        files.stream()
            .filter(
                file ->
                    order.withCopies(file).stream()
                        .anyMatch(name -> order.words(name).namesSameFile(words)))
            .toList();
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

  /** Whether its number is as low as that of the second part of an export. */
  private boolean isSecond(Delivery file) {
    List<BigInteger> numbers = order.path(file).numbers();
    return numbers.get(numbers.size() - 1).compareTo(BigInteger.TWO) <= 0;
  }

  private boolean isVersion(Delivery delivery, List<Delivery> output, boolean mayShareKeys) {
    Delivery first = output.get(0);
    if (!order.path(delivery).things().equals(order.path(first).things())) {
      return false;
    }
    Overlap overlap =
        mayShareKeys
            ? plan.contents().overlap(output, delivery).filter(Overlap::sharesKeys).orElse(null)
            : null;
    PathWords own = order.words(delivery);
    PathWords theirs = order.words(first);
    boolean isSure =
        overlap != null
            ? overlap.repeatsMost()
                || !Overlap.declaredKey(plan.contract()).isEmpty()
                || (own.isRevised() && own.resembles(theirs))
                || (overlap.isKeyKnown() && own.differsOnlyInNumbers(theirs))
                || order.path(delivery).mayBeTime()
            : order.path(delivery).mayBeTime()
                && first.arrival() < delivery.arrival()
                && !isSecond(delivery);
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
        files.size() == 1 ? List.of() : earlier.stream().filter(plan::isGoneEverywhere).toList();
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
    if (isNewExport) {
      return gone;
    }
    if (gone.size() < earlier.size()) {
      // While parts are only being added, loaded ones may be cleared away one after another.
      return gone.stream().filter(file -> rewritten > 0 || file.state().isOpen()).toList();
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

  /** Blocks the first of two snapshots that came together, if they may be parts of one. */
  void doubtNeighbours() {
    List<Delivery> open =
        plan.open().stream()
            .filter(file -> !file.isUndone() && order.mark(file).isEmpty())
            .sorted(order.sorted())
            .toList();
    for (int i = 1; i < open.size() && !areAllWhole(); i++) {
      if (mayBeParts(open.get(i - 1), open.get(i))) {
        doubtParts(open.get(i - 1), open.get(i));
        return;
      }
    }
  }

  /** Whether the contract says that files which may be versions are versions. */
  private boolean areAllWhole() {
    return plan.contract().load().allowsLoss()
        || List.of(FileOrder.PATH, FileOrder.ARRIVAL).contains(plan.source().order());
  }

  /** Two versions of a table have keys in common, and two parts of it have none. */
  private boolean mayBeParts(Delivery first, Delivery next) {
    PathPosition path = order.path(first);
    // Folders such as day=2026-03-01/ may hold a snapshot each, or divide one by its column day.
    boolean areOfTwoDays =
        path.isDated()
            && !path.day().equals(order.path(next).day())
            && !DataFile.beside(first.path(), "").contains("=");
    if (areOfTwoDays || first.arrival() != next.arrival() || first.path().equals(next.path())) {
      return false;
    }
    // Numbers that count deliveries are doubted only if they start at 0, as those of parts do, or
    // if the files are too large to differ in every key by chance.
    boolean isCounted = !path.isDated() && path.certain() > 0 && path.numbers().get(0).signum() > 0;
    return plan.contents()
        .overlap(plan.files(first), next)
        .filter(overlap -> Math.min(overlap.earlier(), overlap.later()) >= (isCounted ? 3 : 1))
        .filter(
            overlap ->
                ((overlap.isKeyKnown() || path.isStated())
                        ? overlap.recurring()
                        : overlap.repeated())
                    == 0)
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
