package dev.weir.report.json;

import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code weir check} as Great Expectations writes a suite's, with ours under {@code
 * weir}.
 */
public final class ValidationJson {
  private ValidationJson() {}

  public static Map<String, @Nullable Object> of(Contract contract, Verdict verdict) {
    Map<String, Check> checks =
        contract.checks().stream().collect(Collectors.toMap(Check::name, check -> check));
    long all = verdict.checks().size();
    long passed =
        verdict.checks().stream().filter(result -> result.status() == Status.PASSED).count();
    return object(
        "success", passed == all,
        "results",
            verdict.checks().stream()
                .map(result -> result(result, checks.get(result.name())))
                .toList(),
        "suite_name", contract.table(),
        "statistics",
            object(
                "evaluated_expectations",
                all,
                "successful_expectations",
                passed,
                "unsuccessful_expectations",
                all - passed,
                "success_percent",
                percent(passed, all)),
        "meta", Map.of(),
        "weir",
            object(
                "blocked",
                verdict.blocked(),
                "exit_code",
                verdict.exitCode().number(),
                "delivered",
                verdict.delivered(),
                "accepted",
                verdict.accepted(),
                "rejected",
                verdict.rejected(),
                "notes",
                verdict.notes()));
  }

  private static Map<String, @Nullable Object> result(CheckResult result, @Nullable Check check) {
    boolean raised =
        result.status().couldNotRun()
            || (check != null && result.status() != Status.PASSED && !result.wasMeasured());
    return object(
        "success",
        result.status() == Status.PASSED,
        "expectation_config",
        check != null && check.expectation() != null
            ? plain(check.expectation().config())
            : config(result),
        "result",
        result.rows() != null
            ? rows(result, result.rows())
            : result.wasMeasured() ? object("observed_value", result.observed()) : Map.of(),
        "meta",
        Map.of(),
        "exception_info",
        object(
            "raised_exception",
            raised,
            "exception_traceback",
            null,
            "exception_message",
            raised ? result.finding() : null),
        "weir",
        object(
            "name",
            result.name(),
            "status",
            result.status(),
            "rule",
            result.rule(),
            "finding",
            result.finding(),
            "samples",
            result.samples(),
            "groups",
            result.groups()));
  }

  private static Map<String, @Nullable Object> config(CheckResult result) {
    List<String> columns = result.columns();
    Map<String, ?> kwargs =
        columns.isEmpty()
            ? Map.of()
            : columns.size() == 1
                ? Map.of("column", columns.get(0))
                : Map.of("column_list", columns);
    return object("type", result.check(), "kwargs", kwargs, "meta", Map.of("name", result.name()));
  }

  private static Map<String, @Nullable Object> rows(CheckResult result, RowCounts rows) {
    List<@Nullable Object> values =
        result.samples().stream()
            .<@Nullable Object>map(
                sample ->
                    sample.values().size() == 1
                        ? sample.values().values().iterator().next()
                        : sample.values())
            .toList();
    Map<@Nullable Object, Integer> counts = new LinkedHashMap<>();
    values.forEach(value -> counts.merge(value, 1, Integer::sum));
    return object(
        "element_count", rows.total(),
        "unexpected_count", rows.failed(),
        "unexpected_percent", percent(rows.failed(), rows.judged()),
        "partial_unexpected_list", values,
        "missing_count", rows.skipped(),
        "missing_percent", percent(rows.skipped(), rows.total()),
        "unexpected_percent_total", percent(rows.failed(), rows.total()),
        "unexpected_percent_nonmissing", percent(rows.failed(), rows.judged()),
        "partial_unexpected_counts",
            counts.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(count -> object("value", count.getKey(), "count", count.getValue()))
                .toList());
  }

  private static @Nullable Object plain(Node node) {
    return switch (node.kind()) {
      case NULL -> null;
      case BOOLEAN -> node.bool();
      case NUMBER -> node.asNumber().isPresent() ? node.number() : node.text();
      case TEXT -> node.text();
      case LIST -> node.items().stream().map(ValidationJson::plain).toList();
      case MAP -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        node.entries().forEach(entry -> members.put(entry.key().text(), plain(entry.value())));
        yield members;
      }
    };
  }

  private static @Nullable Double percent(long part, long whole) {
    return whole == 0 ? null : (double) part / whole * 100;
  }

  /** An object from keys and values in turn, which unlike {@link Map#of} keeps order and nulls. */
  static Map<String, @Nullable Object> object(@Nullable Object... members) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < members.length; i += 2) {
      object.put(String.valueOf(members[i]), members[i + 1]);
    }
    return object;
  }
}
