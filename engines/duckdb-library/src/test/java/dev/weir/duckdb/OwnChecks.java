package dev.weir.duckdb;

import dev.weir.core.catalog.CheckProvider;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import java.util.List;

/** A user's own check, registered in the test resources as it would be in their jar. */
public final class OwnChecks implements CheckProvider {
  @Override
  public List<CheckType> types() {
    return List.of(
        CheckType.named("lower_case", "Values have no capital letters.")
            .params(Param.TEXT_COLUMN)
            .says(args -> args.get(Param.TEXT_COLUMN) + " must be in lower case")
            .example("lower_case: code", "code;ab", "code;aB")
            .perValue((on, column) -> column.text().eq(Sql.call(Fn.LOWER, column.text()))));
  }
}
