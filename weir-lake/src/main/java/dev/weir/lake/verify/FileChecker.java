package dev.weir.lake.verify;

import dev.weir.core.Scratch;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.TableInventory.StoredFile;
import dev.weir.lake.iceberg.io.DataFileVerifier;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.store.Checksum;
import dev.weir.lake.store.FileHashes;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Reads files where they are stored, and says how each differs from what Weir wrote. */
final class FileChecker {
  /** Disks and buckets answer faster if several requests wait. */
  static final int AT_ONCE =
      Math.max(ObjectStore.TRANSFERS, Runtime.getRuntime().availableProcessors());

  static final int FILES_IN_A_BATCH = 4096;

  private static final int BUFFER_BYTES = 1 << 18;
  private static final ThreadLocal<byte[]> BUFFER =
      ThreadLocal.withInitial(() -> new byte[BUFFER_BYTES]);

  private final LakeFiles files;
  private final LongAdder filesRead = new LongAdder();
  private final LongAdder bytesRead = new LongAdder();

  FileChecker(LakeFiles files) {
    this.files = files;
  }

  long files() {
    return filesRead.sum();
  }

  long bytes() {
    return bytesRead.sum();
  }

  /** Counts a file that was compared with its checksum elsewhere. */
  void count(StoredFile file) {
    filesRead.increment();
    bytesRead.add(file.bytes());
  }

  Optional<String> problemOfRaw(String path) {
    return problem(
        path,
        in -> {
          MessageDigest digest = FileHashes.sha256();
          byte[] buffer = BUFFER.get();
          for (int read; (read = in.read(buffer)) >= 0; ) {
            digest.update(buffer, 0, read);
          }
          return RawFileIndex.sha256(path)
                  .equals(Optional.of(HexFormat.of().formatHex(digest.digest())))
              ? Optional.empty()
              : Optional.of("has changed since Weir wrote it");
        });
  }

  /** Returns where a file can be read. One in a bucket is then downloaded by {@link #problemOf}. */
  Path placeOf(StoredFile file, Scratch scratch) {
    return files
        .storage()
        .onDisk(files.locations().location(file.path()))
        .orElseGet(() -> scratch.newFile("data.parquet"));
  }

  Optional<String> problemOf(StoredFile file, Checksum expected) {
    return problem(file.path(), in -> difference(Checksum.of(in), expected));
  }

  /** Checks a file, and leaves it at the place that {@link #placeOf} gave. */
  Optional<String> problemOf(StoredFile file, Path place) {
    Checksum expected = file.checksum();
    return problem(
        file.path(),
        in -> {
          if (files.isRemote()) {
            Files.copy(in, place);
          }
          if (expected != null) {
            return difference(files.isRemote() ? Checksum.of(place) : Checksum.of(in), expected);
          }
          long bytes = Files.size(place);
          return bytes == file.bytes() && DataFileVerifier.hasRows(place, file.rows())
              ? Optional.empty()
              : Optional.of(LakeFiles.difference(bytes, file.bytes()));
        });
  }

  private static Optional<String> difference(Checksum found, Checksum expected) {
    return found.equals(expected)
        ? Optional.empty()
        : Optional.of(LakeFiles.difference(found.bytes(), expected.bytes()));
  }

  private Optional<String> problem(String path, LakeFiles.Reader<Optional<String>> reader) {
    filesRead.increment();
    try {
      return files.stream(files.locations().uri(path), in -> reader.read(counted(in)));
    } catch (DamageException e) {
      return Optional.of(e.problem());
    }
  }

  private InputStream counted(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = in.read(buffer, offset, length);
        bytesRead.add(Math.max(0, read));
        return read;
      }
    };
  }
}
