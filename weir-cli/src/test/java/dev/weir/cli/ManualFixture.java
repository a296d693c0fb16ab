package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.cli.ManualPage.Block;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * How a page's code blocks are run, from {@code src/test/resources/manual/PAGE.yml}.
 *
 * @param elsewhere for text in a command, or in a block that is not shell: the file that runs it,
 *     or "not run: " and the reason
 */
record ManualFixture(Map<String, String> elsewhere, List<Scenario> scenarios) {
  static final Path FOLDER = Path.of("src/test/resources/manual");

  /**
   * Steps that start in an empty folder.
   *
   * @param slow whether it needs a server or processes of its own, and so is left to .ci/docs
   * @param replace texts in blocks and what takes their place; see {@link ManualServers#expand}
   */
  record Scenario(
      boolean slow, Map<String, String> replace, Map<String, String> env, List<Step> steps) {
    Scenario {
      replace = Objects.requireNonNullElse(replace, Map.of());
      env = Objects.requireNonNullElse(env, Map.of());
    }
  }

  /**
   * The keys that are given act in this order.
   *
   * @param use the name of a file of steps in {@code shared}
   * @param postgres SQL for databases, which are made if need be
   * @param kafka messages for new topics
   * @param write files or S3 objects; the CSV for a {@code .parquet} is converted
   * @param block text that finds the first block of the page that has it. Shell is run, and so is
   *     the first line of a console block, which must print the rest. Any other block is saved.
   * @param as where to save it; by default where its {@code # path.yml} comments say
   * @param within text to save around it, at $BLOCK; Java's imports go to $IMPORTS
   * @param run further commands
   * @param exits the exit code of each command; by default all are 0
   * @param says texts that the commands must print
   * @param prints finds the block that is all that they print
   * @param posts finds the JSON block that has the keys of what they sent to the webhook
   */
  record Step(
      String use,
      Map<String, List<String>> postgres,
      Map<String, List<String>> kafka,
      Map<String, String> write,
      String block,
      String as,
      String within,
      List<String> run,
      List<Integer> exits,
      List<String> says,
      String prints,
      String posts) {
    Stream<String> claims() {
      return Stream.of(block, prints, posts).filter(Objects::nonNull);
    }
  }

  ManualFixture {
    elsewhere = Objects.requireNonNullElse(elsewhere, Map.of());
    scenarios = Objects.requireNonNullElse(scenarios, List.of());
  }

  static ManualFixture of(ManualPage page) {
    String name = page.name() + ".yml";
    return Files.exists(FOLDER.resolve(name))
        ? read(name, ManualFixture.class)
        : new ManualFixture(null, null);
  }

  static List<Step> shared(String name) {
    return List.of(read("shared/" + name + ".yml", Step[].class));
  }

  private static <T> T read(String name, Class<T> type) {
    Object yaml =
        new Load(LoadSettings.builder().setLabel(name).build())
            .loadFromString(new CommandLineProject(FOLDER).read(name));
    return new ObjectMapper()
        .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        .convertValue(yaml, type);
  }

  static Block find(ManualPage page, String text) {
    List<Block> found = page.blocks().stream().filter(one -> one.text().contains(text)).toList();
    assertThat(found).as("blocks of %s with '%s'", page, text).isNotEmpty();
    return found.get(0);
  }

  boolean runsElsewhere(String text) {
    return elsewhere.keySet().stream().anyMatch(text::contains);
  }

  List<Block> unclaimed(ManualPage page) {
    List<Block> claimed =
        scenarios.stream()
            .flatMap(scenario -> scenario.steps().stream())
            .flatMap(Step::claims)
            .map(text -> find(page, text))
            .toList();
    return page.blocks().stream()
        .filter(block -> !claimed.contains(block))
        .filter(
            block ->
                !(block.isShell() ? block.commands() : List.of(block.text()))
                    .stream().allMatch(this::runsElsewhere))
        .toList();
  }
}
