package dev.weir.core.project;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.SqlFileOrigin;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.Settings;
import dev.weir.core.settings.VariableExpansion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Holds a project's settings and contracts.
 *
 * @param contracts by table, in the order of their names
 * @param files by table, its contract's path from the project's folder
 */
public record Project(
    Settings settings, Map<String, Contract> contracts, Map<String, String> files) {
  private static final Pattern TABLE_NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}");

  /** Creates a project whose contracts all lie in their usual places. */
  public Project(Settings settings, Map<String, Contract> contracts) {
    this(settings, contracts, Map.of());
  }

  /** Reads every contract, and reports the first error of each together. */
  public static Project read(Settings settings) {
    return read(
        settings,
        root -> VariableExpansion.inContract(root, settings.environment(), Node.Filling.ALWAYS));
  }

  /** Reads for a command that opens no source, so that no variable of a source needs to be set. */
  public static Project readWithoutSources(Settings settings) {
    return read(settings, root -> VariableExpansion.withoutSource(root, settings.environment()));
  }

  private static Project read(Settings settings, UnaryOperator<Node> withVariables) {
    Map<String, String> files = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, Contract> contracts = new TreeMap<>();
    List<WeirException> errors = new ArrayList<>();
    Definitions definitions = settings.definitions();

    for (Path file : ContractFiles.of(settings)) {
      try {
        String name = ContractFiles.name(settings, file);
        claim(files, ContractReader.tableOf(file), name);
        Contract contract =
            ContractReader.read(
                file,
                name,
                definitions,
                root -> SqlFileOrigin.inline(root, file, name, withVariables));
        requireOrigin(contract, name);
        contracts.put(contract.table(), contract);
      } catch (WeirException e) {
        errors.add(e);
      }
    }
    if (!errors.isEmpty()) {
      List<String> messages = errors.stream().map(WeirException::getMessage).toList();
      throw WeirException.invalid(String.join("\n", messages)).at(errors.get(0).location());
    }
    if (contracts.isEmpty()) {
      throw WeirException.invalid(
          "%s has no contracts. Write one for each table as %s/NAME.yml; weir init shows an"
              + " example.",
          settings.root(), Settings.TABLES);
    }
    Set<String> reports = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Contract contract : contracts.values()) {
      for (Check check : contract.checks()) {
        if (check.named() && !reports.add(contract.violationsOf(check.name()))) {
          String table = "violations." + contract.violationsOf(check.name());
          throw check
              .place()
              .error("another rule's violations are also kept in " + table + ". Rename one.");
        }
      }
    }
    return new Project(settings, Collections.unmodifiableMap(contracts), files);
  }

  /**
   * Reads for a command that also works without contracts. Such a command takes no deliveries, so
   * their variables need not be set.
   */
  public static Project readIfAny(Settings settings) {
    return tableNames(settings).isEmpty()
        ? new Project(settings, Map.of())
        : read(settings, root -> VariableExpansion.inSuite(root, settings.environment()));
  }

  public static Set<String> tableNames(Settings settings) {
    return ContractFiles.of(settings).stream()
        .map(ContractReader::tableOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Tells whether any table says when its deliveries are due. */
  public boolean hasDeadlines() {
    for (Contract contract : contracts.values()) {
      if (contract.due() != null) {
        return true;
      }
    }
    return false;
  }

  public Contract contract(String table) {
    return requireNonNull(contracts.get(table), table);
  }

  /** Returns the path of a table's contract from the project's folder. */
  public String fileOf(String table) {
    return files.getOrDefault(table, Settings.TABLES + "/" + table + ".yml");
  }

  /** Returns a table's origin, or {@link Origin#none} if its contract is gone. */
  public Origin originOf(String table) {
    return contracts.containsKey(table) ? contract(table).origin() : Origin.none();
  }

  /** Returns the origins of one kind by table, as in {@code origins(Origin::asTopic)}. */
  public <T> Map<String, T> origins(Function<Origin, Optional<T>> kind) {
    Map<String, T> origins = new TreeMap<>();
    contracts.forEach(
        (table, contract) ->
            kind.apply(contract.origin()).ifPresent(origin -> origins.put(table, origin)));
    return origins;
  }

  /** Returns the contract of a table that a user named, or throws with the nearest name. */
  public Contract require(String table) {
    if (!contracts.containsKey(table)) {
      throw WeirException.invalid(
          "There is no table '" + table + "'. " + Names.suggest(table, contracts.keySet()));
    }
    return contract(table);
  }

  private static void claim(Map<String, String> files, String table, String name) {
    if (!TABLE_NAME.matcher(table).matches()) {
      throw WeirException.invalidAt(
          name,
          "the file's name is the table's name, which may have up to 100 letters, digits, _"
              + " and -. Rename the file.");
    }
    String other = files.putIfAbsent(table, name);
    if (other != null) {
      throw WeirException.invalidAt(
          name,
          "another contract, %s, is also for the table '%s'. Remove or rename one."
              .formatted(other, table));
    }
  }

  private static void requireOrigin(Contract contract, String name) {
    if (contract.origin().equals(Origin.none())) {
      throw WeirException.invalidAt(
          name + ":1",
          String.format(
              "'from' is missing. Say where the table comes from, such as from: {files:"
                  + " 'inbox/*/%s.csv'}. If the file is no table's contract, move it out of %s/.",
              contract.table(), Settings.TABLES));
    }
  }
}
