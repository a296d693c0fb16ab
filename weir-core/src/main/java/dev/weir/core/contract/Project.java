package dev.weir.core.contract;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A project's settings and contracts.
 *
 * @param contracts by table, in the order of their names
 */
public record Project(Settings settings, Map<String, Contract> contracts) {
  private static final Pattern TABLE_NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}");

  /** Reads every contract, and reports the first error of each together. */
  public static Project read(Settings settings) {
    Map<String, Contract> contracts = new TreeMap<>();
    List<String> errors = new ArrayList<>();
    Map<String, CheckType> types = settings.checkTypes();
    for (Path file : contractFiles(settings.root().resolve(Settings.TABLES))) {
      try {
        Contract contract = read(file, contracts.keySet(), types);
        contracts.put(contract.table(), contract);
      } catch (WeirException e) {
        errors.add(e.getMessage());
      }
    }
    if (!errors.isEmpty()) {
      throw WeirException.invalid(String.join("\n", errors));
    }
    if (contracts.isEmpty()) {
      throw WeirException.invalid(
          settings.root()
              + " has no contracts. Write one for each table as "
              + Settings.TABLES
              + "/NAME.yml; weir init shows an example.");
    }
    Set<String> reports = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Contract contract : contracts.values()) {
      for (Check check : contract.checks()) {
        if (check.named() && !reports.add(contract.violationsOf(check.name()))) {
          throw check
              .place()
              .error(
                  "another rule's violations are also kept in violations."
                      + contract.violationsOf(check.name())
                      + ". Rename one.");
        }
      }
    }
    return new Project(settings, Collections.unmodifiableMap(contracts));
  }

  /** As {@link #read}, for a command that also works where there are no contracts. */
  public static Project readIfAny(Settings settings) {
    return tableNames(settings).isEmpty() ? new Project(settings, Map.of()) : read(settings);
  }

  public static Set<String> tableNames(Settings settings) {
    return contractFiles(settings.root().resolve(Settings.TABLES)).stream()
        .map(ContractReader::tableOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Contract contract(String table) {
    return requireNonNull(contracts.get(table), table);
  }

  private static Contract read(Path file, Set<String> taken, Map<String, CheckType> types) {
    String name = Settings.TABLES + "/" + file.getFileName();
    String table = ContractReader.tableOf(file);
    if (!TABLE_NAME.matcher(table).matches()) {
      throw WeirException.invalid(
          name
              + ": the file's name is the table's name, which may have up to 100 letters, digits, _"
              + " and -. Rename the file.");
    }
    if (taken.stream().anyMatch(table::equalsIgnoreCase)) {
      throw WeirException.invalid(
          name + ": another contract is also for the table '" + table + "'. Remove or rename one.");
    }
    Contract contract = ContractReader.read(file, name, types);
    if (contract.origin() == null) {
      throw WeirException.invalid(
          name
              + ":1: 'from' is missing. Say where the table comes from, such as from: {files:"
              + " 'inbox/*/"
              + table
              + ".csv'}");
    }
    return contract;
  }

  private static List<Path> contractFiles(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.ya?ml"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw WeirException.cannot("list " + folder, e);
    }
  }
}
