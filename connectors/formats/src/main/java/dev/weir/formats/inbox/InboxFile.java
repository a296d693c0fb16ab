package dev.weir.formats.inbox;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.origin.Source;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A file in the inbox, which waits until its sender has stopped writing it. */
abstract class InboxFile implements Source.Arrival {
  /** A run waits this long beyond {@code settle} for a file that keeps changing. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final String GONE = "gone";

  /** The state of the file at one moment. The version differs whenever the bytes may. */
  record State(String version, Instant modified) {}

  private final FileSource source;
  private final String path;
  private final Clock clock;
  private final Instant listed;
  Optional<State> seen = Optional.empty();

  /** A subclass sets {@link #seen} to the state in which it found the file. */
  InboxFile(FileSource source, String path, Clock clock) {
    this.source = source;
    this.path = path;
    this.clock = clock;
    this.listed = clock.instant();
  }

  /** Returns the file's state now, or nothing if it is gone. */
  abstract Optional<State> look();

  @Override
  public String path() {
    return path;
  }

  @Override
  public String batch() {
    return source.pattern().variablePart(path);
  }

  @Override
  public String version() {
    return seen.map(State::version).orElse(GONE);
  }

  @Override
  public boolean hasVersion(String noted) {
    return version().equals(noted);
  }

  @Override
  public boolean exists() {
    return seen.isPresent();
  }

  @Override
  public Optional<Instant> modified() {
    return seen.map(State::modified);
  }

  /** Returns when the file or folder last changed here, which may be long after it was written. */
  Optional<Instant> changed() {
    return modified();
  }

  @Override
  public boolean hasSettled(Progress progress) {
    Instant still = stillAt(listed);
    if (still.isAfter(clock.instant().plus(PATIENCE))) {
      return false;
    }
    pauseUntil(still, progress);
    return look().equals(seen);
  }

  /** If the sender's clock is ahead, only waiting can tell whether the file is complete. */
  @Override
  public boolean seemsComplete() {
    return source.manifest() != null
        || !stillAt(listed).isAfter(listed)
        || modified().filter(time -> time.isAfter(listed.plus(source.settle()))).isPresent();
  }

  @Override
  public boolean awaitComplete(Progress progress) {
    if (source.manifest() != null) {
      seen = look();
      return exists();
    }
    Instant giveUp = clock.instant().plus(source.settle()).plus(PATIENCE);
    Instant unchangedSince = listed;
    while (exists() && clock.instant().isBefore(giveUp)) {
      pauseUntil(stillAt(unchangedSince), progress);
      Optional<State> now = look();
      if (now.equals(seen)) {
        return true;
      }
      seen = now;
      unchangedSince = clock.instant();
    }
    return false;
  }

  /** A sender's clock may be ahead, so what we have seen ourselves counts too. */
  private Instant stillAt(Instant unchangedSince) {
    return Collections.min(List.of(modified().orElse(Instant.EPOCH), unchangedSince))
        .plus(source.settle());
  }

  private void pauseUntil(Instant moment, Progress progress) {
    long millis = Duration.between(clock.instant(), moment).toMillis();
    if (millis > 0) {
      progress.step("Waiting for " + path + " to be still");
      Pause.of(Duration.ofMillis(millis));
    }
  }
}
