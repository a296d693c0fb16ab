package dev.weir.core;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Writes to a file on a second core, while the caller prepares what comes next. */
public final class WriteBehindOutputStream extends OutputStream {
  /** For fewer bytes than this, handing them over costs more than writing them. */
  private static final int LEAST_HANDED_OVER = 128 << 10;

  private final OutputStream file;
  private @Nullable ExecutorService writer;
  private @Nullable Future<?> pending;
  private byte[] buffer = new byte[0];

  public WriteBehindOutputStream(Path path) throws IOException {
    this.file = Files.newOutputStream(path);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    flush();
    if (length < LEAST_HANDED_OVER) {
      file.write(bytes, offset, length);
      return;
    }
    buffer = buffer.length < length ? new byte[length + length / 8] : buffer;
    System.arraycopy(bytes, offset, buffer, 0, length);
    writer = writer == null ? Executors.newSingleThreadExecutor() : writer;
    pending =
        writer.submit(
            () -> {
              file.write(buffer, 0, length);
              return length;
            });
  }

  /** Waits for the previous write, and throws its failure. */
  @Override
  public void flush() throws IOException {
    try {
      if (pending != null) {
        pending.get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause
          ? new IOException(cause.getMessage(), cause)
          : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new java.io.InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      flush();
    } finally {
      if (writer != null) {
        writer.shutdown();
      }
    }
  }
}
