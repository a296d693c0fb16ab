package dev.weir.lake.iceberg.io;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.TableScan;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.store.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Hands data files to an engine, and compares the bytes that the engine is about to read with their
 * checksums. A command verifies each block of a file once.
 */
public final class DataFileVerifier {
  private static final int AT_ONCE = Runtime.getRuntime().availableProcessors();

  private final LakeFiles files;

  /** Files are known by where an engine reads them, which for a bucket is a cached copy. */
  private final Map<Path, Opened> opened = new ConcurrentHashMap<>();

  public DataFileVerifier(LakeFiles files) {
    this.files = files;
  }

  /** Returns where an engine can read these files. It must {@link #verify} them first. */
  public List<Path> open(List<DataFile> entries) {
    files.lookUp(entries.stream().map(DataFile::location).toList());
    Map<String, Path> places = new ConcurrentHashMap<>();
    Parallel.forEach(
        entries,
        files.isRemote() ? ObjectStore.TRANSFERS : 1,
        entry -> {
          String uri = entry.location();
          Path place = fetch(uri);
          places.put(uri, place);
          opened.computeIfAbsent(
              place, unused -> new Opened(entry, place, files.checksum(uri).orElse(null)));
        });
    return entries.stream().map(entry -> requireNonNull(places.get(entry.location()))).toList();
  }

  private Path fetch(String uri) {
    return files
        .storage()
        .find(LakePaths.plain(uri))
        .orElseThrow(() -> files.damaged(uri, LakeFiles.MISSING));
  }

  public void verify(List<Path> places) {
    verify(places, file -> file.prove(0, file.entry.fileSizeInBytes()));
  }

  public void verify(List<Path> places, Set<Integer> columnIds) {
    verify(places, file -> file.proveColumns(columnIds));
  }

  /** Serves an engine the files that have been opened, by their locations. */
  public record Fetched(Map<String, Path> places, DataFileVerifier verifier)
      implements TableScan.Storage {
    @Override
    public Path fetch(String location) {
      return requireNonNull(places.get(location));
    }

    @Override
    public void verify(List<Path> files) {
      verifier.verify(files);
    }

    @Override
    public void verify(List<Path> files, Set<Integer> columnIds) {
      verifier.verify(files, columnIds);
    }
  }

  private interface Proof {
    void of(Opened file) throws IOException;
  }

  /** A run's own new files were not opened here, and need no proof. */
  private void verify(List<Path> places, Proof proof) {
    List<Opened> unproved =
        places.stream().map(opened::get).filter(file -> file != null && !file.isProved()).toList();
    Parallel.forEach(
        unproved,
        AT_ONCE,
        file -> {
          try {
            proof.of(file);
          } catch (IOException e) {
            throw files.unreadable(file.entry.location(), file.place, e);
          }
        });
  }

  private final class Opened {
    private final DataFile entry;
    private final Path place;
    private final @Nullable Checksum checksum;
    private final BitSet unproved;
    private final Set<Integer> provedColumns = new HashSet<>();
    private boolean isFooterProved;

    Opened(DataFile entry, Path place, @Nullable Checksum checksum) {
      this.entry = entry;
      this.place = place;
      this.checksum = checksum;
      this.unproved = Checksum.blocksOf(0, entry.fileSizeInBytes());
    }

    synchronized boolean isProved() {
      return unproved.isEmpty();
    }

    synchronized void proveColumns(Set<Integer> ids) throws IOException {
      if (!isFooterProved) {
        long bytes = entry.fileSizeInBytes();
        // The footer's length comes last, and must be proved before it is used.
        prove(bytes - ParquetFooter.TAIL_BYTES, bytes);
        prove(ParquetFooter.startIn(place), bytes);
        isFooterProved = true;
      }
      if (!provedColumns.containsAll(ids) && !isProved()) {
        BitSet blocks = new BitSet();
        for (ColumnMetaData chunk : chunksOf(ids)) {
          long start = ParquetFooter.firstPageOf(chunk);
          blocks.or(Checksum.blocksOf(start, start + chunk.getTotal_compressed_size()));
        }
        prove(blocks);
        provedColumns.addAll(ids);
      }
    }

    /** Returns the chunks, in all row groups, of the top-level columns with these field ids. */
    private List<ColumnMetaData> chunksOf(Set<Integer> ids) throws IOException {
      ParquetFooter footer = ParquetFooter.read(place);
      Map<String, List<ColumnMetaData>> chunks = footer.chunks();
      return footer.columns().stream()
          .map(ParquetFooter.Column::top)
          .filter(field -> field.isSetField_id() && ids.contains(field.getField_id()))
          .flatMap(field -> chunks.getOrDefault(field.getName(), List.of()).stream())
          .toList();
    }

    void prove(long from, long to) throws IOException {
      prove(Checksum.blocksOf(from, to));
    }

    private synchronized void prove(BitSet blocks) throws IOException {
      blocks.and(unproved);
      if (blocks.isEmpty()) {
        return;
      }
      if (!isSound(blocks) && !(files.isRemote() && isSoundInBucket())) {
        // The copy is dropped, so that a file which is restored in the bucket is fetched again.
        long bytes = Files.size(place);
        files.storage().forget(LakePaths.plain(entry.location()));
        throw files.damaged(entry.location(), LakeFiles.difference(bytes, entry.fileSizeInBytes()));
      }
      if (checksum == null) {
        unproved.clear();
      }
      unproved.andNot(blocks);
    }

    /** The damage may be in the cached copy alone. */
    private boolean isSoundInBucket() throws IOException {
      files.storage().forget(LakePaths.plain(entry.location()));
      Path unused = fetch(entry.location());
      return isSound(Checksum.blocksOf(0, entry.fileSizeInBytes()));
    }

    private boolean isSound(BitSet blocks) throws IOException {
      return checksum != null
          ? checksum.matches(place, blocks)
          : Files.size(place) == entry.fileSizeInBytes() && hasRows(place, entry.recordCount());
    }
  }

  /** With its length, this is all the proof that a file without a checksum has. */
  public static boolean hasRows(Path file, long rows) {
    try {
      return ParquetFooter.read(file).rows() == rows;
    } catch (IOException | RuntimeException notParquet) {
      return false;
    }
  }
}
