package dev.weir.report.docs;

import static java.util.Objects.requireNonNull;

import dev.weir.core.result.TableStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lays out how tables feed each other, from left to right. A link that passes a column takes a slot
 * in it, so that no line runs behind a box.
 */
final class LineageMap {
  static final int BOX_WIDTH = 190;
  static final int BOX_HEIGHT = 46;
  private static final int GAP = 56;
  private static final int ROW = 60;
  private static final int LANE = 14;
  private static final int LONGEST_NAME = 21;

  final List<Box> boxes = new ArrayList<>();
  final List<Line> lines = new ArrayList<>();
  int width;
  int height;

  private final Map<String, TableStatus> tables = new TreeMap<>();
  private final Function<String, Set<String>> reads;
  private final Map<String, Integer> depths = new HashMap<>();

  record Box(TableStatus table, int x, int y) {
    String label() {
      String name = table.table();
      return name.codePointCount(0, name.length()) <= LONGEST_NAME
          ? name
          : name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…";
    }
  }

  /** A line {@code feeds} a product, or else joins a table to one that is checked against it. */
  record Line(String path, boolean feeds) {}

  private static final class Slot {
    final @Nullable TableStatus table;
    final int column;
    final List<Slot> before = new ArrayList<>();
    int y;

    Slot(@Nullable TableStatus table, int column) {
      this.table = table;
      this.column = column;
    }

    int size() {
      return table == null ? LANE : ROW;
    }

    int left() {
      return 2 + column * (BOX_WIDTH + GAP);
    }

    double pull() {
      return before.stream().mapToInt(slot -> slot.y).average().orElse(0);
    }
  }

  LineageMap(List<TableStatus> all, Function<String, Set<String>> reads) {
    this.reads = reads;
    all.forEach(table -> tables.put(table.table(), table));
    // Products come first, so that a check which reads a product cannot turn its feed around.
    all.stream()
        .sorted(Comparator.comparing(table -> !table.product()))
        .forEach(table -> depth(table.table()));
    Set<String> placed = new HashSet<>();
    for (String table : tables.keySet()) {
      Set<String> group = new TreeSet<>();
      if (!placed.contains(table)) {
        collect(table, group);
      }
      placed.addAll(group);
      if (group.size() > 1) {
        lay(group);
      }
    }
  }

  private int depth(String name) {
    Integer known = depths.putIfAbsent(name, -1);
    if (known != null) {
      return known;
    }
    TableStatus table = requireNonNull(tables.get(name));
    int depth = 0;
    for (String other : reads.apply(name)) {
      if (table.inputs().contains(other) || !requireNonNull(tables.get(other)).product()) {
        depth = Math.max(depth, depth(other) + 1);
      }
    }
    depths.put(name, depth);
    return depth;
  }

  private List<String> sources(String table) {
    return reads.apply(table).stream().filter(other -> depth(other) < depth(table)).toList();
  }

  private void collect(String table, Set<String> group) {
    if (group.add(table)) {
      sources(table).forEach(other -> collect(other, group));
      tables.keySet().stream()
          .filter(other -> reads.apply(other).contains(table) && depth(table) < depth(other))
          .forEach(other -> collect(other, group));
    }
  }

  private void lay(Set<String> group) {
    Map<String, Slot> slots = new LinkedHashMap<>();
    group.forEach(name -> slots.put(name, new Slot(tables.get(name), depth(name))));
    List<List<Slot>> routes = new ArrayList<>();
    for (String name : group) {
      for (String source : sources(name)) {
        List<Slot> route = new ArrayList<>(List.of(requireNonNull(slots.get(source))));
        for (int column = depth(source) + 1; column <= depth(name); column++) {
          int at = column;
          Slot next =
              slots.computeIfAbsent(
                  column == depth(name) ? name : source + " " + column,
                  unused -> new Slot(null, at));
          next.before.add(route.get(route.size() - 1));
          route.add(next);
        }
        routes.add(route);
      }
    }
    place(slots.values());
    routes.forEach(route -> lines.add(line(route)));
  }

  private void place(Collection<Slot> slots) {
    Collection<List<Slot>> columns =
        slots.stream()
            .collect(Collectors.groupingBy(slot -> slot.column, TreeMap::new, Collectors.toList()))
            .values();
    int tallest = columns.stream().mapToInt(LineageMap::size).max().orElse(0);
    for (List<Slot> column : columns) {
      int top = height + (tallest - size(column)) / 2;
      for (Slot slot : column.stream().sorted(Comparator.comparingDouble(Slot::pull)).toList()) {
        slot.y = top + slot.size() / 2;
        top += slot.size();
        width = Math.max(width, slot.left() + BOX_WIDTH + 2);
        if (slot.table != null) {
          boxes.add(new Box(slot.table, slot.left(), slot.y - BOX_HEIGHT / 2));
        }
      }
    }
    height += tallest;
  }

  private static int size(List<Slot> column) {
    return column.stream().mapToInt(Slot::size).sum();
  }

  private static Line line(List<Slot> route) {
    Slot from = route.get(0);
    StringBuilder path = new StringBuilder("M" + (from.left() + BOX_WIDTH) + " " + from.y);
    for (int i = 1; i < route.size(); i++) {
      Slot next = route.get(i);
      int bend = next.left() - GAP / 2;
      path.append("C" + bend + " " + route.get(i - 1).y + " " + bend + " " + next.y);
      path.append(" " + (next.left() - 8) + " " + next.y);
      path.append("H" + (next.table == null ? next.left() + BOX_WIDTH : next.left() - 1));
    }
    List<String> inputs = requireNonNull(route.get(route.size() - 1).table).inputs();
    return new Line(path.toString(), inputs.contains(requireNonNull(from.table).table()));
  }
}
