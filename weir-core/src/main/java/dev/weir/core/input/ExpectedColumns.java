package dev.weir.core.input;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lists the columns that a file is expected to have, and says which of them a header names. They
 * also help a format to find the header or the records.
 */
public final class ExpectedColumns implements Serializable {
  public static final ExpectedColumns NONE = named(List.of());

  private static final Pattern CASED_UNIT =
      Pattern.compile("(?i)[(\\[](?:[kmgt](b)(?:ps|/s)?|(m)(?:wh?|v|j|hz|pa))[)\\]]");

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
        .or(
            () ->
                Optional.ofNullable(byLooseName.get(Names.loose(delivered)))
                    .filter(column -> !hasOtherUnit(column, delivered)));
  }

  /** Letter case tells some units apart: mW is not MW, and Mb is not MB. */
  private static boolean hasOtherUnit(ExpectedColumn column, String delivered) {
    Optional<String> unit = casedUnit(delivered);
    return unit.isPresent()
        && column.allNames().stream()
            .filter(name -> Names.loose(name).equals(Names.loose(delivered)))
            .allMatch(name -> casedUnit(name).isPresent() && !casedUnit(name).equals(unit));
  }

  /**
   * Returns the letters of a unit in brackets whose case counts, unless all of it is in lower case.
   */
  private static Optional<String> casedUnit(String name) {
    Matcher unit = CASED_UNIT.matcher(name);
    return unit.find() && !unit.group().equals(unit.group().toLowerCase(Locale.ROOT))
        ? Optional.of(Objects.requireNonNullElse(unit.group(1), unit.group(2)))
        : Optional.empty();
  }
}
