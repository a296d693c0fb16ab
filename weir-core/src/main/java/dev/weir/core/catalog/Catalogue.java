package dev.weir.core.catalog;

import dev.weir.core.check.CheckType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every kind of check, by name. */
public final class Catalogue {
  private static final Map<String, CheckType> TYPES = new LinkedHashMap<>();

  static {
    Stream.of(
            ValueChecks.ALL,
            TextChecks.ALL,
            FormatChecks.ALL,
            KeyChecks.ALL,
            MeasureChecks.ALL,
            SqlChecks.ALL)
        .flatMap(List::stream)
        .forEach(type -> TYPES.put(type.name(), type));
  }

  private Catalogue() {}

  public static Map<String, CheckType> types() {
    return Collections.unmodifiableMap(TYPES);
  }
}
