package dev.weir.analysis.profile;

import dev.weir.core.Plural;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Suggests {@code references} checks for the columns that hold another table's keys. */
final class ReferenceSuggester {
  private static final double MOST_ORPHANS = 0.1;

  /** Without a name to go by, fewer values may all be another table's keys by chance. */
  private static final int LEAST_VALUES = 10;

  private ReferenceSuggester() {}

  static void addTo(List<TableDraft> tables) {
    for (TableDraft child : tables) {
      for (ProfiledTable.Column column : child.profiled().columns()) {
        tables.stream()
            .filter(parent -> !parent.equals(child) && column.values() > 0)
            // Side tables share a key with the one that the column is named after.
            .sorted(Comparator.comparing(parent -> !isNamedAfter(column, parent)))
            .flatMap(
                parent ->
                    parent
                        .soleKey()
                        .flatMap(key -> suggestion(child, column, parent, key))
                        .stream())
            .min(Comparator.comparing(suggestion -> !suggestion.sure()))
            .ifPresent(suggestion -> child.add(column.name(), suggestion));
      }
    }
  }

  private static Optional<DraftCheck> suggestion(
      TableDraft child, ProfiledTable.Column column, TableDraft parent, ProfiledTable.Column key) {
    boolean areComparable =
        column.type().isInteger()
            ? key.type().isInteger()
            : column.type().isText() && key.type().isText();
    boolean isOwnKey = child.soleKey().filter(column::equals).isPresent();
    boolean namesKey =
        !isOwnKey
            && !key.words().text().equals("id")
            && column.words().endsIn(Pattern.quote(key.words().text()));
    boolean isNamed = isNamedAfter(column, parent) || namesKey;
    boolean staysComparable =
        Type.TEXT.equals(child.declaredType(column.name()))
            == Type.TEXT.equals(parent.declaredType(key.name()));
    if (!areComparable
        || !staysComparable
        || !(isNamed || (!isOwnKey && liesWithin(column, key)))) {
      return Optional.empty();
    }
    Relation parents = parent.profiled().data().rows();
    Expr hasParent = Sql.foundIn(List.of(column.value()), parents, List.of(key.value()));
    long orphans = child.profiled().count(Sql.and(column.value().isNotNull(), Sql.not(hasParent)));
    if (orphans > (isNamed ? column.values() * MOST_ORPHANS : 0)) {
      return Optional.empty();
    }
    String why =
        orphans > 0
            ? Plural.of(orphans, "row") + " without a parent today"
            : isNamed ? "" : "all its values are keys there, though the names differ";
    String check = "references: " + YamlWriter.scalar(parent.table() + "." + key.name());
    return Optional.of(DraftCheck.of(check, why.isEmpty(), why));
  }

  private static boolean isNamedAfter(ProfiledTable.Column column, TableDraft parent) {
    String key = parent.soleKey().map(sole -> sole.words().text()).orElse("id");
    String table = Pattern.quote(NameWords.of(parent.table()).singular());
    return column
        .words()
        .endsIn(table + "s?(?: ?(?:id|key|code|no|number|" + Pattern.quote(key) + "))?");
  }

  private static boolean liesWithin(ProfiledTable.Column column, ProfiledTable.Column key) {
    return column.distinct() >= LEAST_VALUES
        && column.distinct() <= key.distinct()
        && column.profile().min() instanceof String least
        && column.profile().max() instanceof String greatest
        && key.profile().min() instanceof String from
        && key.profile().max() instanceof String to
        && ValueOrder.compare(from, least) <= 0
        && ValueOrder.compare(greatest, to) <= 0;
  }
}
