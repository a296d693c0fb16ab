package dev.weir.formats.staging;

import static java.util.Objects.requireNonNull;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Map;

/** The end of a Parquet file. The numbers are the field ids and constants of parquet.thrift. */
final class Footer {
  /** "PAR1", with which the file starts and ends. */
  static final int MAGIC = 0x31524150;

  private static final int OPTIONAL = 1;
  private static final int UNCOMPRESSED = 0;

  /** Rows whose pages start at an offset in the file, with a chunk for each column by its name. */
  record Group(long start, int rows, Map<String, Pages.Chunk> chunks) {}

  private Footer() {}

  static Bytes of(List<Field> columns, List<Group> groups) {
    Thrift root = new Thrift().text(4, "schema").i32(5, columns.size());
    Bytes out =
        new Thrift()
            .i32(1, 1)
            .structs(2, columns.size() + 1, i -> i == 0 ? root : element(columns.get(i - 1)))
            .i64(3, groups.stream().mapToLong(Group::rows).sum())
            .structs(4, groups.size(), i -> group(groups.get(i), columns))
            .text(6, "weir version 1")
            .structs(7, columns.size(), i -> new Thrift().struct(1, new Thrift()))
            .writeTo(new Bytes());
    return out.addInt(out.size).addInt(MAGIC);
  }

  private static int physical(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> 0;
      case DATE -> 1;
      case TEXT -> 6;
      default -> 2;
    };
  }

  private static Thrift element(Field column) {
    Type type = column.type();
    Thrift element = new Thrift().i32(1, physical(type)).i32(3, OPTIONAL).text(4, column.name());
    return switch (type.kind()) {
      case TEXT -> element.i32(6, 0);
      case DECIMAL -> element.i32(6, 5).i32(7, type.scale()).i32(8, type.precision());
      case DATE -> element.i32(6, 6);
      case TIMESTAMP, TIMESTAMPTZ -> {
        Thrift micros = new Thrift().struct(2, new Thrift());
        Thrift time = new Thrift().bool(1, type.equals(Type.TIMESTAMPTZ)).struct(2, micros);
        yield element.struct(10, new Thrift().struct(8, time));
      }
      default -> element;
    };
  }

  private static Thrift group(Group group, List<Field> columns) {
    List<Pages.Chunk> chunks =
        columns.stream().map(column -> requireNonNull(group.chunks().get(column.name()))).toList();
    return new Thrift()
        .structs(
            1,
            chunks.size(),
            i -> new Thrift().i64(2, 0).struct(3, chunk(group, columns.get(i), chunks.get(i))))
        .i64(2, chunks.stream().mapToLong(Pages.Chunk::bytes).sum())
        .i64(3, group.rows());
  }

  private static Thrift chunk(Group group, Field column, Pages.Chunk chunk) {
    long start = group.start() + chunk.offset();
    boolean hasDictionary = chunk.dictionaryBytes() > 0;
    Thrift meta =
        new Thrift()
            .i32(1, physical(column.type()))
            .i32s(
                2,
                hasDictionary
                    ? List.of(Pages.PLAIN, Pages.RLE, Pages.RLE_DICTIONARY)
                    : List.of(Pages.PLAIN, Pages.RLE))
            .oneText(3, column.name())
            .i32(4, UNCOMPRESSED)
            .i64(5, group.rows())
            .i64(6, chunk.bytes())
            .i64(7, chunk.bytes())
            .i64(9, start + chunk.dictionaryBytes());
    if (hasDictionary) {
      meta.i64(11, start);
    }
    Thrift statistics = new Thrift().i64(3, (long) group.rows() - chunk.count());
    if (chunk.count() > 0 && !column.type().isText()) {
      statistics
          .binary(5, bound(column.type(), chunk.greatest()))
          .binary(6, bound(column.type(), chunk.least()));
    }
    return meta.struct(12, statistics);
  }

  private static Bytes bound(Type type, long value) {
    ColumnBuffer one = new ColumnBuffer();
    one.add(0, type, value);
    return one.values;
  }
}
