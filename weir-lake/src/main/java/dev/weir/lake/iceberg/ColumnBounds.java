package dev.weir.lake.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Reads the least and greatest value of each column from a Parquet footer, without reading a row.
 * Other engines skip data files by these bounds.
 */
final class ColumnBounds {
  private static final int TEXT_LENGTH = 16;

  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private ColumnBounds() {}

  /** Chooses as many columns as Iceberg's writers do, so that manifests stay small. */
  static List<Types.NestedField> columns(Schema schema, Set<String> sensitive) {
    return schema.columns().stream()
        .filter(column -> column.type().isPrimitiveType() && !sensitive.contains(column.name()))
        .limit(TableProperties.METRICS_MAX_INFERRED_COLUMN_DEFAULTS_DEFAULT)
        .toList();
  }

  static Metrics of(Path file, List<Types.NestedField> columns) throws IOException {
    ParquetFooter footer = ParquetFooter.read(file);
    Map<String, List<ColumnMetaData>> chunks = footer.chunks();
    ColumnBounds bounds = new ColumnBounds();
    for (Types.NestedField column : columns) {
      List<ColumnMetaData> own = chunks.get(column.name());
      if (own != null) {
        bounds.add(column, own);
      }
    }
    return new Metrics(
        footer.rows(), null, bounds.values, bounds.nulls, null, bounds.lower, bounds.upper);
  }

  /** Adds a column's counts and bounds, as far as every row group has them. */
  private void add(Types.NestedField column, List<ColumnMetaData> chunks) {
    if (!chunks.stream()
        .allMatch(chunk -> chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count())) {
      return;
    }
    int id = column.fieldId();
    values.put(id, chunks.stream().mapToLong(ColumnMetaData::getNum_values).sum());
    nulls.put(id, chunks.stream().mapToLong(chunk -> chunk.getStatistics().getNull_count()).sum());

    Type.PrimitiveType type = column.type().asPrimitiveType();
    // A footer does not count NaN, which most engines hold to be above every bound.
    if (type.typeId() == Type.TypeID.DOUBLE) {
      return;
    }
    List<Object> ends = new ArrayList<>();
    for (ColumnMetaData chunk : chunks) {
      Statistics found = chunk.getStatistics();
      if (found.isSetMin_value() && found.isSetMax_value()) {
        ends.add(value(type, chunk, found.getMin_value()));
        ends.add(value(type, chunk, found.getMax_value()));
      } else if (found.getNull_count() < chunk.getNum_values()) {
        return;
      }
    }
    if (!ends.isEmpty()) {
      Comparator<Object> order = Comparators.forType(type);
      Object low = Collections.min(ends, order);
      @Nullable Object high = Collections.max(ends, order);
      if (type.typeId() == Type.TypeID.STRING) {
        low = UnicodeUtil.truncateStringMin((String) low, TEXT_LENGTH);
        high = UnicodeUtil.truncateStringMax((String) high, TEXT_LENGTH);
      }
      if (high != null) {
        lower.put(id, Conversions.toByteBuffer(type, low));
        upper.put(id, Conversions.toByteBuffer(type, high));
      }
    }
  }

  /** Parquet and Iceberg encode a value alike, but for a decimal that is kept in an integer. */
  private static Object value(Type type, ColumnMetaData chunk, byte[] plain) {
    ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
    if (type instanceof Types.DecimalType decimal) {
      return switch (chunk.getType()) {
        case INT32 -> BigDecimal.valueOf(bytes.getInt(), decimal.scale());
        case INT64 -> BigDecimal.valueOf(bytes.getLong(), decimal.scale());
        default -> new BigDecimal(new BigInteger(plain), decimal.scale());
      };
    }
    return type.typeId() == Type.TypeID.STRING
        ? new String(plain, UTF_8)
        : Conversions.fromByteBuffer(type, bytes);
  }
}
