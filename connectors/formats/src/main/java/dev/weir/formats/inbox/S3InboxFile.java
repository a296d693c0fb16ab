package dev.weir.formats.inbox;

import dev.weir.core.Progress;
import dev.weir.core.store.ObjectStore;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object in an inbox in S3, whose path is its location. */
final class S3InboxFile extends InboxFile {
  private final ObjectStore store;
  private ObjectStore.@Nullable Entry last;

  /** Given the entry of a listing, an object that is not new costs no request of its own. */
  S3InboxFile(
      FileSource source,
      ObjectStore store,
      String location,
      Optional<ObjectStore.Entry> found,
      Clock clock) {
    super(source, location, clock);
    this.store = store;
    last = found.orElse(null);
    seen = found.map(S3InboxFile::stateOf);
  }

  @Override
  Optional<State> look() {
    ObjectStore.Entry now = store.find(path()).orElse(null);
    if (now == null || last == null || !now.isSameAs(last)) {
      last = now;
    }
    return Optional.ofNullable(last).map(S3InboxFile::stateOf);
  }

  /** The version holds the time, so that a manifest written again with the same bytes is new. */
  private static State stateOf(ObjectStore.Entry object) {
    return new State(
        object.tag() + " " + object.bytes() + " " + object.modified(), object.modified());
  }

  /** Like {@code Entry.isSameAs}, this allows for a time that was rounded the other way. */
  @Override
  public boolean hasVersion(String noted) {
    String content = version().substring(0, version().lastIndexOf(' ') + 1);
    Instant time = modified().orElse(null);
    return super.hasVersion(noted)
        || (time != null && noted.equals(content + time.minusSeconds(1)))
        || (time != null && noted.equals(content + time.plusSeconds(1)));
  }

  /** Equal tags mean equal bytes. An upload in other parts gives the same bytes another tag. */
  @Override
  public Optional<Boolean> hasBytesOf(String noted) {
    if (last == null || !noted.contains(" " + last.bytes() + " ")) {
      return Optional.of(false);
    }
    return !last.tag().isEmpty() && noted.startsWith(last.tag() + " ")
        ? Optional.of(true)
        : Optional.empty();
  }

  /** Looks again afterwards, because a store that is backed by files may mix two versions. */
  @Override
  public boolean copyTo(OutputStream out, Progress progress) {
    return last != null
        && Optional.of(stateOf(last)).equals(seen)
        && store.copy(last, out)
        && look().equals(seen);
  }

  @Override
  public boolean leadsAwayFrom(String other) {
    return false;
  }
}
