package dev.weir.core.result;

import dev.weir.core.lineage.ColumnName;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of results every value that may come from a sensitive column. It is applied when a
 * result is made, and again whenever a kept one is shown, because columns can become sensitive.
 */
public interface ValueFilter {
  /** Stands for an error's message. */
  String HIDDEN_MESSAGE =
      "its message is hidden because it could quote a value of a sensitive column";

  /**
   * Empty if the column's values may be shown; otherwise a phrase such as "comes from
   * people.email".
   */
  Optional<String> whyHidden(ColumnName column);

  /** The reason for the first of these columns that is hidden. */
  default Optional<String> whyHidden(Collection<ColumnName> columns) {
    return columns.stream().flatMap(column -> whyHidden(column).stream()).findFirst();
  }

  /** The reason for a value that may come from any of these hidden columns, given their reasons. */
  static Optional<String> anyOf(Map<String, String> hidden) {
    return hidden.values().stream()
        .sorted()
        .findFirst()
        .map(reason -> reason.replaceFirst("^comes from ", "may come from "));
  }

  default Verdict apply(Verdict verdict) {
    return verdict.map(this::apply);
  }

  default CheckResult apply(CheckResult check) {
    Map<String, String> reasons = new LinkedHashMap<>();
    Objects.requireNonNullElse(check.sources(), Map.<String, List<ColumnName>>of())
        .forEach((key, columns) -> whyHidden(columns).ifPresent(why -> reasons.put(key, why)));
    if (reasons.remove(CheckResult.LABELS) == null) {
      return hide(check, reasons);
    }
    List<String> labels = check.labels().stream().filter(reasons::containsKey).toList();
    return hide(check, reasons)
        .reworded(
            UnaryOperator.identity(),
            label -> labels.contains(label) ? "field " + (labels.indexOf(label) + 1) : label);
  }

  /** Hides the values under these keys of {@link CheckResult#sources}, each for its reason. */
  static CheckResult hide(CheckResult check, Map<String, String> reasons) {
    if (reasons.isEmpty()) {
      return check;
    }
    UnaryOperator<@Nullable Object> observed =
        value -> value != null && reasons.containsKey(CheckResult.OBSERVED) ? Sample.HIDDEN : value;
    Map<String, String> all = new LinkedHashMap<>(reasons);
    all.putAll(check.hidden());
    return new CheckResult(
        check.name(),
        check.check(),
        check.columns(),
        check.rule(),
        check.description(),
        check.status(),
        !reasons.containsKey(CheckResult.FINDING)
            ? check.finding()
            : check.observed() != null ? "found " + Sample.HIDDEN : HIDDEN_MESSAGE,
        check.rows(),
        observed.apply(check.observed()),
        check.samples().stream()
            .map(
                sample ->
                    new Sample(
                        sample.file(),
                        sample.line(),
                        hide(sample.values(), reasons),
                        sample.reason() != null && reasons.containsKey(CheckResult.REASON)
                            ? Sample.HIDDEN
                            : sample.reason()))
            .toList(),
        check.groups().stream()
            .map(
                group ->
                    new GroupResult(
                        hide(group.key(), reasons),
                        group.passed(),
                        group.rows(),
                        observed.apply(group.observed())))
            .toList(),
        check.stopped(),
        check.version(),
        check.violations(),
        check.sources(),
        all);
  }

  private static Map<String, @Nullable Object> hide(
      Map<String, @Nullable Object> values, Map<String, String> reasons) {
    Map<String, @Nullable Object> shown = new LinkedHashMap<>(values);
    shown.replaceAll((name, value) -> reasons.containsKey(name) ? Sample.HIDDEN : value);
    return shown;
  }
}
