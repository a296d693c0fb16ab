package dev.weir.entities.values;

import java.io.Serializable;

/** One thing that records are compared by, normalised. It may come from several columns. */
public record Attribute(Kind kind, Column column) implements Serializable {
  public String name() {
    return column.name();
  }
}
