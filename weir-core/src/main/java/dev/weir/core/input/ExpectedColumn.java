package dev.weir.core.input;

import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a format what the contract says of one delivered column.
 *
 * @param type null if it is not declared
 * @param hasParse whether the contract says how its values are spelled
 * @param hasZone whether its local times are in a zone that the contract names
 * @param rounds whether a value with more digits than its type holds is rounded
 * @param missing the texts that stand for null in it
 */
public record ExpectedColumn(
    String name,
    List<String> aliases,
    boolean optional,
    @Nullable Type type,
    boolean hasParse,
    boolean hasZone,
    boolean rounds,
    List<String> missing) {
  static ExpectedColumn named(String name) {
    return new ExpectedColumn(name, List.of(), false, null, false, false, false, List.of());
  }

  /** Returns its name and then its aliases. */
  public List<String> allNames() {
    return Sql.concat(List.of(name), aliases);
  }
}
