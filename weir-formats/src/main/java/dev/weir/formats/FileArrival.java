package dev.weir.formats;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.source.DataFile;
import dev.weir.core.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** A file in the inbox, which its sender may still be writing. */
final class FileArrival implements Source.Arrival {
  /** How long to wait, beyond {@code settle}, for a file that keeps changing. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final int BUFFER_BYTES = 1 << 20;
  private static final String GONE = "gone";

  private final DataFile file;
  private final String batch;
  private final Duration settle;
  private final boolean hasManifest;
  private final Instant listed = Instant.now();
  private String version;

  FileArrival(DataFile file, String batch, Duration settle, boolean hasManifest) {
    this.file = file;
    this.batch = batch;
    this.settle = settle;
    this.hasManifest = hasManifest;
    this.version = look();
  }

  @Override
  public String path() {
    return file.name();
  }

  @Override
  public String batch() {
    return batch;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public boolean exists() {
    return !version.equals(GONE) && Files.isRegularFile(file.path());
  }

  @Override
  public boolean hasSettled(Progress progress) {
    Instant still = stillAt(listed);
    if (still.isAfter(Instant.now().plus(PATIENCE))) {
      return false;
    }
    pauseUntil(still, progress);
    return look().equals(version);
  }

  @Override
  public boolean awaitComplete(Progress progress) {
    if (hasManifest) {
      version = look();
      return exists();
    }
    Instant giveUp = Instant.now().plus(settle).plus(PATIENCE);
    Instant unchangedSince = listed;
    while (!version.equals(GONE) && Instant.now().isBefore(giveUp)) {
      pauseUntil(stillAt(unchangedSince), progress);
      String now = look();
      if (now.equals(version)) {
        return true;
      }
      version = now;
      unchangedSince = Instant.now();
    }
    return false;
  }

  @Override
  public boolean copyTo(OutputStream out, Progress progress) throws IOException {
    AtomicLong copied = new AtomicLong();
    try (InputStream in = Files.newInputStream(file.path())) {
      long size = Files.size(file.path());
      progress.track(() -> copied.doubleValue() / Math.max(1, size));
      byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, size + 1)];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        out.write(buffer, 0, read);
        copied.addAndGet(read);
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    return look().equals(version);
  }

  /** A sender's clock may be ahead, so what we have seen ourselves counts too. */
  private Instant stillAt(Instant unchangedSince) {
    Instant modified = Instant.ofEpochMilli(file.path().toFile().lastModified());
    return Collections.min(List.of(modified, unchangedSince)).plus(settle);
  }

  /** The time of the last status change, which no copying tool can preserve, is part of it. */
  private String look() {
    boolean isUnix = file.path().getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      return new TreeMap<>(
              Files.readAttributes(
                  file.path(),
                  isUnix
                      ? "unix:size,lastModifiedTime,ctime,ino"
                      : "size,lastModifiedTime,creationTime"))
          .values()
          .toString();
    } catch (NoSuchFileException e) {
      return GONE;
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private void pauseUntil(Instant moment, Progress progress) {
    long millis = Duration.between(Instant.now(), moment).toMillis();
    if (millis > 0) {
      progress.step("Waiting for " + file.name() + " to be still");
      Pause.of(Duration.ofMillis(millis));
    }
  }
}
