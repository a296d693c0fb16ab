package dev.weir.report.json;

import dev.weir.core.check.Check;
import dev.weir.core.check.GxExpectation;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code weir check} as Great Expectations writes a suite's, with ours under {@code
 * weir}.
 */
public final class GxValidationJson {
  private GxValidationJson() {}

  /** The {@code data} is named as on the command line. */
  public static Map<String, @Nullable Object> of(String data, Contract contract, Verdict verdict) {
    GxExpectation first =
        contract.checks().isEmpty() ? null : contract.checks().get(0).expectation();
    Map<String, @Nullable Object> parameters = new LinkedHashMap<>();
    contract.checks().stream()
        .map(Check::expectation)
        .filter(Objects::nonNull)
        .limit(1)
        .forEach(
            expectation ->
                expectation
                    .parameters()
                    .forEach((name, value) -> parameters.put(name, value.plain())));
    Map<String, Check> checks =
        contract.checks().stream().collect(Collectors.toMap(Check::name, check -> check));
    long all = verdict.checks().size();
    long passed =
        verdict.checks().stream().filter(result -> result.status() == Status.PASSED).count();
    return object(
        "success",
        passed == all,
        "results",
        verdict.checks().stream()
            .map(result -> result(result, checks.get(result.name()), data))
            .toList(),
        "suite_name",
        first == null ? contract.table() : first.suite(),
        "suite_parameters",
        parameters,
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
        "meta",
        object("batch_spec", object("path", data), "validation_time", Outcome.now()),
        "id",
        null,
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

  private static Map<String, @Nullable Object> result(
      CheckResult result, @Nullable Check check, String data) {
    boolean raised = result.status().couldNotRun() || result.stopped();
    return object(
        "success",
        result.status() == Status.PASSED,
        "expectation_config",
        check != null && check.expectation() != null
            ? check.expectation().config().plain()
            : config(result),
        "result",
        GxResultFields.of(result, check, data),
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
            result.groups(),
            "hidden",
            result.hidden()));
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

  static @Nullable Double percent(long part, long whole) {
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
