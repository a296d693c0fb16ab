package dev.weir.formats.json;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Keeps values in a working file column after column, and then gives them back row by row. */
final class ColumnSpill implements AutoCloseable {
  private static final int ALL_BUFFERS = 16 << 20;
  private static final int LARGEST_BUFFER = 64 << 10;

  private final Path path;
  private final FileChannel file;
  private final DataOutputStream out;
  private final List<Long> starts = new ArrayList<>();
  private final List<DataInputStream> columns = new ArrayList<>();
  private long size;

  ColumnSpill(Scratch scratch) {
    path = scratch.newFile("columns");
    try {
      file =
          FileChannel.open(
              path,
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), LARGEST_BUFFER));
  }

  void startColumn() {
    starts.add(size);
  }

  void add(byte[] value) {
    try {
      out.writeInt(value.length);
      out.write(value);
      size += Integer.BYTES + value.length;
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
  }

  /** Returns a column's next value. No value may be added after the first call. */
  byte[] next(int column) {
    try {
      if (columns.isEmpty()) {
        out.flush();
        int buffer = Math.min(LARGEST_BUFFER, ALL_BUFFERS / starts.size());
        starts.forEach(
            start ->
                columns.add(new DataInputStream(new BufferedInputStream(new Tail(start), buffer))));
      }
      byte[] value = new byte[columns.get(column).readInt()];
      columns.get(column).readFully(value);
      return value;
    } catch (IOException e) {
      throw WeirException.cannot("read " + path, e);
    }
  }

  /** Reads the file from an offset, so that all columns share one open file. */
  private final class Tail extends InputStream {
    private long offset;

    Tail(long offset) {
      this.offset = offset;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      int count = file.read(ByteBuffer.wrap(into, from, length), offset);
      offset += Math.max(0, count);
      return count;
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw WeirException.cannot("close " + path, e);
    }
  }
}
