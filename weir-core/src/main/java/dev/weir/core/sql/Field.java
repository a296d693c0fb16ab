package dev.weir.core.sql;

/** Describes a named column, or a member of a nested type. */
public record Field(String name, Type type) {
  /** Returns this column in a type that also holds the other's values: the wider one, or text. */
  public Field holdingAlso(Field other) {
    return new Field(
        name,
        other.type.widensTo(type) ? type : type.widensTo(other.type) ? other.type : Type.TEXT);
  }
}
