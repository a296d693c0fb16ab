package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Stores a second copy of the tables' metadata, from which a repair restores it. A manifest or a
 * manifest list is kept whole, for as long as its checksum. A {@code metadata.json} lists all kept
 * releases, so it is kept in parts, and a release adds only those that are new.
 */
public record SpareStore(CatalogDatabase database) {
  public void add(Map<String, byte[]> files) {
    database.updateEach(
        "INSERT INTO weir_spares VALUES (?, ?) ON CONFLICT DO NOTHING",
        files.entrySet(),
        file -> List.of(file.getKey(), pack(file.getValue())));
  }

  /** Returns the bytes of a file, unless they were not kept or cannot be unpacked. */
  public Optional<byte[]> of(String path) {
    return database
        .text("SELECT content FROM weir_spares WHERE path = ?", path)
        .flatMap(SpareStore::unpack);
  }

  void remove(Collection<String> paths) {
    database.updateEach(
        "DELETE FROM weir_spares WHERE path = ?",
        Lists.filter(paths, SpareStore::isKeptWhole),
        List::of);
  }

  public static boolean isKeptWhole(String path) {
    return path.endsWith(".avro");
  }

  /** Returns the parts of a table's metadata by their names. */
  public Map<String, String> parts(TableKey table) {
    return database.map(
        "SELECT part, content FROM weir_metadata WHERE folder = ?",
        row -> row.getString(1),
        row -> row.getString(2),
        table.folder());
  }

  /** Replaces a table's parts. A part that keeps its name must have kept its content. */
  public void setParts(TableKey table, Map<String, Supplier<String>> parts) {
    String folder = table.folder();
    Set<String> before =
        new HashSet<>(
            database.query(
                "SELECT part FROM weir_metadata WHERE folder = ?",
                row -> row.getString(1),
                folder));
    database.updateEach(
        "DELETE FROM weir_metadata WHERE folder = ? AND part = ?",
        Lists.filter(before, part -> !parts.containsKey(part)),
        part -> List.of(folder, part));
    database.updateEach(
        "INSERT INTO weir_metadata VALUES (?, ?, ?)",
        Lists.filter(parts.entrySet(), part -> !before.contains(part.getKey())),
        part -> List.of(folder, part.getKey(), part.getValue().get()));
  }

  private static String pack(byte[] content) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(packed.toByteArray());
  }

  private static Optional<byte[]> unpack(String text) {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      return Optional.of(in.readAllBytes());
    } catch (IOException | IllegalArgumentException damagedToo) {
      return Optional.empty();
    }
  }
}
