package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * The first and the last bytes of a file, by which a {@link Format} recognises its own. Each
 * character stands for one byte.
 */
public record FileHead(String start, String end) {
  private static final int START_BYTES = 1 << 16;
  private static final int END_BYTES = 4;

  public static FileHead of(DataFile file) {
    try (RandomAccessFile in = new RandomAccessFile(file.path().toFile(), "r")) {
      return new FileHead(
          read(in, 0, START_BYTES), read(in, Math.max(0, in.length() - END_BYTES), END_BYTES));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static String read(RandomAccessFile in, long from, int most) throws IOException {
    byte[] bytes = new byte[(int) Math.min(most, in.length() - from)];
    in.seek(from);
    in.readFully(bytes);
    return new String(bytes, ISO_8859_1);
  }

  /**
   * Returns the start without byte-order mark, leading space and NULs, so UTF-16 reads as ASCII.
   */
  public String text() {
    return start.replace("\0", "").replaceFirst("^[\\xEF\\xBB\\xBF\\xFE\\xFF\\s]+", "");
  }
}
