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
        String problem =
            "%s is %s, which no table stores; declare it as text, or leave it out with"
                + " extra_columns: ignore";
        problems.add(problem.formatted(field.name(), spelled.apply(field.type())));
      } else if (!before.widensTo(field.type())) {
        changes.add(
            "%s is published as %s and cannot become %s in place"
                .formatted(field.name(), spelled.apply(before), spelled.apply(field.type())));
      }
    }
    for (String name : published.names()) {
      if (contract.listsAllColumns() && contract.column(name).isEmpty()) {
        changes.add(name + " is published and cannot be removed or renamed in place");
      }
    }
    if (!problems.isEmpty()) {
      String rule = "the contract must fit the stored table";
      return invalid(batch, "schema", rule, problems);
    }
    if (changes.isEmpty()) {
      return batch;
    }
    changes.add("weir replay " + contract.table() + " can do it");
    String rule = "a contract may only add and widen columns, unless the table is replayed";
    return invalid(batch, Verdict.COLUMNS_CHANGED, rule, changes);
  }

  /** Refuses a batch whose older rows could bring back keys that were deleted before. */
  public static Batch withOutdatedDeletes(Batch batch, Contract contract) {
    return invalid(
        batch,
        Verdict.COLUMNS_CHANGED,
        "a table with deletes must keep its 'key' and 'watermark', unless it is replayed",
        List.of(
            "its deletes were made under other ones, and would be forgotten",
            "weir replay " + contract.table() + " applies them anew"));
  }

  private static Batch invalid(Batch batch, String check, String rule, List<String> findings) {
    return batch.with(
        List.of(CheckResult.builtIn(check, rule, Status.INVALID, String.join("; ", findings))));
  }
}
