package dev.weir.core.input;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Turns files of one kind into records. Found by {@link java.util.ServiceLoader}. */
public interface Format {
  /** In lower case, without the dot. */
  List<String> extensions();

  /**
   * Reads one or more files as one batch.
   *
   * @throws WeirException with {@code DATA_FAILED} if they cannot be read as a whole
   */
  Records read(List<DataFile> files, ReadOptions options, EngineSession bench);

  default boolean reads(DataFile file) {
    return extensions().contains(file.extension());
  }

  /** The format that a file's extension names. */
  static Format of(DataFile file) {
    for (Format format : ServiceLoader.load(Format.class, Format.class.getClassLoader())) {
      if (format.reads(file)) {
        return format;
      }
    }
    throw WeirException.invalid(
        "Cannot tell the format of "
            + file.name()
            + " from its name. It must end in one of: "
            + Names.list(Sql.concat(allExtensions(), Unpacker.EXTENSIONS))
            + ".");
  }

  /** The one format of all these files. */
  static Format ofAll(List<DataFile> files) {
    Format format = of(files.get(0));
    for (DataFile file : files) {
      if (!format.reads(file)) {
        throw WeirException.invalid(
            files.get(0).name()
                + " and "
                + file.name()
                + " are not in one format. Choose files with a pattern, such as '*."
                + format.extensions().get(0)
                + "'.");
      }
    }
    return format;
  }

  static List<String> allExtensions() {
    List<String> known = new ArrayList<>();
    for (Format format : ServiceLoader.load(Format.class, Format.class.getClassLoader())) {
      known.addAll(format.extensions());
    }
    return known;
  }
}
