package dev.weir.core.sensitivity;

import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.Ref;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.lineage.ColumnName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what contracts have said of columns, and which columns have held the values of which
 * others. A lake keeps it, because its tables and results outlive a contract's words.
 *
 * @param lineage by column, its direct sources. A product's column is always among its own, which
 *     shows that it has been followed.
 */
public record SensitivityMemory(
    Map<ColumnName, Marking> markings, Map<ColumnName, Set<ColumnName>> lineage) {
  public static final SensitivityMemory EMPTY = new SensitivityMemory(Map.of(), Map.of());

  /** Says what a column's contract says now, and said before. */
  public enum Marking {
    UNMARKED,
    /** The contract says {@code sensitive: false}. */
    PUBLIC,
    SENSITIVE,
    /** It was sensitive, and the contract has it without the flag. */
    UNFLAGGED,
    /** It was sensitive, and the contract no longer has it. */
    DROPPED;

    boolean hides() {
      return this != UNMARKED && this != PUBLIC;
    }
  }

  /** Returns this memory updated by what these contracts say today. */
  public SensitivityMemory with(Collection<Contract> contracts) {
    Map<ColumnName, Marking> now = new TreeMap<>();
    markings.forEach(
        (column, marking) -> {
          if (marking.hides()) {
            now.put(column, Marking.DROPPED);
          }
        });
    Map<ColumnName, Set<ColumnName>> more = new HashMap<>();
    Map<String, Contract> byTable = new HashMap<>();
    contracts.forEach(contract -> byTable.put(contract.table(), contract));
    List<ColumnName> left = leaving(byTable);
    List<ColumnName> hidden = List.copyOf(now.keySet());
    for (Contract contract : contracts) {
      // A dropped table may come back with its name in other letter case.
      for (ColumnName old : hidden) {
        if (old.table().equalsIgnoreCase(contract.table())) {
          now.putIfAbsent(new ColumnName(contract.table(), old.column()), Marking.DROPPED);
        }
      }
      for (ColumnSpec spec : contract.columns()) {
        ColumnName column = new ColumnName(contract.table(), spec.name());
        now.put(column, marking(spec.sensitive(), now.containsKey(column)));
        // A column that appears as a sensitive one goes may be that one under a new name.
        for (ColumnName gone : markings.containsKey(column) ? List.<ColumnName>of() : left) {
          if (gone.table().equals(column.table()) || gone.column().equals(column.column())) {
            more.computeIfAbsent(column, unused -> new TreeSet<>()).add(gone);
          }
        }
      }
      addAliasesAndInputs(contract, more);
      contract.checks().stream()
          .filter(check -> check.type() == KeyChecks.REFERENCES)
          .forEach(check -> addParents(contract, check, more));
    }
    return new SensitivityMemory(now, lineage).withLineage(more);
  }

  /** An alias holds its column's values, and a computed column those of its inputs. */
  private static void addAliasesAndInputs(
      Contract contract, Map<ColumnName, Set<ColumnName>> lineage) {
    BiConsumer<String, String> add =
        (column, source) ->
            lineage
                .computeIfAbsent(
                    new ColumnName(contract.table(), column), unused -> new TreeSet<>())
                .add(new ColumnName(contract.table(), source));
    contract
        .columns()
        .forEach(column -> column.aliases().forEach(alias -> add.accept(alias, column.name())));
    new ComputedColumns(contract.columns())
        .revealed()
        .forEach((column, sources) -> sources.forEach(source -> add.accept(column, source)));
  }

  private static Marking marking(@Nullable Boolean flag, boolean wasSensitive) {
    if (flag == null) {
      return wasSensitive ? Marking.UNFLAGGED : Marking.UNMARKED;
    }
    return flag ? Marking.SENSITIVE : Marking.PUBLIC;
  }

  /** Returns the sensitive columns that the contracts had last time, and have no longer. */
  private List<ColumnName> leaving(Map<String, Contract> contracts) {
    return markings.entrySet().stream()
        .filter(entry -> entry.getValue().hides() && entry.getValue() != Marking.DROPPED)
        .map(Map.Entry::getKey)
        .filter(
            column ->
                Optional.ofNullable(contracts.get(column.table()))
                    .flatMap(contract -> contract.column(column.column()))
                    .isEmpty())
        .toList();
  }

  /**
   * A child column holds its parent's values, and a parent those of a sensitive child. A child that
   * is hidden for another reason leaves its parent alone, or one shifted file would hide every key.
   */
  private static void addParents(
      Contract child, Check reference, Map<ColumnName, Set<ColumnName>> lineage) {
    List<Ref.Other> parents = reference.args().get(KeyChecks.TO);
    for (int i = 0; i < parents.size(); i++) {
      String name = reference.columns().get(i);
      ColumnName column = new ColumnName(child.table(), name);
      ColumnName parent =
          new ColumnName(parents.get(i).table(), String.valueOf(parents.get(i).column()));
      lineage.computeIfAbsent(column, unused -> new TreeSet<>()).add(parent);
      if (child.sensitive().contains(name)) {
        lineage.computeIfAbsent(parent, unused -> new TreeSet<>()).add(column);
      }
    }
  }

  /**
   * Takes back each {@code sensitive: false} that an earlier memory does not have. The {@code
   * hidden} columns were sensitive then, beside those that it marks.
   */
  public SensitivityMemory withPublicOnlyAsIn(SensitivityMemory earlier, Set<ColumnName> hidden) {
    Map<ColumnName, Marking> all = new TreeMap<>(markings);
    all.replaceAll(
        (column, marking) ->
            marking != Marking.PUBLIC
                ? marking
                : earlier.markings.getOrDefault(
                    column, hidden.contains(column) ? Marking.UNFLAGGED : Marking.UNMARKED));
    return new SensitivityMemory(all, lineage);
  }

  /** Adds sources. None is ever forgotten, since old releases and results may hold its values. */
  public SensitivityMemory withLineage(Map<ColumnName, Set<ColumnName>> more) {
    Map<ColumnName, Set<ColumnName>> all = new TreeMap<>(lineage);
    more.forEach(
        (column, sources) -> {
          Set<ColumnName> both = new TreeSet<>(sources);
          both.addAll(lineage.getOrDefault(column, Set.of()));
          all.put(column, both);
        });
    return new SensitivityMemory(markings, all);
  }
}
