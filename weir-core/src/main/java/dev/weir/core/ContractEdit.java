package dev.weir.core;

import java.util.List;

/**
 * Suggests a value for one key of a contract, so that a blocked delivery would be accepted.
 *
 * @param path the keys that lead to it, such as {@code columns, lat, aliases}
 * @param value a text, a number, a boolean or a list of those. It replaces the key's present value,
 *     so a list repeats the present items.
 * @param comment what the reader must know before taking it; may be empty
 * @param disabled whether it may load wrong data, and so is shown only as a comment
 * @param source the name under which its result shows the data that it quotes. The edit is dropped
 *     when that is hidden.
 */
public record ContractEdit(
    List<String> path, Object value, String comment, boolean disabled, String source) {
  /** This is the default source: an edit quotes nothing that its finding may not show. */
  public static final String FINDING = "(finding)";

  public static ContractEdit of(List<String> path, Object value) {
    return new ContractEdit(path, value, "", false, FINDING);
  }

  /** Sets a key under {@code from}. */
  public static ContractEdit ofFrom(String key, Object value) {
    return of(List.of("from", key), value);
  }

  public static ContractEdit ofColumn(String column, String key, Object value) {
    return of(List.of("columns", column, key), value);
  }

  public ContractEdit commented(String text) {
    return new ContractEdit(path, value, text, disabled, source);
  }

  /** Returns it as a line that takes effect only once the reader has found the condition true. */
  public ContractEdit onlyIf(String condition) {
    return new ContractEdit(path, value, "only if " + condition, true, source);
  }

  /** Names its {@link #source}, such as the column whose value it holds. */
  public ContractEdit quoting(String name) {
    return new ContractEdit(path, value, comment, disabled, name);
  }
}
