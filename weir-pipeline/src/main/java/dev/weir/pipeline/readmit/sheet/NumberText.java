package dev.weir.pipeline.readmit.sheet;

import dev.weir.core.Lists;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a number as people and spreadsheets write it, in any locale. */
final class NumberText {
  private static final String EXPONENT = "(?:[eE][+-]?[0-9]{1,3})?";
  private static final Pattern WITH_POINT =
      Pattern.compile(
          "[+-]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\\.[0-9]*)?|\\.[0-9]+)" + EXPONENT);
  private static final Pattern PLAIN = Pattern.compile("-?[0-9]+(?:\\.[0-9]+)?" + EXPONENT);
  private static final Pattern SPACED =
      Pattern.compile("-?[1-9][0-9]{0,2}(?:[\\h'][0-9]{3}){1,12}(?:\\.[0-9]+)?");
  private static final int LONGEST = 80;

  /** A spreadsheet keeps so many digits of a number. */
  static final int KEPT_DIGITS = 15;

  /** The general format of a cell shows at least so many digits of a longer fraction. */
  private static final int SHOWN_DIGITS = 8;

  private NumberText() {}

  static boolean isPlain(String text) {
    return text.length() <= LONGEST && PLAIN.matcher(text).matches();
  }

  static boolean isScientific(String text) {
    return text.strip().matches("-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{2,3}");
  }

  static boolean hasLeadingZero(String text) {
    return text.matches("(?s)0[0-9].*");
  }

  static Optional<BigDecimal> withPoint(String text) {
    String signed = text.strip().replace('\u2212', '-');
    String bare = SPACED.matcher(signed).matches() ? signed.replaceAll("[\\h']", "") : signed;
    return bare.length() <= LONGEST && WITH_POINT.matcher(bare).matches()
        ? Optional.of(new BigDecimal(bare.replace(",", "")))
        : Optional.empty();
  }

  static Optional<BigDecimal> withComma(String text) {
    return withPoint(text.replace(',', '\0').replace('.', ',').replace('\0', '.'));
  }

  /** Returns each value that it may mean: two for 1,234, and none for other text. */
  static List<BigDecimal> readings(String text) {
    return List.copyOf(
        new TreeSet<>(Stream.concat(withPoint(text).stream(), withComma(text).stream()).toList()));
  }

  /** Does the same for text that a spreadsheet takes for an amount or a percentage. */
  static List<BigDecimal> readingsWithUnit(String text) {
    String bare = text.strip().replaceFirst("^\\((.*)\\)$", "-$1");
    List<BigDecimal> numbers = readings(bare.replaceAll("[%$€£\\h]", ""));
    boolean isSpaced = bare.matches(".*[0-9]\\h+[0-9].*");
    return isSpaced
        ? List.of()
        : bare.endsWith("%") ? Lists.map(numbers, number -> number.movePointLeft(2)) : numbers;
  }

  /** Tells whether a number is another with only the digits that a spreadsheet keeps or shows. */
  static boolean isShortened(BigDecimal whole, BigDecimal saved, boolean isScientific) {
    int digits = whole.stripTrailingZeros().precision();
    int left = saved.stripTrailingZeros().precision();
    int least =
        isScientific
            ? left
            : whole.scale() > 0
                ? SHOWN_DIGITS + Math.min(0, whole.precision() - whole.scale())
                : KEPT_DIGITS;
    return IntStream.rangeClosed(
            Math.max(Math.max(1, least), left), Math.min(digits - 1, KEPT_DIGITS + 2))
        .filter(kept -> isScientific || digits > SHOWN_DIGITS + 1)
        .anyMatch(
            kept ->
                Stream.of(RoundingMode.HALF_UP, RoundingMode.HALF_EVEN, RoundingMode.DOWN)
                    .anyMatch(
                        mode -> whole.round(new MathContext(kept, mode)).compareTo(saved) == 0));
  }
}
