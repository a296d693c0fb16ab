package dev.weir.lake.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a lake's files on a local or mounted file system, where locations are paths. */
public record FolderStorage(String root) implements LakeStorage {
  @Override
  public void adopt(Path file, String location) throws IOException {
    DurableFiles.move(file, Path.of(location));
  }

  @Override
  public Optional<Path> find(String location) {
    return Optional.of(Path.of(location)).filter(Files::exists);
  }

  @Override
  public Optional<Path> onDisk(String location) {
    return Optional.of(Path.of(location));
  }

  @Override
  public Optional<Path> newOnDisk(String location) {
    return onDisk(location);
  }

  @Override
  public Optional<BucketStorage> bucket() {
    return Optional.empty();
  }

  @Override
  public void forget(String location) {}

  @Override
  public Map<String, Long> list(String folder) throws IOException {
    if (!Files.isDirectory(Path.of(folder))) {
      return Map.of();
    }
    try (Stream<Path> found =
        Files.find(
            Path.of(folder), Integer.MAX_VALUE, (file, attributes) -> attributes.isRegularFile())) {
      return found.collect(Collectors.toMap(Path::toString, file -> file.toFile().length()));
    }
  }

  @Override
  public void delete(String location) {
    Path.of(location).toFile().delete();
  }

  @Override
  public void close() {}
}
