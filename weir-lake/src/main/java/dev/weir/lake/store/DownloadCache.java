package dev.weir.lake.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Scratch;
import dev.weir.core.input.DataFile;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps local copies of a bucket's files, which never change. Each user holds a shared lock, and
 * the last to leave removes what was used longest ago, so that no query loses a file that it is
 * about to read.
 */
final class DownloadCache implements AutoCloseable {
  private static final String LOCK = "lock";

  /** There is one for each folder, because a process can have only one lock on a file. */
  private static final Map<Path, Hold> HOLDS = new HashMap<>();

  private record Hold(FileLock lock, Set<DownloadCache> users) {}

  private record Copy(File file, long usedAt, long bytes) {}

  private final Path folder;
  private final long limit;
  private final Clock clock;
  private @Nullable Path held;

  DownloadCache(Path folder, long limit, Clock clock) {
    this.clock = clock;
    this.folder = folder;
    this.limit = limit;
  }

  Optional<Path> find(String location) throws IOException {
    Path copy = hold().resolve(nameOf(location));
    return Files.exists(copy) ? Optional.of(touched(copy)) : Optional.empty();
  }

  /** Moves a whole file in. */
  Path add(Path file, String location) throws IOException {
    Path copy = hold().resolve(nameOf(location));
    DurableFiles.move(file, copy);
    return touched(copy);
  }

  /** Returns a place for a download. If its process dies, a later one removes it. */
  Path newFile() throws IOException {
    return hold().resolve(UUID.randomUUID() + ".part");
  }

  void remove(String location) {
    folder.resolve(nameOf(location)).toFile().delete();
  }

  /**
   * A copy keeps its file name, which tells a data file's delivery. No location leads out of the
   * cache.
   */
  private static String nameOf(String location) {
    return UUID.nameUUIDFromBytes(DataFile.beside(location, "").getBytes(UTF_8))
        + "/"
        + DataFile.baseName(location);
  }

  private Path touched(Path copy) throws IOException {
    return Files.setLastModifiedTime(copy, FileTime.from(clock.instant()));
  }

  /** Returns the folder, from which nothing is removed until {@link #close}. */
  Path hold() throws IOException {
    synchronized (HOLDS) {
      if (held == null) {
        Path real = Files.createDirectories(folder).toRealPath();
        Hold hold = HOLDS.get(real);
        if (hold == null) {
          FileChannel channel =
              FileChannel.open(
                  real.resolve(LOCK),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE);
          trimIfAlone(channel, real);
          hold = new Hold(channel.lock(0, Long.MAX_VALUE, true), new HashSet<>());
          HOLDS.put(real, hold);
        }
        hold.users().add(this);
        held = real;
      }
      return held;
    }
  }

  @Override
  public void close() {
    synchronized (HOLDS) {
      Path real = held;
      held = null;
      Hold hold = real == null ? null : HOLDS.get(real);
      if (real != null && hold != null && hold.users().remove(this) && hold.users().isEmpty()) {
        HOLDS.remove(real);
        try (FileChannel channel = hold.lock().channel()) {
          hold.lock().release();
          trimIfAlone(channel, real);
        } catch (IOException nextUserTrims) {
          // Work that is done must not fail for this.
        }
      }
    }
  }

  private void trimIfAlone(FileChannel channel, Path real) throws IOException {
    try (FileLock alone = channel.tryLock()) {
      if (alone != null) {
        trim(real.toFile());
      }
    }
  }

  private void trim(File top) {
    List<Copy> copies = new ArrayList<>();
    for (File entry : children(top)) {
      children(entry)
          .forEach(file -> copies.add(new Copy(file, file.lastModified(), file.length())));
    }
    copies.sort(Comparator.comparingLong(Copy::usedAt).reversed());
    long bytes = 0;
    for (Copy copy : copies) {
      bytes += copy.bytes();
      if (bytes > limit) {
        copy.file().delete();
      }
    }
    // This removes unfinished downloads and empty folders.
    children(top).stream().filter(entry -> !entry.getName().equals(LOCK)).forEach(File::delete);
  }

  private static List<File> children(File folder) {
    return List.of(Objects.requireNonNullElse(folder.listFiles(), new File[0]));
  }

  /** Removes every copy, even one that a query is about to read. */
  void empty() {
    children(folder.toFile()).stream()
        .filter(entry -> !entry.getName().equals(LOCK))
        .forEach(entry -> Scratch.deleteTree(entry.toPath()));
  }
}
