package dev.weir.lake.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Holds a lake's files in a folder or a bucket. A file has a location, and never changes. */
public interface LakeStorage extends AutoCloseable {
  /** Returns the start of every location, without a final slash. */
  String root();

  /** Takes a finished working file, which then survives a power cut. */
  void adopt(Path file, String location) throws IOException;

  /** Returns where an engine can read a file until this is closed, unless the file is missing. */
  Optional<Path> find(String location);

  /** Returns where a file lies if it exists, unless it must be fetched from a bucket. */
  Optional<Path> onDisk(String location);

  /** Returns where to write a new file, unless it must be sent to a bucket. */
  Optional<Path> newOnDisk(String location);

  /** Returns the bucket that has the lake's files, if they are in one. */
  Optional<BucketStorage> bucket();

  /** Drops the cached copy of a file, if there is one, because it is damaged. */
  void forget(String location);

  /** Returns the sizes of all files under a folder, by location. The folder ends in a slash. */
  Map<String, Long> list(String folder) throws IOException;

  void delete(String location);

  @Override
  void close();
}
