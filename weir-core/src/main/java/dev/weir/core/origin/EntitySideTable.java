package dev.weir.core.origin;

import dev.weir.core.Names;

/**
 * Names the tables that {@code from: entities} keeps beside its own, as {@code
 * entities.TABLE__NAME}.
 */
public enum EntitySideTable {
  GOLDEN,
  DOUBTS,
  /** Each build appends to this table, and replaces the other two. */
  CHANGES;

  public String of(String table) {
    return table + "__" + Names.of(this);
  }
}
