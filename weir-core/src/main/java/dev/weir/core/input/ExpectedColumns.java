package dev.weir.core.input;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lists the columns that a file is expected to have, and says which of them a header names. They
 * also help a format to find the header or the records.
 */
public final class ExpectedColumns implements Serializable {
  public static final ExpectedColumns NONE = named(List.of());

  private final List<ExpectedColumn> all;
  private final boolean ignoresOthers;
  private final List<String> missing;
  private final Map<String, ExpectedColumn> byName = new HashMap<>();
  private final Map<String, ExpectedColumn> byLooseName = new HashMap<>();

  public ExpectedColumns(List<ExpectedColumn> all, boolean ignoresOthers, List<String> missing) {
    this.all = all;
    this.ignoresOthers = ignoresOthers;
    this.missing = missing;
    Map<String, ExpectedColumn> byAlias = new HashMap<>();
    all.forEach(
        column -> column.aliases().forEach(alias -> byAlias.put(Names.loose(alias), column)));
    for (ExpectedColumn column : all) {
      for (String name : column.allNames()) {
        // An alias takes over from a column of that name which the table has only kept.
        String loose = Names.loose(name);
        byName.putIfAbsent(name, byAlias.getOrDefault(loose, column));
        byLooseName.putIfAbsent(loose, byAlias.getOrDefault(loose, column));
      }
    }
  }

  public static ExpectedColumns named(List<String> names) {
    return new ExpectedColumns(Lists.map(names, ExpectedColumn::named), false, List.of());
  }

  /** Returns the columns in the contract's order, or none if any columns will do. */
  public List<ExpectedColumn> all() {
    return all;
  }

  /** Tells whether a column that is not among them is left out. */
  public boolean ignoresOthers() {
    return ignoresOthers;
  }

  /** Returns the texts that stand for null in every column. */
  public List<String> missing() {
    return missing;
  }

  public List<String> names() {
    return Lists.map(all, ExpectedColumn::name);
  }

  /** Returns the column that takes a delivered column of this name. */
  public Optional<ExpectedColumn> find(String delivered) {
    return Optional.ofNullable(byName.get(delivered))
        .or(() -> Optional.ofNullable(byLooseName.get(Names.loose(delivered))));
  }
}
