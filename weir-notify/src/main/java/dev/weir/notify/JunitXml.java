package dev.weir.notify;

import dev.weir.core.Lists;
import dev.weir.core.Printable;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.TestReport;
import dev.weir.core.result.TestResult;
import dev.weir.core.result.Verdict;
import java.io.StringWriter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes results as JUnit XML, with a suite for each delivery and a case for each check. */
public final class JunitXml {
  private static final Pattern NOT_IN_XML = Pattern.compile("[\\p{Cs}\\uFFFE\\uFFFF]");

  private final XMLStreamWriter out;

  private record Suite(String name, String at, List<Case> cases) {}

  /** A test case. Its {@code element} says how it ended, and is empty for a pass. */
  private record Case(String name, String element, String type, String message, String detail) {
    static Case of(TestResult test, Function<TestResult, String> details) {
      String element =
          test.status().couldNotRun() ? "error" : test.status().blocks() ? "failure" : "";
      return new Case(
          test.name(),
          element,
          "test",
          test.message(),
          element.isEmpty() ? "" : details.apply(test));
    }

    static Case of(CheckResult check) {
      Status status = check.status();
      String element =
          status.couldNotRun()
              ? "error"
              : status.blocks()
                  ? "failure"
                  : status.flags() && status != Status.ACCEPTED
                      ? "system-out"
                      : status == Status.PASSED ? "" : "skipped";
      return new Case(
          check.name(),
          element,
          check.check(),
          (status == Status.ACCEPTED ? "failed and was accepted: " : "") + check.finding(),
          Printable.of(status + ": " + check.rule() + "; " + check.finding()));
    }
  }

  private JunitXml(XMLStreamWriter out) {
    this.out = out;
  }

  /** Reports the result of {@code weir check}. */
  public static String of(String data, Verdict verdict, Clock clock) {
    return write(List.of(new Suite(data, Outcome.timestamp(clock), cases(verdict))));
  }

  /** Reports a run. A blocked table that the run left out is there as skipped. */
  public static String of(RunResult run, ProjectStatus status, Clock clock) {
    Set<String> inRun = Set.copyOf(Lists.map(run.outcomes(), Outcome::table));
    String reason = "It is blocked, and this run left it out.";
    Stream<Outcome> leftOut =
        status.tables().stream()
            .filter(table -> table.block().isPresent() && !inRun.contains(table.table()))
            .map(table -> Outcome.ofTable(table.table(), DeliveryState.HELD, reason, null, clock));
    List<Suite> suites =
        Stream.concat(run.outcomes().stream(), leftOut)
            .filter(outcome -> outcome.verdict() != null || outcome.state().isOpen())
            .map(JunitXml::suite)
            .toList();
    // Jenkins fails a build whose report has no test case.
    return suites.isEmpty() ? ofRun(new Case("nothing new", "", "", "", ""), clock) : write(suites);
  }

  /** Reports the result of {@code weir test}, with a suite for each table. */
  public static String of(TestReport report, Function<TestResult, String> details, Clock clock) {
    List<Suite> suites = new ArrayList<>();
    Lists.groupBy(report.tests(), TestResult::table)
        .forEach(
            (table, tests) ->
                suites.add(
                    new Suite(
                        table,
                        Outcome.timestamp(clock),
                        Lists.map(tests, test -> Case.of(test, details)))));
    return write(suites);
  }

  private static Suite suite(Outcome outcome) {
    return new Suite(
        outcome.table() + (outcome.path() == null ? "" : " (" + outcome.path() + ")"),
        outcome.at(),
        outcome.verdict() != null
            ? cases(outcome.verdict())
            : List.of(new Case("checks", "skipped", "", outcome.reason(), "")));
  }

  /** Reports a run that failed as a whole, so that no earlier file passes for its result. */
  public static String ofFailure(String message, Clock clock) {
    return ofRun(new Case("run", "error", "run", message, message), clock);
  }

  private static String ofRun(Case only, Clock clock) {
    return write(List.of(new Suite("weir run", Outcome.timestamp(clock), List.of(only))));
  }

  /** A contract without checks has still matched its columns and types. */
  private static List<Case> cases(Verdict verdict) {
    return verdict.checks().isEmpty()
        ? List.of(new Case("columns", "", "", "", ""))
        : verdict.checks().stream().map(Case::of).toList();
  }

  private static String write(List<Suite> suites) {
    StringWriter text = new StringWriter();
    try {
      new JunitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text))
          .document(suites);
    } catch (XMLStreamException e) {
      throw new IllegalStateException("Writing to memory cannot fail", e);
    }
    return text + "\n";
  }

  private void document(List<Suite> suites) throws XMLStreamException {
    out.writeStartDocument("UTF-8", "1.0");
    start("testsuites", "name", "weir");
    counts(suites.stream().flatMap(suite -> suite.cases().stream()).toList());
    for (Suite suite : suites) {
      start("testsuite", "name", suite.name());
      counts(suite.cases());
      attribute("skipped", count(suite.cases(), "skipped"));
      attribute("timestamp", suite.at().replace("Z", ""));
      for (Case test : suite.cases()) {
        testCase(suite, test);
      }
      out.writeEndElement();
    }
    out.writeEndDocument();
    out.close();
  }

  private void testCase(Suite suite, Case test) throws XMLStreamException {
    start("testcase", "name", test.name());
    attribute("classname", suite.name());
    attribute("time", "0");
    if (!test.element().isEmpty()) {
      out.writeStartElement(test.element());
      if (!test.element().equals("system-out")) {
        attribute("message", test.message());
      }
      if (test.element().equals("failure") || test.element().equals("error")) {
        attribute("type", test.type());
      }
      out.writeCharacters(Lists.join("\n", test.detail().lines().toList(), JunitXml::clean));
      out.writeEndElement();
    }
    out.writeEndElement();
  }

  private void counts(List<Case> cases) throws XMLStreamException {
    attribute("tests", String.valueOf(cases.size()));
    attribute("failures", count(cases, "failure"));
    attribute("errors", count(cases, "error"));
    attribute("time", "0");
  }

  private static String count(List<Case> cases, String element) {
    return String.valueOf(cases.stream().filter(test -> test.element().equals(element)).count());
  }

  private void start(String element, String key, String value) throws XMLStreamException {
    out.writeCharacters("\n");
    out.writeStartElement(element);
    attribute(key, value);
  }

  private void attribute(String key, String value) throws XMLStreamException {
    out.writeAttribute(key, clean(value));
  }

  private static String clean(String text) {
    return NOT_IN_XML.matcher(Printable.of(text)).replaceAll("\uFFFD");
  }
}
