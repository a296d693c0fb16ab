package dev.weir.core.input;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import java.util.List;
import java.util.Optional;

/**
 * Lists the columns that a file is expected to have. They help a format to find the header or the
 * records.
 *
 * @param all in the contract's order; empty if any columns will do
 * @param ignoresOthers whether a column that is not among them is left out
 * @param missing the texts that stand for null in every column
 */
public record ExpectedColumns(
    List<ExpectedColumn> all, boolean ignoresOthers, List<String> missing) {
  public static final ExpectedColumns NONE = named(List.of());

  public static ExpectedColumns named(List<String> names) {
    return new ExpectedColumns(Lists.map(names, ExpectedColumn::named), false, List.of());
  }

  public List<String> names() {
    return Lists.map(all, ExpectedColumn::name);
  }

  /** Returns the column that takes a delivered column of this name. */
  public Optional<ExpectedColumn> find(String delivered) {
    String loose = Names.loose(delivered);
    return Lists.find(all, column -> column.allNames().contains(delivered))
        .or(
            () ->
                Lists.find(
                    all,
                    column ->
                        column.allNames().stream().map(Names::loose).anyMatch(loose::equals)));
  }
}
