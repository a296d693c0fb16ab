package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.ExitCode;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.RowChanges.Line;
import dev.weir.core.change.RowChanges.Mark;
import dev.weir.core.change.TableChange;
import dev.weir.core.change.TableChange.Count;
import dev.weir.core.project.Project;
import dev.weir.report.text.PlanMarkdown;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the options, the output and the exit codes of {@code weir plan}. */
class PlanCommandTest extends CommandLineFixture {
  private static final String MARKUP =
      "MARK @team #12 [a](https://example.org) ![b](c) <img src=d> <!-- \\| | ` **e** \n"
          + "```\n"
          + "````\n"
          + "# f\r"
          + "~~~";

  @Test
  void planPrintsJsonAndWritesMarkdownWithTheExitCodeOfARun() {
    project.orders(1, "1,10", "2,20");
    project.orders(2, "3,-1");
    Path file = temp.resolve("out/plan.md");

    JsonNode plan = project.weir("plan", "--json", "--markdown", file.toString()).exits(1).json();

    assertThat(plan.at("/tables/0").toString())
        .contains("\"table\":\"orders\"", "\"added\":2,\"removed\":0,\"changed\":0");
    assertThat(file).content().contains("| `orders` | blocked | 0 to 2 | 2 | 0 | 0 | 0 |");
    assertThat(project.root().resolve("lake")).doesNotExist();
  }

  @Test
  void queryPrintsOnlyRowsAndSeesTheReplay() {
    project.orders(1, "1,10");
    project.weir("run", "--no-docs").exits(0);
    project.orders(2, "2,20");
    project.contract(
        "orders", CommandLineProject.ORDERS.replace("amount: {", "amount: {compute: amount * 2, "));

    CommandLineProject.Result rows =
        project
            .weir("plan", "--sql", "select amount from orders order by id", "--format", "csv")
            .exits(0);

    assertThat(rows.out().lines()).containsExactly("amount", "20", "40");
    assertThat(rows.err())
        .contains(
            "A replay of orders is needed. The query sees the tables as they would be after it.");
    assertThat(project.rows("select amount from orders")).containsExactly("10");
  }

  @Test
  void wrongOptionsAreRefusedAndAFailureReplacesAnOlderSummary() {
    String contract = project.root().resolve("tables/orders.yml").toString();
    Path file = project.write("plan.md", "An older plan");

    project.weir("plan", "--markdown", contract).exits(2).says("will not write there");
    project.weir("plan", "--format", "csv").exits(2).says("--format is for the rows of --sql");
    project.weir("plan", "order", "--markdown", file.toString()).exits(2).says("orders");

    assertThat(file).content().contains("could not make a plan", "orders").doesNotContain("older");
  }

  private String markdown(int tables, int lines, String text) {
    List<Line> listed =
        IntStream.range(0, lines)
            .mapToObj(
                i ->
                    new Line(
                        List.of(Mark.values()).get(i % 4), i % 8 < 4 ? text : "`".repeat(i % 400)))
            .toList();
    RowChanges rows = new RowChanges(false, 1, 2, 3, listed, Map.of());
    List<TableChange> changes =
        IntStream.range(0, tables)
            .mapToObj(
                i ->
                    new TableChange(
                        i + text,
                        i == tables - 1 ? TableChange.Effect.HELD : TableChange.Effect.CHANGED,
                        List.of(text),
                        new Count(1, Long.MAX_VALUE),
                        new Count(0, 0),
                        rows,
                        List.of(new TableChange.SideChange(text, 1, 2, 3)),
                        List.of(new TableChange.CheckChange(text, null, null)),
                        List.of()))
            .toList();
    PlanResult.Step step =
        new PlanResult.Step(2L, ExitCode.PASSED, changes, Collections.nCopies(lines, text));
    return PlanMarkdown.of(
        Project.read(project.settings()), new PlanResult(1, step, Map.of(text, text), step));
  }

  /** GitHub finds mentions, issues and bare addresses in all text that is not code. */
  private static void assertIsOnlyInCode(String markdown) {
    Document page =
        Jsoup.parse(
            HtmlRenderer.builder().build().render(Parser.builder().build().parse(markdown)));

    assertThat(page.select("code").text()).contains("MARK @team #12");
    assertThat(page.body().getAllElements())
        .extracting(Element::tagName)
        .isSubsetOf("body", "h2", "h3", "p", "blockquote", "strong", "pre", "code");
    page.select("code").remove();
    assertThat(page.text()).doesNotContain("MARK", "@", "#", "example", "<", "`", "~");
    assertThat(markdown.lines().filter(line -> line.startsWith("|")))
        .allMatch(row -> row.chars().filter(c -> c == '|').count() == 8);
  }

  @Test
  void usersTextStaysText() {
    assertIsOnlyInCode(markdown(2, 16, MARKUP));
    assertIsOnlyInCode(markdown(1, 1, "`|\\|` MARK @team #12 ``"));
    assertIsOnlyInCode(PlanMarkdown.ofFailure(MARKUP));
  }

  @Test
  void hugePlanFitsInACommentAndKeepsWhatNeedsAttention() {
    String markdown = markdown(100, 100, MARKUP + "😀".repeat(20));

    assertThat(markdown.getBytes(UTF_8).length).isBetween(30_000, 65_536);
    assertThat(markdown)
        .contains(
            "| `99MARK", "This leaves out 60 more tables.", "more lines, which weir plan shows");
    assertIsOnlyInCode(markdown);
  }

  @Test
  @Tag("slow")
  void survivorshipRuleShowsInTheGoldenRecords() {
    project.contract("contacts", "from: {files: contacts.csv}");
    project.write(
        "contacts.csv",
        """
        id,name,email
        1,Ann Lee,a@example.com
        2,Ann Lee,a@example.com
        3,Annabel Lee,a@example.com
        """);
    String people = "from: {entities: {of: [contacts], must_match: [email], golden: {name: %s}}}";
    project.contract("people", people.formatted("most_frequent"));
    project.weir("run").exits(0);
    project.contract("people", people.formatted("longest"));

    project.weir("plan").exits(0).says("entities.people__golden: 0 removed, 0 added, 1 changed");
  }
}
