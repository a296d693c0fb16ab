package dev.weir.lake.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a lake's files under a prefix in S3. Engines read them from a local cache. */
public final class BucketStorage implements LakeStorage {
  private static final long DEFAULT_CACHE_BYTES = 10L << 30;

  /** This object says which catalog the lake has. */
  public static final String MARK = "weir-lake.id";

  private static final String RELEASE = "weir-lake.release";

  private final Settings settings;
  private final String root;
  private final DownloadCache cache;
  private @Nullable ObjectStore store;

  /** Sends no request yet, so that a command which reads only the catalog needs no store. */
  public BucketStorage(Settings settings, String root, Path cacheFolder) {
    this.settings = settings;
    this.root = root;
    Optional<Node> size = settings.file().get("s3").flatMap(s3 -> s3.get("cache"));
    long bytes =
        size.map(node -> EngineSettings.bytes(node, "disk space")).orElse(DEFAULT_CACHE_BYTES);
    this.cache = new DownloadCache(cacheFolder, bytes, settings.engine().clock());
  }

  @Override
  public String root() {
    return root;
  }

  /** The file stays as its own cached copy, because it is about to be read. */
  @Override
  public void adopt(Path file, String location) throws IOException {
    store().put(file, location);
    var unused = cache.add(file, location);
  }

  @Override
  public Optional<Path> find(String location) {
    try {
      Optional<Path> cached = cache.find(location);
      if (cached.isPresent()) {
        return cached;
      }
      Path partial = cache.newFile();
      try {
        return store().get(location, partial)
            ? Optional.of(cache.add(partial, location))
            : Optional.empty();
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw WeirException.cannot("keep a local copy of " + location, e);
    }
  }

  @Override
  public Optional<Path> onDisk(String location) {
    return Optional.empty();
  }

  @Override
  public Optional<Path> newOnDisk(String location) {
    return Optional.empty();
  }

  @Override
  public Optional<BucketStorage> bucket() {
    return Optional.of(this);
  }

  /** Drops all cached copies, since some may be of files that another machine has deleted. */
  public void emptyCache() {
    cache.empty();
  }

  @Override
  public void forget(String location) {
    cache.remove(location);
  }

  @Override
  public Map<String, Long> list(String folder) {
    return store()
        .list(folder)
        .collect(Collectors.toMap(ObjectStore.Entry::location, ObjectStore.Entry::bytes));
  }

  @Override
  public void delete(String location) {
    store().delete(location);
    forget(location);
  }

  /** Returns the FileIO through which Iceberg reads and writes its metadata. */
  public <T> T iceberg(Class<T> fileIo) {
    // Iceberg would retry a wrong key or a dead server for minutes, and then not say which it was.
    var unused = store().list(root + "/" + MARK).findAny();
    try {
      return store().iceberg(fileIo, cache.hold());
    } catch (IOException e) {
      throw WeirException.cannot("use the lake's cache", e);
    }
  }

  /** Reads the marker, if there is one. It is never cached, because a relocation changes it. */
  public Optional<String> mark() {
    return read(MARK).map(String::strip);
  }

  public void setMark(String mark) {
    write(MARK, mark);
  }

  /** Returns the last release that any copy of the catalog made here in format 1. */
  public Optional<String> release() {
    return read(RELEASE).map(String::strip);
  }

  /** Uploads a file that may change, which is therefore never cached. */
  public void put(Path file, String name) {
    store().put(file, root + "/" + name);
  }

  /** Reads a small object that may change. */
  public Optional<String> read(String name) {
    try (Scratch scratch = Scratch.temporary()) {
      Path file = scratch.newFile("object");
      return store().get(root + "/" + name, file)
          ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
          : Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + root + "/" + name, e);
    }
  }

  private void write(String name, String text) {
    try (Scratch scratch = Scratch.temporary()) {
      put(Files.writeString(scratch.newFile(name), text + "\n"), name);
    } catch (IOException e) {
      throw WeirException.cannot("write " + root + "/" + name, e);
    }
  }

  /** Returns the location of any object under the prefix, other than an empty folder. */
  public Optional<String> anyObject() {
    return store()
        .list(root + "/")
        .map(ObjectStore.Entry::location)
        .filter(location -> !location.endsWith("/"))
        .findFirst();
  }

  private synchronized ObjectStore store() {
    if (store == null) {
      store = settings.objects();
    }
    return store;
  }

  @Override
  public void close() {
    cache.close();
  }
}
