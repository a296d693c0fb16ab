package dev.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes files that others may be reading. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /** Readers see the old text or the new. The file gets the usual permissions of a new one. */
  public static void write(Path file, String text) {
    write(file, out -> out.write(text));
  }

  /** Does the same for text that is too long to hold in memory. */
  public static void write(Path file, Text text) {
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      // A link, a pipe or a device is written through, and not replaced.
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
          && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        fill(file, text);
      } else {
        Files.move(fill(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    } finally {
      Scratch.deleteTree(draft);
    }
  }

  private static Path fill(Path file, Text text) throws IOException {
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8))) {
      text.writeTo(out);
    }
    return file;
  }

  /** Writes a file's content. */
  public interface Text {
    void writeTo(Writer out) throws IOException;
  }
}
