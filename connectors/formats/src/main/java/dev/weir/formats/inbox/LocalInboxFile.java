package dev.weir.formats.inbox;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** A file on this machine, named from the project's folder. */
record LocalInboxFile(Path root, String name) implements InboxFile {
  private static final int BUFFER_BYTES = 1 << 20;

  /** The time of the last status change, which no copying tool can preserve, is in the version. */
  @Override
  public Optional<Look> look() {
    boolean isUnix = root.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      Map<String, Object> found =
          new TreeMap<>(
              Files.readAttributes(
                  path(),
                  isUnix
                      ? "unix:isRegularFile,size,lastModifiedTime,ctime,ino"
                      : "isRegularFile,size,lastModifiedTime,creationTime"));
      return Objects.equals(found.remove("isRegularFile"), true)
          ? Optional.of(
              new Look(
                  found.values().toString(),
                  ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toInstant()))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
  }

  @Override
  public boolean copyTo(Look expected, OutputStream out, Progress progress) throws IOException {
    AtomicLong copied = new AtomicLong();
    try (InputStream in = Files.newInputStream(path())) {
      long size = Files.size(path());
      progress.track(() -> copied.doubleValue() / Math.max(1, size));
      byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, size + 1)];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        out.write(buffer, 0, read);
        copied.addAndGet(read);
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    return look().equals(Optional.of(expected));
  }

  @Override
  public boolean leadsAwayFrom(String other) {
    try {
      return !path()
          .toRealPath()
          .startsWith(requireNonNull(root.resolve(other).getParent()).toRealPath());
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
  }

  private Path path() {
    return root.resolve(name);
  }
}
