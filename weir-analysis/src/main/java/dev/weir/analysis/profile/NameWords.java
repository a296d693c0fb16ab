package dev.weir.analysis.profile;

import java.util.Locale;
import java.util.regex.Pattern;

/** Splits a name into words that hint at its meaning: {@code customerID} has "customer id". */
record NameWords(String text) {
  private static final Pattern BREAK =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\p{N})");

  static NameWords of(String name) {
    return new NameWords(BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT));
  }

  /** Returns whether some whole words match the regular expression. */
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

  /** Returns whether someone has chosen the column's few values, so that a new one is news. */
  boolean isStatus() {
    return endsIn(
            "(?:status|stage|type|kind|method|channel|tier|level|priority|severity|result|outcome|resolution|action|event|segment|plan|статус|тип)(?:"
                + " code| name)?|state")
        && !text.equals("state");
  }

  /** Returns whether its digits are a label, which may start with a zero or hold a letter. */
  boolean isLabel() {
    return endsIn(
        "zip|zip ?code|post(?:al)? ?code|plz|phone|phone number|telephone|mobile|ssn|inn|snils|card"
            + " number|passport|isbn|ean|upc|gtin|индекс|телефон|инн");
  }

  /** Names what each row of such a table is: "order" for shop_orders_export. */
  String subject() {
    String noise = "(?: (?:export|extract|dump|data|feed|daily|full|raw|sample|new|v|[0-9]+))+$";
    return new NameWords(text.replaceFirst(noise, "").replaceFirst(".* ", "")).singular();
  }

  String singular() {
    return text.replaceFirst("ies$", "y").replaceFirst("(?<=ss|x|ch|sh)es$|(?<!s)s$", "");
  }
}
