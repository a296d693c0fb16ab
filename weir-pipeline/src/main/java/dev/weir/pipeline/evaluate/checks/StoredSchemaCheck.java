package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.check.Dataset;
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

/** Tests that a batch's columns can be stored, and stored beside the rows that a table has. */
public final class StoredSchemaCheck {
  private StoredSchemaCheck() {}

  /** Returns the batch, with a finding if its columns cannot be stored. */
  public static Batch checked(Batch batch, Schema published, Contract contract) {
    List<String> problems = new ArrayList<>();
    for (Field field : batch.data().schema().fields()) {
      if (field.type().stored().isEmpty()) {
        String problem =
            "%s is %s, which no table stores; declare it as text, or leave it out with"
                + " extra_columns: ignore";
        problems.add(problem.formatted(field.name(), spelled(field, batch.data())));
      }
    }
    if (!problems.isEmpty()) {
      String rule = "the contract must fit the stored table";
      return invalid(batch, "schema", rule, problems);
    }
    List<String> changes = conflicts(batch.data(), published, contract);
    if (changes.isEmpty()) {
      return batch;
    }
    changes.add("weir replay " + contract.table() + " can do it");
    String rule = "a contract may only add and widen columns, unless the table is replayed";
    return invalid(batch, Verdict.COLUMNS_CHANGED, rule, changes);
  }

  /** Says why rows cannot be stored beside the published ones, in a clause for each column. */
  public static List<String> conflicts(Dataset rows, Schema published, Contract contract) {
    List<String> conflicts = new ArrayList<>();
    for (Field field : rows.schema().fields()) {
      Type before = published.find(field.name()).map(Field::type).orElse(field.type());
      if (!before.widensTo(field.type())) {
        conflicts.add(
            "%s is published as %s and cannot become %s in place"
                .formatted(
                    field.name(),
                    spelled(new Field(field.name(), before), rows),
                    spelled(field, rows)));
      }
    }
    for (String name : published.names()) {
      if (contract.listsAllColumns() && contract.column(name).isEmpty()) {
        conflicts.add(name + " is published and cannot be removed or renamed in place");
      }
    }
    return conflicts;
  }

  /** The fields of a sensitive struct may be keys that are data. */
  private static String spelled(Field field, Dataset rows) {
    return rows.hidden().containsKey(field.name())
        ? SensitiveStructKeys.outline(field.type())
        : field.type().toString();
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
