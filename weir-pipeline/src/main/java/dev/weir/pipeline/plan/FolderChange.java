package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Unpacker;
import dev.weir.lake.catalog.Delivery;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares two versions of a folder, file by file.
 *
 * @param pairs for each earlier file that is still there, its later version
 */
public record FolderChange(
    DeliveryInspector inspector,
    List<Delivery> before,
    List<Delivery> after,
    Map<Delivery, Delivery> pairs) {
  public static FolderChange of(DeliveryInspector inspector, Delivery earlier, Delivery later) {
    List<Delivery> before = inspector.files(earlier);
    List<Delivery> after = inspector.files(later);
    Map<String, List<Delivery>> byName = Lists.groupBy(after, file -> nameIn(later, file));
    Map<Delivery, Delivery> pairs = new LinkedHashMap<>();
    for (Delivery file : before) {
      byName.getOrDefault(nameIn(earlier, file), List.of()).forEach(its -> pairs.put(file, its));
    }
    return new FolderChange(inspector, before, after, pairs);
  }

  /** A file that has been compressed is still the same file. */
  private static String nameIn(Delivery folder, Delivery file) {
    String name =
        file.path().substring(file.path().startsWith(folder.path()) ? folder.path().length() : 0);
    return Unpacker.EXTENSIONS.contains(DataFile.extensionOf(name))
        ? name.substring(0, name.lastIndexOf('.'))
        : name;
  }

  private boolean isSame(Delivery earlier, Delivery later) {
    return inspector.content(earlier).sha256().equals(inspector.content(later).sha256());
  }

  /** Tells whether each version has files that the other lacks. */
  public boolean exchangesFiles() {
    return removesFiles() && pairs.size() < after.size();
  }

  private boolean removesFiles() {
    return pairs.size() < before.size();
  }

  /** Tells whether a file with records is unchanged. Those without look alike in every export. */
  public boolean keepsRecords() {
    return pairs.entrySet().stream()
        .anyMatch(
            pair -> isSame(pair.getKey(), pair.getValue()) && inspector.count(pair.getKey()) > 0);
  }

  /** Tells whether files have been added or have grown, and nothing else has changed. */
  public boolean onlyAdds() {
    long same =
        pairs.entrySet().stream().filter(pair -> isSame(pair.getKey(), pair.getValue())).count();
    return !before.isEmpty()
        && !removesFiles()
        && same < after.size()
        && pairs.entrySet().stream()
            .allMatch(
                pair ->
                    isSame(pair.getKey(), pair.getValue())
                        || inspector.hasGrown(pair.getKey(), pair.getValue()));
  }

  /** Returns what a file lacks that ends inside a line of its earlier version. */
  public Optional<DeliveryInspector.Shortfall> cut() {
    return pairs.entrySet().stream()
        .flatMap(pair -> inspector.shortfall(pair.getKey(), pair.getValue()).stream())
        .filter(DeliveryInspector.Shortfall::endsInsideLine)
        .findFirst();
  }
}
