package dev.weir.core.suggest;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses the entries of {@code parse} that would read some values, under one habit of a sender.
 */
enum SenderHabit {
  MONTH_FIRST_WITH_POINT(TimePatterns.Order.MONTH, "1,234.56", "12.34"),
  DAY_FIRST_WITH_COMMA(TimePatterns.Order.DAY, "1.234,56", "12,34"),
  /** This is rare, so it is never offered as a rival to another habit. */
  YEAR_FIRST(TimePatterns.Order.YEAR, "1,234.56", "12.34");

  private static final String SIGN = "[A-Z]{0,2}\\p{Sc}|%|[A-Z]{3}";
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+(−]?(?:("
              + SIGN
              + ")(\\h?))?[-(−]?[.,]?\\d[\\d.,'\\h]*?[-)]?(?:(\\h?)("
              + SIGN
              + "))?[-)]?");
  private static final List<String> WORDS =
      List.of(
          "on/off",
          "enabled/disabled",
          "active/inactive",
          "ja/nein",
          "j/n",
          "wahr/falsch",
          "oui/non",
          "vrai/faux",
          "si/no",
          "sí/no",
          "sì/no",
          "sim/não",
          "да/нет",
          "tak/nie");

  private final TimePatterns.Order order;
  private final String amount;
  private final String share;

  SenderHabit(TimePatterns.Order order, String amount, String share) {
    this.order = order;
    this.amount = amount;
    this.share = share;
  }

  List<String> of(List<String> texts, Type type) {
    return texts.stream()
        .flatMap(
            text ->
                (type.isTime()
                        ? TimePatterns.of(text, order)
                        : type.isNumber() ? number(text) : words(text))
                    .stream())
        .distinct()
        .toList();
  }

  /** Offers each decimal mark for a column, and chooses neither. */
  static List<ContractEdit> decimalMarks(String column) {
    return Lists.map(
        List.of(MONTH_FIRST_WITH_POINT, DAY_FIRST_WITH_COMMA),
        habit ->
            ContractEdit.ofColumn(column, "parse", habit.amount)
                .onlyIf(habit.condition(Type.DOUBLE)));
  }

  /** Completes "only if ...". */
  String condition(Type type) {
    return type.isTime()
        ? "the " + Names.of(order) + " comes first"
        : "the decimal mark is a " + (this == DAY_FIRST_WITH_COMMA ? "comma" : "point");
  }

  private Optional<String> number(String text) {
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      return Optional.empty();
    }
    String before = number.group(1) == null ? "" : number.group(1) + gap(number.group(2));
    String after = number.group(4) == null ? "" : gap(number.group(3)) + number.group(4);
    return Optional.of(before + (text.contains("%") ? share : amount) + after);
  }

  private static String gap(String space) {
    return space.isEmpty() ? "" : " ";
  }

  private static Optional<String> words(String text) {
    return Lists.find(
        WORDS, pair -> List.of(pair.split("/", -1)).contains(text.toLowerCase(Locale.ROOT)));
  }

  /** Returns the currency or percent sign of a number or of its example, or an empty text. */
  static String signOf(String text) {
    Matcher number = NUMBER.matcher(text);
    return !number.matches()
        ? ""
        : Objects.requireNonNullElse(
            number.group(1), Objects.requireNonNullElse(number.group(4), ""));
  }
}
