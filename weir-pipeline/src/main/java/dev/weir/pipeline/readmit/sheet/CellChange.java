package dev.weir.pipeline.readmit.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.text.SpreadsheetText;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says how a saved cell relates to the one that was written, judging by those two alone.
 *
 * @param cause what a spreadsheet would have done to it
 */
record CellChange(Kind kind, String cause) {
  enum Kind {
    SAME,
    /** It has the same value in another spelling, or has lost what nobody would remove. */
    DAMAGED,
    /** A spreadsheet does this, and so may a person. */
    UNCLEAR,
    EDITED
  }

  static final String ZEROS = "lost its leading zeros";
  static final String DAY_ORDER = "may have its day and month in either order";

  private static final CellChange SAME = new CellChange(Kind.SAME, "");
  private static final CellChange DAMAGED = new CellChange(Kind.DAMAGED, "");
  private static final CellChange EDITED = new CellChange(Kind.EDITED, "");
  private static final int LONGEST_CELL = 32_767;
  private static final Pattern FORMULA_ERROR =
      Pattern.compile("#[A-ZÜ/0]{3,8}[?!]|#N/A|#NV|(?:Err|Fehler):5[0-9]{2}|#{3,}");
  private static final Set<String> MISSING =
      Set.of("NA", "N/A", "n/a", "NaN", "nan", "None", "NULL", "null");
  private static final Set<String> TRUE =
      Set.of("true", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro");
  private static final Set<String> FALSE = Set.of("false", "falsch", "faux", "falso", "onwaar");

  static CellChange of(ShownCell shown, String saved, SheetLocale locale) {
    String text = shown.text();
    if (saved.equals(text) || saved.equals(SpreadsheetText.escape(text))) {
      return SAME;
    }
    String bare = SpreadsheetText.unescape(saved);
    if (bare.isEmpty() && MISSING.contains(text)) {
      return new CellChange(
          Kind.UNCLEAR, "was emptied, as programs do that take its text for a missing value");
    }
    if (text.equals("'" + bare) && !bare.isEmpty()) {
      return new CellChange(Kind.UNCLEAR, "lost its leading apostrophe");
    }
    if (text.isEmpty() || bare.isEmpty()) {
      return EDITED;
    }
    if (withPlainBreaks(bare).equals(withPlainBreaks(text))) {
      return SAME;
    }
    if (shown.isText() && bare.length() > text.length() && bare.strip().equals(text.strip())) {
      return new CellChange(Kind.UNCLEAR, "has gained spaces");
    }
    if (isGarbled(text, bare)
        || Normalizer.normalize(text, Normalizer.Form.NFD).equals(bare)
        || (bare.length() >= LONGEST_CELL - 1 && text.startsWith(bare))
        || (isFormulaError(bare) && text.matches("(?s)[-+=@].*"))) {
      return DAMAGED;
    }
    if (TimeText.isMadeOf(bare, text)) {
      return shown.type().isNumber() ? DAMAGED : new CellChange(Kind.UNCLEAR, "has become a date");
    }
    return Stream.<Supplier<CellChange>>of(
            () -> ofBooleans(shown, bare),
            () -> ofNumbers(shown, bare, locale),
            () -> ofTimes(shown, bare, locale))
        .map(Supplier::get)
        .filter(change -> change.kind != Kind.EDITED)
        .findFirst()
        .orElse(EDITED);
  }

  static boolean isFormulaError(String text) {
    return FORMULA_ERROR.matcher(text).matches();
  }

  private static String withPlainBreaks(String text) {
    return text.replaceAll("\r\n?", "\n");
  }

  /**
   * Tells whether it was saved in an encoding that lacks some letters, or opened in a wrong one.
   */
  private static boolean isGarbled(String text, String saved) {
    String narrow = new String(text.getBytes(SavedSheet.WINDOWS), SavedSheet.WINDOWS);
    String misread = new String(text.getBytes(UTF_8), SavedSheet.WINDOWS);
    return !text.equals(misread)
        && (saved.replaceAll("[?]+", "?").equals(narrow.replaceAll("[?]+", "?"))
            || saved.replaceAll("[\\x80-\\x9F]", "\uFFFD").equals(misread));
  }

  static Optional<Boolean> truth(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    return TRUE.contains(word) || FALSE.contains(word)
        ? Optional.of(TRUE.contains(word))
        : Optional.empty();
  }

  private static CellChange ofBooleans(ShownCell shown, String saved) {
    Optional<Boolean> truth = truth(shown.text());
    boolean isSame = truth.isPresent() && truth.equals(truth(saved));
    return !isSame ? EDITED : respelled(shown, "is a truth value in another spelling");
  }

  private static CellChange respelled(ShownCell shown, String cause) {
    return shown.isText() ? new CellChange(Kind.UNCLEAR, cause) : DAMAGED;
  }

  private static CellChange ofNumbers(ShownCell shown, String saved, SheetLocale locale) {
    String text = shown.text();
    // A spreadsheet adds no zeros, spaces or plus sign in front of a number.
    if (shown.isText() && (NumberText.hasLeadingZero(saved) || saved.matches("(?s)[+\\s].*"))) {
      return EDITED;
    }
    boolean isScientific = NumberText.isScientific(saved);
    List<BigDecimal> before =
        shown.isText()
            ? NumberText.readingsWithUnit(text)
            : NumberText.withPoint(text).stream().toList();
    List<BigDecimal> after =
        shown.isText() || locale.numbers(saved).isEmpty()
            ? NumberText.readingsWithUnit(saved)
            : locale.numbers(saved);
    for (BigDecimal old : before) {
      for (BigDecimal now : after) {
        if (old.compareTo(now) == 0) {
          return isScientific
              ? DAMAGED
              : after.size() > 1 && !shown.isText()
                  ? new CellChange(Kind.UNCLEAR, "may have a decimal mark or a thousands mark")
                  : respelled(
                      shown,
                      NumberText.hasLeadingZero(text)
                          ? ZEROS
                          : "is the same number in another spelling");
        }
        if (NumberText.isShortened(old, now, isScientific)) {
          boolean isCut =
              isScientific || old.stripTrailingZeros().precision() > NumberText.KEPT_DIGITS;
          return isCut && (isScientific || shown.isParsed())
              ? DAMAGED
              : new CellChange(Kind.UNCLEAR, "has lost its last digits");
        }
      }
    }
    boolean isRegrouped =
        locale.mayHaveDecimalComma()
            && text.matches("-?[0-9]+\\.[0-9]{3,}")
            && saved.replace(".", "").equals(text.replace(".", ""));
    return isRegrouped
        ? new CellChange(Kind.UNCLEAR, "had its decimal point taken for a thousands mark")
        : EDITED;
  }

  private static CellChange ofTimes(ShownCell shown, String saved, SheetLocale locale) {
    List<TimeText> after = locale.times(saved);
    for (TimeText old : TimeText.readings(shown.text())) {
      if (NumberText.readings(saved).stream().anyMatch(old::isSerial)) {
        return DAMAGED;
      }
      // Excel saves a time with a fraction of a second as its minutes and seconds alone.
      if (saved.matches("[0-9]{2}:[0-9]{2}[.,][0-9]") && old.precision().toSeconds() == 0) {
        return DAMAGED;
      }
      for (TimeText now : after) {
        Duration distance = now.distanceFrom(old).abs();
        if (distance.compareTo(now.precision()) >= 0
            || (now.precision().toDays() > 0
                && !now.distanceFrom(old).isNegative()
                && !distance.isZero())) {
          continue;
        }
        if (old.offset() == null && now.offset() != null) {
          return EDITED;
        }
        if (after.stream().anyMatch(other -> !other.value().equals(now.value()))) {
          return new CellChange(Kind.UNCLEAR, DAY_ORDER);
        }
        boolean isByHand = saved.matches("[0-9]{4}-.*") && now.precision().toMinutes() != 1;
        return distance.isZero() || !(isByHand || now.precision().toDays() > 0)
            ? respelled(shown, "is the same time in another spelling")
            : new CellChange(Kind.UNCLEAR, "has lost a part of its time");
      }
    }
    return EDITED;
  }
}
