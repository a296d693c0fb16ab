package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Tests that a batch's columns can be stored, and stored beside the rows that a table has. */
public final class StoredSchemaCheck {
  private StoredSchemaCheck() {}

  /** Returns the batch, with a finding if its columns cannot be stored. */
  public static Batch checked(Batch batch, Schema published, Contract contract) {
    List<String> problems = new ArrayList<>();
    List<String> changes = new ArrayList<>();
    for (Field field : batch.data().schema().fields()) {
      Type before = published.find(field.name()).map(Field::type).orElse(field.type());
      // The fields of a sensitive struct may be keys that are data.
      Function<Type, String> spelled =
          batch.data().hidden().containsKey(field.name())
              ? SensitiveStructKeys::outline
              : Type::toString;
      if (field.type().stored().isEmpty()) {
        problems.add(
            field.name()
                + " is "
                + spelled.apply(field.type())
                + ", which no table stores; declare it as text, or leave it out with extra_columns:"
                + " ignore");
      } else if (!before.widensTo(field.type())) {
        changes.add(
            field.name()
                + " is published as "
                + spelled.apply(before)
                + " and cannot become "
                + spelled.apply(field.type())
                + " in place");
      }
    }
    if (contract.listsAllColumns()) {
      published.names().stream()
          .filter(name -> contract.column(name).isEmpty())
          .forEach(
              name ->
                  changes.add(name + " is published and cannot be removed or renamed in place"));
    }
    if (problems.isEmpty() && !changes.isEmpty()) {
      return batch.with(
          List.of(
              CheckResult.builtIn(
                  Verdict.COLUMNS_CHANGED,
                  "a contract may only add and widen columns, unless the table is replayed",
                  Status.INVALID,
                  String.join("; ", changes)
                      + "; weir replay "
                      + contract.table()
                      + " can do it")));
    }
    return problems.isEmpty()
        ? batch
        : batch.with(
            List.of(
                CheckResult.builtIn(
                    "schema",
                    "the contract must fit the stored table",
                    Status.INVALID,
                    String.join("; ", problems))));
  }
}
