package dev.weir.entities;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.entities.match.PackedPair;
import dev.weir.entities.match.RecordMatcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Holds the pairs of records that users have declared the same or different.
 *
 * @param together pairs in the form of {@link PackedPair}
 */
record UserDecisions(List<Long> together, List<Long> apart) {
  static final UserDecisions NONE = new UserDecisions(List.of(), List.of());
  static final List<String> COLUMNS = List.of("a", "b", "decision");

  /** Passes over rows with no decision yet, and notes those about records that are gone. */
  static UserDecisions read(Engine engine, Dataset table, RecordPool pool, Consumer<String> notes) {
    List<Select.Item> items = new ArrayList<>();
    for (String name : COLUMNS) {
      String column = EntityRules.find(name, table.schema().names()).orElse(null);
      if (column == null) {
        throw WeirException.invalid(
            "The decisions have no column '" + name + "'. They need: " + Names.list(COLUMNS) + ".");
      }
      items.add(Sql.column(column).cast(Type.TEXT).orElse(Sql.literal("")).as(name));
    }
    UserDecisions decisions = new UserDecisions(new ArrayList<>(), new ArrayList<>());
    int gone = 0;
    for (Row row : engine.rows(table.rows().select(items))) {
      String word = String.valueOf(row.get("decision")).strip().toLowerCase(Locale.ROOT);
      if (word.isEmpty()) {
        continue;
      }
      if (!word.equals("same") && !word.equals("different")) {
        String demand = "A decision must be 'same', 'different' or empty";
        throw table.sensitive().isEmpty()
            ? WeirException.quotingData(demand + ", but one is '" + word + "'.")
            : WeirException.badData(demand + ".");
      }
      int a = pool.find(String.valueOf(row.get("a")));
      int b = pool.find(String.valueOf(row.get("b")));
      if (a == RecordPool.AMBIGUOUS || b == RecordPool.AMBIGUOUS) {
        throw WeirException.badData(
            "A decision names an id that several sources have. Write it as SOURCE:ID.");
      }
      if (a == RecordPool.UNKNOWN || b == RecordPool.UNKNOWN) {
        gone++;
      } else {
        (word.equals("same") ? decisions.together : decisions.apart).add(PackedPair.of(a, b));
      }
    }
    if (gone > 0) {
      String count = Plural.of(gone, "decision");
      notes.accept("Passed over " + count + " about records that are not in the data.");
    }
    return decisions;
  }

  /** Refuses contradictions. Only other decisions can have joined what one keeps apart. */
  void requireObeyed(RecordMatcher matching, RecordPool pool) {
    for (long pair : apart.stream().sorted().toList()) {
      int a = PackedPair.first(pair);
      int b = PackedPair.second(pair);
      if (matching.entity(a) == matching.entity(b)) {
        boolean isHidden =
            !Collections.disjoint(pool.data.sensitive(), Set.of(RecordPool.ID, RecordPool.SOURCE));
        String both = isHidden ? "two records" : pool.reference(a) + " and " + pool.reference(b);
        String message =
            "The decisions contradict each other: "
                + both
                + " are 'different', but others make them the same. Remove one.";

        throw pool.data.sensitive().isEmpty()
            ? WeirException.quotingData(message)
            : WeirException.badData(message);
      }
    }
  }
}
