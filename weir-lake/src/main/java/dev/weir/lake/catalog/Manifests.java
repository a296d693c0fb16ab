package dev.weir.lake.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The catalog's record of manifests, and of the deliveries that each must list. */
public record Manifests(Database database) {
  /**
   * A manifest's raw copy.
   *
   * @param raw relative to the lake
   */
  public record Kept(String path, String version, String sha256, String raw) {
    public static Kept absent(String path) {
      return new Kept(path, "", "", "");
    }

    public boolean isAbsent() {
      return raw.isEmpty();
    }
  }

  /**
   * What its manifest says of one delivery.
   *
   * @param confirmed whether all the manifest's files were there with the right checksums
   */
  public record Listing(
      Kept manifest, @Nullable Long rows, @Nullable String watermark, boolean confirmed) {}

  /** What was last at a path. */
  public Optional<Kept> last(String path) {
    return database
        .query("SELECT * FROM weir_manifest_files WHERE path = ?", Manifests::kept, path)
        .stream()
        .findFirst();
  }

  public void see(Kept manifest) {
    database.update("DELETE FROM weir_manifest_files WHERE path = ?", manifest.path());
    database.update(
        "INSERT INTO weir_manifest_files VALUES (?, ?, ?, ?)",
        manifest.path(),
        manifest.version(),
        manifest.sha256(),
        manifest.raw());
  }

  public Optional<Listing> of(Delivery delivery) {
    return database
        .query(
            "SELECT * FROM weir_manifests WHERE delivery = ?",
            row ->
                new Listing(
                    kept(row),
                    Database.optionalLong(row, "row_count"),
                    row.getString("watermark"),
                    row.getBoolean("confirmed")),
            delivery.id())
        .stream()
        .findFirst();
  }

  /** Whether a delivery's bytes may be those of an unfinished upload. */
  public boolean isUnconfirmed(Delivery delivery) {
    return of(delivery).filter(listing -> !listing.confirmed()).isPresent();
  }

  public void set(Delivery delivery, @Nullable Listing listing) {
    database.update("DELETE FROM weir_manifests WHERE delivery = ?", delivery.id());
    if (listing != null) {
      Kept manifest = listing.manifest();
      database.update(
          "INSERT INTO weir_manifests VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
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
