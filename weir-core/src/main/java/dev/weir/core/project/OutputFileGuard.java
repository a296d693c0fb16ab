package dev.weir.core.project;

import dev.weir.core.WeirException;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.RealPath;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.input.FileNames;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.LakeFolders;
import dev.weir.core.origin.SqlFileOrigin;
import dev.weir.core.settings.LakePlace;
import dev.weir.core.settings.Settings;
import dev.weir.core.settings.VariableExpansion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a command from overwriting what it needs. Before the command starts, {@link #verify}
 * refuses an output file that is also an input, another output, or part of a project: its settings,
 * contracts, queries, suites, deliveries or lake.
 */
public final class OutputFileGuard {
  private final Environment environment;
  private final List<Output> outputs = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final Set<Path> projects = new LinkedHashSet<>();

  private record Output(String label, Path file, boolean isContract) {}

  /** {@code what} completes "it is ...". The test is given a real path. */
  private record Input(String what, Predicate<Path> includes) {}

  /** The project that an output lies in is protected too, even if it is not this one. */
  public OutputFileGuard(@Nullable Path project, Environment environment) {
    this.environment = environment;
    if (project != null) {
      projects.add(RealPath.of(project));
    }
  }

  /** Adds the file of an option, if that is given. */
  public OutputFileGuard option(String name, @Nullable Path file) {
    return file == null ? this : add(new Output(name + " " + file, file, false));
  }

  /** Adds the file of an option that is meant to write a contract. */
  public OutputFileGuard contractOption(String name, @Nullable Path file) {
    return file == null ? this : add(new Output(name + " " + file, file, true));
  }

  /** Adds a file that a setting names. */
  public OutputFileGuard setting(Node setting, Path file) {
    return add(new Output(setting.location() + ": " + setting, file, false));
  }

  private OutputFileGuard add(Output output) {
    // Writing to a terminal, a pipe or /dev/null destroys nothing.
    if (!Files.exists(output.file()) || Files.isRegularFile(output.file())) {
      outputs.add(output);
    }
    return this;
  }

  /** Adds a file that the command reads, if it is given. */
  public OutputFileGuard reading(String what, @Nullable Path file) {
    if (file != null) {
      inputs.add(new Input(what, output -> isSame(output, file)));
    }
    return this;
  }

  /** Adds a contract that the command reads, with the query and the suite that it names. */
  public OutputFileGuard readingContract(Path contract) {
    reading("the contract or suite that this command reads", contract);
    inputs.add(
        new Input(
            "the query of " + contract, output -> isQueryOf(contract, parse(contract), output)));
    inputs.add(
        new Input(
            "the suite of " + contract, output -> isSuiteOf(contract, parse(contract), output)));
    return this;
  }

  /** Adds the data of a command line: a file, a folder, a glob, or {@code -}. */
  public OutputFileGuard readingData(String data) {
    return data.equals("-")
        ? reading("the standard input", Path.of("/dev/stdin"))
        : add(
            new Input("data that this command reads", output -> finds(data, Path.of(""), output)));
  }

  private OutputFileGuard add(Input input) {
    inputs.add(input);
    return this;
  }

  public void verify() {
    for (int i = 0; i < outputs.size(); i++) {
      Output output = outputs.get(i);
      Path real = RealPath.of(output.file());
      Stream<String> read =
          inputs.stream().filter(input -> input.includes().test(real)).map(Input::what);
      Stream<String> written =
          outputs.subList(0, i).stream()
              .filter(other -> isSame(real, other.file()))
              .map(other -> "also written by " + other.label());
      Stream<String> kept = projectsOf(output).flatMap(each -> roleIn(each, output, real).stream());
      Optional<String> role =
          Stream.concat(read, written).findFirst().or(kept::findFirst).or(() -> lakeAround(real));
      if (role.isPresent()) {
        String refusal = ", so Weir will not write there. Name another file.";
        throw WeirException.invalid(output.label() + " is " + role.get() + refusal);
      }
    }
  }

  private static Optional<String> lakeAround(Path real) {
    return Stream.iterate(real.getParent(), Objects::nonNull, Path::getParent)
        .filter(LakeFolders::isLake)
        .findFirst()
        .map(lake -> "inside the lake " + lake);
  }

  private Stream<Path> projectsOf(Output output) {
    Stream<Path> around =
        Stream.of(output.file().toAbsolutePath().normalize(), RealPath.of(output.file()))
            .flatMap(file -> Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent))
            .filter(folder -> Files.exists(folder.resolve(Settings.FILE)));
    return Stream.concat(projects.stream(), around)
        .filter(Settings::isProject)
        .map(RealPath::of)
        .distinct();
  }

  /** Says what a file is to a project. A report on a broken project must not harm it either. */
  private Optional<String> roleIn(Path project, Output output, Path real) {
    if (isSame(real, project.resolve(Settings.FILE))) {
      return Optional.of("the project's " + Settings.FILE);
    }
    Settings settings = settingsOf(project);
    if (real.startsWith(RealPath.of(settings.lake()))) {
      return Optional.of("inside the lake");
    }
    for (Path file : ContractFiles.yamlFiles(settings)) {
      String name = ContractFiles.name(settings, file);
      Optional<Node> contract = parse(file);
      if (!output.isContract()
          && isSame(real, file)
          && contract.map(root -> !root.has("apiVersion")).orElse(true)) {
        return Optional.of("the project's " + name);
      }
      if (isQueryOf(file, contract, real)) {
        return Optional.of("the query of " + name);
      }
      if (isSuiteOf(file, contract, real)) {
        return Optional.of("the suite of " + name);
      }
      Optional<Node> from = contract.flatMap(root -> root.get("from"));
      Optional<String> files = from.flatMap(keys -> text(keys, "files"));
      Optional<String> manifest =
          files.isEmpty() ? files : from.flatMap(keys -> text(keys, "manifest"));
      Optional<String> manifests =
          manifest.map(
              each -> files.get().replaceFirst("[^/]*$", "") + each.replace("{file}", "*"));
      if (Stream.concat(files.stream(), manifests.stream())
          .anyMatch(pattern -> finds(pattern, project, real))) {
        return Optional.of("among the deliveries of " + name);
      }
    }
    return Optional.empty();
  }

  private Settings settingsOf(Path project) {
    try {
      return Settings.read(project, EngineSettings.DEFAULT, environment);
    } catch (WeirException reportedByTheCommand) {
      Node file =
          parse(project.resolve(Settings.FILE))
              .map(root -> VariableExpansion.inSettings(root, environment))
              .orElse(YamlParser.parse("", Settings.FILE));
      Path lake =
          project.resolve(
              text(file, "lake")
                  .flatMap(FileNames::path)
                  .filter(named -> !project.startsWith(project.resolve(named).normalize()))
                  .orElse(Path.of("lake")));
      return new Settings(
          project, new LakePlace(lake, null, false), EngineSettings.DEFAULT, file, environment);
    }
  }

  /** Parses a file, unless it is no YAML or is a pipe, which can be read only once. */
  private Optional<Node> parse(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      Node root = SuiteReader.parse(ConfigFile.read(file, file.toString()), file.toString());
      return Optional.of(VariableExpansion.inSuite(root, environment));
    } catch (WeirException reportedByTheCommand) {
      return Optional.empty();
    }
  }

  private static Optional<String> text(Node map, String key) {
    try {
      return map.get(key).map(Node::text);
    } catch (WeirException reportedByTheCommand) {
      return Optional.empty();
    }
  }

  private static boolean isQueryOf(Path file, Optional<Node> contract, Path output) {
    try {
      return contract
          .flatMap(root -> SqlFileOrigin.fileOf(root, file))
          .filter(query -> isSame(output, query))
          .isPresent();
    } catch (WeirException reportedByTheCommand) {
      return false;
    }
  }

  private static boolean isSuiteOf(Path file, Optional<Node> contract, Path output) {
    return contract
        .flatMap(root -> text(root, "suite"))
        .flatMap(FileNames::path)
        .filter(
            suite ->
                SuiteReader.folders(file).stream()
                    .anyMatch(folder -> isSame(output, folder.resolve(suite))))
        .isPresent();
  }

  /** Tells whether a pattern finds the file, or would once it is written. */
  private static boolean finds(String pattern, Path root, Path output) {
    if (pattern.contains("://")) {
      return false;
    }
    try {
      FilePattern files = new FilePattern(pattern);
      // A link among the files may lead anywhere, so only a listing can rule the file out.
      return files.wouldFind(root, output, RealPath::of)
          || (Files.exists(output)
              && files.list(root, null).stream().anyMatch(found -> isSame(output, found.path())));
    } catch (WeirException | java.nio.file.InvalidPathException reportedByTheCommand) {
      return false;
    }
  }

  private static boolean isSame(Path real, Path other) {
    try {
      return Files.isSameFile(real, other);
    } catch (IOException oneIsNotThere) {
      return real.equals(RealPath.of(other));
    }
  }
}
