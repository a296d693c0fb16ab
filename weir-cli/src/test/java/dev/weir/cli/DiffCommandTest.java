package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options and the output of {@code weir diff}. */
class DiffCommandTest {
  @TempDir Path folder;
  private CommandLineProject project;

  @BeforeEach
  void start() {
    project = new CommandLineProject(folder);
  }

  private String file(String name, String text) {
    return project.write(name, text).toString();
  }

  private static CommandLineProject.Result diff(String... args) {
    return CommandLineProject.command(
        Stream.concat(Stream.of("diff"), Stream.of(args)).toArray(String[]::new));
  }

  @Test
  void oneBadValueChangesOneRow() {
    String first =
        file("a.csv", "id;day;amount\n1;31.01.2026;1.50\n2;01.02.2026;2\n3;02.02.2026;3\n");
    String second =
        file("b.csv", "amount,id,day\n1.5,1,31.01.2026\nn/a,2,01.02.2026\n3.0,3,soon\n");

    diff(first, second, "--key", "id")
        .exits(1)
        .says("1 the same", "id=2: amount 2.00 -> \"n/a\"", "id=3: day \"02.02.2026\" -> \"soon\"");
    assertThat(diff(first, second, "--json").exits(1).json().get("removed").asInt()).isEqualTo(2);
    assertThat(diff(first, second, "--sensitive", "day").exits(1).out())
        .contains("day=(hidden)")
        .doesNotContain("soon");
  }

  @Test
  void releasesAreComparedWithoutTheirSensitiveValues() {
    project.contract(
        "orders",
        "from: {files: 'inbox/*/orders.csv'}\n"
            + "columns: {id: int, email: {type: text, sensitive: true}}");
    project.deliver(1, "orders", "id,email", "1,ann@example.com");
    project.run(0);
    project.deliver(2, "orders", "id,email", "2,bob@example.com");
    project.run(0);

    project.weir("diff", "orders@2", "orders").exits(0);
    project.weir("diff", "orders@1", folder + "/inbox/1/orders.csv").exits(0);
    assertThat(project.weir("diff", "orders@1", "orders@2", "--json").exits(1).out())
        .contains("(hidden)")
        .doesNotContain("bob");
    assertThat(
            project
                .weir(
                    "diff",
                    file("x.csv", "id,E-Mail\n1,eve@example.com\n"),
                    "orders",
                    "--key",
                    "email")
                .exits(1)
                .out())
        .doesNotContain("example.com");
    assertThat(
            project.weir("diff", folder + "/inbox/1/orders.csv", folder + "/x.csv").exits(1).out())
        .doesNotContain("example.com");
    project.weir("diff", "orders@3", "orders").exits(2).says("no release 3");
    project.weir("diff", "order@1", "orders").exits(2).says("Did you mean 'orders'?");
  }

  @Test
  void mistakesAreNeitherSameNorDifferent() {
    String good = file("a.csv", "id,v\n1,2\n");
    diff(good, good, "--rtol", "-1").exits(2).says("rtol");
    diff(good, good, "--key", "id", "--ordered").exits(2);
    diff(good, folder + "/none.csv").exits(2).says("There is no file");
    diff(good, file("b.parquet", "not Parquet")).exits(3);
  }
}
