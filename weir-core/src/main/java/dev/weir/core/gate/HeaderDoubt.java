package dev.weir.core.gate;

import dev.weir.core.Names;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Schema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges whether a file's header may really be a record, whose values no message may show. */
final class HeaderDoubt {
  private final Contract contract;
  private final Schema delivered;
  private final List<String> missing;
  private final boolean isDoubtful;
  private final boolean mayBeData;
  private final boolean looksLikeData;

  /**
   * Judges the header of some records.
   *
   * @param matches how many of the expected columns it has
   * @param missing those that it lacks and must have
   * @param lacksAny whether it lacks any, also one that may be null
   */
  HeaderDoubt(
      Contract contract,
      Records records,
      List<String> expected,
      int matches,
      List<String> missing,
      boolean lacksAny) {
    this.contract = contract;
    this.delivered = records.schema();
    this.missing = missing;
    this.isDoubtful = records.untyped() && !isHeader(expected, matches, lacksAny, records);
    this.mayBeData = isDoubtful && !contract.hidden().isEmpty();
    this.looksLikeData =
        isDoubtful
            && !missing.isEmpty()
            && ((records.count() == 0 && records.malformedCount() > 0)
                || delivered.names().stream().anyMatch(HeaderDoubt::isNumberLike));
  }

  /** Tells whether it may be a record. That matters later, if a column becomes sensitive. */
  boolean isDoubtful() {
    return isDoubtful;
  }

  /** Tells whether it may be a record of a table that has sensitive columns. */
  boolean mayBeData() {
    return mayBeData;
  }

  /** Tells whether it looks so much like a record that its names are never shown. */
  boolean looksLikeData() {
    return looksLikeData;
  }

  static boolean isNumberLike(String name) {
    return name.matches("[-+]?[0-9].*");
  }

  /**
   * Tells whether the first line is surely a header. One value of a record may equal a column's
   * name, but hardly two. A header that has run into the first record has too many names, and then
   * no record fits it.
   */
  private boolean isHeader(List<String> expected, int matches, boolean lacksAny, Records records) {
    if (expected.isEmpty()) {
      Set<String> checked =
          contract.checks().stream()
              .flatMap(check -> check.columns().stream())
              .map(name -> Names.loose(name.split("[.\\[]", 2)[0]))
              .collect(Collectors.toSet());
      return !contract.hiddenAmong(delivered.names()).isEmpty()
          || (checked.isEmpty()
              ? delivered.names().stream().allMatch(HeaderDoubt::isWords)
              : delivered.names().stream()
                  .map(name -> Names.loose(name.split("[.\\[]", 2)[0]))
                  .anyMatch(checked::contains));
    }
    return (records.count() > 0 || records.malformedCount() == 0)
        && (missing.isEmpty()
            ? !lacksAny || matches > 1 || matches == delivered.fields().size()
            : matches > 1 && delivered.fields().size() <= expected.size());
  }

  private static boolean isWords(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\p{N}_ -]*");
  }

  String byPlace(String name) {
    return Names.byPlace(delivered.names().indexOf(name));
  }

  /**
   * Returns an undeclared column's name, or else its place if that name could be a sensitive value.
   */
  String cite(String name) {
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
}
