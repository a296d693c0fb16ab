package dev.weir.entities.values;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognises the values that people type when they have none. */
public final class PlaceholderValues {
  private static final Set<String> WORDS =
      Stream.of(
              """
              n/a,na,nan,null,none,nil,unknown,unk,undefined,missing,not available,not provided,\
              not known,not specified,not given,no data,no name,noname,no email,no phone,tbd,test,\
              xx,xxx,xxxx,empty,blank,anonymous,нет,н/д,нд,б/н,нет данных,не указано,не указан,\
              не указана,неизвестно,неизвестен,отсутствует,не задано,не заполнено,пусто,тест\
              """
                  .split(",", -1))
          .map(LatinText::words)
          .collect(Collectors.toSet());
  private static final int LONGEST = 16;
  private static final int SHORTEST_RUN = 6;
  private static final Pattern EMAIL =
      Pattern.compile("(?:no|net|none|null|na|unknown|test|no[._-]?(?:e?mail|reply|name)|x+)@.*");
  private static final Set<String> DATES =
      Set.of(
          "00010101",
          "17530101",
          "18000101",
          "18991230",
          "18991231",
          "19000101",
          "19700101",
          "99991231");

  private PlaceholderValues() {}

  /** Returns whether a text says nothing, whatever its column holds. */
  public static boolean isBlank(String text) {
    String stripped = text.strip();
    if (stripped.length() > LONGEST) {
      return stripped.chars().noneMatch(Character::isLetterOrDigit);
    }
    String words = LatinText.words(stripped);
    return words.isEmpty() || WORDS.contains(words);
  }

  /** Recognises codes such as 000, 9999999 or 1234567890. */
  static boolean isFiller(String code) {
    boolean isRun = true;
    for (int i = 1; i < code.length(); i++) {
      isRun &= code.charAt(i) == code.charAt(0);
    }
    return code.length() >= SHORTEST_RUN
        ? isRun || "01234567890".contains(code) || "9876543210".contains(code)
        : isRun && code.startsWith("0");
  }

  static boolean isEmail(String address) {
    return EMAIL.matcher(address).matches();
  }

  static boolean isDate(String digits) {
    return DATES.contains(digits);
  }
}
