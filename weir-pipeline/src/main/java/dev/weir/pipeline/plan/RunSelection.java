package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Origin;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.project.TableSelection;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables that a run takes up: those that the user selected, those that they need, and those
 * that must publish with any of them. A run thus cannot break a link that it does not judge, and
 * only leaves products stale.
 */
public final class RunSelection {
  /** Stands for a run of all tables that rebuilds none. */
  public static final RunSelection ALL = new RunSelection(List.of(), Set.of(), Set.of(), List.of());

  private final List<Link> links;
  private final Set<String> leftOut;
  private final Set<String> rebuilt;
  private final List<String> notices;

  /**
   * Says that a run which has one table must have another.
   *
   * @param reason why, as a clause about the other table
   * @param needsChange whether that holds only in a run which may change the first table
   */
  public record Link(String from, String to, String reason, boolean needsChange) {
    Link(String from, String to, String reason) {
      this(from, to, reason, false);
    }
  }

  private RunSelection(
      List<Link> links, Set<String> leftOut, Set<String> rebuilt, List<String> notices) {
    this.links = links;
    this.leftOut = leftOut;
    this.rebuilt = rebuilt;
    this.notices = notices;
  }

  /** Widens a selection by what the contracts tell. The rest is known only after collecting. */
  public static RunSelection of(
      TableSelection asked, Project project, TableDependencies dependencies) {
    if (asked.equals(TableSelection.ALL)) {
      return ALL;
    }
    Set<String> selected = asked.tables(project, dependencies);
    Set<String> leftOut = new TreeSet<>(project.contracts().keySet());
    leftOut.removeAll(selected);
    Set<String> rebuilt = new TreeSet<>();
    List<String> notices = new ArrayList<>();
    if (asked.rebuilds()) {
      rebuilt.addAll(Lists.filter(selected, table -> project.contract(table).isProduct()));
      List<String> delivered =
          Lists.filter(
              asked.named(),
              table ->
                  !rebuilt.contains(table)
                      && (rebuilt.isEmpty() || !asked.withDownstream().contains(table)));
      if (!delivered.isEmpty()) {
        String advice =
            "--rebuild builds only products again. To load %s again from the kept deliveries: weir replay %s"
                .formatted(Names.list(delivered), String.join(" ", delivered));
        if (rebuilt.isEmpty()) {
          throw WeirException.invalid("No product is selected, and " + advice);
        }
        notices.add(advice);
      }
    }
    return new RunSelection(List.of(), leftOut, rebuilt, notices)
        .with(links(project, dependencies), Set.of());
  }

  private static List<Link> links(Project project, TableDependencies dependencies) {
    List<Link> links = new ArrayList<>();
    Map<String, String> hubsAndLinks = project.origins(Origin::hubOrLink);
    for (Contract contract : project.contracts().values()) {
      String table = contract.table();
      for (String input : dependencies.inputs(table)) {
        links.add(new Link(table, input, table + " is built from it"));
        // A version of a row that comes and goes before the next build would be lost to it.
        if (contract.origin().readsLogs()) {
          links.add(dependent(project.contract(input), table, "it keeps the history of "));
        }
      }
      for (String read : dependencies.checkedAgainst(table)) {
        links.add(new Link(table, read, "a check of " + table + " reads it"));
        // A product that is compared with its own input is merely stale once that has moved on.
        if (!dependencies.inputs(table).contains(read) || refersTo(contract, read)) {
          links.add(dependent(project.contract(read), table, "one of its checks reads "));
        }
      }
      hubsAndLinks.forEach(
          (other, key) -> {
            if (contract.origin().hashKeys().contains(key)) {
              links.add(new Link(table, other, table + " has its hash keys"));
            }
          });
    }
    for (List<Contract> group : Drops.feedGroups(project)) {
      links.addAll(between(Lists.map(group, Contract::table), "it is read in one snapshot with "));
    }
    return links;
  }

  /** Only the build of a product shows whether it changes, so a product always brings these. */
  private static Link dependent(Contract read, String reader, String reason) {
    return new Link(read.table(), reader, reason + read.table(), !read.isProduct());
  }

  private static boolean refersTo(Contract child, String parent) {
    return child.checks().stream()
        .filter(check -> check.type() == KeyChecks.REFERENCES)
        .anyMatch(check -> check.args().get(KeyChecks.TO).get(0).table().equals(parent));
  }

  /** Links tables so that any of them brings all. The reason is followed by a table's name. */
  public static List<Link> between(Collection<String> tables, String reason) {
    return tables.stream()
        .flatMap(from -> tables.stream().map(to -> new Link(from, to, reason + from)))
        .toList();
  }

  /**
   * Returns this selection with all that further links bring.
   *
   * @param changing the delivered tables that the run may change
   */
  public RunSelection with(List<Link> more, Set<String> changing) {
    List<Link> all = Sql.concat(links, more);
    List<Link> binding =
        Lists.filter(all, each -> !each.needsChange() || changing.contains(each.from()));
    Set<String> rest = new TreeSet<>(leftOut);
    List<String> told = new ArrayList<>(notices);
    for (int before = -1; before != rest.size(); ) {
      before = rest.size();
      // Each round goes one link further, so that a table is explained by its shortest way.

      for (Link link : Lists.filter(binding, each -> !rest.contains(each.from()))) {
        if (rest.remove(link.to())) {
          told.add("The run includes " + link.to() + ", because " + link.reason() + ".");
        }
      }
    }
    return new RunSelection(all, rest, rebuilt, told);
  }

  public boolean has(String table) {
    return !leftOut.contains(table);
  }

  /** Returns the project's tables that the run leaves as they are. */
  public Set<String> leftOut() {
    return Collections.unmodifiableSet(leftOut);
  }

  /** Returns the products to build even if they are current. */
  Set<String> rebuilt() {
    return rebuilt;
  }

  /** Says which tables were added, and why. */
  List<String> notices() {
    return notices;
  }
}
