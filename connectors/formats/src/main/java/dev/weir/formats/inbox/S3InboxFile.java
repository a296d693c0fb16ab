package dev.weir.formats.inbox;

import dev.weir.core.Progress;
import dev.weir.core.store.ObjectStore;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object in S3, named by its location. */
final class S3InboxFile implements InboxFile {
  private final ObjectStore store;
  private final String name;
  private ObjectStore.@Nullable Entry last;

  S3InboxFile(ObjectStore store, String name) {
    this.store = store;
    this.name = name;
  }

  /** From a listing, so that an object which is not new costs no request of its own. */
  S3InboxFile(ObjectStore store, ObjectStore.Entry listed) {
    this(store, listed.location());
    this.last = listed;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<Look> firstLook() {
    return last == null ? look() : Optional.of(lookOf(last));
  }

  @Override
  public Optional<Look> look() {
    ObjectStore.Entry now = store.find(name).orElse(null);
    if (now == null || last == null || !now.isSameAs(last)) {
      last = now;
    }
    return Optional.ofNullable(last).map(S3InboxFile::lookOf);
  }

  /** With the time, so that a manifest written again with the same bytes counts as new. */
  private static Look lookOf(ObjectStore.Entry object) {
    return new Look(
        object.tag() + " " + object.bytes() + " " + object.modified(), object.modified());
  }

  @Override
  public boolean isSameVersion(Look look, String noted) {
    // As Entry.isSameAs, which allows for a time that was rounded the other way.
    String content = look.version().substring(0, look.version().lastIndexOf(' ') + 1);
    return look.version().equals(noted)
        || (noted.startsWith(content)
            && (noted.equals(content + look.modified().minusSeconds(1))
                || noted.equals(content + look.modified().plusSeconds(1))));
  }

  /** Looks again afterwards, because a store that is backed by files may mix two versions. */
  @Override
  public boolean copyTo(Look expected, OutputStream out, Progress progress) {
    return last != null
        && lookOf(last).equals(expected)
        && store.copy(last, out)
        && look().equals(Optional.of(expected));
  }

  @Override
  public boolean leadsAwayFrom(String path) {
    return false;
  }
}
