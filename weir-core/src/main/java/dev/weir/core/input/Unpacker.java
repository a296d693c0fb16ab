package dev.weir.core.input;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Opens compressed files, so that formats see only plain ones. Found by {@link ServiceLoader}. */
public interface Unpacker {
  List<String> EXTENSIONS = List.of("gz", "gzip", "zst", "zstd", "zip");

  /** These extensions say nothing of a file's format, so its content must tell. */
  List<String> VAGUE_EXTENSIONS = List.of("", "dat", "tab", "psv");

  /**
   * Returns the uncompressed files that this one is or holds, each with its format.
   *
   * @throws WeirException with {@code DATA_FAILED} if it is cut, corrupt or past a limit
   */
  List<DataFile> unpack(DataFile file, EngineSession session, Consumer<String> notes);

  /** Unpacks the files, and loads no unpacker if their names show that none is compressed. */
  static List<DataFile> plain(List<DataFile> files, EngineSession session, Consumer<String> notes) {
    if (files.stream().allMatch(Unpacker::isPlain)) {
      return withoutEmptyParts(files, notes);
    }
    record Unpacked(List<DataFile> files, List<String> notes) {}
    Unpacked unpacked =
        session.runOnWorker(
            unused -> {
              Unpacker unpacker =
                  ServiceLoader.load(Unpacker.class, Unpacker.class.getClassLoader())
                      .iterator()
                      .next();
              Unpacked all = new Unpacked(new ArrayList<>(), new ArrayList<>());
              for (DataFile file : files) {
                all.files()
                    .addAll(
                        isPlain(file)
                            ? List.of(file)
                            : unpacker.unpack(file, session, all.notes()::add));
              }
              return all;
            });
    unpacked.notes().forEach(notes);
    return withoutEmptyParts(unpacked.files(), notes);
  }

  /** An exporter's worker that had no rows may leave a part of no bytes, without even a header. */
  private static List<DataFile> withoutEmptyParts(List<DataFile> files, Consumer<String> notes) {
    List<DataFile> kept =
        Lists.filter(
            files, file -> files.size() == 1 || !PathLabels.isPart(file.name()) || !isEmpty(file));
    if (kept.isEmpty() || kept.size() == files.size()) {
      return files;
    }
    notes.accept(Plural.of(files.size() - kept.size(), "empty part") + " passed over");
    return kept;
  }

  private static boolean isEmpty(DataFile file) {
    return file.path().toFile().isFile() && file.path().toFile().length() == 0;
  }

  private static boolean isPlain(DataFile file) {
    return file.isErased()
        || (file.format() == null
            && !EXTENSIONS.contains(file.extension())
            && !VAGUE_EXTENSIONS.contains(file.extension()));
  }
}
