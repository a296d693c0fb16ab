package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Decides which of the columns that a file lacks are null, and which are missing and block it. */
record AbsentColumns(Contract contract, ReadContext context) {
  /**
   * Describes what one file has of the table's columns.
   *
   * @param matches how many of them it has
   * @param absent those that neither it nor its path has
   * @param unknown its columns that are not the table's
   */
  record Layout(int matches, List<String> absent, List<String> unknown) {}

  /**
   * Says why a column cannot be null.
   *
   * @param newName a column of the file that may be this one, if only that keeps it from being null
   */
  record Missing(String column, @Nullable String newName) {}

  List<Missing> missingIn(Layout file) {
    boolean isStranger = isStranger(file);
    List<Missing> missing = new ArrayList<>();
    for (String name : file.absent()) {
      Optional<String> newName = newName(name, file);
      if (isStranger || !mayBeNull(name, file)) {
        missing.add(new Missing(name, null));
      } else if (newName.isPresent()) {
        missing.add(new Missing(name, newName.get()));
      }
    }
    return missing;
  }

  /** Tells whether the file seems to be another table's, or to have a record for its header. */
  private boolean isStranger(Layout file) {
    boolean hasKnownColumns = contract.listsAllColumns() || !context.known().fields().isEmpty();
    return hasKnownColumns
        && (file.matches() == 0
            || (file.matches() == 1
                && file.unknown().stream().anyMatch(HeaderDoubt::isNumberLike)));
  }

  private boolean mayBeNull(String name, Layout file) {
    ColumnSpec column = contract.column(name).orElse(null);
    SchemaBackfill backfill = context.backfill();
    if ((column != null && column.optional())
        || (backfill != null && backfill.mayBeAdded(name, file))) {
      return true;
    }
    Load load = contract.load();
    if (load.key().contains(name) || name.equals(load.watermark()) || contract.isFromPath(name)) {
      return false;
    }
    // A key may have been left out for being null, unless another has come that may be its new
    // name.
    return (column == null && keepsExtra())
        || (context.omitsNulls() && file.unknown().stream().allMatch(context.memory()::hasIgnored));
  }

  /** Returns a column of the file that would be lost, or shown, if it is the absent one renamed. */
  private Optional<String> newName(String name, Layout file) {
    List<String> names =
        Sql.concat(List.of(name), contract.column(name).map(ColumnSpec::aliases).orElse(List.of()));
    BiPredicate<String, String> isAlike;
    if (context.backfill() != null) {
      // The file was accepted with this column, and only a change of signs can have hidden it
      // since.
      isAlike =
          (one, other) ->
              contract.column(name).isPresent() && Names.letters(one).equals(Names.letters(other));
    } else if (keepsExtra() && !contract.hiddenAmong(List.of(name)).isEmpty()) {
      isAlike = (one, other) -> true;
    } else {
      isAlike = (one, other) -> contract.column(name).isPresent() && Names.mayBeRenamed(one, other);
    }
    return Lists.find(
        file.unknown(), other -> names.stream().anyMatch(one -> isAlike.test(one, other)));
  }

  private boolean keepsExtra() {
    return contract.extraColumns() == Contract.ExtraColumns.KEEP;
  }
}
