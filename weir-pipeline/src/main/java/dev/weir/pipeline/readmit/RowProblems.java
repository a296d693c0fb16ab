package dev.weir.pipeline.readmit;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.pipeline.readmit.sheet.SavedSheet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Collects what is wrong with the rows of a corrected file, so that one error lists it. */
final class RowProblems {
  private static final int MOST_LISTED = 10;

  private final String file;
  private final List<Map.Entry<Long, String>> problems = new ArrayList<>();

  RowProblems(String file) {
    this.file = file;
  }

  /** Adds a phrase that follows the row's number, and that quotes no data. */
  void add(SavedSheet.Line row, String phrase) {
    problems.add(Map.entry(row.number(), "row " + row.number() + phrase + "."));
  }

  void requireNone() {
    if (problems.isEmpty()) {
      return;
    }
    problems.sort(Map.Entry.comparingByKey());
    StringBuilder message =
        new StringBuilder("Nothing was readmitted, because of these rows of " + file + ":");
    problems.stream()
        .limit(MOST_LISTED)
        .forEach(each -> message.append("\n  ").append(each.getValue()));
    if (problems.size() > MOST_LISTED) {
      message
          .append("\n  and ")
          .append(Plural.number(problems.size() - MOST_LISTED))
          .append(" more.");
    }
    throw WeirException.invalid(message.toString());
  }
}
