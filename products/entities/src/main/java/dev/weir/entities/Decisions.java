package dev.weir.entities;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.entities.match.Matching;
import dev.weir.entities.match.Pairs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * What users have said about pairs of records.
 *
 * @param together as {@link Pairs} writes them
 */
record Decisions(List<Long> together, List<Long> apart) {
  static final Decisions NONE = new Decisions(List.of(), List.of());
  static final List<String> COLUMNS = List.of("a", "b", "decision");

  /** Passes over rows with no decision yet, and notes those about records that are gone. */
  static Decisions read(Engine engine, Dataset table, Pool pool, Consumer<String> notes) {
    List<Select.Item> items = new ArrayList<>();
    for (String name : COLUMNS) {
      String column =
          Rules.find(name, table.schema().names())
              .orElseThrow(
                  () ->
                      WeirException.invalid(
                          "The decisions have no column '"
                              + name
                              + "'. They need: "
                              + Names.list(COLUMNS)
                              + "."));
      items.add(
          Sql.call(Fn.COALESCE, Sql.column(column).cast(Type.TEXT), Sql.literal("")).as(name));
    }
    Decisions decisions = new Decisions(new ArrayList<>(), new ArrayList<>());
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
      if (a == Pool.AMBIGUOUS || b == Pool.AMBIGUOUS) {
        throw WeirException.badData(
            "A decision names an id that several sources have. Write it as SOURCE:ID.");
      }
      if (a == Pool.UNKNOWN || b == Pool.UNKNOWN) {
        gone++;
      } else {
        (word.equals("same") ? decisions.together : decisions.apart).add(Pairs.of(a, b));
      }
    }
    if (gone > 0) {
      notes.accept(
          "Passed over "
              + Plural.of(gone, "decision")
              + " about records that are not in the data.");
    }
    return decisions;
  }

  /** Only other decisions can have joined what one keeps apart. */
  void requireObeyed(Matching matching, Pool pool) {
    for (long pair : apart.stream().sorted().toList()) {
      if (matching.entity(Pairs.first(pair)) == matching.entity(Pairs.second(pair))) {
        boolean isHidden =
            pool.data.sensitive().contains(Pool.ID) || pool.data.sensitive().contains(Pool.SOURCE);
        String message =
            "The decisions contradict each other: "
                + (isHidden
                    ? "two records"
                    : pool.reference(Pairs.first(pair))
                        + " and "
                        + pool.reference(Pairs.second(pair)))
                + " are 'different', but others make them the same. Remove one.";
        throw pool.data.sensitive().isEmpty()
            ? WeirException.quotingData(message)
            : WeirException.badData(message);
      }
    }
  }
}
