package dev.weir.analysis.profile;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The words of a column's name, as a hint at what it holds: {@code customerID} has "customer id".
 */
record NameWords(String text) {
  private static final Pattern BREAK =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\p{N})");

  static NameWords of(String name) {
    return new NameWords(BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT));
  }

  /** Whether whole words of it match the regular expression. */
  boolean has(String words) {
    return text.matches("(?:.* )?(?:" + words + ")(?: .*)?");
  }

  boolean endsIn(String words) {
    return text.matches("(?:.* )?(?:" + words + ")");
  }

  boolean isIdentifier() {
    return endsIn("id|key|pk|uuid|guid|no|nr|num|number|code|sku|ref|reference|index|ид|код|номер")
        || text.startsWith("id ");
  }

  /** A column whose few values someone has chosen, so that a new one is news. */
  boolean isStatus() {
    return endsIn(
            "(?:status|stage|type|kind|method|channel|tier|level|priority|severity|result|outcome|resolution|action|event|segment|plan|статус|тип)(?:"
                + " code| name)?|state")
        && !text.equals("state");
  }

  /** Digits that are a label, and so may start with a zero or hold a letter. */
  boolean isLabel() {
    return endsIn(
        "zip|zip ?code|post(?:al)? ?code|plz|phone|phone number|telephone|mobile|ssn|inn|snils|card"
            + " number|passport|isbn|ean|upc|gtin|индекс|телефон|инн");
  }

  /** What each row of a table with this name is: "order" for shop_orders_export. */
  String subject() {
    return new NameWords(
            text.replaceFirst(
                    "(?: (?:export|extract|dump|data|feed|daily|full|raw|sample|new|v|[0-9]+))+$",
                    "")
                .replaceFirst(".* ", ""))
        .singular();
  }

  /** Without a plural's ending. */
  String singular() {
    return text.replaceFirst("ies$", "y").replaceFirst("(?<=ss|x|ch|sh)es$|(?<!s)s$", "");
  }
}
