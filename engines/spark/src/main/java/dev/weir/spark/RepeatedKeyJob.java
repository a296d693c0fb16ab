package dev.weir.spark;

import dev.weir.core.plan.KeyCounter;
import dev.weir.core.sql.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.UUID;
import org.apache.spark.HashPartitioner;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * Finds duplicate 64-bit keys on Spark. They are shuffled as blocks of bare numbers, which is
 * several times cheaper than Spark's grouping where nearly all are distinct.
 */
final class RepeatedKeyJob {
  private static final int KEYS_PER_TASK = 4 << 20;
  private static final int KEYS_IN_BLOCKS = 2 << 20;
  private static final int MOST_KEYS_IN_BLOCK = 16 << 10;
  private static final long MIXER = 0xD6E8FEB86659FD93L;

  private RepeatedKeyJob() {}

  /** Takes a frame with one column and about {@code size} rows. */
  static Dataset<Row> of(Dataset<Row> values, long size, Schema result) {
    SparkSession spark = values.sparkSession();
    int tasks = (int) Math.max(spark.sparkContext().defaultParallelism(), size / KEYS_PER_TASK + 1);
    StructType schema = new StructType();
    for (String name : result.names()) {
      schema = schema.add(name, DataTypes.LongType);
    }
    return spark.createDataFrame(
        values
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitionsToPair(rows -> new Blocks(rows, tasks))
            .partitionBy(new HashPartitioner(tasks))
            .mapPartitions(blocks -> count(blocks, size / tasks + 1)),
        schema);
  }

  private static Iterator<Row> count(Iterator<Tuple2<Integer, byte[]>> blocks, long expected)
      throws IOException {
    Path spill = Path.of(System.getProperty("java.io.tmpdir"), "weir-keys-" + UUID.randomUUID());
    try (KeyCounter counter = new KeyCounter(expected, 2L * KEYS_PER_TASK * Long.BYTES, spill)) {
      long[] keys = new long[MOST_KEYS_IN_BLOCK];
      while (blocks.hasNext()) {
        byte[] block = blocks.next()._2();
        ByteBuffer.wrap(block).asLongBuffer().get(keys, 0, block.length / Long.BYTES);
        counter.add(keys, block.length / Long.BYTES);
      }
      return counter.repeats(Integer.MAX_VALUE).orElseThrow().entrySet().stream()
          .map(repeat -> RowFactory.create(repeat.getKey(), repeat.getValue()))
          .iterator();
    }
  }

  /** Deals keys to the tasks, and hands on each block once it is full. */
  private static final class Blocks implements Iterator<Tuple2<Integer, byte[]>> {
    private final Iterator<InternalRow> rows;
    private final ByteBuffer[] blocks;
    private int drained;

    Blocks(Iterator<InternalRow> rows, int tasks) {
      this.rows = rows;
      this.blocks = new ByteBuffer[tasks];
      int keys = Math.min(MOST_KEYS_IN_BLOCK, KEYS_IN_BLOCKS / tasks + 1);
      Arrays.setAll(blocks, unused -> ByteBuffer.allocate(keys * Long.BYTES));
    }

    @Override
    public boolean hasNext() {
      return drained < blocks.length;
    }

    @Override
    public Tuple2<Integer, byte[]> next() {
      while (rows.hasNext()) {
        long key = rows.next().getLong(0);
        int task = (int) ((((key * MIXER) >>> Integer.SIZE) * blocks.length) >>> Integer.SIZE);
        if (!blocks[task].putLong(key).hasRemaining()) {
          return emptied(task);
        }
      }
      return emptied(drained++);
    }

    private Tuple2<Integer, byte[]> emptied(int task) {
      byte[] keys = Arrays.copyOf(blocks[task].array(), blocks[task].position());
      blocks[task].clear();
      return new Tuple2<>(task, keys);
    }
  }
}
