package dev.weir.core.check;

import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Collects, while a check is bound, which columns the values in its result come from. */
public final class ResultLineage {
  private final Check check;
  private final CheckScope scope;

  /** This holds the source of each extra value that samples show beside the batch's columns. */
  private final Map<String, ColumnName> labels = new HashMap<>();

  private final List<Rule.Query> queries = new ArrayList<>();
  private final Set<ColumnName> otherColumns = new TreeSet<>();
  private final Map<String, Schema> otherTables = new TreeMap<>();
  private final Map<String, Schema> inputs = new TreeMap<>();

  public ResultLineage(Check check, CheckScope scope) {
    this.check = check;
    this.scope = scope;
    inputs.put(scope.table(), scope.batch().schema());
  }

  CheckScope scope() {
    return scope;
  }

  void addLabel(String label, String column) {
    labels.put(label, own(column));
  }

  void addQuery(Rule.Query query) {
    queries.add(query);
  }

  void addOther(Ref.Other ref, Schema schema) {
    otherTables.put(ref.table(), schema);
    inputs.putIfAbsent(ref.table(), schema);
    if (ref.column() != null) {
      otherColumns.add(rootOf(ref.table(), ref.column(), schema));
    }
  }

  void addInputs(Map<String, Dataset> tables) {
    tables.forEach((table, data) -> inputs.putIfAbsent(table, data.schema()));
  }

  /** Returns all the columns that the check reads, any of which an error could quote. */
  public List<ColumnName> inputs() {
    return inputs.keySet().stream().map(ColumnName::anyOf).toList();
  }

  /** Returns the columns that a measured value comes from. */
  public List<ColumnName> measured() {
    Set<ColumnName> found = new TreeSet<>(otherColumns);
    queries.forEach(query -> query.sources().values().forEach(found::addAll));
    if (queries.isEmpty()) {
      check.columns().forEach(column -> found.add(own(column)));
    }
    return List.copyOf(found);
  }

  /** Adds the sources of a result's samples and group labels to it. */
  public CheckResult label(CheckResult result) {
    Map<String, List<ColumnName>> byLabel = new LinkedHashMap<>();
    result.labels().forEach(label -> byLabel.put(label, ofLabel(label, result.rows() != null)));
    return traceKeys(result.from(byLabel));
  }

  /**
   * Adds the struct columns whose keys a result spells, as those may be data. The gate takes out
   * the keys of the table's own columns that are hidden already.
   */
  public CheckResult traceKeys(CheckResult result) {
    CheckResult traced = result;
    for (Map.Entry<String, Schema> table : inputs.entrySet()) {
      Schema schema = table.getValue();
      boolean isOwn = table.getKey().equals(scope.table());
      for (Field field : schema.fields()) {
        if (result.rows() != null
            || !SensitiveStructKeys.areIn(field.type())
            || (isOwn && scope.batch().hidden().containsKey(field.name()))) {
          continue;
        }
        String written =
            check.sentence()
                + check.refs(Ref.Code.class).stream().map(code -> code.node().written()).toList();
        SensitiveStructKeys keys = SensitiveStructKeys.among(Stream.of(field), written);
        List<ColumnName> column = List.of(new ColumnName(table.getKey(), field.name()));
        if (keys.occurIn(result.finding())) {
          traced = traced.from(Map.of(CheckResult.FINDING, column, CheckResult.OBSERVED, column));
        }
        if (result.labels().stream()
            .anyMatch(label -> keys.keys().contains(label) && schema.find(label).isEmpty())) {
          traced = traced.from(Map.of(CheckResult.LABELS, column));
        }
      }
    }
    return traced;
  }

  private List<ColumnName> ofLabel(String label, boolean isOfRow) {
    Set<ColumnName> found = new TreeSet<>();
    List<Set<ColumnName>> queried =
        queries.stream().map(query -> query.sources().get(label)).filter(Objects::nonNull).toList();
    queried.forEach(found::addAll);
    if (labels.containsKey(label)) {
      found.add(labels.get(label));
    } else if (isOfRow || queried.isEmpty()) {
      ColumnName column = own(label);
      found.addAll(scope.batch().schema().has(column.column()) ? List.of(column) : inputs());
    }
    if (!isOfRow) {
      // A group may come from the other table alone.
      otherTables.forEach((table, schema) -> found.add(rootOf(table, label, schema)));
    }
    return List.copyOf(found);
  }

  private ColumnName own(String name) {
    return rootOf(scope.table(), name, scope.batch().schema());
  }

  private static ColumnName rootOf(String table, String name, Schema schema) {
    return new ColumnName(table, ColumnPath.rootOf(name, schema.names()));
  }
}
