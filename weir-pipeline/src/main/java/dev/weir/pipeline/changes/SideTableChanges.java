package dev.weir.pipeline.changes;

import dev.weir.core.Lists;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange.SideChange;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.input.Records;
import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.overlay.PlannedRelease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares the tables that belong to a table: its quarantine, its violations and those of its
 * entities. It only counts, because they may quote any value of a record or of another table.
 */
record SideTableChanges(PlannedRelease planned, VersionComparer comparer) {
  private static final Dataset NONE = new Dataset(new Relation.Empty(Schema.NONE), Schema.NONE);

  /** A product's quarantined rows come from no file, and have no fixed order. */
  private static final List<String> PLACE = List.of("delivery", "file", "line");

  /** Returns those that differ between two states of the table. */
  List<SideChange> of(Contract contract, TableState before, TableState after) {
    List<SideChange> changes = new ArrayList<>();
    if (after.release() > planned.before()) {
      if (before.quarantined() + after.quarantined() > 0) {
        quarantine(contract).ifPresent(changes::add);
      }
      for (EntitySideTable side :
          contract.isProduct() ? List.of(EntitySideTable.values()) : List.<EntitySideTable>of()) {
        TableName name = TableNamespace.ENTITIES.of(side.of(contract.table()));
        compare(name, contract, removed(name), added(name), List.of()).ifPresent(changes::add);
      }
    }
    for (Check rule : contract.checks()) {
      TableState.Ruling ruling = after.rules().get(rule.name());
      if (ruling != null && ruling.release() > planned.before()) {
        violations(contract, rule, before.rules().get(rule.name())).ifPresent(changes::add);
      }
    }
    return changes;
  }

  private Optional<SideChange> quarantine(Contract contract) {
    TableName name = TableNamespace.QUARANTINE.of(contract.table());
    Dataset old = records(contract, planned.before(), planned.after());
    Dataset fresh = records(contract, planned.after(), planned.before());
    return compare(
        name, contract, old, fresh, List.of(contract.isProduct() ? List.of(Records.RAW) : PLACE));
  }

  private Dataset records(Contract contract, long release, long other) {
    TableContents refused =
        onlyIn(TableNamespace.QUARANTINE.of(contract.table()), release, other).orElse(null);
    if (refused == null) {
      return NONE;
    }
    Relation rows =
        onlyIn(TableNamespace.WAITING.of(contract.table()), release, other)
            .map(waiting -> Quarantine.records(refused, waiting))
            .orElseGet(refused::rows);
    List<Field> compared =
        Lists.filter(
            refused.schema().fields(),
            field -> !contract.isProduct() || !PLACE.contains(field.name()));
    return new Dataset(rows, new Schema(compared));
  }

  /** The table keeps the findings of every release, of which only the last are open. */
  private Optional<SideChange> violations(
      Contract contract, Check rule, TableState.@Nullable Ruling last) {
    TableName name = TableNamespace.VIOLATIONS.of(contract.violationsOf(rule.name()));
    Dataset old =
        last == null || !ViolationTables.isWhole(contract, rule, planned.view().engine())
            ? NONE
            : read(name, planned.before())
                .map(rows -> ViolationTables.foundIn(rows, last.release()))
                .orElse(NONE);
    Dataset fresh =
        onlyIn(name, planned.after(), planned.before())
            .map(rows -> ViolationTables.foundIn(rows, planned.after()))
            .orElse(NONE);
    return compare(name, contract, old, fresh, List.of());
  }

  private Optional<SideChange> compare(
      TableName name, Contract contract, Dataset old, Dataset fresh, List<List<String>> keys) {
    if (old.rows().isKnownEmpty() && fresh.rows().isKnownEmpty()) {
      return Optional.empty();
    }
    RowChanges rows =
        comparer.compare(
            planned.view().engine(),
            new VersionComparer.Versions(
                hidden(old), hidden(fresh), 0, keys, contract.isProduct()));
    boolean hasNoRows =
        rows.added() + rows.removed() + rows.changed() == 0 && old.schema().fields().isEmpty();
    return rows.same() || hasNoRows
        ? Optional.empty()
        : Optional.of(
            new SideChange(name.toString(), rows.added(), rows.removed(), rows.changed()));
  }

  /** An error of the engine could quote a value. */
  private static Dataset hidden(Dataset rows) {
    return new Dataset(rows.visible(), rows.schema(), Set.copyOf(rows.schema().names()));
  }

  private Dataset removed(TableName name) {
    return dataset(onlyIn(name, planned.before(), planned.after()));
  }

  private Dataset added(TableName name) {
    return dataset(onlyIn(name, planned.after(), planned.before()));
  }

  private static Dataset dataset(Optional<TableContents> contents) {
    return contents.map(found -> new Dataset(found.rows(), found.schema())).orElse(NONE);
  }

  /** Returns the part of a table in one release that lies in files which the other lacks. */
  private Optional<TableContents> onlyIn(TableName name, long release, long other) {
    return read(name, release).map(own -> read(name, other).map(own::notIn).orElse(own));
  }

  private Optional<TableContents> read(TableName name, long release) {
    return planned.view().lake().iceberg().read(name, release);
  }
}
