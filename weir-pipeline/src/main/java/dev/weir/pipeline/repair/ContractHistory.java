package dev.weir.pipeline.repair;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.project.KeptContract;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ContractStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Gives the contracts that a table, and all that it reads, had in each release. */
final class ContractHistory {
  /** With one of these words, SQL may give other rows each time that it runs. */
  private static final Pattern VOLATILE =
      Pattern.compile(
          "(?i)\\b(?:(?:random|rand|randn|uuid\\w*|gen_random_uuid|shuffle|nextval|version|monotonically_increasing_id)\\s*\\(|using\\s+sample|tablesample)");

  private static final Pattern SHAPING =
      Pattern.compile("[{ ](?:parse|missing|compute|zone|round|aliases|encoding|header): ");

  private final Settings settings;
  private final ContractStore store;
  private final Engine engine;
  private final Map<String, Contract> today;
  private final Map<List<?>, Contract> read = new HashMap<>();

  /**
   * {@code today} serves the releases of format 1, unless the lake has kept an earlier contract.
   */
  ContractHistory(Settings settings, Lake lake, Engine engine, Map<String, Contract> today) {
    this.settings = settings;
    this.store = new ContractStore(lake.database());
    this.engine = engine;
    this.today = today;
  }

  private Map<String, KeptContract> kept(long release) {
    Map<String, KeptContract> kept = store.at(release);
    return kept.isEmpty() ? store.earliest() : kept;
  }

  private Set<String> names(long release) {
    Set<String> names = new TreeSet<>(kept(release).keySet());
    if (store.at(release).isEmpty()) {
      names.addAll(today.keySet());
    }
    return names;
  }

  private Contract contract(String table, Map<String, KeptContract> kept) {
    KeptContract own = kept.get(table);
    return own == null
        ? requireNonNull(today.get(table))
        : read.computeIfAbsent(
            List.of(table, own), unused -> own.read(table, settings.environment()));
  }

  /** Returns the contracts of some tables in a release, with those of all that they read. */
  private Map<String, Contract> closure(Collection<String> tables, long release) {
    Map<String, KeptContract> kept = kept(release);
    Set<String> known = names(release);
    Map<String, Contract> found = new TreeMap<>();
    Deque<String> open = new ArrayDeque<>(tables);
    while (!open.isEmpty()) {
      String table = open.pop();
      if (known.contains(table) && !found.containsKey(table)) {
        Contract contract = contract(table, kept);
        found.put(table, contract);
        open.addAll(contract.origin().inputs(engine, known));
        contract.checks().forEach(check -> open.addAll(check.tables(engine, known)));
      }
    }
    return found;
  }

  /** Returns the releases in a range that had other contracts than the one before. */
  private List<Long> changes(long from, long to) {
    return Sql.concat(
        List.of(from), Lists.filter(store.changes(), release -> release > from && release <= to));
  }

  /** Returns some tables, with all that they have read in a range of releases. */
  Set<String> withInputs(Set<String> tables, long from, long to) {
    Set<String> all = new TreeSet<>(tables);
    for (int size = 0; size < all.size(); ) {
      size = all.size();
      changes(from, to).forEach(release -> all.addAll(closure(all, release).keySet()));
    }
    return all;
  }

  /** Returns the products that were built from a table, which decide what history it keeps. */
  Set<String> readers(String table, long release) {
    Map<String, KeptContract> kept = kept(release);
    Set<String> known = names(release);
    return new TreeSet<>(
        Lists.filter(
            known, other -> contract(other, kept).origin().inputs(engine, known).contains(table)));
  }

  /** Returns the project that made these tables in a release. */
  Project project(Set<String> tables, long release) {
    Map<String, Contract> contracts = closure(tables, release);
    contracts.replaceAll(
        (table, contract) ->
            contract.isProduct() ? contract : withoutJudging(contract, contracts.keySet()));
    return new Project(settings, contracts);
  }

  /**
   * The deliveries have passed once. A check stays if it sets rows aside, keeps violations or links
   * tables.
   */
  private Contract withoutJudging(Contract contract, Set<String> known) {
    List<Check> checks = new ArrayList<>();
    for (Check check : contract.checks()) {
      if (check.onFail().setsAside() && !check.named() && check.waiver() == null) {
        checks.add(check.unlimited(check.onFail()));
      } else if (check.named()
          || check.onFail().setsAside()
          || check.spansTables(engine, contract.table(), known)) {
        checks.add(check);
      }
    }
    return contract.with(checks);
  }

  /** Tells whether a contract says how to read values, which an edit could change unnoticed. */
  boolean shapesValues(Set<String> tables, long release) {
    return closure(tables, release).values().stream()
        .map(Contract::written)
        .anyMatch(written -> written == null || SHAPING.matcher(written.root().toString()).find());
  }

  boolean isKept(long release) {
    return !store.at(release).isEmpty();
  }

  Optional<Contract> find(String table, long release) {
    return Optional.of(table)
        .filter(names(release)::contains)
        .map(name -> contract(name, kept(release)));
  }

  /** Tells whether the same deliveries must give these tables the same rows again. */
  boolean isRepeatable(Set<String> tables, long from, long to) {
    for (long release : changes(from, to)) {
      Map<String, KeptContract> kept = kept(release);
      for (Contract contract : closure(tables, release).values()) {
        KeptContract own =
            Optional.ofNullable(kept.get(contract.table()))
                .or(() -> KeptContract.of(contract, settings))
                .orElseThrow();
        if (VOLATILE.matcher(own.json().replaceAll("\\\\[nrt]", " ")).find()
            || own.dependsOnVariables()) {
          return false;
        }
      }
    }
    return true;
  }
}
