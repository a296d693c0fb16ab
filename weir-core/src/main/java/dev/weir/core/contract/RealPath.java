package dev.weir.core.contract;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives all spellings of one file the same path, whether or not the file exists yet. */
public final class RealPath {
  /** Beyond this many links, Linux takes them to form a loop. */
  private static final int MOST_LINKS = 40;

  private RealPath() {}

  public static Path of(Path file) {
    return of(file.toAbsolutePath(), MOST_LINKS);
  }

  private static Path of(Path file, int links) {
    try {
      return file.toRealPath();
    } catch (IOException notThereYet) {
      Path folder = file.getParent();
      Path named =
          folder == null ? file : of(folder, links).resolve(file.getFileName()).normalize();
      try {
        // Writing to a link creates the file that it leads to.
        return links > 0 && Files.isSymbolicLink(named)
            ? of(named.resolveSibling(Files.readSymbolicLink(named)), links - 1)
            : named;
      } catch (IOException gone) {
        return named;
      }
    }
  }
}
