package dev.weir.formats.staging;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Stages records as an uncompressed Parquet file, which other cores encode while the format goes on
 * splitting. The file holds the {@link PlainValues}, and any text that they do not print as, so the
 * engine can check a clean file as it stands. The pages are encoded here, because Parquet's own
 * writer would bring Hadoop and handles one value at a time.
 */
public final class ParquetStaging implements RecordStaging {
  private static final int GROUP_BYTES = 4 << 20;
  // Groups grow with the columns, or the footer of a wide table would outgrow its data.
  private static final int GROUP_BYTES_A_COLUMN = 16 << 10;
  // A group's columns can take five times the room of its lines.
  private static final long MOST_BYTES_IN_WORK =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);
  private static final int WORKERS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private record Job(RowGroupEncoder encoder, CompletableFuture<StagingMetadata.Group> written) {}

  private final Path path;
  private final FileChannel file;
  private final boolean keepsEmptyText;
  private final List<StagingMetadata.Group> groups = new ArrayList<>();
  private final Deque<Job> jobs = new ArrayDeque<>();
  private @Nullable RowGroupEncoder filling;
  private @Nullable ExecutorService workers;
  private Map<Integer, Type> plainTypes = Map.of();
  // This gives the end of the latest group, once it and those before it are encoded.
  private CompletableFuture<Long> end = CompletableFuture.completedFuture((long) Integer.BYTES);
  private int widest;

  /** Without {@code keepsEmptyText}, a quoted empty field is null as a bare one is. */
  public ParquetStaging(Scratch scratch, boolean keepsEmptyText) {
    this.path = scratch.newFile("rows.parquet");
    this.keepsEmptyText = keepsEmptyText;
    try {
      file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
  }

  @Override
  public void add(byte[] lines, int from, int to, char delimiter, int width) {
    widest = Math.max(widest, width);
    long full = Math.min(MOST_BYTES_IN_WORK, Math.max(GROUP_BYTES, widest * GROUP_BYTES_A_COLUMN));
    if (filling == null) {
      boolean isBusy = jobs.size() > WORKERS || jobs.size() * full >= MOST_BYTES_IN_WORK;
      filling = isBusy ? awaitOldest() : new RowGroupEncoder(delimiter, keepsEmptyText);
    }
    if (filling.transposer.lines.add(lines, from, to).size >= full) {
      endGroup(filling);
    }
  }

  private void endGroup(RowGroupEncoder encoder) {
    CompletableFuture<Long> start = end;
    CompletableFuture<Long> itsEnd = new CompletableFuture<>();
    end = itsEnd;
    int width = widest;
    if (groups.isEmpty()) {
      // The first group decides the types for all, and a small file then needs no threads.
      encoder.transposer.transpose(width);
      plainTypes = encoder.plainTypes();
      groups.add(write(encoder, start, itsEnd));
      return;
    }
    workers = workers == null ? Executors.newFixedThreadPool(WORKERS) : workers;
    jobs.add(
        new Job(
            encoder,
            CompletableFuture.supplyAsync(
                () -> {
                  try {
                    encoder.transposer.transpose(width);
                    return write(encoder, start, itsEnd);
                  } finally {
                    // After a failure, the next group must not wait for ever.
                    itsEnd.cancel(false);
                  }
                },
                workers)));
    filling = null;
  }

  private StagingMetadata.Group write(
      RowGroupEncoder encoder, CompletableFuture<Long> start, CompletableFuture<Long> itsEnd) {
    RowGroupPages pages = new RowGroupPages(encoder.transposer.rows);
    Map<String, RowGroupPages.Chunk> chunks = encoder.encode(plainTypes, pages);
    long offset = start.join();
    itsEnd.complete(offset + pages.size());
    try {
      pages.write(file, offset);
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
    return new StagingMetadata.Group(offset, encoder.transposer.rows, chunks);
  }

  private RowGroupEncoder awaitOldest() {
    Job job = jobs.remove();
    try {
      groups.add(job.written().join());
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof WeirException known ? known : e;
    }
    return job.encoder();
  }

  @Override
  public Relation finish(List<String> names, Map<String, ColumnShape> shapes) {
    if (filling != null && filling.transposer.lines.size > 0) {
      endGroup(filling);
    }
    while (!jobs.isEmpty()) {
      awaitOldest();
    }
    List<Field> stored = new ArrayList<>(List.of(Position.FIELD));
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    for (int column = 0; column < names.size(); column++) {
      ColumnShape shape = shapes.get(names.get(column));
      Type type = plainTypes.get(column);
      if (shape != null) {
        stored.add(new Field(RowGroupEncoder.textName(column), Type.TEXT));
        Expr text = Sql.column(RowGroupEncoder.textName(column));
        Expr printed = Sql.column(RowGroupEncoder.plainName(column)).cast(Type.TEXT);
        items.add((type == null ? text : text.orElse(printed)).as(names.get(column)));
      }
      if (shape != null && type != null) {
        PlainValues plain = plainValues(column, type);
        shape.setPlain(plain);
        stored.add(plain.column());
        items.add(plain.as(type).as(plain.column().name()));
      }
    }
    try {
      RowGroupPages.write(file, US_ASCII.encode(ParquetFooter.MAGIC), 0);
      long footerAt = fillGaps(stored, end.join());
      new ParquetFooter(path, StagingMetadata.of(stored, groups), footerAt).write();
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
    return new Relation.ParquetFiles(List.of(path), false).select(items);
  }

  private PlainValues plainValues(int column, Type type) {
    Field field = new Field(RowGroupEncoder.plainName(column), type);
    boolean complete = true;
    long largest = 0;
    for (StagingMetadata.Group group : groups) {
      RowGroupPages.Chunk values = requireNonNull(group.chunks().get(field.name()));
      complete &=
          values.count()
              >= requireNonNull(group.chunks().get(RowGroupEncoder.textName(column))).count();
      largest =
          values.count() == 0
              ? largest
              : Math.max(largest, Math.max(-values.least(), values.greatest()));
    }
    return new PlainValues(field, complete, largest);
  }

  /** Gives groups nulls for the columns that first came after them, and returns the new end. */
  private long fillGaps(List<Field> columns, long start) throws IOException {
    long at = start;
    for (StagingMetadata.Group group : groups) {
      RowGroupPages pages = new RowGroupPages(group.rows());
      long shift = at - group.start();
      for (Field column : columns) {
        group
            .chunks()
            .computeIfAbsent(
                column.name(),
                unused -> {
                  RowGroupPages.Chunk nulls = pages.add(new ColumnBuffer());
                  return new RowGroupPages.Chunk(shift + nulls.offset(), 0, nulls.bytes(), 0, 0, 0);
                });
      }
      pages.write(file, at);
      at += pages.size();
    }
    return at;
  }

  @Override
  public void close() {
    if (workers != null) {
      workers.shutdown();
    }
    try {
      file.close();
    } catch (IOException e) {
      throw WeirException.cannot("write " + path, e);
    }
  }
}
