package dev.weir.entities.values;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes each kind of value in one way, and placeholders as missing. */
final class ValueNormaliser {
  static final Pattern EMAIL = Pattern.compile("([^\\s@,;<>:]+?)(?:\\+[^\\s@]*)?@([^\\s@,;<>]+)");
  static final Pattern WEB_PREFIX = Pattern.compile("(?i)^(?:https?://(?:www\\.)?|www\\.)");

  /** A national number is longer, so no country or trunk prefix is among these last digits. */
  private static final int PHONE_DIGITS = 9;

  private static final int FEWEST_PHONE_DIGITS = 5;
  private static final int LONGEST_VALUE = 2_000;
  private static final Pattern BETWEEN_PHONES = Pattern.compile("[,;|]|(?<=[0-9 ()-]{10})/");
  private static final Pattern EXTENSION =
      Pattern.compile("(?iu)(?<=[0-9])[ (]*(?:ext|x|#|доб|вн).*");
  private static final Pattern FLOATING =
      Pattern.compile("[0-9]+\\.0|[0-9]\\.[0-9]+E\\+?[0-9]{1,2}");
  private static final Pattern LETTER_THEN_DIGIT = Pattern.compile("(?<=[a-z])(?=[0-9])");
  private static final Pattern NOT_OF_A_NUMBER =
      Pattern.compile("[^0-9.,-]|,(?=[0-9]{3}(?![0-9]))");
  private static final Pattern JOINED = Pattern.compile("(?<=[\\p{L}0-9])[-/.](?=[\\p{L}0-9])");
  private static final Set<String> MALE =
      Set.of("m", "male", "man", "muzh", "muzhskoi", "muzhchina");
  private static final Set<String> FEMALE =
      Set.of("f", "female", "woman", "w", "zh", "zhen", "zhenskii", "zhenshchina");

  private ValueNormaliser() {}

  static EncodedColumn normalise(EncodedColumn column, ValueKind kind) {
    boolean isDate = kind == ValueKind.DATE || kind == ValueKind.BIRTH_DATE;
    return normalise(column, kind, isDate && DateNormaliser.isMonthFirst(column.values()));
  }

  static EncodedColumn normalise(EncodedColumn column, ValueKind kind, boolean monthFirst) {
    return column.map(
        value -> PlaceholderValues.isBlank(value) ? "" : normalise(value, kind, monthFirst));
  }

  private static String normalise(String value, ValueKind kind, boolean monthFirst) {
    String text = value.substring(0, Math.min(value.length(), LONGEST_VALUE)).strip();
    return switch (kind) {
      case FULL_NAME -> PersonName.words(text);
      case GIVEN_NAME, MIDDLE_NAME, FAMILY_NAME ->
          PhraseDictionary.TITLES.apply(LatinText.sounds(text));
      case SEX -> sex(text);
      case BIRTH_DATE, DATE -> DateNormaliser.normalise(text, monthFirst);
      case IDENTIFIER, CODE -> code(text);
      case EMAIL -> emails(text);
      case PHONE -> phones(text);
      case COMPANY -> company(text);
      case ADDRESS ->
          PhraseDictionary.STREET_WORDS.apply(
              PhraseDictionary.TOWNS.apply(
                  LETTER_THEN_DIGIT.matcher(LatinText.sounds(text)).replaceAll(" ")));
      case NUMBER -> number(text);
      case LABEL ->
          PhraseDictionary.TOWNS.apply(LatinText.sounds(WEB_PREFIX.matcher(text).replaceFirst("")));
      // A model is written KX-TG93 by one seller and KXTG93 by the next.
      case TEXT -> LatinText.words(JOINED.matcher(text).replaceAll(""));
      case IGNORE -> LatinText.words(text);
    };
  }

  static boolean isSex(String text) {
    return MALE.contains(LatinText.words(text)) || FEMALE.contains(LatinText.words(text));
  }

  private static String sex(String text) {
    String word = LatinText.words(text);
    return MALE.contains(word) ? "m" : FEMALE.contains(word) ? "f" : word.equals("u") ? "" : word;
  }

  /** Spreadsheets and data frames turn long numbers into floating ones, and drop leading zeros. */
  private static String whole(String text) {
    return text.indexOf('.') > 0 && FLOATING.matcher(text).matches()
        ? new BigDecimal(text).toBigInteger().toString()
        : text;
  }

  private static String code(String text) {
    String code = LatinText.code(whole(text));
    int start = 0;
    while (start < code.length() && code.charAt(start) == '0') {
      start++;
    }
    return PlaceholderValues.isFiller(code) ? "" : code.substring(start);
  }

  private static String number(String text) {
    try {
      double number =
          Double.parseDouble(NOT_OF_A_NUMBER.matcher(text).replaceAll("").replace(',', '.'));
      return number == 0 ? "" : Double.toString(number);
    } catch (NumberFormatException notANumber) {
      return "";
    }
  }

  private static String company(String text) {
    String sounds = LatinText.sounds(text);
    String name = PhraseDictionary.COMPANY_WORDS.apply(PhraseDictionary.LEGAL_FORMS.apply(sounds));
    return name.isEmpty() ? sounds : name;
  }

  private static String emails(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.indexOf('@') < 0) {
      return ValueKindDetector.PHONE.matcher(text).matches()
          ? phones(text)
          : lower.replace(" ", "");
    }
    Set<String> found = new TreeSet<>();
    Matcher parts = EMAIL.matcher(lower);
    while (parts.find()) {
      String host = parts.group(2).replace("googlemail.com", "gmail.com");
      String box = host.equals("gmail.com") ? parts.group(1).replace(".", "") : parts.group(1);
      found.add(box + "@" + (host.equals("ya.ru") ? "yandex.ru" : host));
    }
    found.removeIf(PlaceholderValues::isEmail);
    return String.join(" ", found);
  }

  private static String phones(String text) {
    Set<String> found = new TreeSet<>();
    for (String phone : BETWEEN_PHONES.split(whole(text), -1)) {
      StringBuilder digits = new StringBuilder();
      EXTENSION
          .matcher(phone)
          .replaceFirst("")
          .chars()
          .filter(c -> c >= '0' && c <= '9')
          .forEach(digits::appendCodePoint);
      String number = digits.substring(Math.max(0, digits.length() - PHONE_DIGITS));
      if (number.length() >= FEWEST_PHONE_DIGITS && !PlaceholderValues.isFiller(number)) {
        found.add(number);
      }
    }
    return String.join(" ", found);
  }
}
