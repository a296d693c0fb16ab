package dev.weir.jdbc.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.BitSet;

/** Goes through the rows of a {@link SnapshotFile} as bytes, to erase some or to find the gaps. */
final class SnapshotLines {
  private SnapshotLines() {}

  private interface Action {
    void accept(long number, byte[] line) throws IOException;
  }

  /** Copies a file without the rows that have these rising numbers. The others keep theirs. */
  static void copyWithout(SnapshotFile file, long[] numbers, OutputStream to) throws IOException {
    OutputStream out = new BufferedOutputStream(to);
    forEach(
        file,
        (number, line) -> {
          if (number == 0) {
            out.write(summary(file, line, numbers.length));
          } else if (Arrays.binarySearch(numbers, number) < 0) {
            out.write(line);
          }
        });
    out.flush();
  }

  /** The quotes of the summary's JSON are doubled, because it is a field of CSV. */
  private static byte[] summary(SnapshotFile file, byte[] line, long erased) {
    String counts = "\"\"rows\"\":%s,\"\"erased\"\":%s}\"$1";
    return new String(line, UTF_8)
        .replaceFirst(
            "\"\"rows\"\":\\d+(?:,\"\"erased\"\":\\d+)?}\"(,*\n)\\z",
            counts.formatted(file.count() - erased, file.erased() + erased))
        .getBytes(UTF_8);
  }

  /** Returns the numbers of the rows that a file has. */
  static BitSet numbers(SnapshotFile file) {
    BitSet numbers = new BitSet();
    try {
      forEach(file, (number, line) -> numbers.set(Math.toIntExact(number), number > 0));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.path(), e);
    }
    return numbers;
  }

  private static void forEach(SnapshotFile file, Action action) throws IOException {
    try (InputStream in = Files.newInputStream(file.path())) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      byte[] buffer = new byte[1 << 16];
      boolean isQuoted = false;
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        int start = 0;
        for (int i = 0; i < read; i++) {
          isQuoted ^= buffer[i] == '"';
          if (buffer[i] == '\n' && !isQuoted) {
            line.write(buffer, start, i + 1 - start);
            byte[] whole = line.toByteArray();
            action.accept(numberOf(whole), whole);
            line.reset();
            start = i + 1;
          }
        }
        line.write(buffer, start, read - start);
      }
    }
  }

  private static long numberOf(byte[] line) {
    long number = 0;
    for (int i = 0; line[i] != ','; i++) {
      number = number * 10 + line[i] - '0';
    }
    return number;
  }
}
