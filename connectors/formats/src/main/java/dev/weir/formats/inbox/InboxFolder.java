package dev.weir.formats.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Pause;
import dev.weir.core.Plural;
import dev.weir.core.Progress;
import dev.weir.core.origin.Source;
import dev.weir.core.settings.Settings;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A folder in the inbox whose files are one delivery, which waits until it is whole. */
final class InboxFolder implements Source.Folder {
  /** A copy may keep old times or bring the marker first, so every folder rests for a moment. */
  private static final Duration MOMENT = Duration.ofSeconds(2);

  private final FileSource source;
  private final Settings project;
  private final String path;
  private final Clock clock;
  private final Instant listed;
  private @Nullable List<Source.Arrival> files;
  private @Nullable FolderContents contents;
  private @Nullable String version;
  private @Nullable Instant seenToChange;

  /** Given the files of a listing, a folder that is not new costs no look of its own. */
  InboxFolder(
      FileSource source,
      Settings project,
      String path,
      @Nullable List<Source.Arrival> files,
      Clock clock) {
    this.source = source;
    this.project = project;
    this.path = path;
    this.files = files;
    this.version = files == null ? null : versionOf(files);
    this.clock = clock;
    this.listed = clock.instant();
  }

  private static String versionOf(List<Source.Arrival> files) {
    String all = Lists.join("\0", files, file -> file.path() + "\0" + file.version());
    return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString();
  }

  private FolderContents contents() {
    return contents == null ? look() : contents;
  }

  private FolderContents look() {
    contents = FolderContents.of(source, project, path);
    files = contents.files();
    String before = version;
    version = versionOf(files);
    if (before != null && !before.equals(version)) {
      seenToChange = clock.instant();
    }
    return contents;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public String batch() {
    return requireNonNull(source.folders()).variablePart(path);
  }

  @Override
  public List<Source.Arrival> files() {
    return files == null ? look().files() : files;
  }

  @Override
  public String version() {
    return version == null ? versionOf(files()) : version;
  }

  @Override
  public boolean exists() {
    return !files().isEmpty();
  }

  @Override
  public Optional<Instant> modified() {
    return FolderContents.lastWritten(files());
  }

  @Override
  public Optional<Source.Arrival> marker() {
    return contents().marker();
  }

  @Override
  public boolean isMarkedWhole() {
    return contents().isMarkedWhole();
  }

  @Override
  public boolean isUnchanged() {
    String before = version();
    boolean isAtRest = look().signOfWriter().isEmpty() || source.manifest() != null;
    return isAtRest && version().equals(before);
  }

  @Override
  public Optional<String> awaitWhole(boolean expectsMarker, boolean mayPause, Progress progress) {
    Instant giveUp = listed.plus(InboxFile.PATIENCE).plus(MOMENT);

    // A manifest is compared with the files once they have been kept.
    while (source.manifest() == null) {
      Optional<String> missing = missing(expectsMarker);
      Instant still = stillAt();
      if (missing.isPresent() || !still.isAfter(clock.instant())) {
        return missing;
      }
      if (!mayPause || still.isAfter(giveUp)) {
        return Optional.of(
            "the files of %s to be still for %s, or for its %s"
                .formatted(path, Plural.of(source.settle()), MARKER));
      }
      progress.step("Waiting for " + path + " to be still");
      Duration left = Duration.between(clock.instant(), still).plusMillis(1);
      Pause.of(Collections.min(List.of(left, MOMENT)));
      look();
    }
    return Optional.empty();
  }

  private Optional<String> missing(boolean expectsMarker) {
    Optional<String> writer = contents().signOfWriter();
    if (writer.isPresent()) {
      return Optional.of("the writer of " + writer.get() + ". If that is a leftover, remove it");
    }
    if (source.requiresMarker() && !isMarkedWhole()) {
      return Optional.of((marker().isPresent() ? "a new " : "") + path + MARKER);
    }
    return expectsMarker && marker().isEmpty() && !source.refusesManifests()
        ? Optional.of(
            path
                + MARKER
                + ", as other folders have had one. If the sender no longer writes it, set"
                + " 'manifest: none' under 'from'")
        : Optional.empty();
  }

  /** Files with old times are taken after a moment, unless the folder is seen to change in it. */
  private Instant stillAt() {
    Duration moment = Collections.min(List.of(source.settle(), MOMENT));
    Duration rest = isMarkedWhole() ? moment : source.settle();
    Instant changed = contents().changed();
    if (seenToChange != null) {
      return earlier(changed, seenToChange).plus(rest);
    }
    // A sender's clock may be ahead, so what we have seen ourselves counts too.
    return Collections.max(
        List.of(
            earlier(modified().orElse(Instant.EPOCH), listed).plus(rest),
            earlier(changed, listed).plus(moment)));
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  /** Only a folder that has just been written is looked into, because a follower asks often. */
  @Override
  public boolean seemsComplete() {
    return source.manifest() != null
        || !modified().orElse(Instant.EPOCH).plus(source.settle()).isAfter(listed)
        || !stillAt().isAfter(listed);
  }

  @Override
  public boolean hasSettled(Progress progress) {
    return files().stream().allMatch(file -> file.hasSettled(progress));
  }

  @Override
  public boolean awaitComplete(Progress progress) {
    return awaitWhole(false, true, progress).isEmpty();
  }

  @Override
  public boolean copyTo(OutputStream out, Progress progress) {
    return false;
  }
}
