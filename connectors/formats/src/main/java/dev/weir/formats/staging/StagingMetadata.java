package dev.weir.formats.staging;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.weir.core.Lists;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.TypeDefinedOrder;

/** Describes the columns and row groups of a staged file in Parquet's own structures. */
final class StagingMetadata {
  /** A row group whose pages start at an offset in the file, with each column's chunk by name. */
  record Group(long start, int rows, Map<String, RowGroupPages.Chunk> chunks) {}

  private StagingMetadata() {}

  static FileMetaData of(List<Field> columns, List<Group> groups) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.add(element(column)));
    long rows = groups.stream().mapToLong(Group::rows).sum();
    return new FileMetaData(1, schema, rows, Lists.map(groups, each -> group(each, columns)))
        .setCreated_by("weir version 1")
        .setColumn_orders(
            Collections.nCopies(columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
  }

  private static org.apache.parquet.format.Type physical(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case DATE -> INT32;
      case TEXT -> BYTE_ARRAY;
      default -> INT64;
    };
  }

  private static SchemaElement element(Field column) {
    Type type = column.type();
    SchemaElement element =
        new SchemaElement(column.name())
            .setType(physical(type))
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    return switch (type.kind()) {
      case TEXT -> element.setConverted_type(ConvertedType.UTF8);
      case DECIMAL ->
          element
              .setConverted_type(ConvertedType.DECIMAL)
              .setScale(type.scale())
              .setPrecision(type.precision());
      case DATE -> element.setConverted_type(ConvertedType.DATE);
      case TIMESTAMP, TIMESTAMPTZ ->
          element.setLogicalType(
              LogicalType.TIMESTAMP(
                  new TimestampType(
                      type.equals(Type.TIMESTAMPTZ), TimeUnit.MICROS(new MicroSeconds()))));
      default -> element;
    };
  }

  private static RowGroup group(Group group, List<Field> columns) {
    List<ColumnChunk> chunks =
        Lists.map(columns, column -> new ColumnChunk(0).setMeta_data(chunk(group, column)));
    long bytes =
        chunks.stream().mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size()).sum();
    return new RowGroup(chunks, bytes, group.rows());
  }

  private static ColumnMetaData chunk(Group group, Field column) {
    RowGroupPages.Chunk chunk = requireNonNull(group.chunks().get(column.name()));
    long start = group.start() + chunk.offset();
    boolean hasDictionary = chunk.dictionaryBytes() > 0;
    Statistics statistics = new Statistics().setNull_count((long) group.rows() - chunk.count());
    if (chunk.count() > 0 && !column.type().isText()) {
      statistics.setMin_value(bound(column.type(), chunk.least()));
      statistics.setMax_value(bound(column.type(), chunk.greatest()));
    }
    ColumnMetaData described =
        new ColumnMetaData(
                physical(column.type()),
                hasDictionary ? List.of(PLAIN, RLE, RLE_DICTIONARY) : List.of(PLAIN, RLE),
                List.of(column.name()),
                CompressionCodec.UNCOMPRESSED,
                group.rows(),
                chunk.bytes(),
                chunk.bytes(),
                start + chunk.dictionaryBytes())
            .setStatistics(statistics);
    return hasDictionary ? described.setDictionary_page_offset(start) : described;
  }

  private static ByteBuffer bound(Type type, long value) {
    ColumnBuffer one = new ColumnBuffer();
    one.add(0, type, value);
    return one.values.view();
  }
}
