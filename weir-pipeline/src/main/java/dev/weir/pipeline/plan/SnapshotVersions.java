package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.FileOrder;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import dev.weir.pipeline.plan.path.PathWords;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Tells a new version of a snapshot's file from a further part of that snapshot, and blocks a file
 * that may be either.
 */
record SnapshotVersions(
    TablePlan plan, DeliveryInspector inspector, DeliveryOrder order, SnapshotGroups groups) {

  /** Returns the files of a snapshot of which a delivery is a new version. */
  List<Delivery> endedBy(Delivery delivery, List<Delivery> files) {
    PathWords words = order.words(delivery);
    List<Delivery> namesakes =
        Lists.filter(
            files,
            file ->
                order.withCopies(file).stream()
                    .anyMatch(name -> order.words(name).namesSameFile(words)));
    if (!namesakes.isEmpty()) {
      return namesakes;
    }
    Map<String, List<Delivery>> outputs = Lists.groupBy(files, groups::output);
    List<Delivery> siblings =
        Objects.requireNonNullElse(outputs.remove(groups.output(delivery)), List.of());
    if (!siblings.isEmpty()
        && areAllWhole()
        && inspector.overlap(siblings, delivery).filter(RecordOverlap::sharesKeys).isPresent()) {
      return siblings;
    }
    if (!siblings.isEmpty() || outputs.isEmpty()) {
      return rewritten(delivery, siblings);
    }
    // One comparison with all of them is enough for a further part, which is the usual case.
    boolean sharesKeys =
        inspector.overlap(files, delivery).filter(overlap -> overlap.recurring() > 0).isPresent();
    return outputs.values().stream()
        .filter(output -> isVersion(delivery, output, sharesKeys))
        .flatMap(List::stream)
        .toList();
  }

  /** A part's number that comes again under another name starts a new output. */
  private List<Delivery> rewritten(Delivery delivery, List<Delivery> siblings) {
    Delivery twin =
        Lists.find(
                siblings,
                file -> partName(file).isPresent() && partName(file).equals(partName(delivery)))
            .orElse(null);
    if (twin == null) {
      return List.of();
    }
    if (twin.arrival() == delivery.arrival() && !order.statesOtherPosition(delivery, twin)) {
      doubt(delivery, twin, "are the same part of two exports. Skip the older export's files");
      return List.of();
    }
    return Lists.filter(siblings, file -> file.arrival() <= twin.arrival());
  }

  private Optional<String> partName(Delivery file) {
    return Optional.ofNullable(order.path(file).part())
        .map(part -> DataFile.beside(file.path(), part.number()));
  }

  private boolean isVersion(Delivery delivery, List<Delivery> output, boolean mayShareKeys) {
    Delivery first = output.get(0);
    if (!order.path(delivery).things().equals(order.path(first).things())) {
      return false;
    }
    RecordOverlap overlap =
        mayShareKeys
            ? inspector.overlap(output, delivery).filter(RecordOverlap::sharesKeys).orElse(null)
            : null;
    PathWords own = order.words(delivery);
    PathWords theirs = order.words(first);
    boolean isSure =
        overlap != null
            ? overlap.repeatsMost()
                || !RecordOverlap.declaredKey(plan.contract()).isEmpty()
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

  /** Tells whether its number is as low as that of the second part of an export. */
  private boolean isSecond(Delivery file) {
    List<BigInteger> numbers = order.path(file).numbers();
    return numbers.get(numbers.size() - 1).compareTo(BigInteger.TWO) <= 0;
  }

  /** Blocks the first of two snapshots that came together, if they may be parts of one. */
  void doubtNeighbours() {
    List<Delivery> open =
        plan.open().stream()
            .filter(file -> !file.isUndone() && order.watermark(file).isEmpty())
            .sorted(order.sorted())
            .toList();
    for (int i = 1; i < open.size() && !areAllWhole(); i++) {
      if (mayBeParts(open.get(i - 1), open.get(i))) {
        doubtParts(open.get(i - 1), open.get(i));
        return;
      }
    }
  }

  /** Tells whether the contract says that each file in doubt is a whole snapshot. */
  private boolean areAllWhole() {
    return plan.contract().load().allowsLoss()
        || List.of(FileOrder.PATH, FileOrder.ARRIVAL).contains(plan.contract().origin().order());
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
    return inspector
        .overlap(plan.files(first), next)
        .filter(overlap -> Math.min(overlap.earlier(), overlap.later()) >= (isCounted ? 3 : 1))
        .filter(
            its -> (its.isKeyKnown() || path.isStated() ? its.recurring() : its.repeated()) == 0)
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
    String rule = "a replacement must be the whole table";
    plan.doubt(delivery, "loss", rule, "this file and " + other + " " + finding);
  }
}
