package dev.weir.formats.inbox;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.origin.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A file in the inbox, which its sender may still be writing. */
final class FileArrival implements Source.Arrival {
  /** How long to wait, beyond {@code settle}, for a file that keeps changing. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final String GONE = "gone";

  private final InboxFile file;
  private final String batch;
  private final Duration settle;
  private final boolean hasManifest;
  private final Instant listed = Instant.now();
  private Optional<InboxFile.Look> seen;

  FileArrival(InboxFile file, String batch, Duration settle, boolean hasManifest) {
    this.file = file;
    this.batch = batch;
    this.settle = settle;
    this.hasManifest = hasManifest;
    this.seen = file.firstLook();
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
    return seen.map(InboxFile.Look::version).orElse(GONE);
  }

  @Override
  public boolean hasVersion(String noted) {
    return seen.map(look -> file.isSameVersion(look, noted)).orElse(noted.equals(GONE));
  }

  @Override
  public boolean exists() {
    return seen.isPresent();
  }

  @Override
  public Optional<Instant> modified() {
    return seen.map(InboxFile.Look::modified);
  }

  @Override
  public boolean leadsAwayFrom(String path) {
    return file.leadsAwayFrom(path);
  }

  @Override
  public boolean hasSettled(Progress progress) {
    Instant still = stillAt(listed);
    if (still.isAfter(Instant.now().plus(PATIENCE))) {
      return false;
    }
    pauseUntil(still, progress);
    return file.look().equals(seen);
  }

  /** If its sender's clock is ahead, only waiting can tell. */
  @Override
  public boolean seemsComplete() {
    return hasManifest
        || !stillAt(listed).isAfter(listed)
        || modified().filter(time -> time.isAfter(listed.plus(settle))).isPresent();
  }

  @Override
  public boolean awaitComplete(Progress progress) {
    if (hasManifest) {
      seen = file.look();
      return exists();
    }
    Instant giveUp = Instant.now().plus(settle).plus(PATIENCE);
    Instant unchangedSince = listed;
    while (exists() && Instant.now().isBefore(giveUp)) {
      pauseUntil(stillAt(unchangedSince), progress);
      Optional<InboxFile.Look> now = file.look();
      if (now.equals(seen)) {
        return true;
      }
      seen = now;
      unchangedSince = Instant.now();
    }
    return false;
  }

  @Override
  public boolean copyTo(OutputStream out, Progress progress) throws IOException {
    return seen.isPresent() && file.copyTo(seen.get(), out, progress);
  }

  /** A sender's clock may be ahead, so what we have seen ourselves counts too. */
  private Instant stillAt(Instant unchangedSince) {
    return Collections.min(List.of(modified().orElse(Instant.EPOCH), unchangedSince)).plus(settle);
  }

  private void pauseUntil(Instant moment, Progress progress) {
    long millis = Duration.between(Instant.now(), moment).toMillis();
    if (millis > 0) {
      progress.step("Waiting for " + file.name() + " to be still");
      Pause.of(Duration.ofMillis(millis));
    }
  }
}
