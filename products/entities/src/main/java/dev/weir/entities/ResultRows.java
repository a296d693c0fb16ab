package dev.weir.entities;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds rows that a resolution reports, with the names of their columns. */
record ResultRows(List<String> columns, Stream<List<@Nullable Object>> rows) {
  static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
