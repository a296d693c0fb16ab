package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Batch;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lets a column that has been null so far take the type of its first values. A table keeps such a
 * column as text, which would otherwise turn later numbers into text too.
 *
 * @param tables those that hold the table's rows: its own, the waiting ones and earlier versions
 */
record EmptyColumns(Contract contract, Engine engine, List<StagedTable> tables) {
  /**
   * Reads a batch and tests that it fits the table.
   *
   * @param reader gives the batch for a table of some columns
   */
  Batch read(Schema stored, Function<Schema, Batch> reader) {
    // Manifests rule most columns out. The rows are read only if the answer makes a difference.
    List<String> open = Lists.filter(stored.names(), name -> mayBeEmpty(name, stored));
    Batch batch = reader.apply(opened(stored, open));
    boolean isInDoubt = batch.unchecked().failed("spelling");
    List<String> changed = changed(open, batch.data().schema());
    List<String> filled = Lists.filter(isInDoubt ? open : changed, this::hasValues);
    if (!filled.isEmpty()) {
      batch = reader.apply(opened(stored, Lists.filter(open, name -> !filled.contains(name))));
    }
    List<Field> fixed =
        Lists.filter(
            stored.fields(),
            field -> !changed.contains(field.name()) || filled.contains(field.name()));
    return StoredSchemaCheck.checked(batch, new Schema(fixed), contract);
  }

  /** Gives the empty columns the types that they have in a batch. */
  void retype(Schema stored, Schema batch) {
    List<String> texts = Lists.filter(stored.names(), name -> mayBeEmpty(name, stored));
    for (String name : changed(texts, batch)) {
      Field field = batch.find(name).orElseThrow();
      if (field.type().stored().isPresent() && !hasValues(name)) {
        tables.forEach(table -> table.retypeEmpty(field));
      }
    }
  }

  private boolean mayBeEmpty(String name, Schema stored) {
    return stored.fields().contains(new Field(name, Type.TEXT))
        && contract.column(name).map(ColumnSpec::type).filter(Type::isText).isEmpty()
        && !contract.load().key().contains(name)
        && contract.load().partitions().stream().noneMatch(each -> each.column().equals(name))
        && contents(name).noneMatch(table -> table.isKnownToHaveValues(name));
  }

  private boolean hasValues(String name) {
    return contents(name).anyMatch(table -> table.hasValues(name, engine));
  }

  private Stream<TableContents> contents(String column) {
    return tables.stream()
        .flatMap(table -> table.contents().stream())
        .filter(table -> table.schema().has(column));
  }

  private static List<String> changed(List<String> texts, Schema batch) {
    return Lists.filter(
        texts, name -> batch.find(name).filter(field -> !field.type().isText()).isPresent());
  }

  private static Schema opened(Schema stored, List<String> open) {
    return new Schema(
        Lists.map(
            stored.fields(),
            field ->
                open.contains(field.name())
                    ? new Field(field.name(), DeliveredColumns.OPEN)
                    : field));
  }
}
