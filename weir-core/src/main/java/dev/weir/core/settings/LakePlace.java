package dev.weir.core.settings;

import dev.weir.core.Fingerprint;
import dev.weir.core.config.Node;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Says where a project's lake is.
 *
 * @param folder the lake's folder, or the local one of a lake in S3
 * @param bucket the location of a lake in S3, without a final slash
 * @param isChosen whether {@code --lake} or a variable chose it, so that the project may have
 *     others
 */
public record LakePlace(Path folder, @Nullable String bucket, boolean isChosen) {
  private static final String USUAL = "lake";

  /** Returns the place that the option names, or else the one that {@code weir.yml} does. */
  static LakePlace read(Path root, Node file, @Nullable Node option) {
    Node written = file.get("lake").orElse(null);
    Node named = option == null ? written : option;
    if (named == null) {
      return new LakePlace(root.resolve(USUAL), null, false);
    }
    boolean isFixed = written == null || !written.written().contains("${");
    if (!named.text().contains("://")) {
      Path folder = folder(root, option == null ? root : Path.of("").toAbsolutePath(), named);
      Path usual = root.resolve(written == null ? USUAL : written.written()).normalize();
      return new LakePlace(folder, null, !isFixed || !folder.equals(usual));
    }
    String bucket = bucket(named);
    Path folder =
        file.get("s3")
            .flatMap(s3 -> s3.get("folder"))
            .map(given -> folder(root, root, given))
            .orElse(root.resolve(USUAL));
    if (written != null && isFixed && withoutFinalSlash(written.written()).equals(bucket)) {
      return new LakePlace(folder, bucket, false);
    }
    // The local folder may hold the catalog, so two lakes must never share it.
    return new LakePlace(
        folder.resolveSibling(folder.getFileName() + "-" + Fingerprint.of(bucket).substring(0, 8)),
        bucket,
        true);
  }

  private static String bucket(Node named) {
    String location = named.text();
    // Other engines would take such parts for a path's or a URL's, and look somewhere else.
    if (!ObjectStore.isWellFormed(location)
        || location.matches("s3://.*([*?#]|//[^/]|/\\.\\.?(/|$)).*")) {
      throw named.expected("a folder, or a location such as s3://bucket/prefix");
    }
    return withoutFinalSlash(location);
  }

  private static String withoutFinalSlash(String location) {
    return location.replaceFirst("/+$", "");
  }

  private static Path folder(Path root, Path base, Node named) {
    String name = named.filled();
    Path folder = base.resolve(name).normalize();
    if (name.isBlank() || name.contains("://") || root.startsWith(folder)) {
      throw named.expected("a local folder of its own, such as lake");
    }
    // A shell leaves it alone in --lake=~/trial, and a folder named ~ is dangerous to remove.
    if (name.equals("~") || name.startsWith("~/")) {
      throw named.expected("a full path in place of ~");
    }
    return folder;
  }

  /** Returns the bucket's location, or else the folder's path. */
  @Override
  public String toString() {
    return bucket == null ? folder.toString() : bucket;
  }
}
