package dev.weir.core.result;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds the result of {@code weir test}. */
public record TestReport(List<TestResult> tests) implements Json.Derived {
  public ExitCode exitCode() {
    return ExitCode.worstOf(tests.stream().map(test -> test.status().exitCode()));
  }

  public long count(Status status) {
    return tests.stream().filter(test -> test.status() == status).count();
  }

  /** Counts the tests that are written wrongly or could not run. */
  public long errors() {
    return count(Status.INVALID) + count(Status.ERROR);
  }

  @Override
  public Map<String, Object> derivedFields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("passed", count(Status.PASSED));
    fields.put("failed", count(Status.FAILED));
    fields.put("errors", errors());
    return fields;
  }
}
