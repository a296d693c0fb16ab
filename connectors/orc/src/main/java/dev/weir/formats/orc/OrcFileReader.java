package dev.weir.formats.orc;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.TypedBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Reads the rows of one ORC file. A row is valid only until the next is asked for. */
final class OrcFileReader implements Iterator<OrcCell> {
  private final RecordReader reader;
  private final VectorizedRowBatch batch;
  private final ColumnVector root;
  private int next;
  private long count;

  private OrcFileReader(RecordReader reader, TypeDescription schema) {
    this.reader = reader;
    batch = schema.createRowBatch();
    batch.size = 0;
    root =
        schema.getCategory() == TypeDescription.Category.STRUCT
            ? new StructColumnVector(batch.getMaxSize(), batch.cols)
            : batch.cols[0];
  }

  static void add(DataFile file, TypedBatch batch) throws IOException {
    // A file system of our own keeps Hadoop from looking for its settings and its user.
    Configuration settings = new Configuration(false);
    try (RawLocalFileSystem disk = new RawLocalFileSystem()) {
      disk.initialize(disk.getUri(), settings);
      OrcFile.ReaderOptions options =
          OrcFile.readerOptions(settings)
              .filesystem(disk)
              .useUTCTimestamp(true)
              .convertToProlepticGregorian(true);
      org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.path().toUri());
      try (Reader orc = OrcFile.createReader(path, options);
          RecordReader reader = rowsOf(orc, settings)) {
        if (orc.getColumnEncryptionKeys().length > 0) {
          throw WeirException.badData(
              file.name() + " has encrypted columns. Have it written without encryption.");
        }
        OrcFileReader rows = new OrcFileReader(reader, orc.getSchema());
        batch.add(file, new OrcDecoders(new SchemaLimits(file)).columns(orc.getSchema()), rows);
        if (rows.count != orc.getNumberOfRows()
            || rows.count
                != orc.getStripes().stream().mapToLong(StripeInformation::getNumberOfRows).sum()) {
          throw new IOException("its stripes and its footer disagree on the number of rows");
        }
      }
    }
  }

  /**
   * The library takes a file that names no calendar for one with Julian dates before 1582. That is
   * true only of its own older versions, and not of pyarrow or any other writer.
   */
  private static RecordReader rowsOf(Reader orc, Configuration settings) throws IOException {
    OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(
        settings,
        orc.getFileTail().getFooter().getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId());
    return orc.rows();
  }

  @Override
  public boolean hasNext() {
    if (next < batch.size) {
      return true;
    }
    next = 0;
    try {
      return reader.nextBatch(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public OrcCell next() {
    count++;
    return new OrcCell(root, next++);
  }
}
