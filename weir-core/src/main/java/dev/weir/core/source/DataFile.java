package dev.weir.core.source;

import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A file to read.
 *
 * @param name what the user calls it, for messages and for its extension
 * @param format an extension to go by instead of the name's, or {@link #BY_CONTENT}
 */
public record DataFile(Path path, String name, @Nullable String format) {
  /** The format of a file whose first bytes must tell what it is. */
  public static final String BY_CONTENT = "";

  public DataFile(Path path, String name) {
    this(path, name, null);
  }

  public DataFile as(String otherFormat) {
    return new DataFile(path, name, otherFormat);
  }

  /** What names its format: in lower case, without the dot. */
  public String extension() {
    return format == null ? extensionOf(name) : format;
  }

  /** Empty if the name has none. */
  public static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot <= name.lastIndexOf('/') ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
