package dev.weir.core.lineage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Represents the values of one column or expression, as a node in a graph of their inputs. */
final class ValueFlow {
  private final Collection<ColumnName> stored;
  private final List<ValueFlow> inputs;

  /** It passes on the values of these flows, as a union or a function of one column does. */
  private final List<ValueFlow> carried = new ArrayList<>();

  private ValueFlow(Collection<ColumnName> stored, Collection<ValueFlow> inputs) {
    this.stored = stored;
    this.inputs = new ArrayList<>(inputs);
  }

  static ValueFlow reading(Collection<ColumnName> columns) {
    return new ValueFlow(columns, List.of());
  }

  static ValueFlow computedFrom(Collection<ValueFlow> inputs) {
    ValueFlow flow = new ValueFlow(List.of(), inputs);
    if (inputs.size() == 1) {
      flow.carried.addAll(inputs);
    }
    return flow;
  }

  /** Adds another branch of a union. */
  void unite(ValueFlow branch) {
    inputs.add(branch);
    carried.add(branch);
  }

  /** Notes that it holds the same values as another flow, and so do those that it passes on. */
  void match(ValueFlow other) {
    reachable(flow -> flow.carried).forEach(flow -> flow.inputs.add(other));
  }

  /** Call it once the whole query has been followed, because a later match can add to them. */
  Set<ColumnName> sources() {
    Set<ColumnName> found = new TreeSet<>();
    reachable(flow -> flow.inputs).forEach(flow -> found.addAll(flow.stored));
    return found;
  }

  private Set<ValueFlow> reachable(Function<ValueFlow, List<ValueFlow>> edges) {
    Set<ValueFlow> seen = new HashSet<>();
    for (Deque<ValueFlow> open = new ArrayDeque<>(List.of(this)); !open.isEmpty(); ) {
      ValueFlow next = open.pop();
      if (seen.add(next)) {
        open.addAll(edges.apply(next));
      }
    }
    return seen;
  }
}
