package dev.weir.core.input;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * Handles file names as users write them, with {@code /} between folders on every system. A name is
 * not always a valid path, because Windows allows no wildcard in one.
 */
public final class FileNames {
  private FileNames() {}

  public static String of(Path path) {
    return slashed(path.toString());
  }

  static String slashed(String name) {
    return name.replace(File.separatorChar, '/');
  }

  /** Returns nothing if no file can have this name. */
  public static Optional<Path> path(String name) {
    try {
      return Optional.of(Path.of(name));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** Removes empty steps, {@code .}, and each {@code ..} that follows a folder. */
  public static String normal(String name) {
    Deque<String> steps = new ArrayDeque<>();
    for (String step : name.split("/", -1)) {
      if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
        steps.removeLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.addLast(step);
      }
    }
    return (name.startsWith("/") ? "/" : "") + String.join("/", steps);
  }
}
