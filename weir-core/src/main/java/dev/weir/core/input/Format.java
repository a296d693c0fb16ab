package dev.weir.core.input;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns files of one kind into records. A format is one class and one line in {@code
 * META-INF/services}; commands, help and messages learn all they know of it from that class.
 */
public interface Format {
  /** Returns the extensions of its files, in lower case and without the dot. */
  List<String> extensions();

  /**
   * Reads one or more files as one batch.
   *
   * @throws WeirException with {@code DATA_FAILED} if they cannot be read as a whole
   */
  Records read(List<DataFile> files, ReadOptions options, EngineSession session);

  /** Returns its name in the help, which is empty for a format that only Weir writes. */
  default String name() {
    return extensions().get(0);
  }

  /** Returns what messages call its files. */
  default String filesName() {
    return name() + " files";
  }

  /** Returns the keys of {@link ReadOptions} that have an effect on it. */
  default Set<String> optionKeys() {
    return Set.of();
  }

  /** How clearly a file's bytes show a format. The format with the clearest match reads it. */
  enum Match {
    NONE,
    ANY_TEXT,
    FIRST_CHARACTER,
    SIGNATURE
  }

  /** Judges the bytes of a file whose name does not tell its format. */
  default Match match(FileHead head) {
    return Match.NONE;
  }

  /** Returns the extension that a file which it matches should have. */
  default String matchedExtension() {
    return extensions().get(0);
  }

  /** Returns the entries that mark a zip file as one of its files, or none if those are no zips. */
  default List<String> zipEntries() {
    return List.of();
  }

  /** Whether the engine reads the files itself, so that damage may first show in a query. */
  default boolean isReadByEngine() {
    return false;
  }

  /**
   * Whether writers commonly leave out a null with its name, as in JSON and XML. A column that no
   * record names may then be null throughout, and need not be missing.
   */
  default boolean omitsNulls() {
    return false;
  }

  /** Returns the registered formats. Each is loaded only when the stream reaches it. */
  static Stream<Format> all() {
    return ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get);
  }

  static List<String> allExtensions() {
    return all().flatMap(format -> format.extensions().stream()).toList();
  }

  static Optional<Format> forExtension(String extension) {
    return all().filter(format -> format.extensions().contains(extension)).findFirst();
  }

  /** Returns the format that a file's extension names. */
  static Format of(DataFile file) {
    Optional<Format> format = forExtension(file.extension());
    if (format.isEmpty()) {
      throw WeirException.invalid(
          "Cannot tell the format of %s from its name. It must end in one of: %s."
              .formatted(
                  file.name(), Names.list(Sql.concat(allExtensions(), Unpacker.EXTENSIONS))));
    }
    return format.get();
  }

  /** Returns the format of these files, which must all have the same. */
  static Format ofAll(List<DataFile> files) {
    Format format = of(files.get(0));
    for (DataFile file : files) {
      if (!format.extensions().contains(file.extension())) {
        throw WeirException.invalid(
            "%s and %s are not in one format. Choose files with a pattern, such as '*.%s'."
                .formatted(files.get(0).name(), file.name(), format.extensions().get(0)));
      }
    }
    return format;
  }
}
