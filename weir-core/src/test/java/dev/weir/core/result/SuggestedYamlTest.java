package dev.weir.core.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ContractEdit;
import dev.weir.core.Json;
import dev.weir.core.config.YamlParser;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class SuggestedYamlTest {
  private static Verdict blocked(ContractEdit... edits) {
    return Verdict.stopped(Status.FAILED, "it does not fit")
        .map(check -> check.suggesting(List.of(edits)));
  }

  @Test
  void mergesEditsAndCommentsOutThoseThatMayLoadWrongData() {
    Verdict verdict =
        blocked(
            ContractEdit.ofColumn("lat", "aliases", List.of("Latitude")),
            ContractEdit.ofFrom("header", false).commented("line 1 is a record"),
            ContractEdit.ofColumn("lat", "aliases", List.of("Latitude", "y: 1")),
            ContractEdit.ofColumn("day", "parse", "d/M/yy").onlyIf("the day comes first"),
            ContractEdit.ofColumn("day", "parse", "M/d/yy").onlyIf("the month comes first"));

    assertThat(verdict.suggestedYaml())
        .isEqualTo(
            """
            columns:
              lat:
                aliases: [Latitude, 'y: 1']
              # day:
                # parse: d/M/yy  # only if the day comes first
                # parse: M/d/yy  # only if the month comes first
            from:
              header: false  # line 1 is a record
            """);
  }

  @Test
  void isKeptWithTheVerdict() {
    Verdict verdict =
        blocked(
            ContractEdit.ofFrom("skip_rows", 2L),
            ContractEdit.ofColumn("n", "missing", List.of("-999")));

    assertThat(Json.read(Json.compact(verdict), Verdict.class)).isEqualTo(verdict);
    assertThat(Json.compact(verdict)).contains("\"suggested_yaml\":\"from:");
  }

  @Test
  void anEditIsHiddenWithTheDataThatItQuotes() {
    Verdict verdict =
        blocked(
                ContractEdit.ofColumn("ssn", "missing", List.of("secret")).quoting("ssn"),
                ContractEdit.ofColumn("n", "optional", true))
            .map(check -> check.hiding(Map.of("ssn", "it is sensitive")));

    assertThat(Json.compact(verdict)).doesNotContain("secret").contains("optional: true");
    assertThat(verdict.map(check -> check.hiding(Map.of(CheckResult.FINDING, "it is"))).edits())
        .isEmpty();
  }

  @Property(tries = 300, seed = "16")
  void anyTextReadsBackAsItIs(@ForAll @StringLength(min = 1, max = 12) String text) {
    String yaml =
        blocked(ContractEdit.ofColumn(text, "missing", List.of(text)).commented(text))
            .suggestedYaml();

    assertThat(YamlParser.parse(yaml, "edit").plain())
        .isEqualTo(Map.of("columns", Map.of(text, Map.of("missing", List.of(text)))));
  }

  @Test
  void aNameOfManyWordsIsWritten() {
    String name = "a" + " b".repeat(50_000);
    assertThat(SuggestedYaml.of(List.of(ContractEdit.ofFrom("sheet", name)))).contains(name);
  }
}
