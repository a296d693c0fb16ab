package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options and the output of {@code weir contract}. */
class ContractCommandTest {
  @TempDir Path root;
  private CommandLineProject project;

  @BeforeEach
  void start() {
    project = new CommandLineProject(root);
  }

  private CommandLineProject.Result compat(String old, String next, String... options) {
    List<String> args = new ArrayList<>(List.of("contract", "compat"));
    args.add(project.write("old.yml", old).toString());
    args.add(project.write("new.yml", next).toString());
    args.addAll(List.of(options));
    return CommandLineProject.command(args.toArray(String[]::new));
  }

  @Test
  void compatPrintsItsVerdictAsJson() {
    JsonNode result = compat("columns: {v: int}", "columns: {v: double}", "--json").exits(0).json();
    assertThat(result.get("compatibility").asText()).isEqualTo("backward");
    assertThat(result.get("needs_replay").asBoolean()).isTrue();
  }

  @Test
  void aStreamMayGainAColumnThatCanBeNull() {
    String old = "from: {kafka: {servers: 'localhost:9092', topic: t}}\ncolumns:\n  a: int\n";
    String nullable = old + "  b: {type: text, checks: [in: [x]]}\n";

    compat(old, nullable).exits(0).says("messages without it give null", "but not forward");
    compat(old, old + "  b: {type: text, checks: [not_null]}\n")
        .exits(1)
        .says("data without b fails it");
    compat(nullable, old, "--require", "forward").exits(0);
  }

  @Test
  void aChangedProductPassesOnlyIfNothingIsRequired() {
    String query = "from: {sql: select cents / 100 as usd from orders}";
    compat(query, query.replace("100", "1000")).exits(1).says("/ 1000", "weir plan", "1 change");
    compat(query, query.replace("100", "1000"), "--require", "none").exits(0);
    String hub = "from: {vault: {hub: h, of: orders, key: [id]}}";
    compat(hub, "from: {vault: {key: id, of: orders, hub: h}}").exits(0).says("0 changes");
    compat(hub, hub.replace("[id]", "code")).exits(1).says("vault: key: (id) -> code");
    compat("from: {entities: {of: a}}", "from: {entities: {of: b}}")
        .exits(1)
        .says("entities: of: a -> b");
  }

  @Test
  void wrongArgumentsAreNoVerdict() {
    compat("columns: {a: int}", "columns: {a: itn}").exits(2).says("new.yml:1");
    compat("columns: {a: int}", "columns: {a: int}", "--require", "both").exits(2);
    CommandLineProject.command("contract").exits(2).says("compat", "export");
    CommandLineProject.command("contract", "compt").exits(2).says("Unknown command", "compat");
    project.contract("orders", "from: {files: o.csv}\ncolumns: {a: bigint}");
    project.weir("contract", "compat", root.resolve("old.yml").toString(), "orders").exits(0);
    project.weir("contract", "compat", "order", "orders").exits(2).says("no file or table 'order'");
  }

  @Test
  void aContractMayComeThroughAPipe() throws Exception {
    Path next = project.write("new.yml", "columns: {v: int}");
    Path pipe = next.resolveSibling("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer =
        new ProcessBuilder("sh", "-c", "echo 'columns: {v: bigint}' > \"$0\"", pipe.toString())
            .start();
    try {
      CommandLineProject.command("contract", "compat", pipe.toString(), next.toString())
          .exits(1)
          .says("bigint");
    } finally {
      writer.destroy();
    }
    CommandLineProject.command("contract", "compat", next.toString(), "/dev/null")
        .exits(2)
        .says("nothing came");
  }

  @Test
  void exportPrintsTheContractAndWarnsOfWhatItLeavesOut() {
    project.contract(
        "orders", "from: {files: o.csv}\ncolumns: {id: {type: int, checks: [unique]}}");
    CommandLineProject.Result result =
        project.weir("contract", "export", "orders", "--format", "json-schema").exits(0);
    assertThat(result.json().get("title").asText()).isEqualTo("orders");
    assertThat(result.err()).contains("left out id_unique");
  }

  @Test
  void exportRefusesWhatItCannotDo() {
    project.contract("orders", CommandLineProject.ORDERS);
    String contract = root.resolve("tables/orders.yml").toString();
    project
        .weir("contract", "export", "orders", "--format", "odcs", "--out", contract)
        .exits(2)
        .says("will not write there");
    project
        .weir("contract", "export", "orders", "--format", "jsonschema")
        .exits(2)
        .says("json-schema");
    project.contract("orders", "from: {files: o.csv}");
    project
        .weir("contract", "export", contract, "--format", "avro")
        .exits(2)
        .says("declares no columns");
  }
}
