package dev.weir.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.store.RawCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * The raw copy of a folder's delivery. Each file that it lists has a raw copy of its own, and an
 * entry in the catalog.
 *
 * @param marked whether a marker said that the folder was whole
 */
public record FolderListing(List<Entry> files, boolean marked) {
  /** One file, with the number of its entry in the catalog. */
  public record Entry(String path, String sha256, long delivery) {}

  public static FolderListing of(List<Delivery> files, boolean marked) {
    return new FolderListing(
        Lists.map(files, file -> new Entry(file.path(), file.sha256(), file.id())), marked);
  }

  public static FolderListing read(Lake lake, Delivery folder) {
    try {
      return Json.read(Files.readString(lake.raw().file(folder).path()), FolderListing.class);
    } catch (IOException e) {
      throw WeirException.cannot("read the kept listing of " + folder, e);
    }
  }

  /** Returns the files of a folder's delivery, or any other delivery itself. */
  public static List<Delivery> filesOf(Lake lake, Delivery delivery) {
    return !delivery.isFolder() || delivery.isAbsent()
        ? List.of(delivery)
        : Lists.map(read(lake, delivery).files(), file -> lake.deliveries().byId(file.delivery()));
  }

  public RawCopy keep(Lake lake, String table, String folder, EngineSession session) {
    RawStore.Bytes bytes =
        out -> {
          out.write(Json.pretty(this).getBytes(UTF_8));
          return true;
        };
    return lake.raw().keep(table, folder + "folder.json", bytes, session).orElseThrow();
  }
}
