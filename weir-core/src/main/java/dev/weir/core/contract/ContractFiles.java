package dev.weir.core.contract;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.input.FileNames;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a project's contracts: the YAML files in {@code tables/} and in its subfolders. */
public final class ContractFiles {
  private static final Pattern YAML = Pattern.compile("(?is)[^.].*\\.ya?ml");

  /** A file without one of these words can be no suite, and need not be parsed. */
  private static final Pattern SUITE_KEY = Pattern.compile("expectation|apiVersion|DataContract");

  private ContractFiles() {}

  /** Returns the contracts, those nearest the top first, without the suites among them. */
  public static List<Path> of(Settings settings) {
    Set<List<Object>> seen = new HashSet<>();
    return yamlFiles(settings).stream()
        // A link to another of the folders leads to the same contracts again.
        .filter(file -> seen.add(List.of(ContractReader.tableOf(file), RealPath.of(file))))
        .filter(file -> !isSuite(file))
        .toList();
  }

  /** Returns what messages call a file of the project, such as {@code tables/marts/sales.yml}. */
  public static String name(Settings settings, Path file) {
    return FileNames.of(settings.root().relativize(file));
  }

  /** Returns the project among whose contracts a file lies, or would lie. */
  public static Optional<Path> projectOf(Path file) {
    List<Path> projects =
        Stream.iterate(
                file.toAbsolutePath().normalize().getParent(), Objects::nonNull, Path::getParent)
            .filter(folder -> folder.endsWith(Settings.TABLES))
            .map(folder -> folder.resolveSibling(""))
            .toList();
    return Lists.find(projects, project -> Files.exists(project.resolve(Settings.FILE)))
        .or(() -> projects.stream().findFirst());
  }

  /**
   * Returns the macros and checks that a contract may use. They are those of the project that it
   * lies in, or else of the one that the command runs in.
   */
  public static Definitions definitionsFor(
      Path file, @Nullable Settings current, Environment environment) {
    return projectOf(file)
        .filter(
            project -> current == null || !RealPath.of(project).equals(RealPath.of(current.root())))
        .flatMap(project -> Definitions.in(project, environment))
        .orElseGet(() -> current == null ? Definitions.builtIn() : current.definitions());
  }

  public static List<Path> yamlFiles(Settings settings) {
    Path top = settings.root().resolve(Settings.TABLES);
    List<Path> found = new ArrayList<>();
    if (!Files.isDirectory(top)) {
      return found;
    }
    try {
      Files.walkFileTree(
          top,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return isHidden(folder) || (folder.equals(settings.lake()) && !folder.equals(top))
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (YAML.matcher(String.valueOf(file.getFileName())).matches()) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
              if (failure instanceof FileSystemLoopException || isHidden(file)) {
                return FileVisitResult.CONTINUE;
              }
              throw WeirException.cannot("list " + name(settings, file), failure);
            }
          });
    } catch (IOException e) {
      throw WeirException.cannot("list " + top, e);
    }
    found.sort(
        Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()));
    return found;
  }

  private static boolean isHidden(Path path) {
    return String.valueOf(path.getFileName()).startsWith(".");
  }

  /** A file with {@code from} is meant as a contract, whatever else it has. */
  private static boolean isSuite(Path file) {
    try {
      String text = ConfigFile.read(file, file.toString());
      if (!SUITE_KEY.matcher(text).find()) {
        return false;
      }
      Node root = YamlParser.parse(text, file.toString());
      return !root.has("from") && SuiteFormat.of(root).isPresent();
    } catch (WeirException reportedWhenItIsRead) {
      return false;
    }
  }
}
