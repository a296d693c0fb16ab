package dev.weir.formats.orc;

import dev.weir.core.sql.Type;
import dev.weir.formats.typed.Decoder;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.TypedBatch;
import dev.weir.formats.typed.Values;
import java.math.BigDecimal;
import java.time.Instant;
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

/** ORC's types as Weir's. */
record OrcDecoders(SchemaLimits limits) {
  Map<String, Decoder<Slot>> columns(TypeDescription type) {
    return type.getCategory() == TypeDescription.Category.STRUCT
        ? members(type, 0)
        : Map.of(TypedBatch.LONE_COLUMN, part(type, 0, vector -> vector));
  }

  private Map<String, Decoder<Slot>> members(TypeDescription struct, int depth) {
    limits.admit(struct.getFieldNames());
    Map<String, Decoder<Slot>> members = new LinkedHashMap<>();
    for (String name : struct.getFieldNames()) {
      int index = members.size();
      members.put(
          name,
          part(
              struct.getChildren().get(index),
              depth,
              all -> ((StructColumnVector) all).fields[index]));
    }
    return members;
  }

  /** A value in the same row of a vector's child. */
  private Decoder<Slot> part(
      TypeDescription type, int depth, Function<ColumnVector, ColumnVector> child) {
    return decoder(type, depth + 1).within(slot -> Slot.of(child.apply(slot.vector()), slot.row()));
  }

  private Decoder<Slot> decoder(TypeDescription type, int depth) {
    limits.enter(depth);
    return switch (type.getCategory()) {
      case BOOLEAN -> Decoder.of(Type.BOOLEAN, slot -> String.valueOf(whole(slot) != 0));
      case BYTE, SHORT, INT -> Decoder.of(Type.INT, slot -> String.valueOf(whole(slot)));
      case LONG -> Decoder.of(Type.BIGINT, slot -> String.valueOf(whole(slot)));
      case FLOAT ->
          Decoder.of(Type.of(Type.Kind.FLOAT), slot -> String.valueOf((float) real(slot)));
      case DOUBLE -> Decoder.of(Type.DOUBLE, slot -> String.valueOf(real(slot)));
      case DECIMAL -> Decoder.decimal(type.getPrecision(), type.getScale(), OrcDecoders::decimal);
      case DATE -> Decoder.of(Type.DATE, slot -> Values.date(whole(slot)));
      case TIMESTAMP -> Values.timestamps(Type.TIMESTAMP, OrcDecoders::instant);
      case TIMESTAMP_INSTANT -> Values.timestamps(Type.TIMESTAMPTZ, OrcDecoders::instant);
      case STRING, VARCHAR, CHAR -> bytes(Values::text);
      case BINARY, Geometry, Geography -> bytes(Values::binary);
      case STRUCT -> Decoder.struct(members(type, depth));
      case LIST ->
          list(part(type.getChildren().get(0), depth, all -> ((ListColumnVector) all).child));
      case MAP -> list(entry(type.getChildren(), depth));
      case UNION -> union(type.getChildren(), depth);
    };
  }

  private static Decoder<Slot> list(Decoder<Slot> element) {
    return Decoder.list(
        element,
        slot -> {
          MultiValuedColumnVector lists = (MultiValuedColumnVector) slot.vector();
          List<@Nullable Object> elements = new ArrayList<>();
          for (int at = 0; at < lists.lengths[slot.row()]; at++) {
            elements.add(element.read(new Slot(lists, (int) lists.offsets[slot.row()] + at)));
          }
          return elements;
        });
  }

  private Decoder<Slot> entry(List<TypeDescription> types, int depth) {
    Map<String, Decoder<Slot>> members = new LinkedHashMap<>();
    members.put("key", part(types.get(0), depth, map -> ((MapColumnVector) map).keys));
    members.put("value", part(types.get(1), depth, map -> ((MapColumnVector) map).values));
    return Decoder.struct(members);
  }

  private Decoder<Slot> union(List<TypeDescription> branches, int depth) {
    Map<String, Decoder<Slot>> members = new LinkedHashMap<>();
    for (TypeDescription branch : branches) {
      int tag = members.size();
      members.put(
          "field" + tag,
          part(branch, depth, union -> ((UnionColumnVector) union).fields[tag])
              .within(
                  slot ->
                      ((UnionColumnVector) slot.vector()).tags[slot.row()] == tag ? slot : null));
    }
    return Decoder.struct(members);
  }

  private interface Speller {
    String spell(byte[] bytes, int start, int length);
  }

  private static Decoder<Slot> bytes(Speller speller) {
    return Decoder.of(
        Type.TEXT,
        slot -> {
          BytesColumnVector all = (BytesColumnVector) slot.vector();
          int row = slot.row();
          return all.length[row] == 0
              ? ""
              : speller.spell(all.vector[row], all.start[row], all.length[row]);
        });
  }

  private static long whole(Slot slot) {
    return ((LongColumnVector) slot.vector()).vector[slot.row()];
  }

  private static double real(Slot slot) {
    return ((DoubleColumnVector) slot.vector()).vector[slot.row()];
  }

  private static BigDecimal decimal(Slot slot) {
    return ((DecimalColumnVector) slot.vector())
        .vector[slot.row()]
        .getHiveDecimal()
        .bigDecimalValue();
  }

  private static Instant instant(Slot slot) {
    TimestampColumnVector times = (TimestampColumnVector) slot.vector();
    return Instant.ofEpochSecond(
        Math.floorDiv(times.time[slot.row()], 1000), times.nanos[slot.row()]);
  }
}
