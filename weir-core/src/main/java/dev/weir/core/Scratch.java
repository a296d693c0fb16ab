package dev.weir.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** Holds working files in a private folder, which is removed on close. */
public final class Scratch implements AutoCloseable {
  private final Path folder;
  private final AtomicLong files = new AtomicLong();

  private final Thread onInterrupt;

  private Scratch(Path folder) {
    this.folder = folder;
    // After Ctrl-C, gigabytes of a user's data would otherwise stay behind.
    this.onInterrupt = new Thread(() -> deleteTree(folder));
  }

  public static Scratch under(Path parent) {
    Scratch scratch = within(parent);
    Runtime.getRuntime().addShutdownHook(scratch.onInterrupt);
    return scratch;
  }

  /** Creates a folder that is not removed at exit, because it lies in another process's. */
  public static Scratch within(Path parent) {
    try {
      return new Scratch(
          Files.createTempDirectory(Files.createDirectories(parent), "weir-").toAbsolutePath());
    } catch (IOException e) {
      throw WeirException.cannot("create a working folder in " + parent, e);
    }
  }

  public static Scratch temporary() {
    return under(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Returns a path that nothing uses yet. */
  public Path newFile(String suffix) {
    return folder.resolve(files.incrementAndGet() + "-" + suffix);
  }

  @Override
  public void close() {
    deleteTree(folder);
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and has nothing left to do.
    }
  }

  /** Removes what it can: a leftover working file must not fail work that is done. */
  public static void deleteTree(Path root) {
    java.io.File[] children = Files.isSymbolicLink(root) ? null : root.toFile().listFiles();
    if (children != null) {
      Arrays.stream(children).forEach(child -> deleteTree(child.toPath()));
    }
    root.toFile().delete();
  }
}
