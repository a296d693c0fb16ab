package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the project's sources and compiled classes for {@link ArchitectureTest}. */
final class Codebase {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern MODULE = Pattern.compile("<module>(.*)</module>");
  private static final Pattern CLASS_NAME =
      Pattern.compile("dev\\.weir(\\.[a-z0-9]+)+\\.[A-Z]\\w*");

  /** The folder of each top-level main class's module, by the class's name. */
  final Map<String, String> modules = new TreeMap<>();

  /** The classes that a script, a service file, or a source in another package names in full. */
  final Set<String> namedElsewhere = new HashSet<>();

  /** The product's classes. Generated ones and those under {@code testing} are left out. */
  final JavaClasses classes;

  Codebase() {
    for (MatchResult module : MODULE.matcher(read(ROOT.resolve("pom.xml"))).results().toList()) {
      readModule(module.group(1));
    }
    // Spark's module is built before this one, but stays off its class path.
    Set<Location> locations = new HashSet<>(Locations.ofPackage("dev.weir"));
    if (Locations.ofPackage("dev.weir.spark").isEmpty()) {
      locations.add(Location.of(ROOT.resolve("engines/spark/target/classes")));
    }
    // Following references into the libraries would take many times as long.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .withImportOption(
                file -> isProduct(firstClassName(file.asURI().toString().replace('/', '.'))))
            .importLocations(locations);
    assertThat(modules.keySet().stream().filter(name -> isProduct(name) && !classes.contain(name)))
        .as("classes that are not compiled; build weir-cli with --also-make")
        .isEmpty();
  }

  private void readModule(String module) {
    Path main = ROOT.resolve(module).resolve("src/main/java");
    for (Path file : filesIn(ROOT.resolve(module).resolve("src"))) {
      String path = file.toString().replace('\\', '/');
      if (path.matches(".*(\\.java|\\.jte|/META-INF/services/.*|/src/main/dist/.*)")) {
        String own =
            path.endsWith(".java")
                ? path.replaceFirst(".*/java/(?=dev/)", "").replace(".java", "").replace('/', '.')
                : ".";
        CLASS_NAME
            .matcher(read(file))
            .results()
            .map(MatchResult::group)
            .filter(name -> !packageOf(name).equals(packageOf(own)))
            .forEach(namedElsewhere::add);
        if (file.startsWith(main) && !own.endsWith("-info")) {
          modules.put(own, module);
        }
      }
    }
  }

  private boolean isProduct(String name) {
    return !modules.getOrDefault(name, "testing/").startsWith("testing/");
  }

  /** Returns the folder of a class's module, or the empty text for a class that is not Weir's. */
  String moduleOf(JavaClass type) {
    return modules.getOrDefault(topLevelName(type), "");
  }

  static String topLevelName(JavaClass type) {
    String name = type.getBaseComponentType().getName();
    return name.contains("$") ? name.substring(0, name.indexOf('$')) : name;
  }

  private static String firstClassName(String text) {
    return CLASS_NAME.matcher(text).results().map(MatchResult::group).findFirst().orElse("");
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('.'));
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> paths = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
      return paths.filter(Files::isRegularFile).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
