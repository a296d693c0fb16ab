package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores the raw copies of manifests, and what each says of the deliveries that it lists. */
public record ManifestStore(CatalogDatabase database) {
  /** Describes a manifest and its copy, whose path within the lake is {@code raw}. */
  public record Kept(String path, String version, String sha256, String raw) {
    public static Kept absent(String path) {
      return new Kept(path, "", "", "");
    }

    public boolean isAbsent() {
      return raw.isEmpty();
    }
  }

  /**
   * Holds what its manifest says of one delivery.
   *
   * @param confirmed whether all the manifest's files were there with the right checksums
   */
  public record Listing(
      Kept manifest, @Nullable Long rows, @Nullable String watermark, boolean confirmed) {}

  /** Returns the manifest that was last seen at a path. */
  public Optional<Kept> last(String path) {
    return database.first(
        "SELECT * FROM weir_manifest_files WHERE path = ?", ManifestStore::kept, path);
  }

  /** Returns the paths at which the manifest with this raw copy has been seen. */
  public List<String> pathsOf(String raw) {
    return database.query(
        "SELECT path FROM weir_manifest_files WHERE raw = ? UNION SELECT path FROM weir_manifests"
            + " WHERE raw = ?",
        row -> row.getString(1),
        raw,
        raw);
  }

  public void recordSeen(Kept manifest) {
    database.update("DELETE FROM weir_manifest_files WHERE path = ?", manifest.path());
    database.insert(
        "weir_manifest_files",
        manifest.path(),
        manifest.version(),
        manifest.sha256(),
        manifest.raw());
  }

  public Optional<Listing> of(Delivery delivery) {
    return database.first(
        "SELECT * FROM weir_manifests WHERE delivery = ?",
        row ->
            new Listing(
                kept(row),
                CatalogDatabase.optionalLong(row, "row_count"),
                row.getString("watermark"),
                row.getBoolean("confirmed")),
        delivery.id());
  }

  /** Returns the watermark in each delivery's manifest, where that is a time or a number. */
  public Map<Long, Watermark> watermarks(String table) {
    Map<Long, Watermark> watermarks = new HashMap<>();
    byDelivery("watermark", table)
        .forEach(
            (delivery, text) ->
                Watermark.parse(text).ifPresent(watermark -> watermarks.put(delivery, watermark)));
    return watermarks;
  }

  /** Returns the watermark that a delivery's manifest states, as it is written there. */
  public Optional<String> watermark(Delivery delivery) {
    return of(delivery).map(Listing::watermark);
  }

  /** Returns the SHA-256 of each delivery's manifest. */
  public Map<Long, String> hashes(String table) {
    return byDelivery("sha256", table);
  }

  private Map<Long, String> byDelivery(String column, String table) {
    String rows =
        " FROM weir_manifests m JOIN weir_deliveries USING (delivery) WHERE table_name = ?";
    String sql = "SELECT delivery, m." + column + rows + " AND m." + column + " <> ''";
    return database.map(sql, row -> row.getLong(1), row -> row.getString(2), table);
  }

  /** Tells whether a delivery's bytes may be those of an unfinished upload. */
  public boolean isUnconfirmed(Delivery delivery) {
    return of(delivery).filter(listing -> !listing.confirmed()).isPresent();
  }

  public void set(Delivery delivery, @Nullable Listing listing) {
    database.update("DELETE FROM weir_manifests WHERE delivery = ?", delivery.id());
    if (listing != null) {
      Kept manifest = listing.manifest();
      database.insert(
          "weir_manifests",
          delivery.id(),
          manifest.path(),
          manifest.version(),
          manifest.sha256(),
          manifest.raw(),
          listing.rows(),
          listing.watermark(),
          listing.confirmed());
    }
  }

  private static Kept kept(ResultSet row) throws SQLException {
    return new Kept(
        row.getString("path"),
        row.getString("version"),
        row.getString("sha256"),
        row.getString("raw"));
  }
}
