package dev.weir.formats.inbox;

import dev.weir.core.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Optional;

/** A place where a sender puts a file. There need not be one. */
interface InboxFile {
  /** What was there at one moment. The version differs whenever the bytes may. */
  record Look(String version, Instant modified) {}

  String name();

  /** As it was when it was found, if that is known, and else as it is now. */
  default Optional<Look> firstLook() {
    return look();
  }

  Optional<Look> look();

  /** Whether a look found what an earlier one did, whose version was noted. */
  default boolean isSameVersion(Look look, String noted) {
    return look.version().equals(noted);
  }

  /** Copies the bytes, and tells whether they were those of that look throughout. */
  boolean copyTo(Look expected, OutputStream out, Progress progress) throws IOException;

  /** See {@link dev.weir.core.origin.Source.Arrival#leadsAwayFrom}. */
  boolean leadsAwayFrom(String path);
}
