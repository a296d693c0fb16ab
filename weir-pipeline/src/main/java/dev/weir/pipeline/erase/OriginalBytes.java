package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasedCopy;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore.Content;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RawCopyInspector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Measures what later runs will ask of a file's bytes, before an erasure deletes them. */
final class OriginalBytes {
  private final LakeView view;
  private final Map<String, List<Content>> contents = new HashMap<>();

  OriginalBytes(LakeView view) {
    this.view = view;
  }

  ErasedCopy.Original of(Delivery delivery, DeliveryReader reader) {
    DataFile kept = view.lake().raw().file(delivery);
    if (delivery.hasErasedCopy()) {
      return ErasedCopy.in(kept).original();
    }
    RawCopyInspector inspector = new RawCopyInspector(view, reader);
    Content content = inspector.content(delivery);
    List<DataFile> files = reader.ownFiles(delivery);
    List<Content> others =
        contents.computeIfAbsent(
            delivery.table(),
            table ->
                view.lake().deliveries().all(table).stream()
                    .filter(other -> !other.isFolder())
                    .map(inspector::content)
                    .sorted(Comparator.comparingLong(Content::bytes))
                    .toList());
    return new ErasedCopy.Original(
        content.sha256(),
        content.bytes(),
        Names.of(content.ending()),
        FileHashes.digest(kept.path(), "MD5"),
        inspector.entries(delivery),
        files.size() == 1 ? beginnings(files.get(0), content.bytes(), others) : List.of());
  }

  /**
   * Returns the hashes of the shorter contents that a file begins with, as one that has grown does.
   */
  private static List<String> beginnings(DataFile file, long length, List<Content> byLength) {
    Set<String> found = new TreeSet<>();
    MessageDigest digest = FileHashes.sha256();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = new DigestInputStream(Files.newInputStream(file.path()), digest)) {
      long read = 0;
      for (Content other : Lists.filter(byLength, each -> each.bytes() < length)) {
        while (read < other.bytes()) {
          int more = (int) Math.min(buffer.length, other.bytes() - read);
          in.readNBytes(buffer, 0, more);
          read += more;
        }
        if (HexFormat.of()
            .formatHex(((MessageDigest) digest.clone()).digest())
            .equals(other.sha256())) {
          found.add(other.sha256());
        }
      }
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
    return List.copyOf(found);
  }
}
