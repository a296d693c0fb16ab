package dev.weir.core.sensitivity;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.project.Project;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.sensitivity.SensitivityMemory.Marking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Answers for a whole project whether a column's values may be shown. They may not if the column is
 * or was sensitive, or if it has held values of such a column, unless its own contract says {@code
 * sensitive: false}.
 */
public final class Sensitivity implements SensitiveValueFilter {
  private static final ColumnName EVERYTHING = ColumnName.anyOf(ColumnName.ANY);

  private final SensitivityMemory memory;

  /** This holds each table's hidden columns with their reasons. */
  private final Map<String, Map<String, HidingReason>> hidden = new TreeMap<>();

  /** The memory must be {@link SensitivityMemory#with} today's contracts. */
  public Sensitivity(SensitivityMemory memory) {
    this(memory, Map.of());
  }

  /** The {@code untraced} columns are hidden too, for the reasons given. */
  public Sensitivity(SensitivityMemory memory, Map<ColumnName, String> untraced) {
    this.memory = memory;
    for (Map.Entry<ColumnName, Marking> marked : memory.markings().entrySet()) {
      if (marked.getValue().hides()) {
        String past = marked.getValue() == Marking.SENSITIVE ? "" : ", which was sensitive";
        hide(marked.getKey(), HidingReason.comesFrom(marked.getKey()).followedBy(past));
      }
    }
    untraced.forEach((column, why) -> hide(column, HidingReason.of(why)));
    for (boolean spreads = !hidden.isEmpty(); spreads; ) {
      spreads = false;
      for (Map.Entry<ColumnName, Set<ColumnName>> column : memory.lineage().entrySet()) {
        boolean isShifted = column.getValue().contains(ColumnName.anyOf(column.getKey().table()));
        spreads |=
            whyHidden(column.getValue())
                .map(why -> hide(column.getKey(), isShifted ? why.shifted() : why))
                .orElse(false);
      }
    }
  }

  /** Hides every column of every file. */
  public static Sensitivity unknown(String why) {
    return new Sensitivity(SensitivityMemory.EMPTY, Map.of(EVERYTHING, why));
  }

  /** Hides a column unless it is public, and tells whether that changed anything. */
  private boolean hide(ColumnName column, HidingReason why) {
    return !isPublic(column)
        && hidden
                .computeIfAbsent(column.table(), unused -> new TreeMap<>())
                .putIfAbsent(column.column(), why)
            == null;
  }

  private boolean isPublic(ColumnName column) {
    return memory.markings().get(column) == Marking.PUBLIC;
  }

  public SensitivityMemory memory() {
    return memory;
  }

  @Override
  public Optional<HidingReason> whyHidden(ColumnName column) {
    Map<String, HidingReason> columns = hidden.getOrDefault(column.table(), Map.of());
    if (column.isAny()) {
      return HidingReason.anyOf(columns);
    }
    return isPublic(column) ? Optional.empty() : Contract.whyHidden(columns, column.column());
  }

  /** Returns the project with each contract told all the hidden columns of its table. */
  public Project applyTo(Project project) {
    if (hidden.isEmpty()) {
      return project;
    }
    Map<String, Contract> contracts = new TreeMap<>(project.contracts());
    contracts.replaceAll(
        (table, contract) -> contract.inheriting(hidden.getOrDefault(table, Map.of())));
    return new Project(project.settings(), Collections.unmodifiableMap(contracts), project.files());
  }

  /** Returns the hidden columns of all tables by name, for a file that may belong to any. */
  public Map<String, HidingReason> byName() {
    Map<String, HidingReason> all = new TreeMap<>();
    hidden.values().forEach(columns -> columns.forEach(all::putIfAbsent));
    if (!hidden.containsKey(EVERYTHING.table())) {
      all.remove(ColumnName.ANY);
    }
    return all;
  }

  /** Makes a suite hide those names too, and the columns that reference hidden ones. */
  public Contract applyTo(Contract suite) {
    Map<String, HidingReason> all = byName();
    SensitivityMemory.EMPTY
        .with(List.of(suite))
        .lineage()
        .forEach(
            (child, parents) -> whyHidden(parents).ifPresent(why -> all.put(child.column(), why)));
    return suite.inheriting(all);
  }

  /** Returns a hash that changes whenever other columns are hidden. */
  public String fingerprint() {
    Map<String, Map<String, String>> texts = new TreeMap<>();
    hidden.forEach((table, columns) -> texts.put(table, HidingReason.texts(columns)));
    return Fingerprint.of(List.of(texts, Lists.filter(memory.markings().keySet(), this::isPublic)));
  }

  /** Hides those names in a file, and refuses a file that is a table's without its header. */
  public Dataset applyTo(String file, Dataset rows) {
    Map<String, List<String>> known = new TreeMap<>();
    for (ColumnName each : memory.markings().keySet()) {
      if (memory.markings().get(each) != Marking.DROPPED) {
        known
            .computeIfAbsent(each.table(), unused -> new ArrayList<>())
            .add(Names.letters(each.column()));
      }
    }
    Map<String, HidingReason> all = byName();
    if (all.isEmpty()) {
      return rows;
    }
    rows.requireNamesAreNoValues(file);
    Set<String> everyName = new HashSet<>();
    known.values().forEach(everyName::addAll);
    all.keySet().forEach(name -> everyName.add(Names.letters(name)));
    List<String> names = Lists.map(rows.schema().names(), Names::letters);
    List<String> strangers =
        Lists.filter(rows.schema().names(), name -> !everyName.contains(Names.letters(name)));
    boolean hasNumber = strangers.stream().anyMatch(name -> name.matches("[-+]?[0-9].*"));
    hidden.forEach(
        (table, reasons) -> {
          List<String> columns = known.getOrDefault(table, List.of());
          long shared = columns.stream().filter(names::contains).count();
          // A trailing empty field names no column, and one value may equal a column's name.
          if (hasNumber
              ? shared <= 1 && !columns.isEmpty() && Math.abs(columns.size() - names.size()) <= 1
              : strangers.size() == names.size() && columns.size() == names.size()) {
            throw WeirException.invalid(
                "%s has about as many columns as %s but not their names, so its first line may be a"
                    + " record with sensitive values. Add a header, or run this outside the"
                    + " project.",
                file, table);
          }
          // A sensitive column may have come under another name.
          if (shared > 0
              && shared * 2 >= columns.size()
              && reasons.keySet().stream()
                  .map(Names::letters)
                  .anyMatch(name -> columns.contains(name) && !names.contains(name))) {
            strangers.forEach(name -> all.put(name, HidingReason.anyOf(reasons).orElseThrow()));
          }
        });
    return rows.hidingAny(all);
  }
}
