package dev.weir.core.engine;

/**
 * Names a table as users' SQL reads it.
 *
 * @param namespace such as {@code quarantine}; empty for the user's own tables
 */
public record TableName(String namespace, String name) {
  public static TableName of(String name) {
    return new TableName("", name);
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "." + name;
  }
}
