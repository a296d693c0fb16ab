package dev.weir.core.gate;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pairs a delivery's columns with a table's by name, whatever their order, case and spacing. */
final class ColumnMatch {
  private static final String CHECK = "columns";

  private final Contract contract;
  private final Map<String, Field> pairs = new LinkedHashMap<>();
  private final List<String> missing = new ArrayList<>();
  private final List<String> extra;

  /** Matches the expected names; with none expected, the table takes the delivery's columns. */
  ColumnMatch(Contract contract, List<String> expected, Schema delivered) {
    this.contract = contract;
    Map<String, List<Field>> unclaimed = new HashMap<>();
    Set<String> exact = new HashSet<>(expected);
    delivered.fields().stream()
        .filter(field -> !exact.contains(field.name()))
        .forEach(
            field ->
                unclaimed
                    .computeIfAbsent(Names.loose(field.name()), unused -> new ArrayList<>())
                    .add(field));
    Map<Field, String> claimed = new LinkedHashMap<>();
    for (String name : expected) {
      List<Field> alike = unclaimed.getOrDefault(Names.loose(name), List.of());
      Field field = delivered.find(name).orElse(alike.size() == 1 ? alike.get(0) : null);
      if (field == null || claimed.putIfAbsent(field, name) != null) {
        missing.add(name);
      }
    }
    boolean keepsExtra =
        expected.isEmpty() || contract.extraColumns() == Contract.ExtraColumns.KEEP;
    // A table that keeps undeclared columns has them in the delivery's order.
    (keepsExtra ? delivered.fields() : claimed.keySet())
        .forEach(field -> pairs.put(claimed.getOrDefault(field, field.name()), field));
    this.extra =
        keepsExtra
            ? List.of()
            : delivered.fields().stream()
                .filter(field -> !claimed.containsKey(field))
                .map(Field::name)
                .toList();
  }

  /** The delivery's column for each of the table's that it has. */
  Map<String, Field> pairs() {
    return pairs;
  }

  List<String> notes() {
    return extra.isEmpty() || contract.extraColumns() != Contract.ExtraColumns.IGNORE
        ? List.of()
        : List.of("ignored " + Plural.of(extra.size(), "column") + ": " + Names.list(extra));
  }

  Optional<CheckResult> failure() {
    List<String> problems = new ArrayList<>();
    if (!missing.isEmpty()) {
      problems.add(
          "missing: "
              + Names.list(
                  missing.stream()
                      .map(
                          name ->
                              name
                                  + Names.nearest(name, extra)
                                      .filter(near -> !isHeaderless())
                                      .map(near -> " (the nearest is '" + near + "')")
                                      .orElse(""))
                      .toList()));
    }
    if (isHeaderless()) {
      problems.add("the header is not there, or has other names");
    } else if (!extra.isEmpty() && contract.extraColumns() == Contract.ExtraColumns.BLOCK) {
      problems.add(
          "not in the contract: "
              + Names.list(extra)
              + " (declare what you want, or set extra_columns: ignore)");
    }
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(failure(String.join("; ", problems)));
  }

  /** Then the supposed names may be a record's values, which could be sensitive. */
  private boolean isHeaderless() {
    return pairs.isEmpty() && !missing.isEmpty() && !contract.sensitive(Set.of()).isEmpty();
  }

  static CheckResult failure(String finding) {
    return CheckResult.builtIn(
        CHECK, "the columns must be those of the table", Status.FAILED, finding);
  }
}
