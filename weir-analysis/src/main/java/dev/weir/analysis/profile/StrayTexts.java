package dev.weir.analysis.profile;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.text.PersonalText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds a few texts in a column of numbers, such as one "unknown" among amounts. They would make
 * the column text, and its contract would then accept anything.
 *
 * @param type the type of the numbers
 */
record StrayTexts(Type type, List<String> texts) {
  private static final String NUMBER = " *-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)? *";
  private static final int MOST_TEXTS = 3;
  private static final int LEAST_NUMBERS = 19;
  private static final int ROWS_PER_STRAY = 100;
  private static final int FIRST_ROWS = 200;

  static Map<String, StrayTexts> in(Engine engine, Dataset data) {
    Map<String, StrayTexts> found = new LinkedHashMap<>();
    for (Field field : data.schema().fields()) {
      NameWords words = NameWords.of(field.name());
      // A letter is no fault in an identifier or a postal code.
      if (field.type().isText() && !words.isIdentifier() && !words.isLabel()) {
        of(engine, data.rows().columns(List.of(field.name())), field.name())
            .ifPresent(strays -> found.put(field.name(), strays));
      }
    }
    return found;
  }

  private static Optional<StrayTexts> of(Engine engine, Select column, String name) {
    Expr text = Sql.column(name);
    Expr isNumber = text.fullMatch(NUMBER);
    Expr isStray = Sql.and(Sql.not(isNumber), Sql.not(text.fullMatch(" *")));
    Select.Item numbers = Sql.countIf(isNumber).as("numbers");
    Select.Item strays = Sql.countIf(isStray).as("strays");
    Relation start = column.filter(text.isNotNull()).first(FIRST_ROWS);
    Row first = engine.rows(start.select(numbers, strays)).get(0);
    if (first.count("numbers") < LEAST_NUMBERS * Math.max(1, first.count("strays"))) {
      return Optional.empty();
    }
    Select.Item whole = digits(text, "[ -]|[.].*", isNumber).as("whole");
    Select.Item scale = digits(text, "^[^.]*[.]?| ", isNumber).as("scale");
    Row all = engine.rows(column.select(numbers, strays, whole, scale)).get(0);
    long precision = all.count("whole") + all.count("scale");
    if (all.count("strays") == 0
        || all.count("strays") > Math.max(1, all.count("numbers") / ROWS_PER_STRAY)
        || precision > Type.MAX_PRECISION) {
      return Optional.empty();
    }
    List<String> texts =
        engine.rows(column.filter(isStray).groupBy(List.of(text)).first(MOST_TEXTS + 1)).stream()
            .map(row -> String.valueOf(row.get(name)))
            .sorted()
            .toList();
    boolean isShort = precision <= Type.SHORT_PRECISION;
    Type type =
        isShort && all.count("scale") == 0
            ? Type.BIGINT
            : Type.decimal(
                isShort ? Type.SHORT_PRECISION : Type.MAX_PRECISION, (int) all.count("scale"));
    // 007 or 1,5 shows a code or another spelling, and not a slip.
    boolean isSpelling =
        texts.stream().anyMatch(one -> one.strip().matches(NullMarkerDetector.TYPED));
    return texts.size() > MOST_TEXTS || isSpelling
        ? Optional.empty()
        : Optional.of(new StrayTexts(type, texts));
  }

  private static Expr digits(Expr text, String without, Expr isNumber) {
    return Sql.max(text.without(without).length().onlyIf(isNumber));
  }

  /** Anything but a short word may have slipped in from a personal column, and is not shown. */
  String note(boolean isSensitive) {
    String named =
        !isSensitive && texts.stream().allMatch(StrayTexts::isShortWord)
            ? Names.list(texts, text -> "'" + text + "'")
            : Plural.of(texts.size(), "stray text");
    return "numbers but for " + named + "; add to 'missing' what means null";
  }

  private static boolean isShortWord(String text) {
    return text.matches("[^@]{1,20}")
        && PersonalText.in(text).isEmpty()
        && !text.matches(".*(?:[0-9].*){5}|\\p{Lu}\\p{Ll}+ \\p{Lu}.*");
  }
}
