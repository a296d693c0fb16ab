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
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** A file in an inbox on this machine, whose path is relative to the project's folder. */
final class LocalInboxFile extends InboxFile {
  private static final int BUFFER_BYTES = 1 << 20;
  private static final String UNIX = "unix:isRegularFile,size,lastModifiedTime,ctime,ino";
  private static final String OTHER = "isRegularFile,size,lastModifiedTime,creationTime";

  private final Path root;

  LocalInboxFile(FileSource source, Path root, String path, Clock clock) {
    super(source, path, clock);
    this.root = root;
    seen = look();
  }

  /** The version holds the time of the last status change, which no copying tool preserves. */
  @Override
  Optional<State> look() {
    try {
      Map<String, Object> found =
          new TreeMap<>(Files.readAttributes(file(), isUnix() ? UNIX : OTHER));
      boolean isFile = Objects.equals(found.remove("isRegularFile"), true);
      Instant modified = ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toInstant();
      return isFile
          ? Optional.of(new State(found.values().toString(), modified))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + path(), e);
    }
  }

  /** The size comes last in a version, because its attributes are sorted by name. */
  @Override
  public Optional<Boolean> hasBytesOf(String noted) {
    String size = version().substring(version().lastIndexOf(' ') + 1);
    return noted.endsWith(" " + size) ? Optional.empty() : Optional.of(false);
  }

  @Override
  Optional<Instant> changed() {
    try {
      return Optional.of(
          ((FileTime) Files.getAttribute(file(), isUnix() ? "unix:ctime" : "creationTime"))
              .toInstant());
    } catch (IOException gone) {
      // The folder above it has the time of its removal.
      return Optional.empty();
    }
  }

  private boolean isUnix() {
    return root.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  @Override
  public boolean copyTo(OutputStream out, Progress progress) throws IOException {
    if (!exists()) {
      return false;
    }
    AtomicLong copied = new AtomicLong();
    try (InputStream in = Files.newInputStream(file())) {
      long size = Files.size(file());
      progress.track(() -> copied.doubleValue() / Math.max(1, size));
      byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, size + 1)];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        out.write(buffer, 0, read);
        copied.addAndGet(read);
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    return look().equals(seen);
  }

  @Override
  public boolean leadsAwayFrom(String other) {
    try {
      return !file()
          .toRealPath()
          .startsWith(requireNonNull(root.resolve(other).getParent()).toRealPath());
    } catch (IOException e) {
      throw WeirException.cannot("read " + path(), e);
    }
  }

  private Path file() {
    return root.resolve(path());
  }
}
