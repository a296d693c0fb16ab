package dev.weir.lake.store;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a lake's files where they are, and keeps every new file in a scratch folder. A new file has
 * the location that it would have in the lake, so nothing above this class can tell the difference.
 */
public final class OverlayStorage implements LakeStorage {
  private final LakeStorage lake;
  private final Scratch scratch;
  private final Map<String, Path> own = new ConcurrentHashMap<>();

  public OverlayStorage(LakeStorage lake, Scratch scratch) {
    this.lake = lake;
    this.scratch = scratch;
  }

  @Override
  public String root() {
    return lake.root();
  }

  /** Copies a file now, so that it can still be read after a run has deleted it from the lake. */
  public void pin(String location) {
    Path file = lake.find(location).orElse(null);
    if (file != null) {
      try {
        own.put(location, Files.copy(file, newPlace(location)));
      } catch (IOException reportedByItsReader) {
        // Only the code that reads a file can say which table is damaged.
      }
    }
  }

  @Override
  public void adopt(Path file, String location) throws IOException {
    own.put(location, Files.move(file, newPlace(location)));
  }

  /** A file keeps its name, which readers may show. */
  private Path newPlace(String location) throws IOException {
    return Files.createDirectory(scratch.newFile("file")).resolve(DataFile.baseName(location));
  }

  @Override
  public Optional<Path> find(String location) {
    return Optional.ofNullable(own.get(location)).or(() -> lake.find(location));
  }

  @Override
  public Optional<Path> onDisk(String location) {
    return Optional.ofNullable(own.get(location)).or(() -> lake.onDisk(location));
  }

  @Override
  public Optional<Path> newOnDisk(String location) {
    try {
      Path place = newPlace(location);
      own.put(location, place);
      return Optional.of(place);
    } catch (IOException e) {
      throw WeirException.cannot("create a working file", e);
    }
  }

  @Override
  public Optional<BucketStorage> bucket() {
    return lake.bucket();
  }

  @Override
  public void forget(String location) {
    lake.forget(location);
  }

  @Override
  public Map<String, Long> list(String folder) throws IOException {
    Map<String, Long> all = new HashMap<>(lake.list(folder));
    own.forEach(
        (location, file) -> {
          if (location.startsWith(folder)) {
            all.put(location, file.toFile().length());
          }
        });
    return all;
  }

  /** Leaves the file. Only files that nothing refers to are deleted, so no reader notices. */
  @Override
  public void delete(String location) {}

  @Override
  public void close() {
    lake.close();
  }
}
