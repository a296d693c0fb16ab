package dev.weir.core.project;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.origin.Product;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out which tables each table reads, and sorts them so that inputs come first. */
public final class TableDependencies {
  private final Project project;
  private final Map<String, List<String>> inputs = new HashMap<>();
  private final Map<String, Set<String>> reads = new HashMap<>();
  private final Map<String, Set<String>> checked = new HashMap<>();
  private final Set<String> order = new LinkedHashSet<>();

  private TableDependencies(Project project) {
    this.project = project;
  }

  /** Finds the dependencies, and verifies each check against the declared columns. */
  public static TableDependencies of(Project project, Engine engine) {
    TableDependencies found = new TableDependencies(project);
    Map<String, Dataset> declared = new HashMap<>();
    Collection<Contract> contracts = project.contracts().values();
    contracts.forEach(each -> each.declared().ifPresent(none -> declared.put(each.table(), none)));
    contracts.forEach(each -> found.inspect(each, engine, declared));
    contracts.forEach(each -> found.refuseCycle(each.table(), List.of(), new HashSet<>()));
    contracts.forEach(each -> found.place(each.table(), new HashSet<>()));
    return found;
  }

  /** Returns the tables that a product is built from. */
  public List<String> inputs(String table) {
    return inputs.getOrDefault(table, List.of());
  }

  /** Returns the other tables that a table is built from or checked against. */
  public Set<String> reads(String table) {
    return reads.getOrDefault(table, Set.of());
  }

  /** Returns the other tables that a table's checks read. */
  public Set<String> checkedAgainst(String table) {
    return checked.getOrDefault(table, Set.of());
  }

  /** Returns what a table {@link #reads}, and all that the products among those read in turn. */
  public Set<String> upstream(String table) {
    Set<String> found = new TreeSet<>();
    Deque<String> open = new ArrayDeque<>(reads(table));
    while (!open.isEmpty()) {
      String next = open.pop();
      if (found.add(next) && project.contract(next).isProduct()) {
        open.addAll(reads(next));
      }
    }
    return found;
  }

  /** Tells whether a product reads a table, directly or through other products. */
  public boolean isBuiltFrom(String product, String table) {
    return !product.equals(table)
        && project.contract(product).isProduct()
        && upstream(product).contains(table);
  }

  /** Returns the inputs that a product reads as of one moment. */
  public List<String> aligned(String table) {
    return Lists.map(project.contract(table).origin().aligned(), Node::text);
  }

  /** Returns the products that read each version of a table's rows. */
  public List<String> following(String table) {
    return order.stream()
        .filter(name -> inputs(name).contains(table))
        .filter(name -> project.contract(name).origin() instanceof Product each && each.readsLogs())
        .toList();
  }

  /** Returns the products that list a table under {@code align}. */
  public List<String> aligning(String table) {
    return Lists.filter(order, product -> aligned(product).contains(table));
  }

  /** Returns the products, each after its inputs. */
  public List<Contract> products() {
    return order.stream().map(project::contract).filter(Contract::isProduct).toList();
  }

  /** Groups the delivered tables that checks link, each after those that it references. */
  public List<List<Contract>> linkedSources() {
    List<String> sources = Lists.filter(order, table -> !project.contract(table).isProduct());
    Map<String, String> groupOf = new HashMap<>();
    sources.forEach(table -> groupOf.put(table, table));
    for (String table : sources) {
      for (String other : linked(table)) {
        String from = groupOf.get(other);
        String to = requireNonNull(groupOf.get(table));
        groupOf.replaceAll((member, group) -> group.equals(from) ? to : group);
      }
    }
    List<Contract> contracts = Lists.map(sources, project::contract);
    return List.copyOf(Lists.groupBy(contracts, each -> groupOf.get(each.table())).values());
  }

  /** Returns what a table reads, and the tables upstream of it that read it in turn. */
  private Set<String> linked(String table) {
    Set<String> linked = new TreeSet<>(reads(table));
    upstream(table).stream()
        .filter(other -> leadsTo(other, table, new HashSet<>()))
        .forEach(linked::add);
    return linked;
  }

  private boolean leadsTo(String from, String table, Set<String> seen) {
    return from.equals(table)
        || (seen.add(from) && reads(from).stream().anyMatch(next -> leadsTo(next, table, seen)));
  }

  private void inspect(Contract contract, Engine engine, Map<String, Dataset> declared) {
    Set<String> known = project.contracts().keySet();
    List<String> built = contract.origin().inputs(engine, known);
    contract.origin().aligned().forEach(input -> requireWatermark(input, built));
    Set<String> read = new TreeSet<>();
    Dataset own = declared.get(contract.table());
    for (Check check : contract.checks()) {
      Set<String> tables = check.tables(engine, known);
      read.addAll(tables);
      if (own != null && declared.keySet().containsAll(tables)) {
        CheckScope empty = CheckScope.of(contract.table(), own, Tables.of(declared));
        // The rule is never run, so any moment serves.
        var unused = Validator.bind(engine, check, empty, Instant.EPOCH);
      }
    }
    read.remove(contract.table());
    checked.put(contract.table(), new TreeSet<>(read));
    read.addAll(built);
    read.remove(contract.table());
    inputs.put(contract.table(), built);
    reads.put(contract.table(), read);
  }

  private void requireWatermark(Node aligned, List<String> built) {
    Contract input = project.contract(aligned.oneOf("input of the query", built));
    if (input.load().watermark() == null && input.origin().manifestOf(input.table()).isEmpty()) {
      throw aligned.error(
          "%s has no watermark to align by. In %s, name a column as 'watermark', or declare a"
              + " manifest that has one.",
          aligned, project.fileOf(input.table()));
    }
  }

  private void refuseCycle(String table, List<String> path, Set<String> sound) {
    if (path.contains(table)) {
      String cycle =
          String.join(
              " -> ", Sql.concat(path.subList(path.indexOf(table), path.size()), List.of(table)));
      throw WeirException.invalid(
          "%s: products are built from each other in a cycle: %s. Change one of their queries.",
          project.fileOf(table), cycle);
    }
    if (sound.add(table)) {
      inputs(table).forEach(input -> refuseCycle(input, Sql.concat(path, List.of(table)), sound));
    }
  }

  /** Orders a table after its inputs and parents, and if possible after all that it reads. */
  private void place(String table, Set<String> entered) {
    if (order.contains(table) || !entered.add(table)) {
      return;
    }
    needs(table).forEach(other -> place(other, entered));
    reads(table).stream()
        .filter(other -> !needsAny(other, entered, new HashSet<>()))
        .forEach(other -> place(other, entered));
    order.add(table);
  }

  private Stream<String> needs(String table) {
    Contract contract = project.contract(table);
    Stream<String> parents =
        contract.checks().stream()
            .filter(check -> check.type() == KeyChecks.REFERENCES && !contract.isProduct())
            .map(check -> check.args().get(KeyChecks.TO).get(0).table())
            .filter(parent -> !project.contract(parent).isProduct());
    return Stream.concat(inputs(table).stream(), parents);
  }

  private boolean needsAny(String table, Set<String> entered, Set<String> seen) {
    return !order.contains(table)
        && (entered.contains(table)
            || (seen.add(table) && needs(table).anyMatch(other -> needsAny(other, entered, seen))));
  }
}
