package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pastes each command that a block offers, for a project and a lake whose names need quotes. */
class PastedAdviceTest {
  private static final String BARE =
      "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: int}\n";

  @TempDir Path folder;
  private CommandLineProject project;
  private int projects;

  private int weir(String... args) {
    return inTrial(args).exit();
  }

  private CommandLineProject.Result inTrial(String... args) {
    return project.weir(
        Sql.concat(
                List.of(args), List.of("--lake", folder.resolve("trial $" + projects).toString()))
            .toArray(String[]::new));
  }

  private void block(String kind) {
    project = new CommandLineProject(folder.resolve("the shop's " + ++projects));
    project.contract("orders", BARE + "key: id\nchecks: [{name: no debts, holds: amount > 0}]\n");
    project.orders(1, "1,10");
    assertThat(weir("run", "--no-docs")).isZero();
    switch (kind) {
      case "check" -> project.orders(2, "2,-1");
      case "records" -> project.orders(2, "2,x");
      case "key" -> project.orders(2, "1,5");
      case "columns" -> project.deliver(2, "orders", "id,total", "2,1");
      case "unreadable" ->
          project.write("inbox/2/orders.csv", new byte[] {0x1f, (byte) 0x8b, 8, 0, 0});
      case "redelivery" -> project.orders(1, "7,11", "8,1");
      case "retyped" -> {
        project.contract("orders", BARE.replace("amount: int", "amount: text"));
        project.orders(2, "2,1");
      }
      case "manifest" -> {
        project.contract("orders", BARE.replace("'}", "', manifest: m.json}"));
        project.orders(2, "2,1");
        project.write("inbox/2/m.json", "{\"files\": [{\"name\": \"orders.csv\", \"rows\": 7}]}");
      }
      case "order" -> {
        project.contract("orders", BARE + "load: replace\n");
        project.write("inbox/03-04-2026/orders.csv", "id,amount\n2,1\n");
        project.write("inbox/04-03-2026/orders.csv", "id,amount\n3,1\n");
      }
      case "max_wait" -> {
        project.contract("orders", BARE.replace("'}", "', manifest: m.json}") + "max_wait: 1ms\n");
        project.orders(2, "2,1");
        var unused = weir("run", "--no-docs");
      }
      case "undone" -> {
        project.orders(2, "2,1");
        assertThat(weir("run", "--no-docs") + weir("rollback", "1")).isZero();
      }
      case "product" ->
          project.contract("copy", "from: {sql: select * from orders}\nchecks: [holds: id > 1]\n");
      default -> throw new AssertionError(kind);
    }
  }

  private List<String> offered() {
    for (JsonNode outcome : inTrial("run", "--no-docs", "--json").json().get("outcomes")) {
      if (outcome.has("advice")) {
        return outcome.findValuesAsText("line").stream()
            .filter(line -> line.startsWith("weir"))
            .toList();
      }
    }
    throw new AssertionError("Nothing is blocked.");
  }

  /** Lets a shell split a command line into its arguments. */
  private static String[] split(String line) throws IOException {
    Process shell =
        new ProcessBuilder("sh", "-c", "weir() { printf '%s\\n' \"$@\"; }; " + line).start();
    return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toArray(String[]::new);
  }

  @Test
  void runAndStatusOfferTheSameLines() {
    block("check");
    List<String> lines = Lists.map(offered(), line -> ": " + line + "\n");
    assertThat(lines)
        .hasSize(4)
        .allMatch(line -> line.contains(" -C '") && line.contains(" --lake '"));
    assertThat(inTrial("run", "--no-docs").out()).contains(lines);
    assertThat(inTrial("status").out()).contains(lines);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "check, rows plan accept skip",
    "records, rows plan accept skip",
    "key, rows plan skip",
    "columns, plan skip",
    "unreadable, plan skip",
    "redelivery, plan skip",
    "retyped, replay plan",
    "manifest, skip",
    "order, skip",
    "max_wait, skip",
    "undone, replay skip",
    "product, rows plan"
  })
  void eachOfferedCommandWorks(String kind, String expected) throws IOException {
    List<String> commands = List.of(expected.split(" "));
    for (int i = 0; i < commands.size(); i++) {
      if (i == 0 || !List.of("rows", "plan").contains(commands.get(i - 1))) {
        block(kind);
      }
      List<String> lines = offered();
      assertThat(lines).hasSameSizeAs(commands);
      if (!commands.contains("accept")) {
        assertThat(weir("accept", "2", "--reason", "test")).isEqualTo(2);
      }
      String[] arguments = split(lines.get(i));
      assertThat(arguments[4]).isEqualTo(commands.get(i));
      CommandLineProject.Result result = CommandLineProject.command(arguments);
      if (commands.get(i).equals("plan")) {
        result.says("orders");
        assertThat(result.err()).isEmpty();
      } else {
        result.exits(0);
      }
      if (!List.of("rows", "plan").contains(commands.get(i))) {
        inTrial("run", "--no-docs").exits(0);
      }
    }
    assertThat(project.root().resolve("lake")).doesNotExist();
  }
}
