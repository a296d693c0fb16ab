package dev.weir.lake.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * Holds a file's length and the CRC-32C of each of its blocks, so that a reader of one column
 * verifies only that column's bytes.
 *
 * @param blocks eight hexadecimal digits for each block
 */
public record Checksum(long bytes, String blocks) {
  static final int BLOCK_BYTES = 1 << 18;

  private static final int DIGITS = 8;

  /** The buffer is outside the heap, which saves a copy of every byte. */
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BLOCK_BYTES));

  public static Checksum of(InputStream in) throws IOException {
    StringBuilder blocks = new StringBuilder();
    long bytes = 0;
    byte[] block = new byte[BLOCK_BYTES];
    for (int read; (read = in.readNBytes(block, 0, BLOCK_BYTES)) > 0; bytes += read) {
      blocks.append(digits(ByteBuffer.wrap(block, 0, read)));
    }
    return new Checksum(bytes, blocks.toString());
  }

  public static Checksum of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in);
    }
  }

  public static Checksum of(byte[] content) {
    StringBuilder blocks = new StringBuilder();
    for (int from = 0; from < content.length; from += BLOCK_BYTES) {
      blocks.append(
          digits(ByteBuffer.wrap(content, from, Math.min(BLOCK_BYTES, content.length - from))));
    }
    return new Checksum(content.length, blocks.toString());
  }

  /** Returns the blocks that hold the bytes from one offset up to another. */
  public static BitSet blocksOf(long from, long to) {
    BitSet covering = new BitSet();
    covering.set((int) (from / BLOCK_BYTES), (int) ((to + BLOCK_BYTES - 1) / BLOCK_BYTES));
    return covering;
  }

  /** Tells whether a file has this length, and each of the chosen blocks its checksum. */
  public boolean matches(Path file, BitSet chosen) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      if (in.length() != bytes) {
        return false;
      }
      ByteBuffer block = BUFFER.get();
      for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) {
        long start = (long) i * BLOCK_BYTES;
        block.clear();
        while (block.hasRemaining() && start + block.position() < bytes) {
          if (in.getChannel().read(block, start + block.position()) < 0) {
            return false;
          }
        }
        if (!blocks.startsWith(digits(block.flip()), i * DIGITS)) {
          return false;
        }
      }
      return true;
    }
  }

  private static String digits(ByteBuffer block) {
    CRC32C sum = new CRC32C();
    sum.update(block);
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }
}
