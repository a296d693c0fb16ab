package dev.weir.pipeline.erase;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.history.RecordedMetric;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ResultTexts;
import dev.weir.lake.catalog.SummaryStore;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes erased values out of all that the catalog has recorded about runs. The results keep their
 * counts, and the examples of other rows.
 *
 * @param related the tables whose results may show a value of an erased row
 * @param lines the lines of the erased records, by delivery
 */
record ResultErasure(
    Lake lake, ErasedValues values, Set<String> related, Map<Long, Set<Long>> lines) {
  private static final String ERASED = "(erased)";
  private static final String WHY = "it comes from an erased row";
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(?:,[0-9]{3})*(?:\\.[0-9]+)?");

  /** Call it in a transaction. */
  void apply() {
    SummaryStore summaries = lake.summaries();
    lake.history().rewrite(this::without).forEach(summaries::summariseAgain);
    ResultTexts texts = new ResultTexts(lake.database());
    texts.rewriteOutcomes(this::without, this::sentence);
    texts.rewriteReasons((table, reason) -> textsFor(table).replaceIn(reason, ERASED));
    texts.rewriteBaselines(this::without);
    texts.forgetSpellings(column -> values.identifying().isIn(column) || hasErasedPart(column));
    texts.forgetProfiles();
  }

  /** The names inside a JSON column may be data, and are remembered as paths. */
  private boolean hasErasedPart(String path) {
    int dot = path.indexOf('.');
    return dot >= 0
        && (values.identifying().has(path.substring(dot + 1))
            || hasErasedPart(path.substring(dot + 1)));
  }

  /** Returns an operator's or Weir's own words without the erased values. */
  String sentence(String text) {
    return values.distinctive().replaceIn(text, ERASED);
  }

  /** An unrelated table may well have the same name or town in a row of its own. */
  private TextSet textsFor(String table) {
    return related.contains(table) ? values.distinctive() : values.identifying();
  }

  private Outcome without(Outcome outcome) {
    TextSet texts = textsFor(outcome.table());
    Verdict old = outcome.verdict();
    Verdict verdict =
        old == null
            ? null
            : new Verdict(
                old.delivered(),
                old.accepted(),
                old.rejected(),
                old.waiting(),
                old.superseded(),
                old.deleted(),
                Lists.map(old.notes(), note -> texts.replaceIn(note, ERASED)),
                Lists.map(old.checks(), check -> without(outcome, check)));
    return new Outcome(
        outcome.table(),
        outcome.delivery(),
        outcome.path(),
        outcome.state(),
        texts.replaceIn(outcome.reason(), ERASED),
        verdict,
        outcome.release(),
        outcome.at());
  }

  private CheckResult without(Outcome outcome, CheckResult check) {
    String table = outcome.table();
    boolean readsErased =
        check.knownSources().values().stream()
            .flatMap(List::stream)
            .anyMatch(source -> related.contains(source.table()));
    TextSet texts = readsErased ? values.distinctive() : textsFor(table);
    Predicate<Map<String, @Nullable Object>> isErased =
        row ->
            row.entrySet().stream()
                .anyMatch(
                    cell ->
                        isIn(texts, cell.getValue())
                            || values.identifying().isIn(cell.getKey())
                            || has(sources(table, check, cell.getKey()), cell.getValue()));
    Set<Long> gone =
        outcome.delivery() == null ? Set.of() : lines.getOrDefault(outcome.delivery(), Set.of());
    // A blocked build was never stored, so nothing tells what it computed from the erased rows.
    boolean isUnknown =
        outcome.path() == null
            && outcome.state() != DeliveryState.PUBLISHED
            && related.contains(table);
    List<Sample> samples =
        Lists.filter(
            check.samples(),
            sample ->
                !isUnknown
                    && (sample.line() == null || !gone.contains(sample.line()))
                    && !isErased.test(sample.values())
                    && !isIn(texts, sample.reason()));
    CheckResult result =
        check
            .with(samples)
            .withGroups(Lists.filter(check.groups(), group -> !isErased.test(group.key())));
    List<ColumnName> measured = sources(table, check, CheckResult.OBSERVED);
    Map<String, String> hidden = new TreeMap<>();
    if (has(measured, check.observed()) || isIn(texts, check.observed())) {
      hidden.putAll(Map.of(CheckResult.OBSERVED, WHY, CheckResult.FINDING, WHY));
    }
    if (result.groups().stream()
        .anyMatch(group -> has(measured, group.observed()) || isIn(texts, group.observed()))) {
      hidden.put(CheckResult.OBSERVED, WHY);
    }
    if (quotes(check, samples)) {
      hidden.put(CheckResult.FINDING, WHY);
    }
    boolean keepsEdits =
        samples.size() == check.samples().size() && !texts.isIn(Json.compact(check.edits()));
    return (keepsEdits ? result : result.withoutEdits())
        .hiding(hidden)
        .reworded(
            text -> texts.replaceIn(text, ERASED),
            name -> values.identifying().replaceIn(name, ERASED));
  }

  /** Tells whether a finding quotes an erased number, or a value of an example that goes. */
  private boolean quotes(CheckResult check, List<Sample> kept) {
    List<ColumnName> quoted = check.knownSources().getOrDefault(CheckResult.FINDING, List.of());
    TextSet shown = new TextSet();
    check.samples().stream()
        .filter(sample -> !kept.contains(sample))
        .forEach(sample -> ErasedValues.forEachText(sample.values().values(), shown::add));
    return !quoted.isEmpty()
        && (shown.isIn(check.finding())
            || NUMBER
                .matcher(check.finding())
                .results()
                .anyMatch(number -> has(quoted, new BigDecimal(number.group().replace(",", "")))));
  }

  private static List<ColumnName> sources(String table, CheckResult check, String label) {
    List<ColumnName> known = check.knownSources().getOrDefault(label, List.of());
    if (label.equals(CheckResult.OBSERVED)) {
      return check.sources() != null
          ? known
          : Lists.map(check.columns(), name -> new ColumnName(table, name));
    }
    return Sql.concat(known, List.of(new ColumnName(table, label)));
  }

  private boolean has(List<ColumnName> columns, @Nullable Object value) {
    return columns.stream().anyMatch(column -> values.has(column, value));
  }

  private static boolean isIn(TextSet texts, @Nullable Object value) {
    List<String> all = new ArrayList<>();
    ErasedValues.forEachText(value instanceof Number ? Json.text(value) : value, all::add);
    return all.stream().anyMatch(texts::isIn);
  }

  /** A history check's measurement loses the groups of erased rows. */
  private RecordedMetric without(String table, RecordedMetric metric) {
    Map<String, Double> kept = new LinkedHashMap<>(metric.values());
    kept.keySet()
        .removeIf(
            group ->
                textsFor(table).isIn(group)
                    || (group.startsWith("{")
                        && Json.read(group, Object.class) instanceof Map<?, ?> key
                        && key.entrySet().stream()
                            .anyMatch(
                                cell ->
                                    values.has(
                                        new ColumnName(table, String.valueOf(cell.getKey())),
                                        cell.getValue()))));
    return new RecordedMetric(metric.day(), kept);
  }
}
