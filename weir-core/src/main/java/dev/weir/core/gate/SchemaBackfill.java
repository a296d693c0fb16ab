package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Fits a delivery that was published under an earlier contract to today's columns.
 *
 * @param stored the columns that the table has
 * @param added the columns that may have been declared after the delivery came
 */
public record SchemaBackfill(Set<String> stored, Set<String> added) {
  /**
   * Adds null columns for those that were added since, and drops the removed ones, unless a column
   * seems to have been renamed.
   */
  Records fit(Records records, Contract contract, List<String> expected) {
    Map<String, Field> pairs = new ColumnMatch(contract, expected, records).pairs();
    List<String> missing = Lists.filter(expected, name -> !pairs.containsKey(name));
    List<Field> extra =
        Lists.filter(records.schema().fields(), field -> !pairs.containsValue(field));
    Set<String> loose = stored.stream().map(Names::loose).collect(Collectors.toSet());
    boolean looksRenamed =
        !stored.containsAll(missing)
            && extra.stream().anyMatch(field -> loose.contains(Names.loose(field.name())));
    if ((missing.isEmpty() && extra.isEmpty())
        || pairs.isEmpty()
        || looksRenamed
        || !added.containsAll(missing)) {
      return records;
    }
    List<Field> fields = new ArrayList<>(records.schema().fields());
    fields.removeAll(extra);
    List<Select.Item> items = new ArrayList<>(Sql.keep(records.allColumns()));
    items.removeIf(item -> new Schema(extra).names().contains(item.name()));
    for (String name : missing) {
      Type type =
          contract
              .column(name)
              .map(ColumnSpec::type)
              .filter(declared -> !records.untyped())
              .orElse(Type.TEXT);
      fields.add(new Field(name, type));
      items.add(Sql.NULL.cast(type).as(name));
    }
    List<String> notes = new ArrayList<>(records.notes());
    if (!missing.isEmpty()) {
      notes.add("null for " + Names.list(missing) + ", which the file does not have");
    }
    if (!extra.isEmpty()) {
      notes.add(
          "ignored "
              + Plural.of(extra.size(), "column")
              + ": "
              + Names.list(new Schema(extra).names()));
    }
    return new Records(
        records.rows().select(items),
        new Schema(fields),
        records.count(),
        records.malformed(),
        records.malformedCount(),
        records.untyped(),
        notes,
        records.rawText(),
        records.shapes());
  }
}
