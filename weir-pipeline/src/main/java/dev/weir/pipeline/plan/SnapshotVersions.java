package dev.weir.pipeline.plan;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Source;
import dev.weir.lake.catalog.Delivery;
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
  List<Delivery> endedBy(Delivery delivery, List<Delivery> snapshot) {
    List<String> partition = groups.partition(delivery.path());
    List<Delivery> files =
        Lists.filter(snapshot, file -> groups.partition(file.path()).equals(partition));
    List<Delivery> ended = endedAmong(files, delivery);
    // A partition that has been emptied and filled again may have other names and other keys.
    boolean isRefilled =
        ended.isEmpty()
            && !partition.isEmpty()
            && !order.path(delivery).isDated()
            && files.stream()
                .allMatch(file -> file.arrival() < delivery.arrival() && inspector.isGone(file));
    return isRefilled ? files : ended;
  }

  private List<Delivery> endedAmong(List<Delivery> files, Delivery delivery) {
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
                file ->
                    partName(file).isPresent()
                        && partName(file).equals(partName(delivery))
                        // One task of a job may write several files.
                        && (groups.job(file).isEmpty()
                            || !groups.job(file).equals(groups.job(delivery))))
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

  /** Tells whether the contract says that each file in doubt is a whole snapshot. */
  boolean areAllWhole() {
    return plan.contract().load().allowsLoss()
        || List.of(FileOrder.PATH, FileOrder.ARRIVAL).contains(plan.contract().origin().order());
  }

  void doubtParts(Delivery delivery, Delivery other) {
    String finding =
        "may be parts of one table, or two versions of it. If they are parts, %s. If each is the"
            + " whole table, set 'order: path' under 'from' in the contract";
    ContractEdit whole = ContractEdit.ofFrom("order", "path").onlyIf("each is the whole table");
    Source source = plan.contract().origin().asSource().orElseThrow();
    if (source.deliversFolders()) {
      String advice =
          "deliver them in one folder, or as subfolders of one with a pattern such as inbox/*/**."
              + " Partition folders with dates are one delivery with 'order: arrival'";
      doubt(delivery, other, finding.formatted(advice), whole);
    } else {
      String advice =
          "set 'delivery: folder' under 'from' to load the files of a folder together, or deliver"
              + " them as one zip";
      ContractEdit parts = ContractEdit.ofFrom("delivery", "folder").onlyIf("they are parts");
      doubt(delivery, other, finding.formatted(advice), parts, whole);
    }
  }

  private void doubt(Delivery delivery, Delivery other, String finding, ContractEdit... edits) {
    doubtWhole(
        delivery,
        (delivery.isFolder() ? "this folder and " : "this file and ") + other + " " + finding,
        edits);
  }

  void doubtWhole(Delivery delivery, String finding, ContractEdit... edits) {
    plan.doubt(delivery, "loss", "a replacement must be the whole table", finding, edits);
  }
}
