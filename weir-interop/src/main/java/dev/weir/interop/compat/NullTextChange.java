package dev.weir.interop.compat;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Ref;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.origin.Load;
import java.util.List;
import java.util.function.Predicate;

/**
 * Judges a change to the texts that stand for null, in a whole table or in one column.
 *
 * @param isAffected tells the columns to which the texts apply
 */
record NullTextChange(
    ContractVersion writer, ContractVersion reader, Predicate<String> isAffected) {
  ChangeEffect effect(List<String> written, List<String> read) {
    List<Check> checks = Lists.filter(reader.enforced(), this::maySee);
    List<ColumnSpec> columns = reader.contract().columns();
    boolean feedsCompute =
        columns.stream().flatMap(column -> reader.inputsOf(column).stream()).anyMatch(isAffected);
    if (!read.containsAll(written)) {
      if (columns.stream()
          .anyMatch(
              column ->
                  isAffected.test(column.name())
                      && column.type() != null
                      && !column.type().isText())) {
        return ChangeEffect.breaks(
            "a text that meant null is invalid outside text columns, or becomes a value");
      }
      if (feedsCompute || !checks.stream().allMatch(check -> check.is("not_null"))) {
        return ChangeEffect.unproved("checks judge a text that meant null");
      }
    }
    boolean hasShares =
        writer.enforced().stream().anyMatch(own -> maySee(own) && own.tolerance().mostly() != null);
    Load load = reader.contract().load();
    boolean mindsNulls =
        feedsCompute
            || (load.mode() == Load.Mode.MERGE && load.key().stream().anyMatch(isAffected))
            || checks.stream()
                .anyMatch(
                    check ->
                        hasShares
                            || !CheckImplication.skipsNulls(check)
                            || !check.isUnconditional());
    return mindsNulls && !written.containsAll(read)
        ? ChangeEffect.unproved("values become null, which a check or the key may not allow")
        : ChangeEffect.NONE;
  }

  private boolean maySee(Check check) {
    return check.columns().isEmpty()
        || !check.isUnconditional()
        || !check.refs(Ref.Code.class).isEmpty()
        || check.refs(Ref.Column.class).stream()
            .map(column -> reader.root(column.name()))
            .anyMatch(isAffected);
  }
}
