package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says which raw files the lake should have, and with which checksum. Any other is a leftover. */
public record RawFileIndex(CatalogDatabase database) {
  private static final Pattern SHA_256_IN_PATH =
      Pattern.compile("raw/[^/]+/(?:[0-9-]+/)?([0-9a-f]{64})[/.]");

  /** Has a row for each use of a raw file. A manifest may have been seen without a delivery. */
  private static final String USES =
      """
      SELECT raw, table_name, delivery, bytes FROM weir_deliveries
      UNION ALL SELECT m.raw, d.table_name, delivery, 0
        FROM weir_manifests m JOIN weir_deliveries d USING (delivery)
      UNION ALL SELECT terms, table_name, delivery, 0 FROM weir_decisions WHERE kind = 'readmit'
      UNION ALL SELECT raw, '', 0, 0 FROM weir_manifest_files\
      """;

  /**
   * Describes one file under {@code raw/}.
   *
   * @param bytes about its length, for showing progress
   */
  public record RawFile(String path, long bytes, List<String> tables, List<Long> deliveries) {}

  private record Use(String path, String table, long delivery, long bytes) {}

  /** Returns the SHA-256 that a raw file must have, which is part of its path. */
  public static Optional<String> sha256(String path) {
    Matcher stated = SHA_256_IN_PATH.matcher(path);
    return stated.lookingAt() ? Optional.of(stated.group(1)) : Optional.empty();
  }

  /** Hands over each file once, in the order of their paths. */
  public void forEach(Consumer<RawFile> consumer) {
    List<Use> uses = new ArrayList<>();
    database.forEach(
        "SELECT * FROM (" + USES + ") AS uses WHERE raw <> '' ORDER BY raw, delivery",
        row -> {
          Use use = new Use(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4));
          if (!uses.isEmpty() && !uses.get(0).path().equals(use.path())) {
            consumer.accept(fileOf(uses));
            uses.clear();
          }
          uses.add(use);
        });
    if (!uses.isEmpty()) {
      consumer.accept(fileOf(uses));
    }
  }

  private static RawFile fileOf(List<Use> uses) {
    List<Use> ofDeliveries = Lists.filter(uses, use -> use.delivery() > 0);
    return new RawFile(
        uses.get(0).path(),
        uses.stream().mapToLong(Use::bytes).max().orElse(0),
        ofDeliveries.stream()
            .map(use -> GenerationStore.tableOf(use.table()))
            .distinct()
            .sorted()
            .toList(),
        ofDeliveries.stream().map(Use::delivery).distinct().toList());
  }
}
