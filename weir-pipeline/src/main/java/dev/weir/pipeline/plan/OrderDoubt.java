package dev.weir.pipeline.plan;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.origin.FileOrder;
import java.util.List;

/**
 * Says why a delivery's place among the others is unclear, and how to settle it.
 *
 * @param settings the values of {@code order} that would settle it
 */
record OrderDoubt(String finding, List<FileOrder> settings) {
  static OrderDoubt of(String finding, FileOrder... settings) {
    return new OrderDoubt(finding, List.of(settings));
  }

  /** Each is one of several choices, so each comes with its condition. */
  List<ContractEdit> edits() {
    return Lists.map(
        settings, order -> ContractEdit.ofFrom("order", Names.of(order)).onlyIf(condition(order)));
  }

  private static String condition(FileOrder order) {
    return switch (order) {
      case DAY_FIRST -> "04-03 is 4 March";
      case MONTH_FIRST -> "04-03 is 3 April";
      case YEAR_FIRST -> "dates start with their year";
      case ARRIVAL -> "paths say nothing of the order";
      case PATH, AUTO -> "paths give the order";
    };
  }
}
