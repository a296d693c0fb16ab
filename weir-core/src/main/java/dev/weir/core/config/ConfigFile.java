package dev.weir.core.config;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text of a contract or settings file, with limits on size and encoding. */
public final class ConfigFile {
  static final int MAX_BYTES = 16 << 20;
  static final int MAX_DEPTH = 64;

  private ConfigFile() {}

  /** Reads a file that errors call {@code name}. */
  public static String read(Path file, String name) {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw WeirException.invalidAt(name, "no such file.");
    }
    // It may be a pipe, which has no size.
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length == 0 && !Files.isRegularFile(file)) {
        throw WeirException.invalidAt(name, "nothing came through the pipe. Check its command.");
      }
      if (bytes.length > MAX_BYTES) {
        throw WeirException.invalidAt(
            name, "the file is over " + (MAX_BYTES >> 20) + " MiB, too large for a contract.");
      }
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw WeirException.invalidAt(name, "the file is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
  }
}
