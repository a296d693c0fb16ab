package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a trial and production share a project, and nothing else. */
class SeveralLakesTest extends CommandLineFixture {
  private String trial() {
    return project.root().resolve("trial").toString();
  }

  private static long orders(CommandLineProject project, String... options) {
    String[] query =
        Stream.concat(
                Stream.of("sql", "select count(*) as n from orders", "--json"), Stream.of(options))
            .toArray(String[]::new);
    return project.weir(query).exits(0).json().findValue("n").asLong();
  }

  @Test
  void trialLeavesProductionAndItsPublishedSiteAlone() throws IOException {
    project.write("weir.yml", "docs: {publish: ../site}");
    project.orders(1, "1,10");
    project.run(0);
    String overview = Files.readString(temp.resolve("site/index.html"));
    project.orders(2, "2,20");
    project.orders(3, "3,-1");

    project
        .weir("run", "--lake", trial())
        .exits(1)
        .says("--lake " + trial() + " skip 3", "has the site of another lake");

    assertThat(orders(project, "--lake", trial())).isEqualTo(2);
    assertThat(orders(project)).isEqualTo(1);
    assertThat(temp.resolve("site/index.html")).hasContent(overview);
    assertThat(Path.of(trial(), ".gitignore")).hasContent("*");
    project.weir("run", "--junit", trial() + "/catalog.db").exits(2).says("inside the lake");
  }

  @Test
  void patternDoesNotTakeAnotherLakesFilesForDeliveries() {
    project.contract("orders", "from: {files: '**/*.csv'}\ncolumns: {id: int, amount: int}");
    project.write("inbox/1.csv", "id,amount\n1,10\n");
    project.weir("run", "--no-docs", "--lake", trial()).exits(0);

    JsonNode run = project.weir("run", "--no-docs", "--json").exits(0).json();

    assertThat(run.get("outcomes").findValuesAsText("path")).containsExactly("inbox/1.csv");
  }

  @Test
  void settingThatIsOnlyAnEmptyVariableIsLeftOut() {
    project.write(
        "weir.yml",
        """
        lake: ${env:LAKE}
        catalog: {url: '${env:CATALOG:-}', user: weir}
        docs: {publish: '${env:SITE:-}'}
        notify:
          - slack: ${env:HOOK:-}
          - prometheus: ${env:METRICS:-}
        """);
    project.orders(1, "1,10");

    assertThat(project.weir("run", "--lake", trial()).exits(0).err()).isEmpty();

    assertThat(Path.of(trial(), "catalog.db")).exists();
    project.run(2).says("LAKE is not set");
    assertThat(orders(new CommandLineProject(project.root(), Map.of("LAKE", "trial"))))
        .isEqualTo(1);
  }

  @Test
  void eachLakeInABucketHasItsOwnLocalFolder() {
    project.write("weir.yml", "lake: s3://acme/shop/");
    Function<String, Path> folder =
        place ->
            Settings.read(
                    project.root(),
                    EngineSettings.DEFAULT,
                    new Environment(Map.of()),
                    Node.of("--lake", place))
                .lake();

    assertThat(folder.apply("s3://acme/shop")).isEqualTo(project.root().resolve("lake"));
    assertThat(folder.apply("s3://acme/trial"))
        .isEqualTo(folder.apply("s3://acme/trial/"))
        .isNotIn(folder.apply("s3://acme/shop"), folder.apply("s3://acme/other"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "~/trial", "/", "gs://acme/shop", "s3://acme/../shop"})
  void placeThatCannotHoldALakeIsRefused(String place) {
    project.weir("run", "--lake", place).exits(2).says("--lake: expected");
  }
}
