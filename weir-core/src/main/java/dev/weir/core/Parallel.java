package dev.weir.core;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs independent queries side by side, so that one's serial phases do not leave cores idle. */
public final class Parallel {
  /** An engine uses all cores for each query anyway, and each holds memory. */
  private static final int AT_ONCE = 2;

  private Parallel() {}

  /** Does the work for each item, and throws the first failure once all that had begun are done. */
  public static <T> void forEach(List<T> items, Consumer<T> work) {
    forEach(items, AT_ONCE, work);
  }

  /** Runs more items at once, for work that mostly waits, such as transfers. */
  public static <T> void forEach(List<T> items, int atOnce, Consumer<T> work) {
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int index = next.getAndIncrement();
              index < items.size();
              index = next.getAndIncrement()) {
            work.accept(items.get(index));
          }
        };
    Executor threads = task -> new Thread(task, "weir-query").start();
    CompletableFuture<?>[] helpers =
        IntStream.range(1, Math.min(atOnce, items.size()))
            .mapToObj(unused -> CompletableFuture.runAsync(worker, threads))
            .toArray(CompletableFuture<?>[]::new);
    try {
      worker.run();
    } finally {
      next.set(items.size());
      CompletableFuture.allOf(helpers).exceptionally(reportedBelow -> null).join();
    }
    try {
      CompletableFuture.allOf(helpers).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
