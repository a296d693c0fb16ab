package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what all commands share: help, exit codes, JSON and variables. */
class CommandTest extends CommandLineFixture {
  @ParameterizedTest
  @ValueSource(strings = {"init", "check", "run", "status", "sql", "skip"})
  void helpHasExamples(String command) {
    CommandLineProject.command(command, "--help").exits(0).says("Examples:", "\n  weir " + command);
    CommandLineProject.command("--help").exits(0).says("Examples:", "\n  " + command + " ");
  }

  @Test
  void projectFromInitRunsAndIsNeverOverwritten() {
    CommandLineProject fresh = new CommandLineProject(temp.resolve("new one"));
    CommandLineProject.command("init", fresh.root().toString())
        .exits(0)
        .says("Next: weir run -C '");
    fresh.run(0).says("PUBLISHED", "daily_sales");
    CommandLineProject.command("init", fresh.root().toString()).exits(2).says("overwrites nothing");
  }

  @Test
  void mistakesExitWithTwoAndSayWhatToDo() {
    CommandLineProject.command("rnu").exits(2).says("'run'");
    CommandLineProject.command("run", "-C", temp.toString()).exits(2).says("weir init");
    project.weir("sql", "select 1").exits(2).says("To create it: weir -C ");
    project.orders(1, "1,10");
    project.run(0);
    project.weir("sql", "from ordres").exits(2).says("'orders'");
    project.weir("sql", "delete from orders").exits(2);
    project.contract("orders", CommandLineProject.ORDERS + "max_invalld: 1");
    project.run(2).says("tables/orders.yml:5", "max_invalid");
  }

  @Test
  void wrongContractOutranksCouldNotRunWhichOutranksBadData() {
    project.orders(1, "1,-1");
    project.run(1);
    project.contract("a", "from: {sql: \"select error('no')::int as n\"}");
    project.run(3);
    project.contract("b", "from: {sql: 'select nothing'}");
    project.run(2);
    project.weir("status").exits(2);
  }

  @Test
  void jsonIsAllThatStdoutHolds() {
    assertThat(project.weir("status", "--json").exits(0).json().at("/tables/0/condition").asText())
        .isEqualTo("waiting");
    project.orders(1, "1,10");
    project.orders(2, "2,-1");
    JsonNode run = project.weir("run", "--json").exits(1).json();
    assertThat(run.get("release").asInt()).isEqualTo(1);
    assertThat(run.get("outcomes").findValuesAsText("state"))
        .containsExactly("published", "blocked");
    assertThat(project.weir("status", "--json").exits(1).json().at("/tables/0/next_step").asText())
        .contains(" skip 2");
    assertThat(project.weir("skip", "2", "--json").exits(0).json().get("state").asText())
        .isEqualTo("skipped");
    assertThat(project.weir("init", "more", "--json").exits(0).json().get("files")).hasSize(4);
    assertThat(
            project.weir("sql", "from nowhere", "--json").exits(2).json().get("exit_code").asInt())
        .isEqualTo(2);
    assertThat(project.weir("run", "--jsno", "--json").exits(2).json().get("error").asText())
        .contains("--jsno");
  }

  @Test
  void csvHoldsNoLiveFormula() {
    project.run(0);
    String query =
        "select unnest(['=1+1', '+A1', '-2+cmd', '@SUM(1)', chr(9) || '=1', 'a;=1', '-5', 'a,\"b',"
            + " '', null]) as \"=h\", -1 as n";
    assertThat(project.weir("sql", query, "--format", "csv").exits(0).out().lines())
        .containsExactly(
            "'=h,n",
            "'=1+1,-1",
            "'+A1,-1",
            "'-2+cmd,-1",
            "'@SUM(1),-1",
            "\"'\t=1\",-1",
            "\"a;=1\",-1",
            "-5,-1",
            "\"a,\"\"b\",-1",
            "\"\",-1",
            ",-1");
  }

  @Test
  void resultThatCannotBeWrittenIsAnError() {
    project.run(0);
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    Terminal terminal =
        new Terminal(closed, new PrintWriter(new StringWriter()), false, false, Map.of());
    assertThat(Main.run(terminal, "sql", "select 1", "-C", project.root().toString())).isEqualTo(3);
  }

  @Test
  void backlogIsSummedUp() {
    project.contract(
        "orders",
        CommandLineProject.ORDERS.replace(
            "{min: 0}", "{min: 0}, on_fail: quarantine, max_failures: 1"));
    IntStream.rangeClosed(1, 7)
        .forEach(
            night -> project.orders(night, night + ",1", "1" + night + (night < 4 ? ",-1" : ",1")));
    String out =
        project
            .run(0)
            .says(
                "inbox/1/orders.csv and 6 more  14 delivered = 11 loaded + 3 quarantined",
                "in 3 deliveries, last in inbox/3/orders.csv")
            .out();
    assertThat(out.lines()).hasSizeLessThan(12);
  }

  @Test
  void variablesWorkInSettingsAndUnderFromWithTheirDefaults() {
    Map<String, String> variables = new HashMap<>(Map.of("EMPTY", ""));
    project = new CommandLineProject(project.root(), variables);
    project.orders(1, "1,10", "2,20");
    variables.putAll(Map.of("LAKE", "trial", "INBOX", "inbox", "KEEP", "1", "LEAST", "5"));
    project.write(
        "weir.yml",
        """
        lake: ${env:LAKE}
        memory: ${env:MEMORY:-256MB}
        engine: ${env:EMPTY:-duckdb}
        retention: {keep: '${env:KEEP}'}
        connections: {unused: '${env:NOT_SET}'}
        notify: [{junit: '${env:REPORTS:-out}/weir.xml'}]
        """);
    project.contract(
        "orders",
        "from: {files: '${env:INBOX}/*/orders.csv', delimiter: '${env:MARK:-,}'}\n"
            + "columns: {id: int, amount: int}");
    project.contract("large", "from: {sql: 'select id from orders where amount > ${env:LEAST}'}");
    project.run(0);
    assertThat(project.root().resolve("trial")).isDirectory();
    assertThat(project.read("out/weir.xml")).contains("orders");
    assertThat(project.rows("select id from large order by id")).containsExactly("1", "2");

    variables.put("LEAST", "15");
    project.run(0);
    assertThat(project.rows("select id from large")).containsExactly("2");
    project.weir("clean").exits(0).says("Kept release 2");

    variables.remove("INBOX");
    project.run(2).says("tables/orders.yml:1", "INBOX is not set");
    project.weir("contract", "export", "orders", "--format", "json-schema").exits(0);
    assertThat(project.rows("select id from large")).containsExactly("2");
  }
}
