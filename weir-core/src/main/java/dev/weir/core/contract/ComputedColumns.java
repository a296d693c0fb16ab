package dev.weir.core.contract;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.result.HidingReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Says which of a contract's columns are computed from which others, and in what order. */
public record ComputedColumns(List<ColumnSpec> columns) {
  /** Returns the columns that a column's {@code compute} names, which may include itself. */
  public List<String> inputsOf(ColumnSpec column) {
    return column.compute() == null ? List.of() : namedIn(column.compute());
  }

  /** Returns the columns that an SQL expression names. */
  public List<String> namedIn(Node sql) {
    return Lists.filter(Lists.map(columns, ColumnSpec::name), SqlNames.in(sql.text())::mentions);
  }

  /** Returns these columns, and all that they are computed from at any remove. */
  public List<String> withInputs(List<String> names) {
    List<String> all = new ArrayList<>(names);
    for (int next = 0; next < all.size(); next++) {
      String name = all.get(next);
      Lists.find(columns, column -> column.name().equals(name))
          .ifPresent(
              column -> all.addAll(Lists.filter(inputsOf(column), input -> !all.contains(input))));
    }
    return all;
  }

  /** Returns the delivered columns that give these their values. */
  public List<String> deliveredFor(List<String> names) {
    return Lists.filter(
        withInputs(names),
        name ->
            columns.stream().noneMatch(column -> column.name().equals(name) && column.isDerived()));
  }

  /**
   * Returns the computed columns in rounds, each of which reads only the results of earlier ones.
   *
   * @throws WeirException if some are computed from each other
   */
  public List<List<ColumnSpec>> rounds() {
    List<ColumnSpec> left = new ArrayList<>(Lists.filter(columns, ColumnSpec::isComputed));
    List<List<ColumnSpec>> rounds = new ArrayList<>();
    while (!left.isEmpty()) {
      List<ColumnSpec> ready = Lists.filter(left, column -> awaited(column, left).isEmpty());
      if (ready.isEmpty()) {
        throw circle(left);
      }
      rounds.add(ready);
      left.removeAll(ready);
    }
    return rounds;
  }

  private Optional<ColumnSpec> awaited(ColumnSpec column, List<ColumnSpec> left) {
    List<String> inputs = inputsOf(column);
    return Lists.find(left, other -> !other.equals(column) && inputs.contains(other.name()));
  }

  private WeirException circle(List<ColumnSpec> left) {
    List<ColumnSpec> path = new ArrayList<>();
    ColumnSpec next = left.get(0);
    while (!path.contains(next)) {
      path.add(next);
      next = awaited(next, left).orElseThrow();
    }
    List<String> names = Lists.map(path.subList(path.indexOf(next), path.size()), ColumnSpec::name);
    return requireNonNull(next.compute())
        .error(
            "columns cannot be computed from each other: %s needs %s. Another column's name stands"
                + " for its computed value.",
            String.join(" needs ", names), next.name());
  }

  /**
   * Returns the columns whose values each column may give away. A computed column gives away its
   * inputs, and they give it away in turn if the contract calls it sensitive.
   */
  public Map<String, Set<String>> revealed() {
    Map<String, Set<String>> revealed = new TreeMap<>();
    for (ColumnSpec column : columns) {
      for (String input : Lists.filter(inputsOf(column), name -> !name.equals(column.name()))) {
        revealed.computeIfAbsent(column.name(), unused -> new TreeSet<>()).add(input);
        if (Boolean.TRUE.equals(column.sensitive())) {
          revealed.computeIfAbsent(input, unused -> new TreeSet<>()).add(column.name());
        }
      }
    }
    return revealed;
  }

  /** Adds the columns that give a hidden one away, unless the contract says otherwise of them. */
  void spreadHiding(Map<String, HidingReason> hidden) {
    Map<String, Set<String>> revealed = hidden.isEmpty() ? Map.of() : revealed();
    for (boolean spreads = !revealed.isEmpty(); spreads; ) {
      int before = hidden.size();
      for (ColumnSpec column : Lists.filter(columns, each -> each.sensitive() == null)) {
        revealed.getOrDefault(column.name(), Set.of()).stream()
            .filter(other -> !isPublic(other))
            .flatMap(other -> Contract.whyHidden(hidden, other).stream())
            .findFirst()
            .ifPresent(why -> hidden.putIfAbsent(column.name(), why));
      }
      spreads = hidden.size() > before;
    }
  }

  private boolean isPublic(String name) {
    return columns.stream()
        .anyMatch(column -> column.name().equals(name) && Boolean.FALSE.equals(column.sensitive()));
  }
}
