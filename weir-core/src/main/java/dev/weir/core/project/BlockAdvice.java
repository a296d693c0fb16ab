package dev.weir.core.project;

import dev.weir.core.ExitCode;
import dev.weir.core.origin.Origin;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import org.jspecify.annotations.Nullable;

/** Tells the person on call what to do about a block. */
public final class BlockAdvice {
  /** Fewer repeated keys may be a slip, even in a small file. */
  private static final int MANY_REPEATS = 5;

  private BlockAdvice() {}

  /** Returns the next step as a sentence, or an empty text for an outcome that is not blocked. */
  public static String nextStep(Outcome block, Project project) {
    if (block.state() != DeliveryState.BLOCKED) {
      return "";
    }
    String table = block.table();
    String contract = project.fileOf(table);
    String skip =
        block.delivery() == null
            ? ""
            : " To give up on this delivery: weir skip " + block.delivery();
    if (block.failed(Verdict.DAMAGED)) {
      return "Restore what is damaged and run again, or rebuild the table: weir replay " + table;
    }
    if (block.failed(Verdict.UNDONE)) {
      return "To load it again: weir replay " + table + "." + skip;
    }
    if (block.failed(Verdict.MAX_WAIT)) {
      String wait = block.path() == null ? "Deliver what it waits for" : "Complete the delivery";
      return wait + " or raise max_wait in " + contract + ", then run again." + skip;
    }
    if (block.failed(Verdict.MANIFEST)) {
      return "Deliver the right file or a corrected manifest, then run again." + skip;
    }
    if (block.failed(Verdict.ORDER)) {
      return "Settle its place as the finding says, then run again." + skip;
    }
    Origin origin = project.originOf(table);
    if (block.delivery() != null
        && !origin.deliversMessages()
        && repeatsMostKeys(block.verdict())) {
      return "If its rows update published ones, set load: merge in "
          + contract
          + ", or load: replace if each file is the whole table. Otherwise correct the file. Then"
          + " run again."
          + skip;
    }
    return switch (block.exitCode()) {
      case INVALID ->
          block.failed(Verdict.COLUMNS_CHANGED)
              ? "Undo the change to " + contract + ", or rebuild the table: weir replay " + table
              : "Correct " + contract + ", then run again.";
      case COULD_NOT_RUN -> "Remove the cause, then run again.";
      case DATA_FAILED, PASSED ->
          block.delivery() == null
              ? "Correct the data it is built from or change " + contract + ", then run again."
              : origin.adviceOnBlock(block, contract) + skip;
    };
  }

  private static boolean repeatsMostKeys(@Nullable Verdict verdict) {
    return verdict != null
        && verdict.exitCode() == ExitCode.DATA_FAILED
        && verdict.checks().stream()
            .anyMatch(
                check ->
                    check.check().equals("unique")
                        && check.status().blocks()
                        && check.failedRows() >= MANY_REPEATS
                        && check.failedRows() * 2 > verdict.delivered());
  }
}
