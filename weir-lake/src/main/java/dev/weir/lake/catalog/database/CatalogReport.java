package dev.weir.lake.catalog.database;

import java.util.List;

/**
 * Says what is wrong with a lake's catalog and with its log.
 *
 * @param isUsable false if the catalog is lost, corrupt or not what the log says, so that nothing
 *     can be judged by it
 * @param files how many files of the log were read
 */
public record CatalogReport(List<Finding> findings, boolean isUsable, long files, long bytes) {
  /**
   * One damaged file.
   *
   * @param path its path within the lake; {@code catalog} for a catalog in PostgreSQL
   * @param problem completes a sentence that starts with the path
   */
  public record Finding(String path, String problem) {}
}
