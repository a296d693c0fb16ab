package dev.weir.core.result;

import dev.weir.core.lineage.ColumnName;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Takes out of results every value that may come from a sensitive column. It is applied when a
 * result is made, and again whenever a kept one is shown, because columns can become sensitive.
 */
public interface SensitiveValueFilter {
  /** This text takes the place of an error's message. */
  String HIDDEN_MESSAGE =
      "its message is hidden because it could quote a value of a sensitive column";

  /** Returns a reason such as "comes from people.email", or nothing if the column may be shown. */
  Optional<HidingReason> whyHidden(ColumnName column);

  /** Returns the reason for the first of these columns that is hidden. */
  default Optional<HidingReason> whyHidden(Collection<ColumnName> columns) {
    return columns.stream().flatMap(column -> whyHidden(column).stream()).findFirst();
  }

  default Verdict apply(Verdict verdict) {
    return verdict.map(this::apply);
  }

  default CheckResult apply(CheckResult check) {
    Map<String, String> reasons = new LinkedHashMap<>();
    check
        .knownSources()
        .forEach(
            (key, columns) -> whyHidden(columns).ifPresent(why -> reasons.put(key, why.text())));
    if (reasons.remove(CheckResult.LABELS) == null) {
      return check.hiding(reasons);
    }
    List<String> labels = check.labels().stream().filter(reasons::containsKey).toList();
    return check
        .hiding(reasons)
        .reworded(
            UnaryOperator.identity(),
            label -> labels.contains(label) ? "field " + (labels.indexOf(label) + 1) : label);
  }
}
