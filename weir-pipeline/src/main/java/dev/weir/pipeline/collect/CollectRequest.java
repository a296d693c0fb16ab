package dev.weir.pipeline.collect;

import java.util.function.Predicate;

/**
 * Says which sources the collect step reads, and whether it waits for them.
 *
 * @param reads whether to look at a table's source; if not, what the last run found there stands
 * @param waitsForSources whether to wait for uploads and brokers, and to read each topic to its
 *     end. A follower does not, because it looks again in a moment.
 */
public record CollectRequest(Predicate<String> reads, boolean waitsForSources) {
  public static final CollectRequest EVERYTHING = new CollectRequest(table -> true, true);

  public static final CollectRequest NOTHING = new CollectRequest(table -> false, false);
}
