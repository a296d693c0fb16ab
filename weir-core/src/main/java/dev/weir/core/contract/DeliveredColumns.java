package dev.weir.core.contract;

import dev.weir.core.Lists;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Says which columns the deliveries of a table are expected to have.
 *
 * @param known the columns that the table has
 */
public record DeliveredColumns(Contract contract, Schema known) {
  /**
   * Stands in {@code known} for the type of a column that has been null so far, and may take any.
   */
  public static final Type OPEN = Type.foreign("open");

  /** Returns the columns that take a value from a delivery or from its path. */
  public List<String> names() {
    List<String> declared = Lists.map(contract.columns(), ColumnSpec::name);
    Set<String> names =
        new LinkedHashSet<>(
            contract.listsAllColumns() ? declared : Sql.concat(known.names(), declared));
    contract.columns().stream()
        .filter(ColumnSpec::isDerived)
        .map(ColumnSpec::name)
        .forEach(names::remove);
    return List.copyOf(names);
  }

  public ExpectedColumns describe() {
    return describe(names(), Set.of());
  }

  /**
   * Describes columns as a delivery is expected to have them. It need not have those {@code
   * inPath}.
   */
  public ExpectedColumns describe(List<String> names, Set<String> inPath) {
    Map<String, ColumnSpec> declared = new HashMap<>();
    contract.columns().forEach(column -> declared.put(column.name(), column));
    boolean keeps = contract.extraColumns() == Contract.ExtraColumns.KEEP;
    List<ExpectedColumn> columns = new ArrayList<>();
    for (String name : names) {
      ColumnSpec column = declared.getOrDefault(name, ColumnSpec.of(name, null));
      boolean wasKept = keeps && !declared.containsKey(name) && known.has(name);
      Type stored =
          known.find(name).map(Field::type).filter(type -> !type.equals(OPEN)).orElse(null);
      columns.add(column.expected(contract.missing(), wasKept || inPath.contains(name), stored));
    }
    return new ExpectedColumns(
        columns,
        contract.listsAllColumns() && contract.extraColumns() == Contract.ExtraColumns.IGNORE,
        contract.missing());
  }
}
