package dev.weir.core.text;

import static dev.weir.core.text.EnglishCalendar.MONTHS;
import static dev.weir.core.text.EnglishCalendar.WEEKDAYS;

import dev.weir.core.sql.TextTest;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Accepts a date, a time or a part of one, in the spellings that Python's dateutil reads. */
public record DateLike() implements TextTest {
  private static final int LONGEST = 200;

  @Override
  public Predicate<String> compile() {
    return text -> text.length() <= LONGEST && new Reading(text).succeeds();
  }

  /** Takes one value apart from left to right. Each step says whether its piece is in order. */
  private static final class Reading {
    private static final String WORD_END = "(?![a-z])";
    private static final Pattern CLOCK =
        piece("(\\d+):(\\d+)(?:\\.\\d+)?(?::(\\d+)(?:[.,]\\d+)?)?");
    private static final Pattern HALF_DAY_HOUR =
        piece("((\\d{1,2})(?:\\.\\d+)?) ?[ap]m?" + WORD_END);
    private static final Pattern WITH_UNIT =
        piece(
            "(\\d+)(?:\\.\\d+)? ?(h(?:ours?)?|m(?:inutes?)?|s(?:econds?)?)"
                + WORD_END
                + "(?:(\\d++)(?![.hms]))?");
    private static final Pattern JOINED =
        piece("(\\d{1,5}|[a-z]{3,})([-/.])(\\d++|[a-z]{3,})(?:\\2(\\d+|[a-z]{3,}))?");
    private static final Pattern NUMBER =
        piece("(\\d+)(\\.\\d++(?!\\.)|(?<=\\d\\d),\\d++(?![.]))?");
    private static final Pattern OFFSET =
        piece("[-+](?:\\d{4}|\\d{1,2}(?::\\d+)?)(?!\\d)(?: \\((?-i:[A-Z]{3,5})\\))?");
    private static final Pattern WORD = piece("[a-z]+");
    private static final Set<String> FILLERS =
        Set.of("t", "at", "on", "of", "and", "ad", "m", "st", "nd", "rd", "th");
    private static final Set<String> HALF_DAYS = Set.of("am", "pm", "a", "p");

    private final String text;
    private final Matcher found;
    private final DateParts date = new DateParts();
    private int position;
    private int hour = -1;
    private boolean hasZone;
    private boolean hasContent;

    Reading(String text) {
      this.text = text;
      this.found = WORD.matcher(text);
    }

    private static Pattern piece(String regex) {
      return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    boolean succeeds() {
      while (position < text.length()) {
        if (!step(text.charAt(position))) {
          return false;
        }
      }
      return date.size() == 0 ? hasContent : date.exists();
    }

    private boolean sees(Pattern piece) {
      return found.usePattern(piece).region(position, text.length()).lookingAt();
    }

    private boolean takes(Pattern piece) {
      boolean seen = sees(piece);
      position = seen ? found.end() : position;
      return seen;
    }

    private boolean step(char next) {
      if (next >= '0' && next <= '9') {
        return numeric();
      }
      if (Character.isLetter(next)) {
        return (sees(JOINED) && month(found.group(1)) > 0)
            ? joined()
            : takes(WORD) && word(found.group());
      }
      if (hour >= 0 && (next == '+' || next == '-')) {
        hasZone = true;
        return takes(OFFSET);
      }
      position++;
      return ".,;-/'".indexOf(next) >= 0
          || Character.isWhitespace(next)
          || Character.isSpaceChar(next);
    }

    private boolean numeric() {
      if (takes(CLOCK)) {
        return time(found.group(1), found.group(2), found.group(3));
      }
      if (sees(JOINED) && !isDecimal() && !awaitsBareTime(found.group(1))) {
        return joined();
      }
      if (sees(HALF_DAY_HOUR) && !awaitsBareTime(found.group(1))) {
        position = found.end();
        return time(found.group(2), null, null);
      }
      if (takes(WITH_UNIT)) {
        return Character.toLowerCase(found.group(2).charAt(0)) == 'h'
            ? time(found.group(1), found.group(3), null)
            : time(null, found.group(1), found.group(3));
      }
      return takes(NUMBER) && number(found.group(1), found.group(2) != null);
    }

    private boolean isDecimal() {
      return found.group(2).equals(".")
          && found.group(4) == null
          && month(found.group(3)) == 0
          && !text.startsWith(".", found.end());
    }

    private boolean awaitsBareTime(String digits) {
      return date.size() == 3 && hour < 0 && (digits.length() == 2 || digits.length() == 4);
    }

    private boolean joined() {
      position = found.end();
      boolean isCutShort = found.group(4) == null && text.startsWith(found.group(2), position);
      return !isCutShort
          && part(found.group(1))
          && part(found.group(3))
          && (found.group(4) == null || part(found.group(4)));
    }

    private boolean part(String part) {
      return Character.isDigit(part.charAt(0))
          ? date.addNumber(value(part), part.length() > 2)
          : month(part) > 0 && date.addMonth(month(part));
    }

    private boolean number(String digits, boolean hasFraction) {
      int length = digits.length();
      if (!hasFraction && awaitsBareTime(digits)) {
        return packedTime(digits);
      }
      if (length == 6) {
        return (date.size() == 0 && !hasFraction) ? packedDate(digits) : packedTime(digits);
      }
      if (!hasFraction && (length == 8 || length == 12 || length == 14)) {
        return packedDate(digits.substring(0, 8))
            && (length == 8 || packedTime(digits.substring(8)));
      }
      // A number that touches a month's name, as in 01Mar26, can only be the day.
      boolean mustBeDay = sees(WORD) && month(found.group()) > 0;
      return (!mustBeDay || value(digits) <= 31)
          && date.addNumber(value(digits), value(digits) > 100);
    }

    private boolean packedDate(String digits) {
      int yearEnd = digits.length() - 4;
      return part(digits.substring(0, yearEnd))
          && part(digits.substring(yearEnd, yearEnd + 2))
          && part(digits.substring(yearEnd + 2));
    }

    private boolean packedTime(String digits) {
      String full = digits + "0000";
      return time(full.substring(0, 2), full.substring(2, 4), full.substring(4, 6));
    }

    private boolean time(
        @Nullable String hours, @Nullable String minutes, @Nullable String seconds) {
      hasContent = true;
      hour = hours == null ? hour : value(hours);
      return hour < 24 && value(minutes) < 60 && value(seconds) < 60;
    }

    private boolean word(String word) {
      String lower = word.toLowerCase(Locale.ROOT);
      if (month(word) > 0) {
        return date.addMonth(month(word));
      }
      if (EnglishCalendar.number(WEEKDAYS, lower) > 0) {
        hasContent = true;
        return true;
      }
      if (HALF_DAYS.contains(lower)) {
        return hour >= 0 && hour <= 12;
      }
      if (FILLERS.contains(lower)) {
        return true;
      }
      boolean isZone =
          hour >= 0
              && !hasZone
              && word.length() <= 5
              && (word.equals("z") || word.equals(word.toUpperCase(Locale.ROOT)));
      hasZone = true;
      return isZone;
    }

    private static int month(String word) {
      String lower = word.toLowerCase(Locale.ROOT);
      return EnglishCalendar.number(MONTHS, lower.equals("sept") ? "sep" : lower);
    }

    private static int value(@Nullable String digits) {
      return digits == null
          ? 0
          : digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
    }
  }
}
