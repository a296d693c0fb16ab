package dev.weir.report.docs;

import dev.weir.core.Names;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.result.DeliveryState;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists runs, the newest first. Each full hundred has a page that is written once. */
record RunListView(SiteLinks site, List<RunSummary> runs) {
  static final int LENGTH = 100;

  static String pageUntil(long run) {
    return DataDocs.RUNS + "to-" + run + ".html";
  }

  String title() {
    return runs.size() == 1 ? "Run 1" : "Runs " + oldest() + " to " + runs.get(0).run();
  }

  /** Returns the list that has the run before this one's oldest, or null if there is none. */
  @Nullable String earlier() {
    return oldest() <= site.expired() + 1
        ? null
        : site.root() + pageUntil((oldest() - 2) / LENGTH * LENGTH + LENGTH);
  }

  private long oldest() {
    return runs.get(runs.size() - 1).run();
  }

  static Badge badge(RunSummary run) {
    return Badge.of(
        !run.blocked().isEmpty()
            ? DeliveryState.BLOCKED
            : run.release() != null ? DeliveryState.PUBLISHED : DeliveryState.HELD);
  }

  static String what(RunSummary run) {
    return Stream.of(
            run.blocked().isEmpty() ? "" : "Blocked " + Names.list(run.blocked()) + ".",
            run.published().isEmpty()
                ? ""
                : (run.blocked().isEmpty() ? "" : "Published ") + Names.list(run.published()))
        .collect(Collectors.joining(" "))
        .strip();
  }
}
