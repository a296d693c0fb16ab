package dev.weir.core.parquet;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.weir.core.WeirException;
import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Adds up the null counts and the bounds that the footers of Parquet files give for a column. */
public final class FooterStatistics {
  private final Type type;
  private final List<Object> bounds = new ArrayList<>();
  private long rows;
  private long nulls;
  private boolean hasAllBounds = true;

  private FooterStatistics(Type type) {
    this.type = type;
  }

  /** Leaves out a column unless every file has it and every row group counts its nulls. */
  public static Map<String, ColumnStatistics> read(List<Path> files, List<Field> columns) {
    Map<String, FooterStatistics> sums = new HashMap<>();
    columns.forEach(column -> sums.put(column.name(), new FooterStatistics(column.type())));
    for (Path file : files) {
      try {
        ParquetFooter footer = ParquetFooter.read(file);
        Map<String, List<ColumnMetaData>> chunks = footer.chunks();
        Set<String> counted = new HashSet<>();
        for (ParquetFooter.Column column : footer.columns()) {
          String name = column.top().getName();
          FooterStatistics sum = sums.get(name);
          if (sum != null && sum.add(column.top(), chunks.getOrDefault(name, List.of()))) {
            counted.add(name);
          }
        }
        sums.keySet().retainAll(counted);
      } catch (IOException e) {
        throw WeirException.cannot("read " + file, e);
      }
    }
    return sums.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().total()));
  }

  /** Returns false if the column is nested, or a chunk does not count its nulls. */
  private boolean add(SchemaElement field, List<ColumnMetaData> chunks) {
    for (ColumnMetaData chunk : chunks) {
      Statistics found = chunk.getStatistics();
      if (!field.isSetType() || found == null || !found.isSetNull_count()) {
        return false;
      }
      rows += chunk.getNum_values();
      nulls += found.getNull_count();
      if (found.getNull_count() < chunk.getNum_values()) {
        addBound(field, found.getMin_value());
        addBound(field, found.getMax_value());
      }
    }
    return true;
  }

  /** Only values kept in integers count: bounds of floats ignore NaN, and text may be cut short. */
  private void addBound(SchemaElement field, byte @Nullable [] plain) {
    Object bound = null;
    if (plain != null && (field.getType() == INT32 || field.getType() == INT64)) {
      ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
      bound = value(field, field.getType() == INT32 ? bytes.getInt() : bytes.getLong());
    }
    hasAllBounds = hasAllBounds && bound != null && bounds.add(bound);
  }

  private @Nullable Object value(SchemaElement field, long stored) {
    ConvertedType annotation = field.getConverted_type();
    if (type.isExact()) {
      boolean isUnsigned =
          annotation == ConvertedType.UINT_32 || annotation == ConvertedType.UINT_64;
      if (isUnsigned && stored < 0) {
        return null;
      }
      return type.isInteger() ? (Object) stored : BigDecimal.valueOf(stored, field.getScale());
    }
    if (!type.equals(Type.DATE) && !type.equals(Type.TIMESTAMP)) {
      return null;
    }
    if (annotation == ConvertedType.DATE) {
      return LocalDate.ofEpochDay(stored).atStartOfDay();
    }
    LogicalType logical = field.getLogicalType();
    if (logical == null || !logical.isSetTIMESTAMP()) {
      return null;
    }
    TimeUnit unit = logical.getTIMESTAMP().getUnit();
    return LocalDate.EPOCH
        .atStartOfDay()
        .plus(stored, unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : NANOS);
  }

  private ColumnStatistics total() {
    bounds.sort(ValueOrder::compare);
    return hasAllBounds && !bounds.isEmpty()
        ? new ColumnStatistics(rows, nulls, bounds.get(0), bounds.get(bounds.size() - 1))
        : new ColumnStatistics(rows, nulls, null, null);
  }
}
