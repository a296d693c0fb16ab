package dev.weir.formats.orc;

import dev.weir.core.sql.Type;
import dev.weir.formats.typed.ColumnDecoder;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.TypedBatch;
import dev.weir.formats.typed.ValueTexts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Maps an ORC schema to Weir's types, with a decoder for each column. */
record OrcDecoders(SchemaLimits limits) {
  Map<String, ColumnDecoder<OrcCell>> columns(TypeDescription type) {
    return type.getCategory() == TypeDescription.Category.STRUCT
        ? members(type, 0)
        : Map.of(TypedBatch.LONE_COLUMN, part(type, 0, vector -> vector));
  }

  private Map<String, ColumnDecoder<OrcCell>> members(TypeDescription struct, int depth) {
    limits.admit(struct.getFieldNames());
    Map<String, ColumnDecoder<OrcCell>> members = new LinkedHashMap<>();
    for (String name : struct.getFieldNames()) {
      int index = members.size();
      TypeDescription type = struct.getChildren().get(index);
      members.put(name, part(type, depth, all -> ((StructColumnVector) all).fields[index]));
    }
    return members;
  }

  /** Decodes the value in the same row of a vector's child. */
  private ColumnDecoder<OrcCell> part(
      TypeDescription type, int depth, Function<ColumnVector, ColumnVector> child) {
    return decoder(type, depth + 1)
        .within(cell -> OrcCell.of(child.apply(cell.vector()), cell.row()));
  }

  private ColumnDecoder<OrcCell> decoder(TypeDescription type, int depth) {
    limits.enter(depth);
    return switch (type.getCategory()) {
      case BOOLEAN -> ColumnDecoder.of(Type.BOOLEAN, cell -> String.valueOf(whole(cell) != 0));
      case BYTE, SHORT, INT -> ColumnDecoder.of(Type.INT, cell -> String.valueOf(whole(cell)));
      case LONG ->
          isSparkLocalTime(type)
              ? ValueTexts.timestamps(
                  Type.TIMESTAMP, cell -> Instant.EPOCH.plus(whole(cell), ChronoUnit.MICROS))
              : ColumnDecoder.of(Type.BIGINT, cell -> String.valueOf(whole(cell)));
      case FLOAT ->
          ColumnDecoder.of(Type.of(Type.Kind.FLOAT), cell -> String.valueOf((float) real(cell)));
      case DOUBLE -> ColumnDecoder.of(Type.DOUBLE, cell -> String.valueOf(real(cell)));
      case DECIMAL ->
          ColumnDecoder.decimal(type.getPrecision(), type.getScale(), OrcDecoders::decimal);
      case DATE -> ColumnDecoder.of(Type.DATE, cell -> ValueTexts.date(whole(cell)));
      case TIMESTAMP -> ValueTexts.timestamps(Type.TIMESTAMP, OrcDecoders::instant);
      case TIMESTAMP_INSTANT -> ValueTexts.timestamps(Type.TIMESTAMPTZ, OrcDecoders::instant);
      case STRING, VARCHAR, CHAR -> bytes(ValueTexts::text);
      case BINARY, Geometry, Geography -> bytes(ValueTexts::binary);
      case STRUCT -> ColumnDecoder.struct(members(type, depth));
      case LIST ->
          list(part(type.getChildren().get(0), depth, all -> ((ListColumnVector) all).child));
      case MAP -> list(entry(type.getChildren(), depth));
      case UNION -> union(type.getChildren(), depth);
    };
  }

  /** Spark stores a time without a zone as its microseconds since 1970. */
  private static boolean isSparkLocalTime(TypeDescription type) {
    return "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type"));
  }

  private static ColumnDecoder<OrcCell> list(ColumnDecoder<OrcCell> element) {
    return ColumnDecoder.list(
        element,
        cell -> {
          MultiValuedColumnVector lists = (MultiValuedColumnVector) cell.vector();
          List<@Nullable Object> elements = new ArrayList<>();
          for (int at = 0; at < lists.lengths[cell.row()]; at++) {
            elements.add(element.read(new OrcCell(lists, (int) lists.offsets[cell.row()] + at)));
          }
          return elements;
        });
  }

  private ColumnDecoder<OrcCell> entry(List<TypeDescription> types, int depth) {
    return ColumnDecoder.entry(
        part(types.get(0), depth, map -> ((MapColumnVector) map).keys),
        part(types.get(1), depth, map -> ((MapColumnVector) map).values));
  }

  private ColumnDecoder<OrcCell> union(List<TypeDescription> branches, int depth) {
    Map<String, ColumnDecoder<OrcCell>> members = new LinkedHashMap<>();
    for (TypeDescription branch : branches) {
      int tag = members.size();
      members.put(
          "field" + tag,
          part(branch, depth, union -> ((UnionColumnVector) union).fields[tag])
              .within(
                  cell ->
                      ((UnionColumnVector) cell.vector()).tags[cell.row()] == tag ? cell : null));
    }
    return ColumnDecoder.struct(members);
  }

  private interface Speller {
    String spell(byte[] bytes, int start, int length);
  }

  private static ColumnDecoder<OrcCell> bytes(Speller speller) {
    return ColumnDecoder.of(
        Type.TEXT,
        cell -> {
          BytesColumnVector all = (BytesColumnVector) cell.vector();
          int row = cell.row();
          return all.length[row] == 0
              ? ""
              : speller.spell(all.vector[row], all.start[row], all.length[row]);
        });
  }

  private static long whole(OrcCell cell) {
    return ((LongColumnVector) cell.vector()).vector[cell.row()];
  }

  private static double real(OrcCell cell) {
    return ((DoubleColumnVector) cell.vector()).vector[cell.row()];
  }

  private static BigDecimal decimal(OrcCell cell) {
    return ((DecimalColumnVector) cell.vector())
        .vector[cell.row()]
        .getHiveDecimal()
        .bigDecimalValue();
  }

  private static Instant instant(OrcCell cell) {
    TimestampColumnVector times = (TimestampColumnVector) cell.vector();
    int nanos = times.nanos[cell.row()];
    // The milliseconds are in both numbers. Before 1970, pyarrow counts the fraction backwards.
    long millis = times.time[cell.row()] - Math.min(0, nanos / 1_000_000);
    return Instant.ofEpochSecond(Math.floorDiv(millis, 1000), nanos);
  }
}
