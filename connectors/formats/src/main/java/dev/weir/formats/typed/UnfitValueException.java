package dev.weir.formats.typed;

/** A value that no column can hold. It costs only its record, and its message completes "has". */
public final class UnfitValueException extends RuntimeException {
  public UnfitValueException(String what) {
    super(what, null, false, false);
  }
}
