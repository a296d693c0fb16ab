package dev.weir.core.project;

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
      // Users of dbt write a plus in front for what a table needs, which a run adds in any case.
      String table = argument.replaceAll("^\\+(?=.)|(?<=.)\\+$", "");
      named.add(project.require(table).table());
      if (argument.endsWith("+")) {
        withDownstream.add(table);
      }
    }
    return new TableSelection(named, withDownstream, false);
  }

  public TableSelection rebuilding(boolean wanted) {
    return new TableSelection(named, withDownstream, wanted);
  }

  public boolean isAll() {
    return named.isEmpty();
  }

  /** Returns the tables that were named or that a plus stands for, but not what they need. */
  public Set<String> tables(Project project, TableDependencies dependencies) {
    if (isAll()) {
      return project.contracts().keySet();
    }
    // A follower keeps its selection while contracts come and go.
    named.forEach(project::require);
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
