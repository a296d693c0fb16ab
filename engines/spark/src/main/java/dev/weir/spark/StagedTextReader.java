package dev.weir.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a byte range of a {@link Relation.TextFile}, since Spark's CSV reader drops NULs. */
final class StagedTextReader implements Iterator<Row> {
  private static final long BYTES_PER_TASK = 32 << 20;

  private final InputStream in;
  private final char delimiter;
  private final long end;
  private final ByteArrayOutputStream field = new ByteArrayOutputStream();
  private long offset;

  /** Reads the records that start in {@code [start, end)}. */
  private StagedTextReader(String file, char delimiter, long start, long end) throws IOException {
    this.in = new BufferedInputStream(Files.newInputStream(Path.of(file)), 1 << 16);
    TaskContext.get()
        .addTaskCompletionListener(
            (org.apache.spark.util.TaskCompletionListener) unused -> close());
    this.delimiter = delimiter;
    this.end = end;
    if (start > 0) {
      in.skipNBytes(start - 1);
      offset = start - 1;
      while (read() != '\n') {
        // This skips the rest of a record that an earlier stretch reads.
      }
    }
  }

  static Dataset<Row> read(SparkSession spark, Relation.TextFile text) {
    String file = text.file().toString();
    char delimiter = text.delimiter();
    long size = text.file().toFile().length();
    // Where fields hold line breaks, only a reader that began at the start knows where it is.
    long stretch = text.multiline() ? size + 1 : BYTES_PER_TASK;
    List<Long> starts =
        LongStream.iterate(0, start -> start == 0 || start < size, start -> start + stretch)
            .boxed()
            .toList();
    StructType schema = new StructType().add(Position.COLUMN, DataTypes.LongType);
    for (String column : text.columns()) {
      schema = schema.add(column, DataTypes.StringType);
    }
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(starts, starts.size())
            .flatMap(
                start ->
                    new StagedTextReader(file, delimiter, start, Math.min(size, start + stretch))),
        schema);
  }

  @Override
  public boolean hasNext() {
    return offset < end;
  }

  @Override
  public Row next() {
    List<@Nullable Object> values = new ArrayList<>();
    boolean quoted = false;
    for (int previous = 0, next = read(); ; previous = next, next = read()) {
      if (next == '"') {
        // A quote that reopens the field is the second of a pair.
        if (!quoted && previous == '"') {
          field.write(next);
        }
        quoted = !quoted;
      } else if (quoted || (next != delimiter && next != '\n')) {
        field.write(next);
      } else {
        String text = field.size() == 0 ? null : field.toString(UTF_8);
        values.add(values.isEmpty() ? (Object) Long.valueOf(text) : text);
        field.reset();
        if (next == '\n') {
          return RowFactory.create(values.toArray());
        }
      }
    }
  }

  private int read() {
    try {
      int next = in.read();
      if (next < 0) {
        throw new NoSuchElementException("A working file was cut short");
      }
      offset++;
      return next;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
