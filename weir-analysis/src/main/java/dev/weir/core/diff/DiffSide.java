package dev.weir.core.diff;

import dev.weir.core.check.Dataset;

/**
 * Holds one of the two datasets of a diff.
 *
 * @param name what messages call it
 */
public record DiffSide(String name, Dataset data, Typing typing) {
  /** Says where the columns' types come from. */
  public enum Typing {
    /** The types come from a schema, so they are compared too. */
    DECLARED,
    /** The types come from the values, as in JSON. */
    INFERRED,
    /** The types come from the values, in a format such as CSV that writes empty text as null. */
    FIELDS
  }

  public static DiffSide of(String name, Dataset data) {
    return new DiffSide(name, data, Typing.DECLARED);
  }

  boolean isTyped() {
    return typing == Typing.DECLARED;
  }
}
