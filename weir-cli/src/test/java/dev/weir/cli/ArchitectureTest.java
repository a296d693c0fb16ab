package dev.weir.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineWriter;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.iceberg.MultiTableCommit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the code to the shape that docs/architecture.md describes. */
class ArchitectureTest {
  private static final Codebase CODE = new Codebase();

  /** For each module, the others that it may use. Both are regular expressions of folders. */
  private static final Map<String, String> MAY_USE =
      Map.of(
          "weir-core", "",
          "weir-(interop|analysis|lake|report|notify)", "weir-core",
          "weir-api", "weir-(core|interop|analysis)",
          "weir-pipeline", "weir-(core|lake)",
          "engines/(?!spark).*", "weir-core",
          // Spark's module also holds the library for Spark jobs, which returns the API's types.
          "engines/spark", "weir-(core|analysis|api)",
          "connectors/.*", "weir-core|connectors/formats",
          "products/.*", "weir-core",
          "weir-cli", ".*");

  /** Users call or implement these, and so the types that their methods take and return. */
  private static final String MANUALS_API =
      "dev\\.weir\\.(api\\.\\w+|spark\\.(WeirSpark|SparkAssertions)"
          + "|core\\.(Json|WeirException|catalog\\.CheckProvider|diff\\.(DiffOptions|DataAssertions)))";

  static Stream<String> modules() {
    return CODE.classes.stream().map(CODE::moduleOf).distinct().sorted();
  }

  @ParameterizedTest
  @MethodSource("modules")
  void moduleUsesOnlyThoseBelowIt(String module) {
    List<String> rules = MAY_USE.keySet().stream().filter(module::matches).toList();
    assertThat(rules).as("rules for %s", module).hasSize(1);
    String allowed = "|" + module + "|" + MAY_USE.get(rules.get(0));
    assertThat(
            uses(
                classes(type -> CODE.moduleOf(type).equals(module)),
                used -> !CODE.moduleOf(used).matches(allowed)))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("modules")
  void packagesFormNoCycles(String module) {
    slices()
        .matching("dev.weir.(**)")
        .should()
        .beFreeOfCycles()
        .check(
            CODE.classes.that(
                DescribedPredicate.describe(module, type -> CODE.moduleOf(type).equals(module))));
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.iceberg, lake.iceberg s3",
    "software.amazon, s3",
    "org.apache.kafka, kafka",
    "org.apache.spark, spark",
    "org.duckdb, duckdb",
    "org.sqlite, lake.catalog cli.startup",
    "java.sql, jdbc duckdb lake.catalog",
    "picocli, cli"
  })
  void libraryStaysInItsPackages(String library, String users) {
    Predicate<JavaClass> isUser =
        type -> Stream.of(users.split(" ")).anyMatch(user -> isIn(type, "dev.weir." + user));
    assertThat(uses(classes(isUser), used -> isIn(used, library))).isNotEmpty();
    assertThat(uses(classes(isUser.negate()), used -> isIn(used, library))).isEmpty();
  }

  /** The rule holds for the classes of the pipeline that planning uses, too. */
  @Test
  void planningNeedsNoEngineNoDiskAndWritesNothing() {
    Set<String> banned =
        Set.of(
            Engine.class.getName(),
            EngineWriter.class.getName(),
            EngineSession.class.getName(),
            EngineProvider.class.getName(),
            Files.class.getName());
    Set<JavaClass> planning =
        reachable(
            classes(type -> isIn(type, "dev.weir.pipeline.plan")),
            type -> dependencies(type).filter(used -> isIn(used, "dev.weir.pipeline")));
    assertThat(
            uses(
                planning,
                used ->
                    banned.contains(used.getName())
                        || isIn(used, "java.sql")
                        || !isValueOrOutsideLake(used)))
        .isEmpty();
  }

  /** A value of the lake is an enum, or a record that holds no store and implements none. */
  private static boolean isValueOrOutsideLake(JavaClass start) {
    Predicate<JavaClass> isOfLake = type -> isIn(type, "dev.weir.lake");
    return !isOfLake.test(start)
        || reachable(
                List.of(start),
                type ->
                    Stream.concat(
                            type.getRawInterfaces().stream(),
                            type.getFields().stream().flatMap(ArchitectureTest::signature))
                        .filter(isOfLake))
            .stream()
            .allMatch(type -> type.isRecord() || type.isEnum());
  }

  @Test
  void onlyThePublisherCommitsARelease() {
    assertThat(callers(ReleaseHistory.class, "addRelease"))
        .isNotEmpty()
        .allMatch(type -> isIn(type, "dev.weir.pipeline.publish"));
    // The lake's upkeep changes tables' metadata too, but makes no release.
    assertThat(
            callers(MultiTableCommit.class, "apply").filter(type -> !isIn(type, "dev.weir.lake")))
        .isNotEmpty()
        .allMatch(type -> isIn(type, "dev.weir.pipeline.publish"));
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            CODE.modules.keySet().stream()
                .collect(groupingBy(name -> name.substring(name.lastIndexOf('.'))))
                .values())
        .filteredOn(names -> names.size() > 1)
        .isEmpty();
  }

  @Test
  void theGuidedWalkNamesOnlyClassesThatExist() {
    List<String> named =
        ManualPage.read(Path.of("docs/architecture.md")).inlineCode().stream()
            .filter(code -> code.matches("[A-Z][a-z]\\w*(\\.\\w+)?"))
            .map(code -> code.replaceFirst("\\..*", ""))
            .toList();
    Set<String> known = new HashSet<>(Set.of("Clock", "ArchitectureTest"));
    CODE.classes.forEach(type -> known.add(type.getSimpleName()));
    assertThat(named).isNotEmpty().filteredOn(name -> !known.contains(name)).isEmpty();
  }

  @Test
  void nothingIsMadeAccessibleByReflection() {
    assertThat(
            accesses()
                .filter(access -> access.getName().matches("(trySet|set)Accessible"))
                .map(JavaAccess::getDescription))
        .isEmpty();
  }

  @Test
  void lakeAndPipelineTakeTheTimeFromAClock() {
    assertThat(
            accesses()
                .filter(
                    access ->
                        CODE.moduleOf(access.getOriginOwner()).matches("weir-(lake|pipeline)"))
                .filter(
                    access ->
                        access
                            .getTarget()
                            .getFullName()
                            .matches("java\\.time\\.\\w+\\.now\\((java\\.time\\.ZoneId)?\\)"))
                .map(JavaAccess::getDescription))
        .isEmpty();
  }

  @Test
  void publicClassesAreUsedByAnotherPackage() {
    Set<String> needed = new HashSet<>(CODE.namedElsewhere);
    // Json reads a record's components from another package, so the records that are stored are
    // public.
    needed.addAll(
        List.of(
            "dev.weir.jdbc.postgres.CommitCursor",
            "dev.weir.kafka.broker.TopicCursor",
            "dev.weir.notify.Alert"));
    reachable(classes(type -> type.getName().matches(MANUALS_API)), ArchitectureTest::exposedTypes)
        .forEach(type -> needed.add(Codebase.topLevelName(type)));
    for (JavaClass user : CODE.classes) {
      // A type counts as used if it is in the signature of a member that is.
      Stream<JavaClass> passed =
          user.getAccessesFromSelf().stream()
              .flatMap(access -> access.getTarget().resolveMember().stream())
              .flatMap(ArchitectureTest::signature);
      Stream.concat(dependencies(user), passed)
          .filter(used -> !used.getPackageName().equals(user.getPackageName()))
          .forEach(used -> needed.add(Codebase.topLevelName(used)));
    }
    assertThat(
            classes(type -> type.isTopLevelClass() && isVisible(type)).stream()
                .map(JavaClass::getName)
                .filter(name -> !needed.contains(name))
                .sorted())
        .as("public classes that only their own package uses")
        .isEmpty();
  }

  private static Stream<JavaClass> exposedTypes(JavaClass type) {
    return isVisible(type) && isIn(type, "dev.weir")
        ? Stream.concat(
            type.getAllClassesSelfIsAssignableTo().stream(),
            type.getMembers().stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(ArchitectureTest::signature))
        : Stream.empty();
  }

  private static Stream<JavaClass> signature(JavaMember member) {
    return member.getAllInvolvedRawTypes().stream();
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC);
  }

  private static boolean isIn(JavaClass type, String packageName) {
    return (type.getPackageName() + ".").startsWith(packageName + ".");
  }

  private static List<JavaClass> classes(Predicate<JavaClass> chosen) {
    List<JavaClass> found = CODE.classes.stream().filter(chosen).toList();
    assertThat(found).as("classes that the rule is about").isNotEmpty();
    return found;
  }

  private static Stream<JavaClass> dependencies(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream()
        .map(Dependency::getTargetClass)
        .map(JavaClass::getBaseComponentType);
  }

  /** Describes each use that these classes make of a chosen one. */
  private static Set<String> uses(Iterable<JavaClass> users, Predicate<JavaClass> chosen) {
    Set<String> found = new TreeSet<>();
    for (JavaClass user : users) {
      dependencies(user)
          .distinct()
          .filter(chosen)
          .forEach(used -> found.add(Codebase.topLevelName(user) + " uses " + used.getName()));
    }
    return found;
  }

  private static Stream<JavaAccess<?>> accesses() {
    return CODE.classes.stream().flatMap(type -> type.getAccessesFromSelf().stream());
  }

  private static Stream<JavaClass> callers(Class<?> owner, String method) {
    return accesses()
        .filter(
            access ->
                access.getTargetOwner().isEquivalentTo(owner) && access.getName().equals(method))
        .map(JavaAccess::getOriginOwner);
  }

  private static Set<JavaClass> reachable(
      List<JavaClass> start, Function<JavaClass, Stream<JavaClass>> next) {
    Set<JavaClass> seen = new HashSet<>(start);
    for (Deque<JavaClass> open = new ArrayDeque<>(start); !open.isEmpty(); ) {
      next.apply(open.pop()).filter(seen::add).forEach(open::push);
    }
    return seen;
  }
}
