package dev.weir.api;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds what a suite found in some data, without any value of a sensitive column. */
public final class Validation {
  private static final int EXAMPLES = 3;

  private final String table;
  private final Verdict verdict;

  /** Only Weir's own modules should call this. */
  public Validation(String table, Verdict verdict) {
    this.table = table;
    this.verdict = verdict;
  }

  /** Warnings and rows set aside still pass. A check that could not run does not. */
  public boolean passed() {
    return !verdict.blocked();
  }

  /** Returns this if it {@link #passed}, and otherwise throws with the failures as its message. */
  public Validation orThrow() {
    if (!passed()) {
      throw new ValidationException(this);
    }
    return this;
  }

  /** Returns the number of records, which is {@link #accepted} plus {@link #rejected}. */
  public long records() {
    return verdict.delivered();
  }

  public long accepted() {
    return verdict.accepted();
  }

  /** Counts the records that did not parse or convert, or that a check quarantines. */
  public long rejected() {
    return verdict.rejected();
  }

  /** Returns every result, in the suite's order. */
  public List<CheckResult> checks() {
    return verdict.checks();
  }

  /** Returns the results that keep the data from passing, the worst first. */
  public List<CheckResult> failures() {
    return verdict.failuresFirst().stream().filter(check -> check.status().blocks()).toList();
  }

  /** Returns one check's result. An unnamed check is called after its column and its kind. */
  public CheckResult check(String name) {
    List<String> names = checks().stream().map(CheckResult::name).toList();
    if (!names.contains(name)) {
      throw WeirException.invalid(
          "There is no check '" + name + "'. " + Names.suggest(name, names));
    }
    return checks().get(names.indexOf(name));
  }

  /** Returns the whole validation as one JSON object. */
  public String toJson() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("table", table);
    fields.put("passed", passed());
    fields.putAll(Json.fields(verdict));
    return Json.compact(fields);
  }

  ExitCode exitCode() {
    return verdict.exitCode();
  }

  /** Returns a summary, and then each check that did not simply pass, with examples. */
  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(table + (passed() ? " passed: " : " did not pass: "))
            .append(Plural.of(records(), "record"))
            .append(rejected() == 0 ? "" : ", " + Plural.number(rejected()) + " rejected");
    for (CheckResult check : verdict.failuresFirst()) {
      if (check.status() != Status.PASSED) {
        text.append(
            "\n  %s %s: %s; %s"
                .formatted(check.status(), check.name(), check.rule(), check.finding()));
        check.samples().stream()
            .limit(EXAMPLES)
            .forEach(sample -> text.append("\n      ").append(example(sample)));
      }
    }
    return text.toString();
  }

  /** Writes values as JSON, so that none can forge a line of a log. */
  private static String example(Sample sample) {
    return (sample.file() == null ? "" : Json.compact(sample.file()) + " ")
        + (sample.line() == null ? "" : "line " + sample.line() + ": ")
        + Json.compact(sample.values())
        + (sample.reason() == null ? "" : " " + sample.reason());
  }
}
