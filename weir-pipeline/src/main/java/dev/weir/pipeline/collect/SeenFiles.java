package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.FileHashes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares what a table's source offers with what runs have seen there. It changes nothing, so
 * {@code weir status} asks it too.
 */
public final class SeenFiles {
  /** In place of a hash, this has a folder looked at again even if its files have not changed. */
  static final String UNSETTLED = "";

  private final Lake lake;
  private final String table;
  private final Map<String, DeliveryStore.Seen> seen;

  public SeenFiles(Lake lake, String table) {
    this.lake = lake;
    this.table = table;
    this.seen = lake.deliveries().seen(table);
  }

  /** Returns the files or folders of which a run would make deliveries. */
  public List<Source.Arrival> news(List<Source.Arrival> offered) {
    return Lists.filter(offered, this::hasNews);
  }

  private boolean hasNews(Source.Arrival arrival) {
    if (!(arrival instanceof Source.Folder folder)) {
      return hasOtherBytes(arrival);
    }
    // A loaded folder that has lost files waits for no more than a new marker.
    boolean hasLostFiles =
        hashOf(folder).equals(UNSETTLED)
            && latest(folder.path()).filter(Delivery::isLoaded).isPresent();
    return (isTouched(folder) || hasLostFiles) && hasChanged(folder);
  }

  Set<String> paths() {
    return seen.keySet();
  }

  /** Tells whether it is new or has been written again, perhaps with the same bytes. */
  boolean isTouched(Source.Arrival arrival) {
    DeliveryStore.Seen before = seen.get(arrival.path());
    return before == null || !arrival.hasVersion(before.version());
  }

  String hashOf(Source.Arrival arrival) {
    DeliveryStore.Seen before = seen.get(arrival.path());
    return before == null ? UNSETTLED : before.sha256();
  }

  /** It reads a file only if that has been touched and its version leaves the answer open. */
  boolean hasOtherBytes(Source.Arrival file) {
    DeliveryStore.Seen before = seen.get(file.path());
    if (before == null || before.sha256().equals(UNSETTLED)) {
      return isTouched(file);
    }
    return isTouched(file)
        && !file.hasBytesOf(before.version())
            .orElseGet(
                () -> FileHashes.digest(file, "SHA-256").equals(Optional.of(before.sha256())));
  }

  /** Files that go from a loaded folder are only being cleared away, unless it is written anew. */
  boolean hasChanged(Source.Folder folder) {
    Delivery last = latest(folder.path()).orElse(null);
    boolean isWritten = folder.files().stream().anyMatch(this::isTouched);
    if (last == null) {
      // Its files may have come while each was still a delivery of its own.
      return folder.files().stream().anyMatch(this::hasOtherBytes)
          || folder.files().stream()
              .flatMap(file -> latest(file.path()).stream())
              .anyMatch(Delivery::awaitsFirstLoad);
    }
    boolean isMarkedAnew =
        folder
            .marker()
            .filter(its -> its.path().startsWith(folder.path()) && isTouched(its))
            .isPresent();
    if (last.awaitsFirstLoad()) {
      return isWritten || isMarkedAnew || hasLostFiles(folder, last);
    }
    return (isWritten || isMarkedAnew)
        && (hasLostFiles(folder, last)
            || hasRegainedFiles(folder, last)
            || folder.files().stream().anyMatch(this::hasOtherBytes));
  }

  boolean hasLostFiles(Source.Folder folder, Delivery last) {
    return !Set.copyOf(Lists.map(folder.files(), Source.Arrival::path)).containsAll(listed(last));
  }

  /**
   * A file that was taken out and put back has the bytes that were seen, and is new all the same.
   */
  private boolean hasRegainedFiles(Source.Folder folder, Delivery last) {
    Set<String> listed = listed(last);
    return folder.files().stream()
        .anyMatch(file -> isTouched(file) && !listed.contains(file.path()));
  }

  private Set<String> listed(Delivery folder) {
    return Set.copyOf(
        Lists.map(FolderListing.read(lake, folder).files(), FolderListing.Entry::path));
  }

  /** Returns the last delivery at a path that has bytes and has not been superseded. */
  Optional<Delivery> latest(String path) {
    return lake.deliveries().atPath(table, path).stream()
        .filter(delivery -> delivery.state() != DeliveryState.SUPERSEDED && !delivery.isAbsent())
        .reduce((older, newer) -> newer);
  }
}
