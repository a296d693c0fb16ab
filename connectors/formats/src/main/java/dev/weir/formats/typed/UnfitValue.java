package dev.weir.formats.typed;

/** A value that no column can hold. It costs only its record, and its message completes "has". */
public final class UnfitValue extends RuntimeException {
  public UnfitValue(String what) {
    super(what, null, false, false);
  }
}
