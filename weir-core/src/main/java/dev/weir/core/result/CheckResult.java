package dev.weir.core.result;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the outcome of one check on one batch, without any sensitive value.
 *
 * @param name unique within its table
 * @param check the kind of check, such as {@code between}
 * @param rule what was expected, as a sentence without a full stop
 * @param finding what was found, in the same form
 * @param rows null unless the check judges single rows
 * @param observed the measured value, in a form that JSON can hold
 * @param groups under {@code by}, failed ones first
 * @param stopped whether an error, such as a missing column, came before any count or value
 * @param version of the check's logic; null for a test that every batch gets
 * @param violations null unless it is a named rule whose violations were published
 * @param sources the columns that each of its values comes from: by its name in samples and groups,
 *     or under {@link #OBSERVED}, {@link #FINDING} or {@link #REASON}. Null in a result that format
 *     1 of the lake stored.
 * @param hidden why values are hidden, under the same keys
 * @param edits changes to the contract under which it would pass
 * @param waiver null unless the check has {@code warn_until}
 */
public record CheckResult(
    String name,
    String check,
    List<String> columns,
    String rule,
    @Nullable String description,
    Status status,
    String finding,
    @Nullable RowCounts rows,
    @Nullable Object observed,
    List<Sample> samples,
    List<GroupResult> groups,
    boolean stopped,
    @Nullable String version,
    @Nullable Trend violations,
    @Nullable Map<String, List<ColumnName>> sources,
    Map<String, String> hidden,
    List<ContractEdit> edits,
    @Nullable WaiverNote waiver) {
  /** This key stands for the measured value, and for that of each group. */
  public static final String OBSERVED = "(observed)";

  public static final String FINDING = ContractEdit.FINDING;

  /** This key stands for the reasons of samples. */
  public static final String REASON = "(reason)";

  /** This key stands for the names in samples, where a query made them from a struct's keys. */
  public static final String LABELS = "(labels)";

  public CheckResult {
    // Format 1 of the lake did not store these components.
    hidden = Objects.requireNonNullElse(hidden, Map.of());
    edits = Objects.requireNonNullElse(edits, List.of());
  }

  /** Creates the result of a check that ran to its end. */
  public CheckResult(
      String name,
      String check,
      List<String> columns,
      String rule,
      @Nullable String description,
      Status status,
      String finding,
      @Nullable RowCounts rows,
      @Nullable Object observed,
      List<Sample> samples,
      List<GroupResult> groups) {
    this(
        name,
        check,
        columns,
        rule,
        description,
        status,
        finding,
        rows,
        observed,
        samples,
        groups,
        false,
        null,
        null,
        Map.of(),
        Map.of(),
        List.of(),
        null);
  }

  /** A result lists at most this many groups. */
  public static final int MOST_GROUPS = 1_000;

  /** This is the finding for, say, the mean of no rows. */
  public static final String NO_VALUE = "there is no value to measure";

  /** Creates the result of a test that every batch gets, such as the match of its columns. */
  public static CheckResult builtIn(String name, String rule, Status status, String finding) {
    return new CheckResult(
        name, name, List.of(), rule, null, status, finding, null, null, List.of(), List.of());
  }

  /** Tells whether it is the result of one of Weir's own tests of this kind, and of no check. */
  public boolean isOfTest(String kind) {
    return version == null && check.equals(kind);
  }

  /** Returns how many rows failed or a query found, and 0 for a measure. */
  public long failedRows() {
    if (rows != null) {
      return rows.failed();
    }
    return !samples.isEmpty() && observed instanceof Number found ? found.longValue() : 0;
  }

  /** Returns the share of rows that failed, or else the measured value if it is finite. */
  public @Nullable Double metric() {
    if (rows != null) {
      return rows.judged() == 0 ? null : (double) rows.failed() / rows.judged();
    }
    return observed instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : null;
  }

  public CheckResult as(Status other) {
    Copy copy = new Copy();
    copy.status = other;
    return copy.build();
  }

  /** Completes the commands that the finding of one of Weir's own tests may name. */
  public CheckResult addressed(UnaryOperator<String> address) {
    Copy copy = new Copy();
    copy.finding = version == null ? address.apply(finding) : finding;
    return copy.build();
  }

  public CheckResult observing(Object value) {
    Copy copy = new Copy();
    copy.observed = value;
    return copy.build();
  }

  public CheckResult asStopped() {
    Copy copy = new Copy();
    copy.stopped = true;
    return copy.build();
  }

  public CheckResult under(@Nullable String ruleVersion) {
    Copy copy = new Copy();
    copy.version = ruleVersion;
    return copy.build();
  }

  public CheckResult noting(@Nullable WaiverNote note) {
    Copy copy = new Copy();
    copy.waiver = note;
    return copy.build();
  }

  public CheckResult with(Trend trend) {
    Copy copy = new Copy();
    copy.violations = trend;
    return copy.build();
  }

  public CheckResult with(List<Sample> others) {
    Copy copy = new Copy();
    copy.samples = others;
    return copy.build();
  }

  /** Adds columns that the result's values may come from, under the keys of {@link #sources}. */
  public CheckResult from(Map<String, List<ColumnName>> more) {
    Map<String, List<ColumnName>> all = new LinkedHashMap<>(knownSources());
    more.forEach(
        (key, columns) -> {
          if (!columns.isEmpty()) {
            all.merge(key, columns, (a, b) -> Sql.concat(a, b).stream().distinct().toList());
          }
        });
    Copy copy = new Copy();
    copy.sources = all;
    return copy.build();
  }

  /** Returns {@link #sources}, which are none for a result of format 1. */
  public Map<String, List<ColumnName>> knownSources() {
    return Objects.requireNonNullElse(sources, Map.of());
  }

  /** Adds the sources and the hiding reasons of another result whose values this one repeats. */
  public CheckResult repeating(CheckResult other) {
    Copy copy = new Copy();
    copy.hidden.putAll(other.hidden);
    return copy.build().from(other.knownSources());
  }

  public CheckResult suggesting(List<ContractEdit> more) {
    Copy copy = new Copy();
    copy.edits = Sql.concat(edits, Lists.filter(more, edit -> !hidden.containsKey(edit.source())));
    return copy.build();
  }

  public CheckResult withoutEdits() {
    Copy copy = new Copy();
    copy.edits = List.of();
    return copy.build();
  }

  public CheckResult withGroups(List<GroupResult> others) {
    Copy copy = new Copy();
    copy.groups = others;
    return copy.build();
  }

  /** Hides the values under these keys of {@link #sources}, each for its reason. */
  public CheckResult hiding(Map<String, String> reasons) {
    if (reasons.isEmpty()) {
      return this;
    }
    Copy copy = new Copy();
    if (reasons.containsKey(FINDING)) {
      copy.finding =
          observed != null ? "found " + Sample.HIDDEN : SensitiveValueFilter.HIDDEN_MESSAGE;
    }
    copy.observed = Sample.unlessHidden(observed, reasons.containsKey(OBSERVED));
    copy.samples = samples.stream().map(sample -> sample.hiding(reasons.keySet())).toList();
    copy.groups = groups.stream().map(group -> group.hiding(reasons.keySet())).toList();
    copy.edits = Lists.filter(edits, edit -> !reasons.containsKey(edit.source()));
    copy.hidden = new LinkedHashMap<>(reasons);
    copy.hidden.putAll(hidden);
    return copy.build();
  }

  /** Returns the names under which its samples and groups have values. */
  public List<String> labels() {
    return Stream.concat(
            samples.stream().map(Sample::values), groups.stream().map(GroupResult::key))
        .flatMap(values -> values.keySet().stream())
        .distinct()
        .toList();
  }

  /** Returns phrases such as "email is hidden: comes from people.email". */
  public List<String> whyHidden() {
    Map<String, Set<String>> byReason = new LinkedHashMap<>();
    hidden.forEach(
        (key, why) ->
            byReason.computeIfAbsent(why, unused -> new LinkedHashSet<>()).add(noun(key)));
    List<String> phrases = new ArrayList<>();
    byReason.forEach(
        (why, names) ->
            phrases.add(
                Names.list(names) + (names.size() == 1 ? " is" : " are") + " hidden: " + why));
    return phrases;
  }

  private static String noun(String key) {
    return switch (key) {
      case OBSERVED, FINDING -> "what was found";
      case REASON -> "the reason";
      default -> key;
    };
  }

  /** Rewords the finding and the measured value, and renames the values in the samples. */
  public CheckResult reworded(UnaryOperator<String> change, UnaryOperator<String> rename) {
    Copy copy = new Copy();
    copy.finding = change.apply(finding);
    copy.observed = reworded(observed, change);
    copy.samples = samples.stream().map(each -> each.with(renamed(each.values(), rename))).toList();
    copy.sources = sources == null ? null : renamed(sources, rename);
    copy.hidden = renamed(hidden, rename);
    return copy.build();
  }

  private static <T extends @Nullable Object> Map<String, T> renamed(
      Map<String, T> values, UnaryOperator<String> rename) {
    Map<String, T> changed = new LinkedHashMap<>();
    values.forEach((key, value) -> changed.put(rename.apply(key), value));
    return changed;
  }

  private static @Nullable Object reworded(@Nullable Object value, UnaryOperator<String> change) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
      map.forEach((key, member) -> changed.put(key, reworded(member, change)));
      return changed;
    }
    return value instanceof List<?> items
        ? items.stream().map(item -> reworded(item, change)).toList()
        : value instanceof String text ? change.apply(text) : value;
  }

  /** Holds the components that can change, while a changed copy of this result is made. */
  private final class Copy {
    Status status = status();
    String finding = finding();
    @Nullable Object observed = observed();
    List<Sample> samples = samples();
    List<GroupResult> groups = groups();
    boolean stopped = stopped();
    @Nullable String version = version();
    @Nullable Trend violations = violations();
    @Nullable Map<String, List<ColumnName>> sources = sources();
    Map<String, String> hidden = new LinkedHashMap<>(hidden());

    List<ContractEdit> edits = edits();
    @Nullable WaiverNote waiver = waiver();

    CheckResult build() {
      return new CheckResult(
          name,
          check,
          columns,
          rule,
          description,
          status,
          finding,
          rows,
          observed,
          samples,
          groups,
          stopped,
          version,
          violations,
          sources,
          hidden,
          edits,
          waiver);
    }
  }
}
