package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.cli.ManualFixture.Scenario;
import dev.weir.cli.ManualPage.Block;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the README and the docs to the product. {@link ManualFixture} says how to add a block. */
class ManualTest {
  static final List<ManualPage> PAGES = ManualPage.all().toList();

  private static final Pattern CALL =
      Pattern.compile("(?:^|[|&] |\\./|[A-Z_]=\\S+ )weir ((?:'[^']*'|\"[^\"]*\"|[^#|&>])*)");
  private static final Pattern WORD =
      Pattern.compile("<\\(.*?\\)|'[^']*'|\"[^\"]*\"|[^\\s\\[\\]]+");

  @ParameterizedTest
  @FieldSource("PAGES")
  void everyBlockIsClaimed(ManualPage page) {
    ManualFixture fixture = ManualFixture.of(page);
    assertThat(fixture.unclaimed(page))
        .as("blocks of %s that %s/%s.yml does not run", page, ManualFixture.FOLDER, page.name())
        .isEmpty();
    fixture
        .elsewhere()
        .forEach(
            (text, where) -> {
              assertThat(page.blocks()).map(Block::text).anyMatch(one -> one.contains(text), text);
              if (!where.startsWith("not run: ")) {
                assertThat(ManualPage.ROOT.resolve(where)).exists();
              }
            });
  }

  @TestFactory
  Stream<DynamicTest> examplesRun(@TempDir Path temp) throws IOException {
    ManualShell shell = new ManualShell(temp);
    ManualServers servers = new ManualServers();
    List<DynamicTest> tests = new ArrayList<>();
    for (ManualPage page : PAGES) {
      ManualFixture fixture = ManualFixture.of(page);
      for (Scenario scenario : fixture.scenarios()) {
        // Slow scenarios need the launcher, which .ci/docs gives.
        if ((!scenario.slow() || ManualShell.LAUNCHER != null)
            && page.name().matches(System.getProperty("weir.pages", ".*"))) {
          tests.add(
              dynamicTest(
                  page + " " + (fixture.scenarios().indexOf(scenario) + 1),
                  () -> new ManualScenarioRunner(page, fixture, shell, servers).play(scenario)));
        }
      }
    }
    return tests.stream().onClose(shell::close).onClose(servers::close);
  }

  @ParameterizedTest
  @FieldSource("PAGES")
  void linksResolve(ManualPage page) {
    for (String link : page.relativeLinks()) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
      assertThat(ManualPage.ROOT.resolve(target)).as("%s: %s", page, link).exists();
      if (parts.length > 1) {
        assertThat(
                PAGES.stream()
                    .filter(other -> other.path().equals(target.normalize()))
                    .flatMap(other -> other.html().select("[id]").eachAttr("id").stream()))
            .as("%s: %s", page, link)
            .contains(parts[1]);
      }
    }
  }

  @Test
  void readmeLinksEveryPage() {
    assertThat(PAGES.get(0).relativeLinks())
        .containsAll(PAGES.stream().skip(1).map(ManualPage::toString).toList());
  }

  @ParameterizedTest
  @FieldSource("PAGES")
  void inlineCommandsAndOptionsExist(ManualPage page) {
    List<String> options = commands(weir()).flatMap(ManualTest::optionNames).toList();
    for (String code : page.inlineCode()) {
      calls(code).forEach(words -> requireSynopsis(page + ": " + code, words));
      if (code.matches("--[a-z].*")) {
        assertThat(options).as("%s: %s", page, code).contains(code.split("[ =]", 2)[0]);
      }
    }
  }

  /** A synopsis may leave out what is required, and an option's value at its end. */
  private static void requireSynopsis(String where, List<String> words) {
    CommandSpec command = weir().getCommandSpec();
    int operands = 0;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.matches("-.+")) {
        assertThat(optionNames(command)).as(where).contains(word);
        i += command.findOption(word).arity().min();
      } else if (command.subcommands().isEmpty()) {
        operands++;
      } else if (!word.matches("[A-Z.]+")) {
        assertThat(command.subcommands()).as(where).containsKey(word);
        command = command.subcommands().get(word).getCommandSpec();
      }
    }
    assertThat((long) operands)
        .as(where)
        .isLessThanOrEqualTo(
            command.positionalParameters().stream().mapToLong(one -> one.arity().max()).sum());
  }

  @Test
  void everyCommandAndOptionIsDocumented() {
    List<String> code = PAGES.stream().flatMap(page -> page.inlineCode().stream()).toList();
    List<String> words = code.stream().flatMap(one -> words(one).stream()).toList();
    assertSoftly(
        softly ->
            commands(weir())
                .forEach(
                    command -> {
                      String name = command.qualifiedName();
                      softly
                          .assertThat(code.stream().anyMatch(one -> one.startsWith(name)))
                          .as(name)
                          .isTrue();
                      softly
                          .assertThat(
                              optionNames(command).filter(option -> !words.contains(option)))
                          .as(name)
                          .isEmpty();
                    }));
  }

  @Test
  void examplesInHelpParse() {
    for (CommandSpec command : commands(weir()).toList()) {
      List<List<String>> examples =
          Stream.of(command.usageMessage().footer())
              .filter(line -> line.startsWith("  "))
              .flatMap(line -> calls(line.strip()))
              .toList();
      if (command.subcommands().isEmpty()) {
        assertThat(examples).as("examples of %s", command.qualifiedName()).isNotEmpty();
      }
      for (List<String> words : examples) {
        String[] args = words.toArray(String[]::new);
        assertThat(weir(args).parseArgs(args).errors()).as("%s", words).isEmpty();
      }
    }
  }

  private static CommandLine weir(String... args) {
    return CommandLines.parser(new WeirCommand(Terminal.system()), args);
  }

  private static Stream<CommandSpec> commands(CommandLine line) {
    return Stream.concat(
        Stream.of(line.getCommandSpec()),
        line.getSubcommands().values().stream().flatMap(ManualTest::commands));
  }

  private static Stream<String> optionNames(CommandSpec command) {
    return command.options().stream()
        .filter(option -> !option.hidden())
        .flatMap(option -> Stream.of(option.names()).flatMap(name -> forms(option, name)));
  }

  /** Returns an option's name, with its opposite if it has one, such as {@code --no-header}. */
  private static Stream<String> forms(OptionSpec option, String name) {
    return option.negatable() ? Stream.of(name, name.replace("--", "--no-")) : Stream.of(name);
  }

  /** The arguments of each call of {@code weir} in a line. */
  private static Stream<List<String>> calls(String line) {
    return CALL.matcher(line).results().map(call -> words(call.group(1)));
  }

  private static List<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }
}
