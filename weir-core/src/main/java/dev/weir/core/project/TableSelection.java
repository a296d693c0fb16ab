package dev.weir.core.project;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables that a user has named for a command. {@code orders} is that table, and {@code orders+}
 * adds all that is built from it. Naming none means all.
 *
 * @param named the tables, in the order in which they were named
 * @param withDownstream those of them that had a plus
 * @param rebuilds whether a run builds the selected products even if they are current
 */
public record TableSelection(Set<String> named, Set<String> withDownstream, boolean rebuilds) {
  public static final TableSelection ALL = new TableSelection(Set.of(), Set.of(), false);

  public TableSelection {
    named = Collections.unmodifiableSet(new LinkedHashSet<>(named));
    withDownstream = Set.copyOf(withDownstream);
  }

  /** Reads a command's arguments. An unknown table is an error that offers the nearest name. */
  public static TableSelection parse(List<String> arguments, Project project) {
    Set<String> named = new LinkedHashSet<>();
    Set<String> withDownstream = new HashSet<>();
    for (String argument : arguments) {
      String table = tableOf(argument);
      named.add(project.require(table).table());
      if (argument.endsWith("+")) {
        withDownstream.add(table);
      }
    }
    return new TableSelection(named, withDownstream, false);
  }

  /**
   * Returns the name in an argument. Users of dbt also write a plus in front, which adds nothing.
   */
  public static String tableOf(String argument) {
    return argument.replaceAll("^\\+(?=.)|(?<=.)\\+$", "");
  }

  public TableSelection rebuilding(boolean wanted) {
    return new TableSelection(named, withDownstream, wanted);
  }

  /** Leaves out the tables whose contracts are gone. It is an error if none is left. */
  public TableSelection within(Project project) {
    Set<String> left = new LinkedHashSet<>(named);
    left.retainAll(project.contracts().keySet());
    if (left.isEmpty()) {
      named.forEach(project::require);
    }
    return new TableSelection(
        left, Set.copyOf(Lists.filter(left, withDownstream::contains)), rebuilds);
  }

  public boolean isAll() {
    return named.isEmpty();
  }

  /** Returns the tables that were named or that a plus stands for, but not what they need. */
  public Set<String> tables(Project project, TableDependencies dependencies) {
    if (isAll()) {
      return project.contracts().keySet();
    }

    Set<String> tables = new TreeSet<>(named);
    Set<String> inputs = new HashSet<>(withDownstream);
    for (Contract product : dependencies.products()) {
      if (!Collections.disjoint(dependencies.inputs(product.table()), inputs)) {
        inputs.add(product.table());
        tables.add(product.table());
      }
    }
    return tables;
  }
}
