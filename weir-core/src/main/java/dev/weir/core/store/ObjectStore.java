package dev.weir.core.store;

import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes objects at {@code s3://bucket/key} locations. Keys are taken as they are, with
 * no escapes. Any thread may use it, and it needs no closing.
 *
 * <p>A request that fails throws a {@link WeirException} with {@code COULD_NOT_RUN}, whose cause is
 * an {@link IOException} and whose message holds no secret.
 */
public interface ObjectStore {
  String SCHEME = "s3://";

  /** How many transfers are worth running side by side. */
  int TRANSFERS = 8;

  /** Opens a store. {@link ServiceLoader} finds it, so that work on local files loads no client. */
  interface Provider {
    ObjectStore open(Environment environment, @Nullable Node settings);
  }

  /**
   * Describes an object as it was when it was listed or found.
   *
   * @param modified in whole seconds
   * @param tag differs whenever the bytes do
   */
  record Entry(String location, long bytes, Instant modified, String tag) {
    /** A store may round a time up in a listing and down in a header, or the other way round. */
    public boolean isSameAs(Entry other) {
      return tag.equals(other.tag)
          && bytes == other.bytes
          && Math.abs(modified.getEpochSecond() - other.modified.getEpochSecond()) <= 1;
    }
  }

  /** Is the cause of a failure if the keys do not allow the request. */
  final class DeniedException extends IOException {
    public DeniedException(String message) {
      super(message);
    }
  }

  static boolean isRemote(String location) {
    return location.startsWith(SCHEME);
  }

  /** Returns whether a location starts with the scheme and a bucket's name. */
  static boolean isWellFormed(String location) {
    return location.matches("s3://[A-Za-z0-9][\\w.-]*(/\\P{Cc}*)?");
  }

  /** Opens the store that a project's {@code s3} map names, or else the standard AWS variables. */
  static ObjectStore open(Environment environment, @Nullable Node settings) {
    return ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> WeirException.couldNotRun("An s3:// location needs weir-s3 on the class path."))
        .open(environment, settings);
  }

  /** Lists the objects whose locations start with this text, page by page as the stream is read. */
  Stream<Entry> list(String prefix);

  Optional<Entry> find(String location);

  /** Writes an object's bytes, and tells whether it still was what the entry describes. */
  boolean copy(Entry object, OutputStream out);

  /** Downloads to a file, and tells whether there is such an object. */
  boolean get(String location, Path file);

  /** Uploads a file of any size. Its media type follows from the location's extension. */
  void put(Path file, String location);

  void delete(String location);

  /** Returns Iceberg's {@code FileIO} on this store, which stages its writes in a folder. */
  <T> T iceberg(Class<T> fileIo, Path staging);
}
