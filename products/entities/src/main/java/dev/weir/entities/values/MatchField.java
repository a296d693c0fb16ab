package dev.weir.entities.values;

import java.io.Serializable;

/** One thing that records are compared by, normalised. It may come from several columns. */
public record MatchField(ValueKind kind, EncodedColumn column) implements Serializable {
  public String name() {
    return column.name();
  }
}
