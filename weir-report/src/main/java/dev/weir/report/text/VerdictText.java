package dev.weir.report.text;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Trend;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Invocation;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Words the checks that did not simply pass, the worst first.
 *
 * @param outcome what the verdict is of, if a command can show its failing rows
 */
record VerdictText(
    TerminalStyle style,
    StringBuilder out,
    String indent,
    Invocation weir,
    @Nullable Outcome outcome) {
  private static final int EXAMPLES = 3;
  private static final int GROUPS = 5;
  private static final int VALUE_WIDTH = 80;

  VerdictText(TerminalStyle style, StringBuilder out, String indent) {
    this(style, out, indent, Invocation.PLAIN, null);
  }

  /** Adds the commands that show an outcome's rows. {@code command} is how the user calls Weir. */
  VerdictText of(Outcome judged, String command) {
    return new VerdictText(style, out, indent, new Invocation(command), judged);
  }

  /** Words the sum that accounts for every record of several deliveries. */
  static String accounting(List<Verdict> all) {
    Verdict sum =
        new Verdict(
            sum(all, Verdict::delivered),
            sum(all, Verdict::accepted),
            sum(all, Verdict::rejected),
            sum(all, Verdict::waiting),
            sum(all, Verdict::superseded),
            sum(all, Verdict::deleted),
            List.of(),
            List.of());
    return accounting(sum, "loaded", "quarantined");
  }

  private static long sum(List<Verdict> all, ToLongFunction<Verdict> count) {
    return all.stream().mapToLong(count).sum();
  }

  /** Words the sum that accounts for every record. */
  static String accounting(Verdict verdict, String accepted, String rejected) {
    return Plural.number(verdict.delivered())
        + " delivered = "
        + Plural.number(verdict.accepted())
        + " "
        + accepted
        + verdict.ofAccepted()
        + " + "
        + Plural.number(verdict.rejected())
        + " "
        + rejected
        + (verdict.waiting() == 0 ? "" : " (" + Plural.number(verdict.waiting()) + " waiting)");
  }

  void write(Verdict verdict) {
    verdict.failuresFirst().stream()
        .filter(check -> check.status() != Status.PASSED)
        .forEach(this::write);
    notes(verdict.notes());
  }

  /** Writes the lines of YAML that would accept what is blocked, if any are known. */
  void edits(Verdict verdict, String contractFile) {
    if (!verdict.edits().isEmpty()) {
      line("If the data is right, set this in " + Printable.of(contractFile) + ":");
      verdict.suggestedYaml().lines().forEach(text -> line("    " + Printable.of(text)));
    }
  }

  /** Writes what to do next, with each command on a line of its own. */
  void advice(Advice advice) {
    String lead = "Next: ";
    for (String text : advice.lines()) {
      line(lead + Printable.of(text));
      lead = "      ";
    }
  }

  void notes(List<String> notes) {
    if (!notes.isEmpty()) {
      line(style.dim("read with: " + Printable.of(String.join("; ", notes))));
    }
  }

  void write(CheckResult check) {
    String rule = Printable.of(check.description() != null ? check.description() : check.rule());
    line(label(check.status()) + " " + style.bold(Printable.of(check.name())) + ": " + rule);
    line("    " + Printable.of(check.addressed(weir::address).finding()));
    if (check.waiver() != null) {
      line("    It " + check.waiver().phrase() + ".");
    }
    Trend trend = check.violations();
    if (trend != null && trend.stillOpen() != null && trend.fixed() != null) {
      String open = Plural.number(trend.stillOpen()) + " still open, ";
      String fixed = Plural.number(trend.fixed()) + " fixed";
      line("    " + Plural.number(trend.added()) + " new, " + open + fixed);
    }
    for (GroupResult group :
        check.groups().stream().filter(each -> !each.passed()).limit(GROUPS).toList()) {
      String found =
          group.rows() != null ? group.rows().failures() : "found " + value(group.observed());
      line("    for " + values(group.key()) + ": " + found);
    }
    check.samples().stream().limit(EXAMPLES).forEach(sample -> line("    " + sample(sample)));
    check.whyHidden().forEach(why -> line("    " + style.dim(Printable.of(why))));
    if (outcome != null && check.failedRows() > Math.min(EXAMPLES, check.samples().size())) {
      line("    All rows: " + Printable.of(BlockAdvice.rows(outcome, check.name(), weir)));
    }
  }

  private String label(Status status) {
    return switch (status) {
      case FAILED -> style.bad("FAILED");
      case ERROR, INVALID -> style.bad("COULD NOT RUN");
      case ACCEPTED -> style.warning("FAILED, accepted");
      case WARNED -> style.warning("warning");
      case QUARANTINED -> style.warning("quarantined");
      case WAITING -> style.warning("waiting");
      case UNDECIDED -> style.dim("undecided");
      case PASSED -> style.good("passed");
    };
  }

  private String sample(Sample sample) {
    String file = sample.file() == null ? "" : Printable.of(sample.file()) + " ";
    String where =
        sample.line() != null
            ? style.dim(file + "line " + sample.line() + ":") + " "
            : file.isEmpty() ? "" : style.dim(file.strip() + ":") + " ";
    return where
        + values(sample.values())
        + (sample.reason() == null ? "" : " - " + Printable.of(sample.reason()));
  }

  private static String values(Map<String, @Nullable Object> values) {
    return Names.list(
        values.entrySet(), entry -> Printable.of(entry.getKey()) + " = " + value(entry.getValue()));
  }

  /** Text is quoted, so that spaces at its ends and the word null show for what they are. */
  private static String value(@Nullable Object value) {
    String text = TerminalStyle.cut(Printable.of(Json.text(value)), VALUE_WIDTH);
    return value instanceof String && !value.equals(Sample.HIDDEN) ? "'" + text + "'" : text;
  }

  private void line(String text) {
    out.append(indent).append(text).append('\n');
  }
}
