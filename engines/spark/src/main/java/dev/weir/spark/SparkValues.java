package dev.weir.spark;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Turns Spark's values into those of Weir's rows. */
final class SparkValues {
  private SparkValues() {}

  static List<@Nullable Object> of(Row row) {
    List<@Nullable Object> values = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      values.add(of(row.get(i)));
    }
    return values;
  }

  /** Returns a function that makes Weir's rows from the values of this frame's rows. */
  static Function<List<@Nullable Object>, dev.weir.core.engine.Row> rowsOf(Dataset<?> frame) {
    Map<String, Integer> indexes = dev.weir.core.engine.Row.indexesOf(List.of(frame.columns()));
    return values -> new dev.weir.core.engine.Row(indexes, values);
  }

  static @Nullable Object of(@Nullable Object value) {
    if (value == null || dev.weir.core.engine.Row.isPlain(value)) {
      return value;
    }
    if (value instanceof Number number) {
      return number instanceof Float single
          ? (Object) ValueFormatter.byDigits(single)
          : number.longValue();
    }
    if (value instanceof Instant time) {
      return time.atOffset(ZoneOffset.UTC);
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Row struct) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      for (int i = 0; i < struct.size(); i++) {
        members.put(struct.schema().fields()[i].name(), of(struct.get(i)));
      }
      return members;
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
      for (Object entry : items(map)) {
        scala.Product pair = (scala.Product) entry;
        members.put(of(pair.productElement(0)), of(pair.productElement(1)));
      }
      return members;
    }
    if (value instanceof scala.collection.Iterable<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      items(list).forEach(element -> elements.add(of(element)));
      return elements;
    }
    return value.toString();
  }

  /** Copies a collection by the one method that Scala 2.12 and 2.13 declare alike. */
  static List<Object> items(scala.collection.Iterable<?> collection) {
    List<Object> items = new ArrayList<>();
    for (scala.collection.Iterator<?> each = collection.iterator(); each.hasNext(); ) {
      items.add(each.next());
    }
    return items;
  }
}
