package dev.weir.formats.archive;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** Limits how far compressed bytes may expand, so that an archive cannot fill the disk. */
final class ExpansionLimit {
  private static final long FREE_MIB = 256;
  private static final long MOST_TIMES = 500;

  private ExpansionLimit() {}

  static void check(String name, long packed, long unpacked) {
    if (unpacked < 0 || unpacked > Math.max(FREE_MIB << 20, packed * MOST_TIMES)) {
      throw WeirException.badData(
          ("%s expands to over %s MiB and over %s times its size, which is the limit. If it is real"
                  + " data, send it uncompressed.")
              .formatted(name, FREE_MIB, MOST_TIMES));
    }
  }

  /**
   * Copies to a file.
   *
   * @throws IOException only for a failure to read, which unlike a full disk is the data's fault
   */
  static void copy(InputStream in, Path target, LongConsumer onBytesCopied) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long total = 0;
    boolean reading = false;
    try (OutputStream out = Files.newOutputStream(target)) {
      while (true) {
        reading = true;
        int read = in.readNBytes(buffer, 0, buffer.length);
        total += read;
        onBytesCopied.accept(total);
        reading = false;
        if (read == 0) {
          return;
        }
        out.write(buffer, 0, read);
      }
    } catch (IOException e) {
      if (reading) {
        throw e;
      }
      throw WeirException.cannot("write " + target, e);
    }
  }
}
