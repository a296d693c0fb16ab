package dev.weir.entities.values;

import java.io.Serializable;

/**
 * Holds one normalised attribute that records are compared by. It may come from several columns.
 */
public record MatchField(ValueKind kind, EncodedColumn column) implements Serializable {
  public String name() {
    return column.name();
  }
}
