package dev.weir.report.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultPageTest {
  @Test
  void failuresComeFirstAndWhatCouldNotRunStandsApart() {
    Document page =
        page(
            "orders.csv",
            Stream.of(Status.values())
                .map(status -> CheckResult.builtIn(status.toString(), "rule", status, "found 3"))
                .toList());
    assertThat(page.select("section h2, .finding h3").eachText())
        .containsExactly(
            "Failed",
            "failed",
            "Could not run",
            "error",
            "invalid",
            "Failed and accepted",
            "accepted",
            "Warnings and quarantine",
            "quarantined",
            "waiting",
            "warned",
            "Undecided",
            "undecided",
            "What was checked");
    assertThat(page.select("h1").text()).isEqualTo("orders.csv could not be checked in full");
    assertThat(page.select("#failed dl").text()).isEqualTo("Expected rule Found 3");
    assertThat(page.select(".passed li").text()).isEqualTo("rule found 3");
    assertThat(page.select(".accounting").text())
        .isEqualTo("1,200 delivered = 1,197 accepted + 3 rejected");
  }

  @Test
  void givesNoCountsWhereNoneWereTaken() {
    Document page =
        Jsoup.parse(
            DataDocs.page(
                "a.csv",
                Contract.of("t", List.of()),
                Verdict.stopped(Status.FAILED, "the file is empty"),
                Clock.systemUTC()));
    assertThat(page.select(".accounting").text()).isEqualTo("No records were counted.");
    assertThat(page.select(".sum")).isEmpty();
  }

  @Test
  void showsValuesSoThatTheyCanBeToldApart() {
    List<Sample> samples =
        Stream.of(
                null,
                "null",
                "",
                Sample.HIDDEN,
                "a\0b",
                new BigDecimal("0E-8"),
                1.25e7,
                "😀".repeat(5000),
                List.of("a, b"))
            .map(
                value ->
                    new Sample(
                        null, 4012L, Collections.<String, Object>singletonMap("v", value), null))
            .toList();
    Document page = page("a.csv", List.of(check("text", Status.FAILED, samples, List.of())));
    assertThat(page.select(".samples .marker").eachText())
        .containsExactly("null", "empty", "hidden");
    assertThat(page.select(".samples samp").eachText())
        .containsExactly(
            "null",
            "a‹U+0000›b",
            "0.00000000",
            "12500000",
            "😀".repeat(120) + "… (5,000 characters)",
            "[\"a, b\"]");
    assertThat(page.select(".samples td.number").eachText()).containsOnly("4012");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "</title></style><script>alert(1)</script>",
        "\"' onclick=\"alert(1)\" x='<!--",
        "<img src=\"x\">&lt;"
      })
  void markupStaysText(String markup) {
    Document harmless = filledWith("a b");
    Document page = filledWith(markup);
    assertThat(structure(page)).isEqualTo(structure(harmless));
    Stream.of(page, harmless).forEach(each -> each.select("time").remove());
    assertThat(page.text().replace(markup, "a b")).isEqualTo(harmless.text());
  }

  @Test
  void standsAlone() {
    Document page = filledWith("a b");
    assertThat(page.html()).doesNotContain("://", "url(", "@import");
    assertThat(page.select("link, [src]")).isEmpty();
    assertThat(page.select("[href]").eachAttr("href")).containsExactly("#main");
  }

  private static Document page(String data, List<CheckResult> checks) {
    return Jsoup.parse(
        DataDocs.page(
            data,
            Contract.of(data, List.of()),
            new Verdict(1200, 1197, 3, List.of(data), checks),
            Clock.systemUTC()));
  }

  private static Document filledWith(String text) {
    Map<String, Object> values = Map.of(text, text);
    List<Sample> samples = List.of(new Sample(text, 2L, values, text));
    List<GroupResult> groups =
        List.of(new GroupResult(values, false, new RowCounts(9, 1, 2), text));
    return page(
        text,
        Stream.of(Status.PASSED, Status.FAILED, Status.WARNED)
            .map(status -> check(text, status, samples, groups))
            .toList());
  }

  private static CheckResult check(
      String text, Status status, List<Sample> samples, List<GroupResult> groups) {
    return new CheckResult(
        text, text, List.of(text), text, text, status, text, null, text, samples, groups);
  }

  private static List<String> structure(Document page) {
    return page.getAllElements().stream().map(ResultPageTest::shape).toList();
  }

  private static String shape(Element element) {
    return element.tagName()
        + element.attributes().asList().stream().map(Map.Entry::getKey).toList();
  }
}
