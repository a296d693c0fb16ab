package dev.weir.pipeline.plan;

import dev.weir.core.Plural;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.DeliveryIdentityStore.Ending;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Blocks the files that look cut off, unless a manifest proves them whole. */
record TruncatedFiles(FileRules rules, TablePlan plan, DeliveryInspector inspector) {
  /** A snapshot may lose fewer records than this at its end without looking cut off. */
  private static final int FEW_RECORDS = 10;

  private static final int SMALL_FILE_BYTES = 512;

  /** Blocks a delivery that is only the beginning of an earlier one, unless that may be meant. */
  boolean isCutOff(Delivery delivery, Delivery earlier, boolean isSameDrop) {
    DeliveryInspector.Shortfall cut = inspector.shortfall(earlier, delivery).orElse(null);
    if (cut == null || isConfirmed(delivery)) {
      return false;
    }
    String found = "it is only the beginning of " + earlier + ", and ";
    if (cut.endsInsideLine()) {
      doubtCut(delivery, found + "ends inside a line. Have the whole file sent again");
      return true;
    }
    // A file without records has its own rules. Under append, so has any file at a loaded path.
    boolean losesMany =
        isSameDrop
            ? cut.missingLines() >= Math.max(1, Math.min(2, cut.lines() - 1))
            : cut.missingLines() >= FEW_RECORDS && rules.load.isSnapshot();
    Optional<String> setting = rules.settingForShorterFile();
    if (!losesMany || cut.lines() < 2 || setting.isEmpty()) {
      return false;
    }
    String advice =
        "lacks the last %s. Have the whole file sent again. If those records are meant to go, set"
            + " '%s' in the contract";
    doubtCut(
        delivery, found + advice.formatted(Plural.of(cut.missingLines(), "line"), setting.get()));
    return true;
  }

  /**
   * Blocks a file that lacks the final line break which its sender's earlier files had. People
   * often leave it out of a small file, so there the last value must also look too short.
   */
  void doubtLastLine(Delivery delivery, List<Delivery> earlier) {
    DeliveryIdentityStore.Content own = inspector.content(delivery);
    List<Delivery> before = earlier.subList(Math.max(0, earlier.size() - 2), earlier.size());
    if (own.ending() != Ending.NO_LINE_BREAK
        || before.isEmpty()
        || before.stream().anyMatch(file -> inspector.content(file).ending() != Ending.LINE_BREAK)
        || isConfirmed(delivery)
        || plan.contract().load().allowsLoss()) {
      return;
    }
    if (own.bytes() > SMALL_FILE_BYTES || endsShort(delivery, before.get(before.size() - 1))) {
      doubtCut(
          delivery,
          "its last line has no line break, unlike that of the files before it, so it may be cut"
              + " off. Have the whole file sent again or, if it is whole, end it with a line"
              + " break");
    }
  }

  private boolean endsShort(Delivery delivery, Delivery previous) {
    List<Integer> lengths = Sql.concat(lastFieldLengths(previous), lastFieldLengths(delivery));
    return lengths.size() > 1
        && lengths.get(lengths.size() - 1)
            < Collections.min(lengths.subList(0, lengths.size() - 1));
  }

  private List<Integer> lastFieldLengths(Delivery delivery) {
    List<String> lines = inspector.firstLines(delivery, SMALL_FILE_BYTES);
    boolean isWhole = inspector.content(delivery).bytes() <= SMALL_FILE_BYTES;
    return lines.stream()
        .limit(isWhole ? lines.size() : Math.max(0, lines.size() - 1))
        .skip(1)
        .map(line -> line.replaceFirst(".*[,;\t|]", "").length())
        .toList();
  }

  private boolean isConfirmed(Delivery delivery) {
    return plan.input().confirmed().contains(delivery.id());
  }

  private void doubtCut(Delivery delivery, String finding) {
    plan.doubt(delivery, "cut_off", "a file must be whole", finding);
  }
}
