package dev.weir.core.diff;

import dev.weir.core.check.Dataset;

/**
 * One of the two datasets of a diff.
 *
 * @param name what messages call it
 */
public record DiffSide(String name, Dataset data, Typing typing) {
  /** Where the columns' types come from. */
  public enum Typing {
    /** From a schema, so they are compared. */
    DECLARED,
    /** From the values, as in JSON. */
    INFERRED,
    /** From the values, in a format such as CSV that also writes empty text as null. */
    FIELDS
  }

  public static DiffSide of(String name, Dataset data) {
    return new DiffSide(name, data, Typing.DECLARED);
  }

  boolean isTyped() {
    return typing == Typing.DECLARED;
  }
}
