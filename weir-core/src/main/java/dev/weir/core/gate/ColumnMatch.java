package dev.weir.core.gate;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Pairs a delivery's columns with a table's by name, whatever their order, case and spacing. */
final class ColumnMatch {
  private static final String CHECK = "columns";

  private final Contract contract;
  private final Map<String, Field> pairs = new LinkedHashMap<>();
  private final List<String> missing = new ArrayList<>();
  private final List<String> extra;
  private final Schema delivered;

  /** Whether the header may really be a record, in a table that has sensitive columns. */
  private final boolean mayBeData;

  /**
   * Whether the header may really be a record. That matters later, if a column becomes sensitive.
   */
  private final boolean isDoubtful;

  /** Whether the header looks so much like a record that its names are never shown. */
  private final boolean looksLikeData;

  /** Matches the expected names; with none expected, the table takes the delivery's columns. */
  ColumnMatch(Contract contract, List<String> expected, Records records) {
    this.contract = contract;
    this.delivered = records.schema();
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
    isDoubtful = records.untyped() && !isHeader(expected, claimed.size(), records);
    mayBeData = isDoubtful && !contract.hidden().isEmpty();
    looksLikeData =
        isDoubtful
            && !missing.isEmpty()
            && ((records.count() == 0 && records.malformedCount() > 0)
                || delivered.names().stream().anyMatch(name -> name.matches("[-+]?[0-9].*")));
    boolean keepsExtra =
        expected.isEmpty() || contract.extraColumns() == Contract.ExtraColumns.KEEP;
    // A table that keeps undeclared columns has them in the delivery's order.
    (keepsExtra ? delivered.fields() : claimed.keySet())
        .forEach(
            field ->
                pairs.put(
                    claimed.getOrDefault(
                        field,
                        looksLikeData || (mayBeData && (expected.isEmpty() || !missing.isEmpty()))
                            ? byPlace(field.name())
                            : field.name()),
                    field));
    this.extra =
        keepsExtra
            ? List.of()
            : delivered.fields().stream()
                .filter(field -> !claimed.containsKey(field))
                .map(Field::name)
                .toList();
  }

  /**
   * Tells whether the first line is surely a header. One value of a record may equal a column's
   * name, but hardly two. A header that has run into the first record has too many names, and then
   * no record fits it.
   */
  private boolean isHeader(List<String> expected, int matches, Records records) {
    if (expected.isEmpty()) {
      Set<String> checked =
          contract.checks().stream()
              .flatMap(check -> check.columns().stream())
              .map(name -> Names.loose(name.split("[.\\[]", 2)[0]))
              .collect(Collectors.toSet());
      return !contract.hiddenAmong(delivered.names()).isEmpty()
          || (checked.isEmpty()
              ? delivered.names().stream().allMatch(ColumnMatch::isWords)
              : delivered.names().stream()
                  .map(name -> Names.loose(name.split("[.\\[]", 2)[0]))
                  .anyMatch(checked::contains));
    }
    return (records.count() > 0 || records.malformedCount() == 0)
        && (missing.isEmpty() || (matches > 1 && delivered.fields().size() <= expected.size()));
  }

  private static boolean isWords(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\p{N}_ -]*");
  }

  private String byPlace(String name) {
    return "column " + (delivered.names().indexOf(name) + 1);
  }

  /**
   * Returns an undeclared column's name, or else its place if that name could be a sensitive value.
   */
  private String cite(String name) {
    boolean isMisspelled =
        missing.stream()
            .anyMatch(
                wanted ->
                    Math.abs(wanted.length() - name.length()) <= 2
                        && Names.nearest(wanted, List.of(name)).isPresent());
    return contract.hidden().isEmpty() || (isWords(name) && (isMisspelled || !mayBeData))
        ? name
        : byPlace(name);
  }

  private String citeExtra() {
    return Names.list(extra, this::cite);
  }

  /**
   * Returns the hidden columns of the batch, with those that the delivery has beside them or lacks.
   *
   * @param inherited those of a product that are built from hidden ones
   */
  Map<String, HidingReason> hidden(Schema typed, Map<String, HidingReason> inherited) {
    Map<String, HidingReason> hidden = contract.hidden(inherited);
    hidden.putAll(contract.hiddenAmong(Sql.concat(typed.names(), extra)));
    if (mayBeData || !contract.hiddenAmong(missing).isEmpty()) {
      // A sensitive column may have come under another name.
      HidingReason why = HidingReason.anyOf(contract.hidden()).orElseThrow();
      hidden.put(ColumnName.ANY, why);
      typed.names().stream()
          .filter(name -> contract.column(name).isEmpty())
          .forEach(name -> hidden.putIfAbsent(name, why));
    }
    return hidden;
  }

  Map<String, Field> pairs() {
    return pairs;
  }

  List<String> notes() {
    return extra.isEmpty() || contract.extraColumns() != Contract.ExtraColumns.IGNORE
        ? List.of()
        : List.of(
            "ignored "
                + Plural.of(extra.size(), "column")
                + (looksLikeData ? "" : ": " + citeExtra()));
  }

  Optional<CheckResult> failure() {
    List<String> problems = new ArrayList<>();
    if (!missing.isEmpty()) {
      problems.add(
          "missing: "
              + Names.list(
                  missing,
                  name ->
                      name
                          + Names.nearest(name, extra)
                              .filter(near -> cite(near).equals(near))
                              .map(near -> " (the nearest is '" + near + "')")
                              .orElse("")));
    }
    if (mayBeData && !missing.isEmpty() && delivered.fields().size() == extra.size()) {
      problems.add("the header is not there, or has other names");
    } else if (!extra.isEmpty() && contract.extraColumns() == Contract.ExtraColumns.BLOCK) {
      problems.add(
          "not in the contract: "
              + citeExtra()
              + " (declare what you want, or set extra_columns: ignore)");
    }
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(
            failure(String.join("; ", problems))
                .from(
                    Map.of(
                        CheckResult.FINDING,
                        isDoubtful && !mayBeData
                            ? List.of(ColumnName.anyOf(contract.table()))
                            : List.of())));
  }

  static CheckResult failure(String finding) {
    return CheckResult.builtIn(
        CHECK, "the columns must be those of the table", Status.FAILED, finding);
  }
}
