package dev.weir.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.WriteBehindOutputStream;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Source;
import dev.weir.core.origin.Topic;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.store.FileHashes;
import dev.weir.lake.store.LakeStorage;
import dev.weir.lake.store.RawCopy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Keeps each delivery byte for byte, as {@code raw/TABLE/SHA-256/NAME}. */
public final class RawStore {
  private static final int LONGEST_NAME_BYTES = 255;

  private final LakeStorage storage;
  private final Clock clock;
  private final Supplier<ErasureStore> erasures;

  /** These copies were written or read whole by this command, and need not be hashed again. */
  private final Set<String> proved = ConcurrentHashMap.newKeySet();

  public RawStore(LakeStorage storage, Clock clock, Supplier<ErasureStore> erasures) {
    this.erasures = erasures;
    this.clock = clock;
    this.storage = storage;
  }

  /** Copies a file into the lake, unless its bytes change meanwhile. */
  public Optional<RawCopy> keep(String table, Source.Arrival arrival, EngineSession session) {
    return keep(table, arrival.path(), out -> arrival.copyTo(out, session.progress()), session);
  }

  /** Writes a delivery's bytes, and tells whether they are to be kept. */
  public interface Bytes {
    boolean copyTo(OutputStream out) throws IOException;
  }

  public Optional<RawCopy> keep(String table, String path, Bytes bytes, EngineSession session) {
    return keep(table, path, bytes, sha256 -> table + "/" + sha256 + "/" + fileName(path), session);
  }

  /** Keeps a range of messages in a folder for its day, because a topic makes millions of them. */
  public Optional<RawCopy> keepRange(
      String table, String topic, Bytes bytes, EngineSession session) {
    String folder = table + "/" + LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    return keep(
        table, topic, bytes, sha256 -> folder + "/" + sha256 + "." + Topic.EXTENSION, session);
  }

  private Optional<RawCopy> keep(
      String table, String path, Bytes bytes, UnaryOperator<String> place, EngineSession session) {
    session.progress().step("Keeping " + path);
    Path partial = session.scratch().newFile("raw");
    MessageDigest digest = FileHashes.sha256();
    try {
      try (OutputStream out =
          new DigestOutputStream(new WriteBehindOutputStream(partial), digest)) {
        if (!bytes.copyTo(out)) {
          return Optional.empty();
        }
      }
      String sha256 = HexFormat.of().formatHex(digest.digest());
      // A file from which records have been erased must not enter the lake again.
      String rewritten = erasures.get().copyInPlaceOf(table, sha256).orElse(null);
      if (rewritten != null) {
        RawCopy known = new RawCopy(sha256, Files.size(partial), rewritten);
        Files.delete(partial);
        return Optional.of(known);
      }
      RawCopy copy = new RawCopy(sha256, Files.size(partial), "raw/" + place.apply(sha256));
      storage.adopt(partial, location(copy.path()));
      proved.add(copy.path());
      return Optional.of(copy);
    } catch (IOException e) {
      throw WeirException.cannot("keep a copy of " + path, e);
    }
  }

  /** Returns a delivery's copy, after checking that it is what was delivered. */
  public DataFile file(Delivery delivery) {
    return new DataFile(proved(delivery.raw(), delivery.toString()), delivery.path());
  }

  public void verify(Delivery delivery) {
    var unused = file(delivery);
  }

  /** Returns where a copy can be read, after checking that it is what was delivered. */
  public Path resolve(String raw) {
    return proved(raw, DataFile.baseName(raw));
  }

  private Path proved(String raw, String name) {
    // It tries twice, because in a bucket the first try may have found a damaged copy in the cache.
    Optional<Path> copy =
        findSound(raw).or(() -> storage.bucket().isPresent() ? findSound(raw) : Optional.empty());
    String error =
        "the kept copy of %s is missing or was changed. Put the original back at %s, or let Weir"
            + " look for it: "
            + Damage.REPAIR;
    return copy.orElseThrow(() -> WeirException.couldNotRun(error.formatted(name, location(raw))));
  }

  private Optional<Path> findSound(String raw) {
    Optional<Path> copy =
        storage
            .find(location(raw))
            .filter(file -> proved.contains(raw) || hasStatedHash(file, raw));
    copy.ifPresentOrElse(unused -> proved.add(raw), () -> storage.forget(location(raw)));
    return copy;
  }

  private static boolean hasStatedHash(Path file, String raw) {
    return RawFileIndex.sha256(raw).equals(Optional.of(FileHashes.digest(file, "SHA-256")));
  }

  /** Deletes a copy that the catalog names no longer. */
  public void delete(String raw) {
    storage.delete(location(raw));
    storage.forget(location(raw));
    proved.remove(raw);
  }

  /** Returns the paths of all files under {@code raw/}. */
  public List<String> list() {
    try {
      return Lists.map(
          storage.list(location("raw/")).keySet(), file -> file.substring(location("").length()));
    } catch (IOException e) {
      throw WeirException.cannot("list " + location("raw/"), e);
    }
  }

  private String location(String raw) {
    return storage.root() + "/" + raw;
  }

  /** A key in S3 may be longer than a file's name can be, and hold what a name cannot. */
  private static String fileName(String path) {
    String name = DataFile.baseName(path).replaceAll("\\p{Cc}", "_");
    while (name.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
      name = name.substring(name.offsetByCodePoints(0, 1));
    }
    return name;
  }
}
