package dev.weir.formats.typed;

/**
 * Thrown for a value that no column can hold, which makes its record malformed. The message follows
 * the word "has" in the record's reason.
 */
public final class UnfitValueException extends RuntimeException {
  public UnfitValueException(String what) {
    super(what, null, false, false);
  }
}
