package dev.weir.core.plan;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Finds the repeats among 64-bit keys. It deals them into partitions small enough that each one's
 * hash table stays in the processor's cache; a partition that fills its share of memory goes to
 * disk.
 */
public final class KeyCounter implements AutoCloseable {
  private static final int KEYS_PER_PARTITION = 32_768;
  private static final int MOST_PARTITIONS = 4_096;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final int partitions;
  private final int capacity;
  private final long[] keys;
  private final int[] filled;
  private final List<List<Long>> spilledAt = new ArrayList<>();
  private final FileChannel disk;
  private final ByteBuffer block;

  public KeyCounter(long expectedKeys, long memoryBytes, Path spillFile) throws IOException {
    this.partitions =
        (int)
            Math.min(
                MOST_PARTITIONS,
                Long.highestOneBit(Math.max(1, expectedKeys / KEYS_PER_PARTITION)));
    // The capacity is odd, so that the partitions' ends do not compete for the same cache lines.
    this.capacity =
        (int) (Math.min(expectedKeys + expectedKeys / 16, memoryBytes / Long.BYTES) / partitions)
            | 1;
    this.keys = new long[partitions * capacity];
    this.filled = new int[partitions];
    IntStream.range(0, partitions).forEach(unused -> spilledAt.add(new ArrayList<>()));
    this.block = newBlock();
    this.disk =
        FileChannel.open(
            spillFile,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  public void add(long[] more, int count) {
    for (int i = 0; i < count; i++) {
      int partition = (int) (mix(more[i]) >>> 40) & (partitions - 1);
      if (filled[partition] == capacity) {
        spill(partition);
      }
      keys[partition * capacity + filled[partition]++] = more[i];
    }
  }

  /** Returns each repeated key with its count, or nothing if over {@code most} keys repeat. */
  public Optional<Map<Long, Long>> repeats(int most) {
    Map<Long, Long> repeats = new ConcurrentHashMap<>();
    int workers = Math.min(partitions, Runtime.getRuntime().availableProcessors());
    IntStream.range(0, workers)
        .parallel()
        .forEach(
            worker -> {
              LongSet table = new LongSet();
              for (int partition = worker;
                  partition < partitions && repeats.size() <= most;
                  partition += workers) {
                count(partition, table);
                table.drainRepeatsTo(repeats);
              }
            });
    return repeats.size() > most ? Optional.empty() : Optional.of(repeats);
  }

  private void spill(int partition) {
    try {
      spilledAt.get(partition).add(disk.position());
      block.clear().asLongBuffer().put(keys, partition * capacity, capacity);
      while (block.hasRemaining()) {
        disk.write(block);
      }
      filled[partition] = 0;
    } catch (IOException e) {
      throw WeirException.cannot("write keys to disk", e);
    }
  }

  private void count(int partition, LongSet table) {
    table.addAll(keys, partition * capacity, filled[partition]);
    if (spilledAt.get(partition).isEmpty()) {
      return;
    }
    ByteBuffer bytes = newBlock();
    long[] spilled = new long[capacity];
    try {
      for (long position : spilledAt.get(partition)) {
        for (bytes.clear(); bytes.hasRemaining(); ) {
          if (disk.read(bytes, position + bytes.position()) < 0) {
            throw new java.io.EOFException("the file was cut short");
          }
        }
        bytes.flip().asLongBuffer().get(spilled);
        table.addAll(spilled, 0, capacity);
      }
    } catch (IOException e) {
      throw WeirException.cannot("read keys back from disk", e);
    }
  }

  private ByteBuffer newBlock() {
    return ByteBuffer.allocate(capacity * Long.BYTES).order(ByteOrder.nativeOrder());
  }

  private static long mix(long key) {
    long mixed = key * MIXER;
    return (mixed ^ (mixed >>> 32)) * MIXER;
  }

  @Override
  public void close() throws IOException {
    disk.close();
  }

  /** This set uses open addressing. Zero marks a free slot, so that key is counted apart. */
  private static final class LongSet {
    private final Map<Long, Long> extraCopies = new HashMap<>();
    private long[] slots = new long[4 * KEYS_PER_PARTITION];
    private int size;
    private boolean hasZero;

    void addAll(long[] source, int from, int count) {
      for (int i = from; i < from + count; i++) {
        if (!add(source[i])) {
          extraCopies.merge(source[i], 1L, Long::sum);
        }
      }
    }

    private boolean add(long key) {
      if (key == 0) {
        boolean isNew = !hasZero;
        hasZero = true;
        return isNew;
      }
      int mask = slots.length - 1;
      int slot = (int) (mix(key) >>> 12) & mask;
      while (slots[slot] != 0) {
        if (slots[slot] == key) {
          return false;
        }
        slot = (slot + 1) & mask;
      }
      slots[slot] = key;
      if (++size > slots.length / 2) {
        grow();
      }
      return true;
    }

    private void grow() {
      long[] old = slots;
      slots = new long[2 * old.length];
      size = 0;
      Arrays.stream(old).filter(key -> key != 0).forEach(this::add);
    }

    void drainRepeatsTo(Map<Long, Long> repeats) {
      extraCopies.forEach((key, extra) -> repeats.put(key, extra + 1));
      extraCopies.clear();
      Arrays.fill(slots, 0);
      size = 0;
      hasZero = false;
    }
  }
}
