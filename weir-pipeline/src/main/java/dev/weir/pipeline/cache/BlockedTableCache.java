package dev.weir.pipeline.cache;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.fingerprint.Fingerprints;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What was held up in a follower's last batch. While nothing that it depends on changes, it is
 * seldom judged again, and it is recorded and told only once.
 */
public final class BlockedTableCache {
  /** A verdict may turn with the clock, and a failure to run may pass. */
  private static final Duration LASTS = Duration.ofMinutes(1);

  private final Map<List<String>, Memo> memos = new HashMap<>();
  private final Map<String, Instant> clockLooks = new HashMap<>();
  private Set<List<?>> told = Set.of();
  private Set<String> notices = Set.of();

  private record Memo(List<?> circumstances, Instant until, List<Outcome> outcomes) {}

  /** What loading linked tables gives. */
  public Changes load(
      LakeView run,
      Changes soFar,
      List<Contract> linked,
      List<Delivery> ready,
      Map<Long, NotReady> holdups,
      Supplier<Changes> work) {
    List<String> tables = linked.stream().map(Contract::table).toList();
    List<?> circumstances =
        List.of(
            ready.stream()
                .map(
                    each ->
                        Arrays.asList(
                            each.id(), each.sha256(), each.release(), holdups.get(each.id())))
                .toList(),
            versions(run, soFar, tables),
            run.lake().loads().abandoned());
    Changes changes = new Changes();
    Optional<List<Outcome>> same = recall(tables, circumstances);
    same.ifPresentOrElse(changes.outcomes::addAll, () -> changes.addAll(work.get()));
    if (same.isEmpty() && changes.drafts.isEmpty()) {
      keep(tables, circumstances, changes.outcomes);
    }
    return changes;
  }

  /** What building a product gives. */
  public Optional<Outcome> build(
      LakeView run, Contract product, Changes changes, Supplier<Optional<Outcome>> work) {
    List<String> table = List.of(product.table());
    if (!Collections.disjoint(
        run.dependencies().upstream(product.table()), changes.drafts.keySet())) {
      return work.get();
    }
    List<?> circumstances = List.of(versions(run, changes, table));
    return recall(table, circumstances)
        .map(outcomes -> outcomes.get(0))
        .or(
            () -> {
              Optional<Outcome> outcome = work.get();
              outcome.ifPresent(found -> keep(table, circumstances, List.of(found)));
              return outcome;
            });
  }

  /**
   * Whether to look again at a table of which only the clock has moved. Each run that does counts
   * as one look.
   */
  public boolean isClockDue(String table, Instant now) {
    Instant last = clockLooks.get(table);
    boolean isDue =
        last == null || last.equals(now) || Duration.between(last, now).abs().compareTo(LASTS) >= 0;
    if (isDue) {
      clockLooks.put(table, now);
    }
    return isDue;
  }

  /** The part of a fingerprint that can change while a follower keeps one project. */
  private static Map<String, Long> versions(LakeView run, Changes changes, List<String> tables) {
    Set<String> read = new HashSet<>(tables);
    tables.forEach(table -> read.addAll(run.dependencies().upstream(table)));
    return Fingerprints.select(read, changes.versions(run));
  }

  private Optional<List<Outcome>> recall(List<String> tables, List<?> circumstances) {
    return Optional.ofNullable(memos.get(tables))
        .filter(
            memo ->
                memo.circumstances().equals(circumstances) && Instant.now().isBefore(memo.until()))
        .map(Memo::outcomes);
  }

  private void keep(List<String> tables, List<?> circumstances, List<Outcome> outcomes) {
    if (outcomes.stream().allMatch(outcome -> outcome.state().isOpen())) {
      memos.put(tables, new Memo(circumstances, Instant.now().plus(LASTS), List.copyOf(outcomes)));
    }
  }

  /** Without what the last batch said already. */
  public List<Outcome> news(List<Outcome> outcomes) {
    return outcomes.stream().filter(outcome -> !told.contains(gist(outcome))).toList();
  }

  public RunResult news(RunResult run) {
    return new RunResult(
        run.release(),
        run.latestRelease(),
        news(run.outcomes()),
        run.notices().stream().filter(notice -> !notices.contains(notice)).toList());
  }

  public void remember(RunResult run) {
    told =
        run.outcomes().stream()
            .filter(outcome -> outcome.state().isOpen())
            .map(BlockedTableCache::gist)
            .collect(Collectors.toSet());
    notices = Set.copyOf(run.notices());
  }

  private static List<?> gist(Outcome outcome) {
    Verdict verdict = outcome.verdict();
    // Only its finding tells one failure to read from another.
    return Arrays.asList(
        outcome.table(),
        outcome.delivery(),
        outcome.path(),
        outcome.state(),
        outcome.reason(),
        verdict == null || verdict.isCounted() ? null : verdict.checks());
  }
}
