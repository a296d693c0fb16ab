package dev.weir.analysis.profile;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the texts, such as NA, that stand for a missing value among numbers or dates. */
final class NullMarkerDetector {
  private static final List<String> KNOWN =
      List.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "NaN", "nan", "\\N", "(null)");

  /** Database dumps write these for null, so they are missing values even among words. */
  private static final List<String> DUMPED = List.of("NULL", "\\N");

  /** This matches the characters that numbers, dates and times are made of. */
  static final String TYPED = "[+-]?[.]?[0-9][0-9.,:/ TZeE+-]*";

  private static final int ROWS = 100_000;

  private NullMarkerDetector() {}

  /** Leaves out a text that may be a code in some column, as {@code missing} holds for all. */
  static List<String> of(Engine engine, Dataset data) {
    Set<String> found = new LinkedHashSet<>();
    Set<String> codes = new HashSet<>();
    for (Field field : data.schema().fields()) {
      if (!field.type().isText()) {
        continue;
      }
      Expr text = Sql.column(field.name());
      Expr isKnown = Sql.in(text, KNOWN.stream().map(Sql::literal).toList());
      Relation first = data.rows().columns(List.of(field.name())).first(ROWS);
      Relation known = first.columns(List.of(field.name())).filter(isKnown).groupBy(List.of(text));
      List<String> present =
          engine.rows(known).stream()
              .map(row -> String.valueOf(row.get(field.name())))
              .sorted()
              .toList();

      if (present.isEmpty()) {
        continue;
      }
      Select counts =
          first.select(
              Sql.aggregate(Agg.COUNT, text).as("all"),
              Sql.countIf(text.fullMatch(TYPED)).as("typed"),
              Sql.countIf(text.fullMatch("[A-Z]{2,4}")).as("codes"));
      Row others = engine.rows(counts.filter(Sql.not(isKnown))).get(0);
      if (others.count("all") > 0 && others.count("typed") == others.count("all")) {
        found.addAll(present);
      } else if (others.count("codes") * 2 > others.count("all") && present.contains("NA")) {
        codes.add("NA");
      } else if (present.contains("None")) {
        codes.add("None");
      }
      present.stream().filter(DUMPED::contains).forEach(found::add);
    }
    found.removeAll(codes);
    return List.copyOf(found);
  }
}
