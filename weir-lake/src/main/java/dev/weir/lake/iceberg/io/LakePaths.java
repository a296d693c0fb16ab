package dev.weir.lake.iceberg.io;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Converts between the three names of a lake's file: the URI in Iceberg's metadata, the location
 * that {@link dev.weir.lake.store.LakeStorage} knows, and the path within the lake. Iceberg does
 * not escape its URIs, and format 1 wrote local ones without a scheme.
 *
 * @param recordedRoot where the metadata says that the lake is, which differs until a lake that was
 *     moved has been relocated
 */
public record LakePaths(String root, String recordedRoot) {
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?");

  public static String plain(String uri) {
    return FILE_SCHEME.matcher(uri).replaceFirst("");
  }

  public static String fileName(String uri) {
    return uri.substring(uri.lastIndexOf('/') + 1);
  }

  public String location(String path) {
    return root + "/" + path;
  }

  public String uri(String path) {
    return (root.startsWith("/") ? "file:" : "") + location(path);
  }

  /** Returns the path within the lake, unless the file is outside it. */
  public Optional<String> path(String uri) {
    String location = plain(uri);
    return Stream.of(root, recordedRoot)
        .filter(start -> location.startsWith(start + "/"))
        .max(Comparator.comparingInt(String::length))
        .map(start -> location.substring(start.length() + 1));
  }
}
