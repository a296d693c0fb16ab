package dev.weir.entities;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows of text that a resolution reports. */
public record ResultRows(List<String> columns, Stream<List<@Nullable Object>> rows) {
  static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** The name, with a number behind it if it is taken, which it then is. */
  static String unused(String name, Set<String> takenInLowerCase) {
    String free = name;
    for (int copy = 2; !takenInLowerCase.add(free.toLowerCase(Locale.ROOT)); copy++) {
      free = name + "_" + copy;
    }
    return free;
  }
}
