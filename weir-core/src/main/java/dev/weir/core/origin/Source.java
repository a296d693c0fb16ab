package dev.weir.core.origin;

import dev.weir.core.Progress;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An origin that offers files, or folders of files, each of which is a delivery. */
public non-sealed interface Source extends Origin {
  /** Returns all that it offers now, new or not, in the order in which to apply it. */
  List<Arrival> arrivals(Settings project);

  @Override
  default Optional<Source> asSource() {
    return Optional.of(this);
  }

  @Override
  default String describe() {
    return "It is delivered as " + location() + ".";
  }

  /** Says where deliveries are expected, for someone who wonders why none came. */
  String location();

  /** Returns what is at a path, which need not exist or be one that {@link #arrivals} offers. */
  Arrival at(Settings project, String path);

  /** Returns the path of what shows that the export which a file is a part of is being written. */
  default Optional<String> unfinishedPartBeside(Settings project, String file) {
    return Optional.empty();
  }

  /** Tells whether all its arrivals are {@link Folder}s. */
  default boolean deliversFolders() {
    return false;
  }

  /** Returns the path of the delivery that a file belongs to: its own, or that of its folder. */
  default String deliveryPath(String file) {
    return file;
  }

  /** Tells whether a file at this path would be delivered, on its own or with its folder. */
  boolean takes(String path);

  /**
   * Tells whether the contract says that no manifest covers its files, not even another table's.
   */
  boolean refusesManifests();

  /**
   * Returns a function that gives, for the path of another table's file, the manifest that this
   * source expects for that whole folder.
   */
  Function<String, Optional<String>> sharedManifests(Settings project);

  /**
   * Tells whether one of its manifests could lie in or above the folder of a file. It answers
   * without looking at the source.
   */
  boolean mayListInManifest(String path);

  /** Returns the manifests that are there now, whether or not their files are. */
  List<Arrival> manifests(Settings project);

  /** Bytes that a source offers. */
  interface Arrival {
    /** Returns its name within the source. The extension gives the format. */
    String path();

    /** Returns what it shares with other tables' parts of the same drop, such as its date. */
    String batch();

    /** Returns a text that is cheap to get, and that differs whenever the bytes may differ. */
    String version();

    /**
     * Tells whether it is as it was when this version was noted. Two versions may mean the same.
     */
    default boolean hasVersion(String noted) {
      return version().equals(noted);
    }

    /**
     * Tells whether it has the bytes that it had at a noted version, if versions alone show that.
     */
    default Optional<Boolean> hasBytesOf(String noted) {
      return Optional.empty();
    }

    boolean exists();

    /** Returns when it was last written, by its source's clock, or nothing if that is not known. */
    default Optional<Instant> modified() {
      return Optional.empty();
    }

    /** Tells whether a link takes it out of the folder that holds this other path. */
    default boolean leadsAwayFrom(String path) {
      return false;
    }

    /**
     * Tells whether its sender seems to have finished. It waits for that only if it is seconds
     * away.
     */
    boolean hasSettled(Progress progress);

    /** Tells whether {@link #awaitComplete} is likely to return at once. */
    default boolean seemsComplete() {
      return true;
    }

    /** Waits a while for it to be complete, and tells whether it is. */
    boolean awaitComplete(Progress progress);

    /** Copies the bytes, and tells whether they stayed as {@link #version} describes them. */
    boolean copyTo(OutputStream out, Progress progress) throws IOException;
  }

  /** Files that are one delivery. Its path ends with a slash, and it has no bytes of its own. */
  interface Folder extends Arrival {
    /** The name of the file by which Spark and Hadoop say that a folder is whole. */
    String MARKER = "_SUCCESS";

    List<Arrival> files();

    /** Returns its manifest, or else the marker in it or above it, if that is there. */
    Optional<Arrival> marker();

    /** Tells whether a marker has been written since its files were. */
    boolean isMarkedWhole();

    /**
     * Returns what it still waits for, or nothing if it is whole.
     *
     * @param expectsMarker whether other folders of its table have had a marker
     * @param mayPause whether to wait here for stillness that is only seconds away
     */
    Optional<String> awaitWhole(boolean expectsMarker, boolean mayPause, Progress progress);

    /** Looks again, and tells whether it still has the same files and no sign of a writer. */
    boolean isUnchanged();
  }
}
