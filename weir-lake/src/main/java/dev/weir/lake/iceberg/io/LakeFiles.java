package dev.weir.lake.iceberg.io;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.SpareStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.store.Checksum;
import dev.weir.lake.store.DurableFiles;
import dev.weir.lake.store.LakeStorage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the tables' files, on a disk or in a bucket, and is Iceberg's only access to
 * them. Each file gets a checksum when it is written, and is compared with it before it is read.
 */
public final class LakeFiles implements FileIO {
  public static final String MISSING = "is missing";

  private final transient LakeStorage storage;
  private final transient LakePaths locations;
  private final transient ChecksumStore catalog;

  /** This is Iceberg's own access to S3, or null for a folder. */
  private final @Nullable FileIO remote;

  private final transient Set<Path> unsynced = ConcurrentHashMap.newKeySet();

  // Both maps are by path. The next commit records the checksums that are new.
  private final transient Map<String, Optional<Checksum>> known = new ConcurrentHashMap<>();
  private final transient Map<String, Checksum> unrecorded = new ConcurrentHashMap<>();

  // The next commit also records these, for a repair.
  private final transient Map<String, byte[]> spareFiles = new ConcurrentHashMap<>();
  private final transient Map<TableKey, TableMetadata> spareMetadata = new ConcurrentHashMap<>();
  private final transient Map<String, String> digests = new ConcurrentHashMap<>();

  /** This gives the error for a path and for what is wrong with its file. */
  private final transient BiFunction<String, String, DamageException> damage;

  public LakeFiles(
      LakeStorage storage,
      String recordedRoot,
      ChecksumStore catalog,
      BiFunction<String, String, DamageException> damage) {
    this.storage = storage;
    this.locations = new LakePaths(storage.root(), recordedRoot);
    this.catalog = catalog;
    this.damage = damage;
    this.remote = storage.bucket().map(bucket -> bucket.iceberg(FileIO.class)).orElse(null);
  }

  public LakePaths locations() {
    return locations;
  }

  public LakeStorage storage() {
    return storage;
  }

  public boolean isRemote() {
    return remote != null;
  }

  /** Returns the error for a file. The problem completes a sentence that starts with the file. */
  public DamageException damaged(String uri, String problem) {
    return damage.apply(path(uri), problem);
  }

  /** Says how a file differs from the one that Weir wrote. */
  public static String difference(long bytes, long written) {
    return bytes == written
        ? "has changed since Weir wrote it"
        : "has " + Plural.of(bytes, "byte") + " where Weir wrote " + Plural.number(written);
  }

  public String path(String uri) {
    return locations
        .path(uri)
        .orElseThrow(() -> new IllegalArgumentException(uri + " is outside the lake"));
  }

  /** A file that format 1 or another engine wrote has none until it is {@link #record}ed. */
  public Optional<Checksum> checksum(String uri) {
    lookUp(List.of(uri));
    return requireNonNull(known.get(path(uri)));
  }

  /** Loads the checksums of many files at once, which saves a query for each. */
  public void lookUp(Collection<String> uris) {
    List<String> paths =
        uris.stream()
            .flatMap(uri -> locations.path(uri).stream())
            .filter(path -> !known.containsKey(path))
            .toList();
    Map<String, Checksum> found = catalog.of(paths);
    paths.forEach(path -> known.putIfAbsent(path, Optional.ofNullable(found.get(path))));
  }

  private void remember(String uri, Checksum checksum) {
    known.put(path(uri), Optional.of(checksum));
    unrecorded.put(path(uri), checksum);
  }

  private void remember(String uri, byte[] content) {
    remember(uri, Checksum.of(content));
    if (SpareStore.isKeptWhole(uri)) {
      spareFiles.put(path(uri), content);
    }
  }

  /** Has the catalog keep a second copy of what is, or is about to be, a table's metadata. */
  public void keepSpare(TableKey table, TableMetadata metadata) {
    spareMetadata.put(table, metadata);
  }

  public void keepDigest(String uri, String digest) {
    digests.put(path(uri), digest);
  }

  /** Takes the checksum of a file that has none from its bytes as they are now. */
  public void record(String uri) {
    if (checksum(uri).isPresent()) {
      return;
    }
    if (SpareStore.isKeptWhole(uri)) {
      remember(uri, this.<byte[]>stream(uri, InputStream::readAllBytes));
    } else {
      remember(uri, this.<Checksum>stream(uri, Checksum::of));
    }
  }

  /** Stores the new checksums. Call it in the transaction that publishes their files. */
  public void saveChecksums(Collection<String> deletedPaths) {
    SpareStore spares = new SpareStore(catalog.database());
    spares.add(spareFiles);
    spareMetadata.forEach((table, metadata) -> spares.setParts(table, MetadataParts.of(metadata)));
    catalog.addDigests(digests);
    catalog.add(unrecorded);
    catalog.remove(deletedPaths);
    unrecorded.clear();
    spareFiles.clear();
    digests.clear();
    spareMetadata.clear();
  }

  /** A metadata file is read whole, because Avro takes the end of a cut file for its end. */
  @Override
  public InputFile newInputFile(String uri) {
    byte[] content = stream(uri, InputStream::readAllBytes);
    Checksum expected = checksum(uri).orElse(null);
    if (expected != null && !expected.equals(Checksum.of(content))) {
      throw damaged(uri, difference(content.length, expected.bytes()));
    }
    return new InMemoryInputFile(uri, content);
  }

  @Override
  public InputFile newInputFile(String uri, long length) {
    InputFile file = newInputFile(uri);
    if (file.getLength() != length) {
      throw damaged(uri, difference(file.getLength(), length));
    }
    return file;
  }

  /** Runs a parser on a metadata file. Its message is left out, since it may quote values. */
  public <T> T parsed(String uri, IcebergCalls.Work<T> parser) {
    try {
      return parser.run();
    } catch (WeirException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged(uri, "is not valid Iceberg metadata");
    }
  }

  /** Reads a file from its start. */
  public interface Reader<T> {
    T read(InputStream in) throws IOException;
  }

  /** Reads any file of the lake where it is stored, never from a cached copy. */
  public <T> T stream(String uri, Reader<T> reader) {
    String location = locations.location(path(uri));
    Path file = storage.onDisk(location).orElse(null);
    if (file != null) {
      try (InputStream in = Files.newInputStream(file)) {
        return reader.read(in);
      } catch (IOException e) {
        throw unreadable(uri, file, e);
      }
    }
    // A request that fails says nothing about the file.
    return IcebergCalls.guarded(
        "read " + location,
        () -> {
          try (InputStream in = requireNonNull(remote).newInputFile(location).newStream()) {
            return reader.read(in);
          } catch (NotFoundException e) {
            throw damaged(uri, MISSING);
          }
        });
  }

  DamageException unreadable(String uri, Path file, IOException cause) {
    String reason = Files.isReadable(file) ? cause.getMessage() : "no permission";
    return damaged(uri, Files.notExists(file) ? MISSING : "cannot be read (" + reason + ")");
  }

  @Override
  public OutputFile newOutputFile(String uri) {
    String location = locations.location(path(uri));
    Path file = storage.newOnDisk(location).orElse(null);
    if (file != null) {
      unsynced.add(file);
    }
    OutputFile target =
        file != null
            ? org.apache.iceberg.Files.localOutput(file.toFile())
            : requireNonNull(remote).newOutputFile(location);
    return new ChecksummedOutputFile(uri, target, content -> remember(uri, content), this);
  }

  /** Makes a finished working file a data file of the lake. */
  public void adopt(Path file, String uri) throws IOException {
    remember(uri, Checksum.of(file));
    storage.adopt(file, LakePaths.plain(uri));
  }

  @Override
  public void deleteFile(String uri) {
    unrecorded.remove(path(uri));
    spareFiles.remove(path(uri));
    storage.delete(LakePaths.plain(uri));
  }

  public void delete(Collection<String> paths) {
    Parallel.forEach(
        List.copyOf(paths),
        ObjectStore.TRANSFERS,
        path -> storage.delete(locations.location(path)));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Returns the size of each file at any depth in a folder of the lake, by its path. */
  public Map<String, Long> list(String folder) {
    String location = locations.location(folder);
    return IcebergCalls.guarded("list " + location, () -> storage.list(location + "/"))
        .entrySet()
        .stream()
        .collect(Collectors.toMap(file -> path(file.getKey()), Map.Entry::getValue));
  }

  public void sync() throws IOException {
    DurableFiles.sync(unsynced.stream().filter(Files::exists).toList());
    unsynced.clear();
  }
}
