package dev.weir.core.contract;

import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.VariableExpansion;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads what {@code weir check --suite} names, and tells its kind by its content. */
public final class SuiteReader {
  private SuiteReader() {}

  /**
   * Reads a suite of any kind.
   *
   * @param data the path being checked, whose name chooses among an ODCS contract's tables
   * @param parameters each is JSON, or else text
   * @param notes hears of what the suite says in words only, and so gives no check
   */
  public static Contract read(
      Path file,
      String data,
      Map<String, String> parameters,
      Definitions project,
      Environment environment,
      Consumer<String> notes) {
    String text = ConfigFile.read(file, file.toString());
    Node root = VariableExpansion.inSuite(parse(text, file.toString()), environment);
    if (!parameters.isEmpty() && !root.has("suite") && SuiteFormat.of(root).isEmpty()) {
      throw WeirException.invalid(
          "--param fills the $PARAMETERs of a Great Expectations suite, and "
              + file
              + " neither is one nor names one. Remove --param.");
    }
    return read(root, text, file, data, parameters, project, notes);
  }

  /** Reads a suite that has been parsed already. */
  public static Contract read(
      Node root,
      String text,
      Path file,
      String data,
      Map<String, String> parameters,
      Definitions project,
      Consumer<String> notes) {
    Optional<SuiteFormat> format = SuiteFormat.of(root);
    if (format.isPresent()) {
      return format.get().read(root, text, data, parameters, project.checkTypes(), notes);
    }

    return ContractReader.read(
        ContractReader.tableOf(file), root, text, project, new Finder(file, parameters));
  }

  /**
   * Tells whether a contract was written with Weir's own keys, and not in another tool's format.
   */
  public static boolean isOwn(Contract contract) {
    try {
      return !contract.terms().isEmpty()
          && SuiteFormat.of(parse(contract.definition(), "")).isEmpty();
    } catch (WeirException twoDocuments) {
      // Only one of Weir's own has the text of an included suite after its own.
      return true;
    }
  }

  /** Holds the suite that a contract applies as well. Its checks have no names yet. */
  record Included(List<Check> checks, String text) {
    static final Included NONE = new Included(List.of(), "");
  }

  /** Gives the suite that a contract names. */
  interface Source {
    Included read(Node path, Map<String, CheckType> types);
  }

  static Included included(
      String text, Node path, Map<String, String> parameters, Map<String, CheckType> types) {
    Node root = parse(text, path.text());
    Optional<List<Check>> checks =
        SuiteFormat.of(root).flatMap(format -> format.included(root, parameters, types));
    if (checks.isEmpty()) {
      throw path.error(path + " is not a Great Expectations suite: it has no 'expectations'.");
    }
    return new Included(checks.get(), text);
  }

  /** Finds the suite that a contract names: in its project, or else beside it. */
  record Finder(Path contract, Map<String, String> parameters) implements Source {
    @Override
    public Included read(Node path, Map<String, CheckType> types) {
      return included(ConfigFile.read(find(path), path.text()), path, parameters, types);
    }

    private Path find(Node path) {
      String advice = ". Give the suite's path from the project or from this contract.";
      try {
        return folders(contract).stream()
            .map(base -> base.resolve(path.text()))
            .filter(Files::isRegularFile)
            .findFirst()
            .orElseThrow(() -> path.error("there is no file " + path + advice));
      } catch (InvalidPathException e) {
        throw path.expected("the path of a file");
      }
    }
  }

  /** Returns the folders in which a contract's suite is looked for, in order. */
  public static List<Path> folders(Path contract) {
    // A contract that came through a pipe has no folder of its own.
    Path file =
        Files.exists(contract) && !Files.isRegularFile(contract) ? Path.of("contract") : contract;
    return Stream.concat(
            ContractFiles.projectOf(file).stream(),
            Stream.of(file.toAbsolutePath().resolveSibling("").normalize()))
        .toList();
  }

  /** JSON does not go through the YAML parser, which is slow to load. */
  public static Node parse(String text, String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String content = (text.startsWith("\uFEFF") ? text.substring(1) : text).stripLeading();
    boolean isJson = content.startsWith("{") && !lower.endsWith(".yml") && !lower.endsWith(".yaml");
    return isJson ? JsonConfigParser.parse(text, name) : YamlParser.parse(text, name);
  }
}
