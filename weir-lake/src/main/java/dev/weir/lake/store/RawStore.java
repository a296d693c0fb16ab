package dev.weir.lake.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.WriteBehindOutputStream;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Source;
import dev.weir.core.origin.Topic;
import dev.weir.lake.catalog.Delivery;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps each delivery byte for byte, as {@code raw/TABLE/SHA-256/NAME}. */
public final class RawStore {
  private static final int LONGEST_NAME_BYTES = 255;
  private static final Pattern SHA_256_IN_PATH =
      Pattern.compile("raw/[^/]+/(?:[0-9-]+/)?([0-9a-f]{64})[/.]");

  private final Storage storage;

  /** The copies that this command has written or has read whole, which need no second proof. */
  private final Set<String> proved = ConcurrentHashMap.newKeySet();

  /**
   * A kept file.
   *
   * @param path relative to the lake
   */
  public record Copy(String sha256, long bytes, String path) {}

  public RawStore(Storage storage) {
    this.storage = storage;
  }

  /** Empty if the bytes changed while they were being copied. */
  public Optional<Copy> keep(String table, Source.Arrival arrival, EngineSession bench) {
    return keep(table, arrival.path(), out -> arrival.copyTo(out, bench.progress()), bench);
  }

  /** Writes a delivery's bytes, and tells whether they are to be kept. */
  public interface Bytes {
    boolean copyTo(OutputStream out) throws IOException;
  }

  public Optional<Copy> keep(String table, String path, Bytes bytes, EngineSession bench) {
    return keep(path, bytes, sha256 -> table + "/" + sha256 + "/" + fileName(path), bench);
  }

  /** In a folder for each day, because a topic makes millions. */
  public Optional<Copy> keepRange(String table, String topic, Bytes bytes, EngineSession bench) {
    return keep(
        topic,
        bytes,
        sha256 ->
            table + "/" + LocalDate.now(ZoneOffset.UTC) + "/" + sha256 + "." + Topic.EXTENSION,
        bench);
  }

  private Optional<Copy> keep(
      String path, Bytes bytes, UnaryOperator<String> place, EngineSession bench) {
    bench.progress().step("Keeping " + path);
    Path partial = bench.scratch().newFile("raw");
    MessageDigest digest = sha256();
    try {
      try (OutputStream out =
          new DigestOutputStream(new WriteBehindOutputStream(partial), digest)) {
        if (!bytes.copyTo(out)) {
          return Optional.empty();
        }
      }
      String sha256 = HexFormat.of().formatHex(digest.digest());
      Copy copy = new Copy(sha256, Files.size(partial), "raw/" + place.apply(sha256));
      storage.adopt(partial, location(copy.path()));
      proved.add(copy.path());
      return Optional.of(copy);
    } catch (IOException e) {
      throw WeirException.cannot("keep a copy of " + path, e);
    }
  }

  /** The copy, once it is proved to be what was delivered. */
  public DataFile file(Delivery delivery) {
    return new DataFile(proved(delivery.raw(), delivery.toString()), delivery.path());
  }

  public void verify(Delivery delivery) {
    var unused = file(delivery);
  }

  /** Where a copy can be read, once it is proved to be what was delivered. */
  public Path resolve(String raw) {
    return proved(raw, DataFile.baseName(raw));
  }

  private Path proved(String raw, String name) {
    // A second try, because in a bucket the first may have found a damaged copy in the cache.
    return findSound(raw)
        .or(() -> storage instanceof Bucket ? findSound(raw) : Optional.empty())
        .orElseThrow(
            () ->
                WeirException.couldNotRun(
                    "the kept copy of "
                        + name
                        + " is missing or was changed. Put the original back at "
                        + location(raw)
                        + "."));
  }

  private Optional<Path> findSound(String raw) {
    Matcher stated = SHA_256_IN_PATH.matcher(raw);
    Optional<Path> copy =
        storage
            .find(location(raw))
            .filter(
                file ->
                    proved.contains(raw)
                        || (stated.lookingAt() && digest(file, "SHA-256").equals(stated.group(1))));
    copy.ifPresentOrElse(unused -> proved.add(raw), () -> storage.forget(location(raw)));
    return copy;
  }

  private String location(String raw) {
    return storage.root() + "/" + raw;
  }

  public static String digest(Path file, String algorithm) {
    MessageDigest digest = digester(algorithm);
    try (InputStream in = Files.newInputStream(file)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  /** Empty if the bytes changed while they were being read. */
  public static Optional<String> digest(Source.Arrival arrival, String algorithm) {
    MessageDigest digest = digester(algorithm);
    try {
      return arrival.copyTo(
              new DigestOutputStream(OutputStream.nullOutputStream(), digest), Progress.NONE)
          ? Optional.of(HexFormat.of().formatHex(digest.digest()))
          : Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + arrival.path(), e);
    }
  }

  public static MessageDigest sha256() {
    return digester("SHA-256");
  }

  private static MessageDigest digester(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw WeirException.couldNotRun("This Java has no " + algorithm + ".");
    }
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
