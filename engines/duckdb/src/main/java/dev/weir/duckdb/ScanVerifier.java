package dev.weir.duckdb;

import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.TableScan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Verifies a table's files before DuckDB reads them. A small table is verified whole. For a large
 * one, a query's plan tells which columns it reads, and only those are verified.
 */
final class ScanVerifier {
  /** Up to this size, verifying everything is quicker than planning a query twice. */
  static final long SMALL_BYTES = 16 << 20;

  private static final String PREFIX = "_weir_scan";

  /** Matches the number of a scan, and the id of a column. */
  private static final Pattern COLUMN = Pattern.compile(PREFIX + "([0-9]{1,9})_([0-9]{1,10})");

  private final List<TableScan> large = new CopyOnWriteArrayList<>();
  private final Map<TableScan, String> prefixes = new ConcurrentHashMap<>();
  private volatile boolean hasLargeView;

  /** Returns what the names of the scan's columns must start with; their ids follow. */
  String open(TableScan scan) {
    return prefixes.computeIfAbsent(scan, this::admit);
  }

  private String admit(TableScan scan) {
    if (scan.storage().equals(TableScan.Storage.LOCAL)
        || scan.fetch().stream().mapToLong(file -> file.toFile().length()).sum() <= SMALL_BYTES) {
      scan.storage().verify(scan.fetch());
      return "c";
    }
    // Planning reads the footers.
    scan.storage().verify(scan.fetch(), Set.of());
    synchronized (large) {
      large.add(scan);
      return PREFIX + (large.size() - 1) + "_";
    }
  }

  /** Takes note of a view's query, through which any later query may read files. */
  void bind(String query) {
    if (query.contains(PREFIX)) {
      hasLargeView = true;
    }
  }

  /** Verifies what a query will read. The {@code planner} gives its plan as JSON. */
  void verify(String query, UnaryOperator<String> planner) {
    if (!hasLargeView && !query.contains(PREFIX)) {
      return;
    }
    String plan;
    try {
      plan = planner.apply(query);
    } catch (EngineException cannotBePlanned) {
      large.forEach(scan -> scan.storage().verify(scan.fetch()));
      return;
    }
    // A scan's projections and filters both name its columns.
    Map<Integer, Set<Integer>> columns = new HashMap<>();
    for (Matcher name = COLUMN.matcher(plan); name.find(); ) {
      columns
          .computeIfAbsent(Integer.parseInt(name.group(1)), unused -> new HashSet<>())
          .add((int) Long.parseLong(name.group(2)));
    }
    columns.forEach(
        (number, ids) -> {
          if (number < large.size()) {
            large.get(number).storage().verify(large.get(number).fetch(), ids);
          }
        });
  }
}
