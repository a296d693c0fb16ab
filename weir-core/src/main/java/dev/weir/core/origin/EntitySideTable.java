package dev.weir.core.origin;

import dev.weir.core.Names;

/** A table that {@code from: entities} keeps beside its own, as {@code entities.TABLE__NAME}. */
public enum EntitySideTable {
  GOLDEN,
  DOUBTS,
  /** Each build adds to it, where it replaces the others. */
  CHANGES;

  public String of(String table) {
    return table + "__" + Names.of(this);
  }
}
