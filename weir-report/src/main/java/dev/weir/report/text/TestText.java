package dev.weir.report.text;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.TestReport;
import dev.weir.core.result.TestResult;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Words the result of {@code weir test}. */
public final class TestText {
  private static final int MOST_ROWS = 20;
  private static final int MOST_SAMPLES = 3;

  private TestText() {}

  public static String of(TestReport report, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    for (TestResult test : report.tests()) {
      out.append(label(test.status(), style));
      out.append(" " + test.table() + ": " + Printable.of(test.name()) + "\n");
      if (test.status() != Status.PASSED) {
        details(test, style)
            .lines()
            .forEach(line -> out.append(("  " + line).stripTrailing() + "\n"));
        out.append('\n');
      }
    }
    long failed = report.count(Status.FAILED);
    String counts =
        Plural.of(report.tests().size(), "test")
            + ": "
            + Plural.number(report.count(Status.PASSED))
            + " passed"
            + (failed == 0 ? "" : ", " + Plural.number(failed) + " failed")
            + (report.errors() == 0
                ? ""
                : ", " + Plural.number(report.errors()) + " could not run");
    return out.toString().stripTrailing() + "\n\n" + style.bold(counts + ".") + "\n";
  }

  private static String label(Status status, TerminalStyle style) {
    return status == Status.PASSED
        ? style.good("passed")
        : style.bad(status == Status.FAILED ? "FAILED" : "ERROR ");
  }

  /** Says where a test is that did not pass, and what is wrong. */
  public static String details(TestResult test, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    String file = test.location().replaceFirst(":[0-9]+$", ":");
    String place = test.message().startsWith(file) ? "" : test.location() + ": ";
    (place + test.message()).lines().forEach(line -> out.append(Printable.of(line) + "\n"));
    if (test.rows() != null) {
      write(test.rows(), out, style);
    }
    for (CheckResult check : test.unexpectedFailures()) {
      out.append(Printable.of(check.name() + ": " + check.rule() + "; " + check.finding()) + "\n");
      check.samples().stream()
          .limit(MOST_SAMPLES)
          .forEach(each -> out.append("  " + sample(each) + "\n"));
    }
    test.notes().forEach(note -> out.append(style.dim(Printable.of(note)) + "\n"));
    return out.toString();
  }

  private static String sample(Sample sample) {
    return Printable.of(
        Lists.join(
                ", ",
                sample.values().entrySet(),
                each -> each.getKey() + " = " + cell(each.getValue()))
            + (sample.reason() == null ? "" : " (" + sample.reason() + ")"));
  }

  private static void write(TestResult.RowDifference rows, StringBuilder out, TerminalStyle style) {
    List<String> columns = rows.columns();
    List<List<String>> lines = new ArrayList<>();
    for (TestResult.ChangedRow row : rows.changed()) {
      Function<String, String> both =
          name ->
              (row.columns().contains(name)
                      ? "expected " + cell(row.expected().get(name)) + ", found "
                      : "")
                  + cell(row.actual().get(name));
      lines.add(Sql.concat(List.of("different"), Lists.map(columns, both)));
    }
    rows.missing().forEach(row -> lines.add(line("missing", row)));
    rows.unexpected().forEach(row -> lines.add(line("unexpected", row)));
    new TextTable(
            Sql.concat(List.of("row"), Lists.map(columns, Printable::of)),
            Collections.nCopies(columns.size() + 1, false),
            lines.subList(0, Math.min(lines.size(), MOST_ROWS)))
        .write(out, style);
    if (lines.size() > MOST_ROWS) {
      out.append("and " + Plural.number(lines.size() - MOST_ROWS) + " more, which --json lists\n");
    }
    if (rows.matching() > 0) {
      out.append(Plural.of(rows.matching(), "other row") + " as expected.\n");
    }
  }

  private static List<String> line(String kind, Map<String, @Nullable Object> row) {
    return Sql.concat(List.of(kind), Lists.map(row.values(), TestText::cell));
  }

  /** Quotes a text that would otherwise look like null, or hide its spaces. */
  private static String cell(@Nullable Object value) {
    boolean misleads =
        value instanceof String text
            && (text.isEmpty() || text.equals("null") || !text.equals(text.strip()));
    return Printable.of(value == null ? "null" : misleads ? "'" + value + "'" : Json.text(value));
  }
}
