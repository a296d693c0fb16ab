package dev.weir.core.text;

import static dev.weir.core.text.EnglishCalendar.MONTHS;
import static dev.weir.core.text.EnglishCalendar.WEEKDAYS;

import dev.weir.core.config.Node;
import dev.weir.core.sql.TextTest;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Accepts text that Python's {@code datetime.strptime} reads by a format, in the C locale. */
public record Strptime(String format) implements TextTest {
  /** Reads a format, and refuses one that no text could match. */
  public static Strptime read(Node node) {
    try {
      new Layout(node.text()).requireSense();
      return new Strptime(node.text());
    } catch (IllegalArgumentException e) {
      throw node.error("'" + node.text() + "' is not a strftime format: " + e.getMessage() + ".");
    }
  }

  @Override
  public Predicate<String> compile() {
    Layout layout = new Layout(format);
    Pattern pattern =
        Pattern.compile(layout.regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    String directives = layout.directives.toString();
    boolean givesDayOtherwise = layout.hasAny("j") || (layout.hasAny("UWV") && layout.hasWeekday());
    return text -> {
      Matcher found = pattern.matcher(text);
      // Python takes the first match, and does not go back for a longer one.
      return found.lookingAt()
          && found.end() == text.length()
          && exists(found, directives, givesDayOtherwise);
    };
  }

  private static boolean exists(Matcher found, String directives, boolean givesDayOtherwise) {
    int year = 1900;
    int month = 1;
    int day = 1;
    int second = 0;
    for (int i = 0; i < directives.length(); i++) {
      String field = found.group(i + 1);
      switch (directives.charAt(i)) {
        case 'Y', 'G' -> year = Integer.parseInt(field);
        // The century does not move the leap years.
        case 'y' -> year = 2000 + Integer.parseInt(field);
        case 'm' -> month = Integer.parseInt(field);
        case 'b', 'B' -> month = EnglishCalendar.number(MONTHS, field.toLowerCase(Locale.ROOT));
        case 'd' -> day = Integer.parseInt(field.strip());
        case 'S' -> second = Integer.parseInt(field);
        default -> {}
      }
    }
    return second < 60 && EnglishCalendar.has(year, month, givesDayOtherwise ? 1 : day);
  }

  /** Translates a format into a regular expression, with one group for each directive. */
  private static final class Layout {
    private static final String SIXTY = "[0-5]\\d";

    final StringBuilder regex = new StringBuilder();
    final StringBuilder directives = new StringBuilder();

    Layout(String format) {
      add(format);
    }

    private void add(String format) {
      Matcher piece = Pattern.compile("(?sU)%(.?)|(\\s+)|[^%\\s]+").matcher(format);
      while (piece.find()) {
        if (piece.group(1) != null) {
          addDirective(piece.group(1));
        } else {
          regex.append(piece.group(2) != null ? "[\\h\\v]+" : Pattern.quote(piece.group()));
        }
      }
    }

    private void addDirective(String letter) {
      switch (letter) {
        case "%" -> regex.append('%');
        case "c" -> add("%a %b %d %H:%M:%S %Y");
        case "x" -> add("%m/%d/%y");
        case "X" -> add("%H:%M:%S");
        default -> {
          regex.append('(').append(field(letter)).append(')');
          if (hasAny(letter)) {
            throw new IllegalArgumentException("it has %" + letter + " twice");
          }
          directives.append(letter);
        }
      }
    }

    private static String field(String letter) {
      return switch (letter) {
        case "Y", "G" -> "\\d{4}";
        case "y" -> "\\d{2}";
        case "m", "I" -> "1[012]|0?[1-9]";
        case "d" -> "3[01]|[12]\\d|[0 ]?[1-9]";
        case "j" -> "36[0-6]|3[0-5]\\d|[12]\\d\\d|0?[1-9]\\d|0{0,2}[1-9]";
        case "H" -> "2[0-3]|[01]?\\d";
        case "M" -> "[0-5]?\\d";
        case "S" -> "6[01]|[0-5]?\\d";
        case "f" -> "\\d{1,6}";
        case "U", "W" -> "5[0-3]|[0-4]?\\d";
        case "V" -> "5[0-3]|[1-4]\\d|0?[1-9]";
        case "w" -> "[0-6]";
        case "u" -> "[1-7]";
        case "B" -> String.join("|", MONTHS);
        case "b" -> shortened(MONTHS);
        case "A" -> String.join("|", WEEKDAYS);
        case "a" -> shortened(WEEKDAYS);
        case "p" -> "[ap]m";
        case "Z" -> "utc|gmt";
        case "z" ->
            "(?-i:Z)|[-+](?:[01]\\d|2[0-3])(?:" + offsetRest(":") + "|" + offsetRest("") + ")";
        case "" -> throw new IllegalArgumentException("it ends in %. Write %% for a percent sign");
        case "-" ->
            throw new IllegalArgumentException("drop the - after %; %d and %m also read one digit");
        default ->
            throw new IllegalArgumentException(
                "%" + letter + " is not a directive. The usual ones are %Y %m %d %H %M %S %f %z");
      };
    }

    private static String offsetRest(String colon) {
      return colon + SIXTY + "(?:" + colon + SIXTY + "(?:\\.\\d{1,6})?)?";
    }

    private static String shortened(List<String> names) {
      return names.stream().map(name -> name.substring(0, 3)).collect(Collectors.joining("|"));
    }

    boolean hasAny(String letters) {
      return directives.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
    }

    boolean hasWeekday() {
      return hasAny("aAwu");
    }

    void requireSense() {
      if (directives.isEmpty()) {
        throw new IllegalArgumentException("it has no directive. Write it like %Y-%m-%d");
      }
      if (hasAny("GV") && !(hasAny("G") && hasAny("V") && hasWeekday() && !hasAny("j"))) {
        throw new IllegalArgumentException(
            "an ISO week date needs %G, %V and a weekday such as %u, and no %j");
      }
    }
  }
}
