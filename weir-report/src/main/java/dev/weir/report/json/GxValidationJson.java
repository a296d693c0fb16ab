package dev.weir.report.json;

import dev.weir.core.check.Check;
import dev.weir.core.check.GxExpectation;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the result of {@code weir check} as Great Expectations writes a suite's. What only Weir
 * reports is under the key {@code weir}.
 */
public final class GxValidationJson {
  private GxValidationJson() {}

  /** Returns the JSON object, in which {@code data} is named as on the command line. */
  public static Map<String, @Nullable Object> of(
      String data, Contract contract, Verdict verdict, Clock clock) {
    GxExpectation first =
        contract.checks().isEmpty() ? null : contract.checks().get(0).expectation();
    Map<String, @Nullable Object> parameters = new LinkedHashMap<>();
    contract.checks().stream()
        .map(Check::expectation)
        .filter(Objects::nonNull)
        .limit(1)
        .flatMap(expectation -> expectation.parameters().entrySet().stream())
        .forEach(entry -> parameters.put(entry.getKey(), entry.getValue().plain()));
    Map<String, Check> checks =
        contract.checks().stream().collect(Collectors.toMap(Check::name, check -> check));
    long all = verdict.checks().size();
    long passed =
        verdict.checks().stream().filter(result -> result.status() == Status.PASSED).count();
    var results =
        verdict.checks().stream().map(each -> result(each, checks.get(each.name()), data)).toList();
    var statistics =
        object(
            "evaluated_expectations",
            all,
            "successful_expectations",
            passed,
            "unsuccessful_expectations",
            all - passed,
            "success_percent",
            percent(passed, all));
    var own =
        object(
            "blocked", verdict.blocked(),
            "exit_code", verdict.exitCode().number(),
            "delivered", verdict.delivered(),
            "accepted", verdict.accepted(),
            "rejected", verdict.rejected(),
            "notes", verdict.notes());
    own.putAll(verdict.derivedFields());
    var meta =
        object("batch_spec", object("path", data), "validation_time", Outcome.timestamp(clock));
    return object(
        "success", passed == all,
        "results", results,
        "suite_name", first == null ? contract.table() : first.suite(),
        "suite_parameters", parameters,
        "statistics", statistics,
        "meta", meta,
        "id", null,
        "weir", own);
  }

  private static Map<String, @Nullable Object> result(
      CheckResult result, @Nullable Check check, String data) {
    boolean raised = result.status().couldNotRun() || result.stopped();
    GxExpectation expectation = check == null ? null : check.expectation();
    String message = raised ? result.finding() : null;
    var exception =
        object(
            "raised_exception", raised, "exception_traceback", null, "exception_message", message);
    var own =
        object(
            "name", result.name(),
            "status", result.status(),
            "rule", result.rule(),
            "finding", result.finding(),
            "samples", result.samples(),
            "groups", result.groups(),
            "hidden", result.hidden());
    return object(
        "success",
        result.status() == Status.PASSED,
        "expectation_config",
        expectation == null ? config(result) : expectation.config().plain(),
        "result",
        GxResultFields.of(result, check, data),
        "meta",
        Map.of(),
        "exception_info",
        exception,
        "weir",
        own);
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

  /** Builds an object from keys and values. Unlike {@link Map#of}, it keeps order and nulls. */
  static Map<String, @Nullable Object> object(@Nullable Object... members) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < members.length; i += 2) {
      object.put(String.valueOf(members[i]), members[i + 1]);
    }
    return object;
  }
}
