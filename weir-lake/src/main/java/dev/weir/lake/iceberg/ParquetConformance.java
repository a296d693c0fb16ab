package dev.weir.lake.iceberg;

import dev.weir.core.WeirException;
import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/**
 * Brings a Parquet file in line with the types of Iceberg's spec, where DuckDB departs from them:
 * an int or a long has no annotation, and a decimal has no more bytes than its precision needs.
 */
final class ParquetConformance {

  private ParquetConformance() {}

  /** Changes a working file in place. Only a file with wide decimals is copied for that. */
  static void apply(Path file) {
    try {
      ParquetFooter found = ParquetFooter.read(file);
      FileMetaData footer = found.content();
      List<SchemaElement> annotated =
          footer.getSchema().stream().filter(ParquetConformance::isAnnotated).toList();
      for (SchemaElement field : annotated) {
        field.unsetConverted_type();
        field.unsetLogicalType();
      }
      if (NarrowDecimals.isNeeded(footer)) {
        Path copy = Path.of(file + ".narrow");
        NarrowDecimals.copyPages(file, footer, copy);
        Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
        new ParquetFooter(file, footer, Files.size(file)).write();
      } else if (!annotated.isEmpty()) {
        found.write();
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  static void copy(Path file, Path target) {
    try (InputStream in = Files.newInputStream(file)) {
      // From a stream, since the copy must not inherit a read-only file's permissions.
      Files.copy(in, target);
    } catch (IOException e) {
      throw WeirException.cannot("write " + target, e);
    }
    apply(target);
  }

  /** Tells whether one of these fields is marked as an integer of some width. */
  static boolean annotatesInteger(Path file, Set<Integer> fieldIds) {
    try {
      return ParquetFooter.read(file).content().getSchema().stream()
          .anyMatch(field -> fieldIds.contains(field.getField_id()) && isAnnotated(field));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  private static boolean isAnnotated(SchemaElement field) {
    return field.getConverted_type() == ConvertedType.INT_32
        || field.getConverted_type() == ConvertedType.INT_64;
  }
}
