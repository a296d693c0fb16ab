package dev.weir.pipeline.readmit;

import dev.weir.core.result.RecordPlace;
import dev.weir.core.text.SpreadsheetText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One record of a delivery, as {@code weir rows} shows it.
 *
 * @param values by column, as they are before any is computed; the delivered text where that did
 *     not convert; none if the record is malformed
 * @param computed the results of the columns that are computed
 * @param unparsed the columns that did not convert
 * @param errors those that the quarantine has, or null if the record is not in quarantine
 */
record SheetRecord(
    RecordPlace place,
    long position,
    String id,
    Map<String, @Nullable Object> values,
    Map<String, @Nullable Object> computed,
    Set<String> unparsed,
    boolean isMalformed,
    @Nullable List<?> errors,
    @Nullable String raw) {
  boolean isQuarantined() {
    return errors != null;
  }

  /** Tells whether one of its errors names a column, or a part of it. */
  boolean failsIn(String column) {
    return unparsed.contains(column)
        || (errors != null
            && errors.stream()
                .map(error -> String.valueOf(((Map<?, ?>) error).get("column")))
                .flatMap(names -> Stream.of(names.split(", ")))
                .anyMatch(name -> name.equals(column) || name.startsWith(column + ".")));
  }

  static String text(@Nullable Object value) {
    return value == null ? "" : SpreadsheetText.cell(value);
  }
}
