package dev.weir.core.input;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A data file to read, with the name by which the user knows it.
 *
 * @param name what the user calls it, for messages and for its extension
 * @param format an extension to go by instead of the name's, or {@link #BY_CONTENT}
 * @param deliveredAs the path that fills columns; for an entry of an archive, that of the archive
 * @param folderColumns the names in those of its {@code name=value} folders that a command has
 *     found, and was not given
 */
public record DataFile(
    Path path,
    String name,
    @Nullable String format,
    InputHints hints,
    String deliveredAs,
    List<String> folderColumns) {
  /** This format means that the file's first bytes must tell what it is. */
  public static final String BY_CONTENT = "";

  public DataFile(Path path, String name) {
    this(path, name, null, InputHints.NONE, name, List.of());
  }

  public DataFile as(String otherFormat) {
    return new DataFile(path, name, otherFormat, hints, deliveredAs, folderColumns);
  }

  public DataFile deliveredAs(String otherPath) {
    return new DataFile(path, name, format, hints, otherPath, folderColumns);
  }

  public DataFile inFolders(List<String> columns) {
    return new DataFile(path, name, format, hints, deliveredAs, columns);
  }

  public DataFile with(InputHints given) {
    return new DataFile(
        path,
        name,
        given.format() == null ? format : given.format(),
        given,
        deliveredAs,
        folderColumns);
  }

  /** Returns the extension that decides its format, in lower case and without the dot. */
  public String extension() {
    return format == null ? extensionOf(name) : format;
  }

  /** Returns what follows the last slash. Names are not parsed as paths, since S3 keys are none. */
  public static String baseName(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  /** Returns the name of another file, given relative to the folder of this one. */
  public static String beside(String name, String other) {
    return name.substring(0, name.lastIndexOf('/') + 1) + other;
  }

  /** Returns the extension in lower case, or an empty string. */
  public static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot <= name.lastIndexOf('/') ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** Tells whether it stands for a file of an {@link ErasedCopy}, and so has no bytes to read. */
  public boolean isErased() {
    return ErasedCopy.EXTENSION.equals(format);
  }
}
