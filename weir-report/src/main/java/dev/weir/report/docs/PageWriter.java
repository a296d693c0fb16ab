package dev.weir.report.docs;

import dev.weir.core.AtomicFiles;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Renders and writes pages in order on a second thread, while the first reads the next ones. */
final class PageWriter implements AutoCloseable {
  private static final int MOST_WAITING = 16;

  private final Path folder;
  private final Consumer<String> listener;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Deque<CompletableFuture<?>> waiting = new ArrayDeque<>();

  /** The listener hears of each page that is added. */
  PageWriter(Path folder, Consumer<String> listener) {
    this.folder = folder;
    this.listener = listener;
  }

  /** The view must have read all that it shows, since only one thread may use the catalog. */
  void add(String page, String template, Object view) {
    finishAllBut(MOST_WAITING);
    waiting.add(
        CompletableFuture.runAsync(
            () -> AtomicFiles.write(folder.resolve(page), HtmlRenderer.render(template, view)),
            thread));
    listener.accept(page);
  }

  private void finishAllBut(int pages) {
    try {
      while (waiting.size() > pages) {
        waiting.remove().join();
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    try {
      finishAllBut(0);
    } finally {
      // No page may be written once the lake is unlocked.
      waiting.forEach(page -> page.exceptionally(reportedAbove -> null).join());
      thread.shutdown();
    }
  }
}
