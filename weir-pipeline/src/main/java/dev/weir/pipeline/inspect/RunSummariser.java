package dev.weir.pipeline.inspect;

import dev.weir.core.Plural;
import dev.weir.core.journal.RunSummary;
import dev.weir.core.journal.TableCounter;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.SummaryStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.read.DeliveryDays;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds runs to the summaries and totals from where it last stopped, so a crash loses none. */
record RunSummariser(Project project, Lake lake, Lease lease) {
  private static final int MOST_UNJUDGED = 5;

  /** Summarises the runs that are new. {@code made} is the latest, if this command made it. */
  void catchUp(@Nullable RunResult made) {
    long latest = lake.history().latestRun();
    for (long run = lake.summaries().latestRun() + 1; run <= latest; run++) {
      if (run == latest && made != null) {
        List<Outcome> judged =
            made.outcomes().stream().filter(outcome -> outcome.verdict() != null).toList();
        add(run, judged, rest(made));
      } else {
        List<Outcome> judged = lake.history().outcomesOf(run);
        Long release = RunSummary.of(run, judged).release();
        long seen = release == null ? 0 : release;
        add(run, judged, new RunResult(release, seen, List.of(), List.of()));
      }
    }
  }

  /** Keeps few unjudged outcomes, or every run would store a long backlog again. */
  private static RunResult rest(RunResult run) {
    List<Outcome> kept = new ArrayList<>();
    List<String> notices = new ArrayList<>(run.notices());
    Map<String, List<Outcome>> byKind = new TreeMap<>();
    for (Outcome outcome : run.outcomes()) {
      if (outcome.verdict() == null) {
        String kind = outcome.state() + " in " + outcome.table();
        byKind.computeIfAbsent(kind, unused -> new ArrayList<>()).add(outcome);
      }
    }
    byKind.forEach(
        (kind, alike) -> {
          alike.stream()
              .limit(MOST_UNJUDGED)
              .map(RunSummariser::withoutWatermarks)
              .forEach(kept::add);
          int more = alike.size() - MOST_UNJUDGED;
          if (more > 0) {
            notices.add("Also " + kind + ": " + Plural.of(more, "later delivery") + ".");
          }
        });
    return new RunResult(run.release(), run.latestRelease(), kept, notices);
  }

  /** An aligned product's reason can hold watermarks, whose column may yet become sensitive. */
  private static Outcome withoutWatermarks(Outcome outcome) {
    String reason = "It waits for the watermark of an input.";
    return outcome.path() == null && outcome.state() == DeliveryState.WAITING
        ? new Outcome(
            outcome.table(), null, null, outcome.state(), reason, null, null, outcome.at())
        : outcome;
  }

  private void add(long run, List<Outcome> judged, RunResult rest) {
    DeliveryDays days = new DeliveryDays(lake, project.contracts());
    Map<Long, LocalDate> dayOf = new HashMap<>();
    judged.stream()
        .map(Outcome::delivery)
        .filter(Objects::nonNull)
        .forEach(id -> dayOf.put(id, days.of(lake.deliveries().byId(id))));
    Optional<LocalDate> latest = dayOf.values().stream().max(Comparator.naturalOrder());
    lease.writeDeferred(
        () -> {
          for (Outcome outcome : judged) {
            LocalDate otherwise = latest.orElseGet(() -> DeliveryDays.dayOf(outcome.at()));
            add(VerdictSummary.of(run, outcome, dayOf.getOrDefault(outcome.delivery(), otherwise)));
          }
          lake.summaries().addRun(RunSummary.of(run, judged), rest);
        });
  }

  private void add(VerdictSummary summary) {
    SummaryStore summaries = lake.summaries();
    VerdictSummary before = summaries.of(summary.table(), summary.delivery()).orElse(null);
    boolean wasPublished = before != null && before.state() == DeliveryState.PUBLISHED;
    // Each build of a product is a new one, but for the blocked one that every run makes again.
    if (summary.delivery() == null
        && before != null
        && before.run() < summary.run()
        && (wasPublished || summary.state() == DeliveryState.PUBLISHED)) {
      before = null;
    } else if (wasPublished && summary.state() != DeliveryState.PUBLISHED) {
      // A rollback says nothing about the data.
      return;
    }
    if (before != null) {
      summaries.remove(before);
    }
    summaries.add(summary);
    count(summary, before);
  }

  private void count(VerdictSummary now, @Nullable VerdictSummary before) {
    BiConsumer<TableCounter, Long> add =
        (total, amount) -> lake.summaries().count(now.table(), total, amount);
    if (before != null && before.state() == DeliveryState.PUBLISHED) {
      return;
    }
    add.accept(TableCounter.BATCHES_DELIVERED, before == null ? 1L : 0);
    // A delivery can be blocked before its records are counted.
    add.accept(
        TableCounter.RECORDS_DELIVERED,
        before == null || before.delivered() == 0 ? now.delivered() : 0);
    if (now.state() == DeliveryState.PUBLISHED) {
      add.accept(TableCounter.RECORDS_LOADED, now.accepted());
      add.accept(TableCounter.RECORDS_DELETED, now.deleted());
      add.accept(TableCounter.RECORDS_QUARANTINED, now.rejected());
      add.accept(TableCounter.CHECKS_WARNED, now.count(Status::isWarning));
    } else if (before == null) {
      add.accept(TableCounter.BATCHES_FAILED, 1L);
      add.accept(TableCounter.RECORDS_FAILED, now.delivered());
      add.accept(TableCounter.CHECKS_FAILED, now.count(Status::blocks));
    }
  }
}
