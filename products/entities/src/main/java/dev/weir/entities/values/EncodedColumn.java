package dev.weir.entities.values;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a column in memory, dictionary-encoded so that each distinct value is there once.
 *
 * @param codes for each record the index of its value, or {@link #MISSING}
 */
@SuppressWarnings("ArrayRecordComponent")
public record EncodedColumn(String name, int[] codes, String[] values) implements Serializable {
  public static final int MISSING = -1;

  /** Takes null and empty text for missing. Codes rise in the order of first use. */
  public static EncodedColumn of(String name, int size, IntFunction<@Nullable String> value) {
    Builder builder = new Builder();
    for (int record = 0; record < size; record++) {
      builder.add(value.apply(record));
    }
    return builder.build(name);
  }

  int size() {
    return codes.length;
  }

  /** Returns a record's value, or empty text where it is missing. */
  public String get(int record) {
    return codes[record] == MISSING ? "" : values[codes[record]];
  }

  /** Calls the function once for each distinct value. */
  public EncodedColumn map(UnaryOperator<String> function) {
    EncodedColumn mapped = of(name, values.length, code -> function.apply(values[code]));
    int[] recoded = new int[codes.length];
    Arrays.setAll(recoded, i -> codes[i] == MISSING ? MISSING : mapped.codes[codes[i]]);
    return new EncodedColumn(name, recoded, mapped.values);
  }

  /** Returns the same column with its records in this order. */
  public EncodedColumn reordered(int[] order) {
    int[] recoded = new int[values.length];
    Arrays.fill(recoded, MISSING);
    String[] sorted = new String[values.length];
    int[] result = new int[order.length];
    int used = 0;
    for (int i = 0; i < order.length; i++) {
      int code = codes[order[i]];
      if (code != MISSING && recoded[code] == MISSING) {
        sorted[used] = values[code];
        recoded[code] = used++;
      }
      result[i] = code == MISSING ? MISSING : recoded[code];
    }
    return new EncodedColumn(name, result, sorted);
  }

  /** Counts the records with each value. */
  public int[] counts() {
    int[] counts = new int[values.length];
    for (int code : codes) {
      if (code != MISSING) {
        counts[code]++;
      }
    }
    return counts;
  }

  /** Counts, for each value, the values of another column that go with it. */
  public int[] variety(EncodedColumn other) {
    int[] variety = new int[values.length];
    long[] pairs =
        IntStream.range(0, size())
            .filter(i -> codes[i] != MISSING && other.codes[i] != MISSING)
            .mapToLong(i -> (long) codes[i] << Integer.SIZE | other.codes[i])
            .sorted()
            .toArray();
    for (int i = 0; i < pairs.length; i++) {
      if (i == 0 || pairs[i] != pairs[i - 1]) {
        variety[(int) (pairs[i] >> Integer.SIZE)]++;
      }
    }
    return variety;
  }

  /** Collects a column whose length is not known. */
  public static final class Builder {
    private final Map<String, Integer> known = new HashMap<>();
    private final List<String> values = new ArrayList<>();
    private final IntStream.Builder codes = IntStream.builder();

    public void add(@Nullable String value) {
      if (value == null || value.isEmpty()) {
        codes.add(MISSING);
        return;
      }
      Integer code = known.putIfAbsent(value, values.size());
      codes.add(code == null ? values.size() : code);
      if (code == null) {
        values.add(value);
      }
    }

    public EncodedColumn build(String name) {
      return new EncodedColumn(name, codes.build().toArray(), values.toArray(String[]::new));
    }
  }
}
