package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.cli.CommandLineProject.Result;
import dev.weir.cli.ManualFixture.Scenario;
import dev.weir.cli.ManualFixture.Step;
import dev.weir.cli.ManualPage.Block;
import dev.weir.core.sql.Sql;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Plays one scenario of a page's {@link ManualFixture}. */
final class ManualScenarioRunner {
  /** A host that is not loopback, in a URL other than a bucket's or before a port. */
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "(?<!s3)://(?!([^@/\\s]*@)?127\\.0\\.0\\.1[:/])|[a-z]:[0-9]{3,5}\\b|(?<!@)\\bexample\\.(com|org)");

  private final ManualPage page;
  private final ManualFixture fixture;
  private final ManualShell shell;
  private final ManualServers servers;
  private final CommandLineProject project;
  private final Map<String, String> replacements = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();

  ManualScenarioRunner(
      ManualPage page, ManualFixture fixture, ManualShell shell, ManualServers servers) {
    this.page = page;
    this.fixture = fixture;
    this.shell = shell;
    this.servers = servers;
    this.project = new CommandLineProject(shell.folder);
  }

  void play(Scenario scenario) throws IOException {
    shell.run("find . -mindepth 1 -delete", Map.of()).exits(0);
    scenario.replace().forEach((text, value) -> replacements.put(text, servers.expand(value)));
    scenario.env().forEach((name, value) -> environment.put(name, servers.expand(value)));
    for (Step step : scenario.steps()) {
      take(step);
    }
  }

  private void take(Step step) throws IOException {
    if (step.use() != null) {
      for (Step shared : ManualFixture.shared(step.use())) {
        take(shared);
      }
    }
    orNone(step.postgres()).forEach(servers::execute);
    orNone(step.kafka()).forEach(servers::send);
    orNone(step.write()).forEach((name, text) -> write(local(name), local(text)));
    List<String> commands = new ArrayList<>();
    String prints = step.prints() == null ? null : ManualFixture.find(page, step.prints()).text();
    if (step.block() != null) {
      Block block = ManualFixture.find(page, step.block());
      if (block.language().equals("console")) {
        String[] commandAndOutput = block.text().substring("$ ".length()).split("\n", 2);
        commands.add(commandAndOutput[0]);
        prints = commandAndOutput[1];
      } else if (block.isShell() && step.as() == null) {
        block.commands().stream().filter(one -> !fixture.runsElsewhere(one)).forEach(commands::add);
      } else {
        save(block.text(), step);
      }
    }
    String output = run(Sql.concat(commands, orNone(step.run())), step.exits());
    orNone(step.says()).forEach(text -> assertThat(output).contains(text));
    if (prints != null) {
      assertThat(output).isEqualTo(prints);
    }
    if (step.posts() != null) {
      JsonNode shown = new ObjectMapper().readTree(ManualFixture.find(page, step.posts()).text());
      assertThat(servers.webhook.taken).map(ManualScenarioRunner::keys).contains(keys(shown));
    }
  }

  private String run(List<String> commands, List<Integer> exits) throws IOException {
    if (exits != null) {
      assertThat(commands).as("one for each of %s", exits).hasSameSizeAs(exits);
    }
    StringBuilder output = new StringBuilder();
    for (int i = 0; i < commands.size(); i++) {
      Result result = shell.run(local(commands.get(i)), environment);
      String printed = result.out() + result.err();
      assertThat(result.exit())
          .as("%s: exit code of %s%n%s", page, commands.get(i), printed)
          .isEqualTo(exits == null ? 0 : exits.get(i));
      // An alert or a page that cannot be sent or written only warns.
      if (!commands.get(i).contains(" --follow")) {
        assertThat(printed)
            .as("%s: %s", page, commands.get(i))
            .doesNotContainPattern("(?m)^weir: ");
      }
      output.append(printed);
    }
    return output.toString();
  }

  private void save(String text, Step step) {
    for (String part :
        step.as() != null ? new String[] {text} : text.split("(?m)^(?=# \\S+yml$)")) {
      Map<Boolean, String> imports =
          part.lines()
              .collect(
                  Collectors.partitioningBy(
                      line -> line.matches("import .*;"), Collectors.joining("\n")));
      write(
          step.as() != null ? step.as() : part.substring("# ".length(), part.indexOf('\n')),
          local(
              Objects.requireNonNullElse(step.within(), "$BLOCK\n")
                  .replace("$IMPORTS", imports.get(true))
                  .replace("$BLOCK", imports.get(false))));
    }
  }

  private void write(String name, String text) {
    byte[] bytes = name.endsWith(".parquet") ? parquet(text) : text.getBytes(UTF_8);
    if (name.startsWith("s3://")) {
      S3Server.write(name, bytes);
    } else {
      project.write(name, bytes);
    }
  }

  private byte[] parquet(String csv) {
    Path file = project.write("../converted", csv);
    CommandLineProject.execute(
        "jdbc:duckdb:",
        "copy (from read_csv('%s', auto_type_candidates = ['bigint', 'decimal(12,2)'])) to '%1$s.parquet'"
            .formatted(file));
    try {
      return Files.readAllBytes(Path.of(file + ".parquet"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts the test's own servers in place of the manual's, and lets nothing else be called. */
  private String local(String text) {
    String local = servers.expand(text);
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      local = local.replace(replacement.getKey(), replacement.getValue());
    }
    assertThat(local)
        .as("%s names a host that 'replace' lacks", page)
        .doesNotContainPattern(OUTSIDE);
    return local;
  }

  private static Set<String> keys(JsonNode json) {
    Set<String> keys = new TreeSet<>();
    json.forEachEntry(
        (key, value) -> {
          keys.add(key);
          (value.isArray() ? value.valueStream().toList() : List.of(value))
              .forEach(inner -> keys(inner).forEach(path -> keys.add(key + "." + path)));
        });
    return keys;
  }

  private static <T> List<T> orNone(List<T> list) {
    return Objects.requireNonNullElse(list, List.of());
  }

  private static <T> Map<String, T> orNone(Map<String, T> map) {
    return Objects.requireNonNullElse(map, Map.of());
  }
}
