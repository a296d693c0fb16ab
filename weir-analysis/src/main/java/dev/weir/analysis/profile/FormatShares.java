package dev.weir.analysis.profile;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.text.TextFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures the share of a column's first values that has each well-known format. */
record FormatShares(long values, Map<TextFormat, Double> formats, Map<Hint, Double> hints) {
  static final FormatShares NONE = new FormatShares(0, Map.of(), Map.of());

  private static final int VALUES = 500;
  private static final int COLUMNS_PER_QUERY = 50;
  private static final Expr TEXT = Sql.column("text");
  private static final Expr COLUMN = Sql.column("column");

  /** These patterns are no formats that a check knows, but they hint at personal data. */
  enum Hint {
    HOLDS_EMAIL("(?s).*[^ @]@[^ @]+[.][^ @0-9.]{2}.*"),
    SOCIAL_SECURITY_NUMBER("[0-9]{3}-[0-9]{2}-[0-9]{4}"),
    TELEPHONE(
        "[+][0-9][0-9 ().-]{8,20}[0-9]|[(][0-9]{3}[)]"
            + " ?[0-9]{3}-[0-9]{4}|[0-9]{3}-[0-9]{3}-[0-9]{4}"),
    FULL_NAME("\\p{Lu}\\p{Ll}+(?:[ '-]+\\p{Lu}(?:\\p{Ll}*|[.])){1,3}");

    private final String regex;

    Hint(String regex) {
      this.regex = regex;
    }
  }

  /** Samples each column that has values and could have a format. */
  static Map<String, FormatShares> of(Engine engine, Dataset data) {
    Predicate<Type> mayHaveFormat =
        type -> type.isText() || type.isNested() || type.equals(Type.BIGINT);
    List<Field> fields =
        data.schema().fields().stream().filter(field -> mayHaveFormat.test(field.type())).toList();
    List<Expr> tests =
        Sql.concat(
            Stream.of(TextFormat.values()).map(FormatShares::test).toList(),
            Stream.of(Hint.values()).map(hint -> TEXT.fullMatch(hint.regex)).toList());
    List<Select.Item> counts =
        Sql.concat(
            Sql.asKeys(tests.stream().map(Sql::countIf).toList()),
            List.of(COLUMN.as("column"), Sql.COUNT_ROWS.as("values")));
    Map<String, FormatShares> sampled = new HashMap<>();
    for (int from = 0; from < fields.size(); from += COLUMNS_PER_QUERY) {
      List<Relation> firsts =
          IntStream.range(from, Math.min(fields.size(), from + COLUMNS_PER_QUERY))
              .mapToObj(i -> first(data, fields.get(i), i))
              .toList();
      for (Row row : engine.rows(Sql.union(firsts).select(counts).groupBy(List.of(COLUMN)))) {
        sampled.put(
            fields.get((int) row.count("column")).name(),
            new FormatShares(
                row.count("values"),
                shares(row, TextFormat.values(), 0),
                shares(row, Hint.values(), TextFormat.values().length)));
      }
    }
    return sampled;
  }

  /** Loading the telephone numbering plans is slow, so only likely numbers get that far. */
  private static Expr test(TextFormat format) {
    return format == TextFormat.PHONE
        ? Sql.ifElse(TEXT.fullMatch(Hint.TELEPHONE.regex), format.accepts(TEXT, null), Sql.FALSE)
        : format.accepts(TEXT, null);
  }

  private static Relation first(Dataset data, Field field, int index) {
    Expr value = Sql.column(field.name());
    return data.rows()
        .select(value.cast(Type.TEXT).as("text"), Sql.literal(index).as("column"))
        .filter(value.isNotNull())
        .first(VALUES);
  }

  private static <T> Map<T, Double> shares(Row row, T[] kinds, int offset) {
    Map<T, Double> shares = new HashMap<>();
    for (int i = 0; i < kinds.length; i++) {
      shares.put(kinds[i], (double) row.count(Sql.keyName(offset + i)) / row.count("values"));
    }
    return shares;
  }

  double share(TextFormat format) {
    return formats.getOrDefault(format, 0.0);
  }

  double share(Hint hint) {
    return hints.getOrDefault(hint, 0.0);
  }
}
