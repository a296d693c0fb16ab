package dev.weir.lake;

import dev.weir.core.Parallel;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.database.CatalogBinding;
import dev.weir.lake.catalog.database.CatalogOpener;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.io.LakePaths;
import dev.weir.lake.store.LakeStorage;
import dev.weir.lake.store.OverlayStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A lake that can be written to without changing the real one. It reads the real lake's files in
 * place, and has a private copy of its catalog as of one moment. All that it writes goes to a
 * scratch folder, and is gone when it is closed.
 *
 * <p>It needs no right to write and never meets the real lock. Where no lake exists, it is empty.
 */
public final class LakeOverlay implements AutoCloseable {
  private final Scratch scratch;
  private final Lake lake;
  private final Lease lease;

  private LakeOverlay(Scratch scratch, Lake lake, Lease lease) {
    this.scratch = scratch;
    this.lake = lake;
    this.lease = lease;
  }

  private interface Copier {
    CatalogBinding copy(CatalogOpener opener, Path folder, LakeStorage storage);
  }

  public static LakeOverlay of(Settings settings) {
    return of(settings, CatalogOpener::copyTo);
  }

  /** Opens even a lake that was moved or copied, such as a backup. Its files can be verified. */
  public static LakeOverlay ofAnywhere(Settings settings) {
    return of(settings, CatalogOpener::copyFromAnywhereTo);
  }

  private static LakeOverlay of(Settings settings, Copier copier) {
    Scratch scratch = Scratch.temporary();
    try {
      Path root = Lake.rootOf(settings);
      if (Files.exists(root)) {
        Lake.refuseForeign(root);
      }
      Path folder = Files.createDirectory(scratch.newFile("lake"));
      LakeStorage real = CatalogOpener.storage(settings, root, folder);
      OverlayStorage storage = new OverlayStorage(real, scratch);
      Lake lake =
          new Lake(folder, copier.copy(new CatalogOpener(settings, root, real), folder, storage));
      return open(scratch, lake, storage);
    } catch (IOException e) {
      scratch.close();
      throw WeirException.cannot("open the lake", e);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** Unlike {@link Lake#lock}, it takes no checksums of format 1, which would read every file. */
  private static LakeOverlay open(Scratch scratch, Lake lake, OverlayStorage storage) {
    try {
      // Later releases delete a table's present metadata file, which takes a follower seconds.
      List<String> metadata =
          new MetadataPointers(lake.database())
              .all().values().stream()
                  .map(LakePaths::plain)
                  .filter(location -> location.startsWith(storage.root() + "/"))
                  .toList();
      Parallel.forEach(metadata, ObjectStore.TRANSFERS, storage::pin);
      Lease lease = Lease.ofCopy(lake.database());
      lake.binding().migrate(lease);
      return new LakeOverlay(scratch, lake, lease);
    } catch (RuntimeException e) {
      lake.close();
      throw e;
    }
  }

  public Lake lake() {
    return lake;
  }

  /** Returns the right to write to the private catalog. */
  public Lease lease() {
    return lease;
  }

  @Override
  public void close() {
    try (scratch;
        lake) {
      lease.close();
    }
  }
}
