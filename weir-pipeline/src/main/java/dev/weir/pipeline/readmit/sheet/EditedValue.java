package dev.weir.pipeline.readmit.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.time.Year;
import java.util.List;

/**
 * Reads the new value of a cell that was edited. A spreadsheet spells that in its own way too, and
 * may have damaged it.
 *
 * @param isRewritten whether a spreadsheet is known to have saved the file
 */
record EditedValue(SheetLocale locale, boolean isRewritten, Year now) {
  /** A year of two digits is of this century only if it is so near to the present. */
  private static final int NEAR_YEARS = 10;

  private static final String AS_TEXT = "Type it after two apostrophes, or edit the file as text";

  CellVerdict of(ShownCell shown, String text, boolean keepsZeros) {
    if (text.isEmpty()) {
      return new CellVerdict.Edited(null, RecordEdits.Reading.PLAIN);
    }
    if (text.strip().equals(Sample.HIDDEN)) {
      return new CellVerdict.Unclear(
          "has the placeholder "
              + Sample.HIDDEN
              + " of a report. Write the value that weir rows shows");
    }
    if (CellChange.isFormulaError(text)) {
      return new CellVerdict.Unclear("has a spreadsheet's error in place of a value");
    }
    if (hasLostLetters(shown.text(), text)) {
      return new CellVerdict.Unclear(
          "has lost letters to a wrong encoding. Open and save the file as UTF-8");
    }
    if (!shown.type().isFloating() && hasLostDigits(text)) {
      return new CellVerdict.Unclear(
          "is a long number of which a spreadsheet keeps only the first digits. " + AS_TEXT);
    }
    if (shown.type().isText()
        && isRewritten
        && !keepsZeros
        && shown.text().matches("0[0-9]+")
        && text.matches("[1-9][0-9]*")
        && text.length() <= shown.text().length() - (shown.isFailing() ? 0 : 1)) {
      return new CellVerdict.Unclear("may have lost leading zeros in a spreadsheet. " + AS_TEXT);
    }
    if (shown.type().isText() && isRewritten && isRespelledTime(shown.text(), text)) {
      return new CellVerdict.Unclear(
          "is text that a spreadsheet has spelled as its own dates. " + AS_TEXT);
    }
    return read(shown, text, locale);
  }

  /** Reads a value that no spreadsheet has touched. */
  CellVerdict literal(ShownCell shown, String text) {
    return new EditedValue(locale, false, now).read(shown, text, new SheetLocale(null, ',', null));
  }

  private CellVerdict read(ShownCell shown, String text, SheetLocale in) {
    Type type = shown.type();
    if (type.isNumber()) {
      return number(shown, text.strip(), in);
    }
    if (type.isTime()) {
      return time(shown, text.strip(), in);
    }
    return type.equals(Type.BOOLEAN)
        ? CellChange.truth(text).map(truth -> plain(truth.toString())).orElse(spelled(text))
        : plain(text);
  }

  private static boolean hasLostLetters(String before, String text) {
    return before
        .codePoints()
        .filter(letter -> letter > 0x7F)
        .distinct()
        .mapToObj(Character::toString)
        .filter(letter -> !text.contains(letter))
        .anyMatch(
            letter ->
                text.contains(new String(letter.getBytes(UTF_8), SavedSheet.WINDOWS))
                    || (text.contains("\uFFFD") && !before.contains("\uFFFD"))
                    || (text.contains("?")
                        && !before.contains("?")
                        && !SavedSheet.WINDOWS.newEncoder().canEncode(letter)));
  }

  private static boolean isRespelledTime(String before, String text) {
    return !TimeText.readings(before).isEmpty()
        && !TimeText.readings(text).isEmpty()
        && !before.replaceAll("[0-9]", "").equals(text.replaceAll("[0-9]", ""));
  }

  private boolean hasLostDigits(String text) {
    return (NumberText.isScientific(text) && text.matches(".*[+](1[1-9]|[2-9][0-9])"))
        || (isRewritten && text.matches("-?[1-9][0-9]{" + (NumberText.KEPT_DIGITS - 1) + "}0+"));
  }

  private CellVerdict number(ShownCell shown, String text, SheetLocale in) {
    List<BigDecimal> numbers = in.numbers(text);
    boolean mayBeSenders = shown.hasOwnSpelling() && !shown.isParsed();
    if (numbers.isEmpty()
        || (shown.hasOwnSpelling() && !isRewritten && !NumberText.isPlain(text))) {
      return spelled(text);
    }
    if (numbers.size() > 1 || (mayBeSenders && ColumnShape.isLikeThousands(text))) {
      return new CellVerdict.Unclear(
          "has a mark that may start a fraction or separate thousands. Write a whole number without"
              + " it, or a fraction as '1.2340 with an apostrophe and a fourth place");
    }
    BigDecimal number = numbers.get(0).stripTrailingZeros();
    return plain(shown.type().isFloating() ? numbers.get(0).toString() : number.toPlainString());
  }

  private CellVerdict time(ShownCell shown, String text, SheetLocale in) {
    List<TimeText> times = Lists.filter(in.times(text), TimeText::hasDate);
    boolean isIso = text.matches("[0-9]{4}-.*");
    if (times.isEmpty() || (shown.hasOwnSpelling() && !isRewritten && !isIso)) {
      return isIso ? plain(text) : spelled(text);
    }
    String advice = ". Write it as '2026-03-04 with an apostrophe; a spreadsheet needs two";
    TimeText time = times.get(0);
    if (times.stream().anyMatch(other -> !other.value().equals(time.value()))) {
      return new CellVerdict.Unclear(CellChange.DAY_ORDER + advice);
    }
    int year = time.value().getYear();
    if (!time.hasCentury()) {
      List<TimeText> before = TimeText.readings(shown.text());
      int old = before.isEmpty() ? now.getValue() : before.get(0).value().getYear();
      boolean isNear =
          Math.abs(year - now.getValue()) <= NEAR_YEARS
              && Math.abs(old - now.getValue()) <= NEAR_YEARS;
      if (!isNear && (shown.isFailing() || old % 100 != year % 100)) {
        return new CellVerdict.Unclear("has a year without its century" + advice);
      }
      year = isNear ? year : old;
    }
    return plain(time.in(year).iso(shown.type().equals(Type.DATE)));
  }

  private static CellVerdict plain(String text) {
    return new CellVerdict.Edited(text, RecordEdits.Reading.PLAIN);
  }

  private static CellVerdict spelled(String text) {
    return new CellVerdict.Edited(text, RecordEdits.Reading.SPELLED);
  }
}
