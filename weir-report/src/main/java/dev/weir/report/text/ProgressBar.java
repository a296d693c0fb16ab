package dev.weir.report.text;

import dev.weir.core.Pause;
import dev.weir.core.Printable;
import dev.weir.core.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.DoubleSupplier;

/** Shows the current step on one line of a terminal, unless the work ends quickly. */
public final class ProgressBar implements Progress, AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(700);
  private static final Duration FRAME = Duration.ofMillis(120);
  private static final int BAR_WIDTH = 20;
  private static final int LABEL_WIDTH = 44;
  private static final String ERASE = "\r\033[K";

  private final PrintWriter terminal;
  private final long started = System.nanoTime();
  private final Thread painter = new Thread(this::paintUntilClosed, "weir-progress");
  private volatile String label = "";
  private volatile DoubleSupplier fraction = () -> -1;
  private boolean closed;
  private boolean painted;

  private ProgressBar(PrintWriter terminal) {
    this.terminal = terminal;
  }

  public static ProgressBar on(PrintWriter terminal) {
    ProgressBar bar = new ProgressBar(terminal);
    bar.painter.setDaemon(true);
    bar.painter.start();
    return bar;
  }

  @Override
  public void step(String newLabel) {
    label = newLabel;
    fraction = () -> -1;
  }

  @Override
  public void track(DoubleSupplier newFraction) {
    fraction = newFraction;
  }

  private void paintUntilClosed() {
    Pause.of(DELAY);
    while (paint(
        line(label, fraction.getAsDouble(), Duration.ofNanos(System.nanoTime() - started)))) {
      Pause.of(FRAME);
    }
  }

  static String line(String label, double fraction, Duration elapsed) {
    int filled = (int) (Math.min(1, Math.max(0, fraction)) * BAR_WIDTH);
    String marks = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
    String bar =
        fraction < 0 ? "" : " [" + marks + "] " + (int) Math.min(100, fraction * 100) + "%";
    return TerminalStyle.cut(Printable.of(label), LABEL_WIDTH)
        + bar
        + " "
        + elapsed.toSeconds()
        + "s";
  }

  private synchronized boolean paint(String line) {
    if (!closed) {
      terminal.append(ERASE).append(line).flush();
      painted = true;
    }
    return !closed;
  }

  /** Erases the line for good. Call it before printing anything else. */
  @Override
  public synchronized void close() {
    if (painted && !closed) {
      terminal.append(ERASE).flush();
    }
    closed = true;
  }
}
