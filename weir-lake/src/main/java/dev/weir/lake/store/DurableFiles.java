package dev.weir.lake.store;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Moves and syncs files so that they survive a power cut. */
public final class DurableFiles {
  /** This many folders lead from a file's up to the lake's, as in {@code tables/orders/data}. */
  private static final int DEPTH = 4;

  private static final int AT_ONCE = 16;

  private DurableFiles() {}

  /** Moves a finished file into the lake in one step. */
  public static void move(Path file, Path target) throws IOException {
    Path folder = requireNonNull(target.getParent());
    Files.createDirectories(folder);
    force(file);
    Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
    syncFolders(List.of(target), DEPTH);
  }

  /**
   * Moves a file that is synced already into a folder at the top of the lake, or into the lake's
   * own.
   */
  public static void rename(Path file, Path target) throws IOException {
    Path folder = requireNonNull(target.getParent());
    List<Path> changed = Files.isDirectory(folder) ? List.of(target) : List.of(target, folder);
    Files.createDirectories(folder);
    Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
    syncFolders(changed, 1);
  }

  public static void sync(Collection<Path> files) throws IOException {
    forceAll(files);
    syncFolders(files, DEPTH);
  }

  /** A file's name is in its folder, and a new folder's name is in the one above. */
  private static void syncFolders(Collection<Path> files, int depth) throws IOException {
    if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
      Set<Path> folders = new LinkedHashSet<>();
      for (Path file : files) {
        Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
            .limit(depth)
            .forEach(folders::add);
      }
      forceAll(folders);
    }
  }

  /** Syncs in parallel, because a file system serves several syncs with one flush. */
  private static void forceAll(Collection<Path> paths) throws IOException {
    try {
      Parallel.forEach(
          List.copyOf(paths),
          paths.size() > DEPTH ? AT_ONCE : 1,
          path -> {
            try {
              force(path);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  public static void force(Path path) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            path, Files.isDirectory(path) ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }
}
