package dev.weir.lake.iceberg.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Hands on the bytes of a metadata file that Iceberg has written, for their checksum. */
record ChecksummedOutputFile(
    String location, OutputFile target, Consumer<byte[]> written, FileIO files)
    implements OutputFile {
  @Override
  public PositionOutputStream create() {
    return createOrOverwrite();
  }

  /** Every name is new, so there is no need to ask a bucket whether it is taken. */
  @Override
  public PositionOutputStream createOrOverwrite() {
    return new PositionOutputStream() {
      private final ByteArrayOutputStream content = new ByteArrayOutputStream();
      private boolean isClosed;

      @Override
      public long getPos() {
        return content.size();
      }

      @Override
      public void write(int value) {
        content.write(value);
      }

      @Override
      public void write(byte[] bytes, int from, int length) {
        content.write(bytes, from, length);
      }

      @Override
      public void close() throws IOException {
        if (!isClosed) {
          isClosed = true;
          try (OutputStream out = target.createOrOverwrite()) {
            content.writeTo(out);
          }
          written.accept(content.toByteArray());
        }
      }
    };
  }

  @Override
  public InputFile toInputFile() {
    return files.newInputFile(location);
  }
}
