package dev.weir.core.text;

import dev.weir.core.sql.TextTest;
import java.util.function.Predicate;
import org.apache.commons.validator.routines.IBANValidator;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;

/** Verifies identifiers that carry check digits, and that spaces and dashes may group. */
enum CheckDigits implements TextTest {
  IBAN,
  CARD,
  INN,
  OGRN,
  SNILS;

  private static final String SEPARATORS = " -\u00A0\u2009\u202F\u2011\u2013";
  private static final int LONGEST = 100;
  // A check digit weighs the digits before it by the end of this list.
  private static final int[] INN_WEIGHTS = {3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8};
  private static final int LAST_UNCHECKED_SNILS = 1_001_998;

  @Override
  public Predicate<String> compile() {
    Predicate<String> valid =
        switch (this) {
          case IBAN -> IBANValidator.getInstance()::isValid;
          case CARD -> digits(CheckDigits::isCard);
          case INN -> digits(CheckDigits::isInn);
          case OGRN -> digits(CheckDigits::isOgrn);
          case SNILS -> digits(CheckDigits::isSnils);
        };
    return text ->
        !text.isEmpty()
            && text.length() <= LONGEST
            && !isSeparator(text.charAt(0))
            && !isSeparator(text.charAt(text.length() - 1))
            && valid.test(compact(text));
  }

  private static boolean isSeparator(char c) {
    return (c < '0' || c > 'z') && SEPARATORS.indexOf(c) >= 0;
  }

  private static String compact(String text) {
    char[] kept = new char[text.length()];
    int length = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isSeparator(c)) {
        // Only ASCII is raised, since the capitals of some other letters are Latin ones.
        kept[length++] = c < 0x80 ? Character.toUpperCase(c) : c;
      }
    }
    return new String(kept, 0, length);
  }

  /** All zeros, the usual placeholder, would satisfy every sum. */
  private static Predicate<String> digits(Predicate<String> valid) {
    return text -> {
      boolean allZeros = true;
      for (int i = 0; i < text.length(); i++) {
        if (text.charAt(i) < '0' || text.charAt(i) > '9') {
          return false;
        }
        allZeros &= text.charAt(i) == '0';
      }
      return !allZeros && valid.test(text);
    };
  }

  private static boolean isCard(String digits) {
    return digits.length() >= 12
        && digits.length() <= 19
        && LuhnCheckDigit.LUHN_CHECK_DIGIT.isValid(digits);
  }

  private static boolean isInn(String digits) {
    return digits.length() == 10
        ? hasInnCheck(digits, 9)
        : digits.length() == 12 && hasInnCheck(digits, 10) && hasInnCheck(digits, 11);
  }

  private static boolean hasInnCheck(String digits, int place) {
    int sum = 0;
    for (int i = 0; i < place; i++) {
      sum += digit(digits, i) * INN_WEIGHTS[INN_WEIGHTS.length - place + i];
    }
    return sum % 11 % 10 == digit(digits, place);
  }

  private static boolean isOgrn(String digits) {
    if ((digits.length() != 13 && digits.length() != 15) || digit(digits, 0) == 0) {
      return false;
    }
    long number = Long.parseLong(digits);
    return number / 10 % (digits.length() == 13 ? 11 : 13) % 10 == number % 10;
  }

  private static boolean isSnils(String digits) {
    if (digits.length() != 11) {
      return false;
    }
    long number = Long.parseLong(digits);
    int sum = 0;
    for (int i = 0; i < 9; i++) {
      sum += digit(digits, i) * (9 - i);
    }
    return sum > 0 && (number / 100 <= LAST_UNCHECKED_SNILS || sum % 101 % 100 == number % 100);
  }

  private static int digit(String digits, int index) {
    return digits.charAt(index) - '0';
  }
}
