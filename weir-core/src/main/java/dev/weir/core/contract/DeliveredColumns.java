package dev.weir.core.contract;

import dev.weir.core.Lists;
import dev.weir.core.input.ExpectedColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says which columns the deliveries of a table are expected to have. */
public record DeliveredColumns(Contract contract) {
  /** Describes these columns as a delivery is expected to have them. */
  public ExpectedColumns describe(List<String> names) {
    Map<String, ColumnSpec> declared = new HashMap<>();
    contract.columns().forEach(column -> declared.put(column.name(), column));
    return new ExpectedColumns(
        Lists.map(
            names,
            name ->
                declared
                    .getOrDefault(name, ColumnSpec.of(name, null))
                    .expected(contract.missing())),
        contract.listsAllColumns() && contract.extraColumns() == Contract.ExtraColumns.IGNORE,
        contract.missing());
  }
}
