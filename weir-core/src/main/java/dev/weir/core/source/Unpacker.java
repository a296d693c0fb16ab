package dev.weir.core.source;

import dev.weir.core.engine.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Opens compressed files, so that formats see only plain ones. Found by {@link ServiceLoader}. */
public interface Unpacker {
  List<String> EXTENSIONS = List.of("gz", "gzip", "zst", "zstd", "zip");

  /**
   * The plain files that this one is or holds, each with its format.
   *
   * @throws WeirException with {@code DATA_FAILED} if it is cut, corrupt or past a limit
   */
  List<DataFile> unpack(DataFile file, Workbench bench, Consumer<String> notes);

  /** Loads no unpacker for files whose names show them to be plain. */
  static List<DataFile> plain(List<DataFile> files, Workbench bench, Consumer<String> notes) {
    List<DataFile> plain = new ArrayList<>();
    Unpacker unpacker = null;
    for (DataFile file : files) {
      if (file.format() == null && !EXTENSIONS.contains(file.extension())) {
        plain.add(file);
        continue;
      }
      if (unpacker == null) {
        unpacker =
            ServiceLoader.load(Unpacker.class, Unpacker.class.getClassLoader()).iterator().next();
      }
      plain.addAll(unpacker.unpack(file, bench, notes));
    }
    return plain;
  }
}
