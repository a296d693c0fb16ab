package dev.weir.pipeline.readmit.sheet;

import dev.weir.core.text.SpreadsheetText;
import java.time.Year;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells the edits in a saved file from what a spreadsheet did to it. Where one cell could be
 * either, the rest of the file and the record's errors decide.
 */
public final class SheetComparison {
  /** A cell as it was written, and as it was saved. */
  public record Pair(ShownCell shown, String saved) {}

  /** What became of the leading zero of the records' ids, which a spreadsheet strips. */
  public enum Ids {
    INTACT,
    STRIPPED,
    ABSENT
  }

  private static final String LITERAL =
      ". Put an apostrophe before the value that you mean, as in '7; a spreadsheet needs two";

  private final SheetLocale locale;
  private final Ids ids;
  private final Set<String> keepingZeros = new HashSet<>();
  private final boolean isRewritten;
  private final boolean isSuspect;
  private final EditedValue values;

  public SheetComparison(SavedSheet sheet, Ids ids, List<Pair> pairs, Year now) {
    this.locale = SheetLocale.of(sheet, pairs);
    this.ids = ids;
    long damaged = 0;
    long unasked = 0;
    for (Pair pair : pairs) {
      CellChange.Kind kind = CellChange.of(pair.shown(), pair.saved(), locale).kind();
      damaged += kind == CellChange.Kind.DAMAGED ? 1 : 0;
      unasked += kind == CellChange.Kind.UNCLEAR && !pair.shown().isFailing() ? 1 : 0;
      if (kind == CellChange.Kind.SAME && pair.saved().matches("0[0-9]+")) {
        keepingZeros.add(pair.shown().column());
      }
    }
    boolean hasTraces = sheet.hasOtherEncoding() || unasked > 1;
    this.isRewritten =
        ids == Ids.STRIPPED
            || sheet.hasOtherSeparator()
            || damaged > 0
            || (hasTraces && ids == Ids.ABSENT);
    this.isSuspect = hasTraces || ids == Ids.ABSENT;
    this.values = new EditedValue(locale, isRewritten, now);
  }

  /** Tells whether a cell is as it was written, but for the guard against formulas. */
  public boolean isSame(ShownCell shown, String saved) {
    return CellChange.of(shown, saved, locale).kind() == CellChange.Kind.SAME;
  }

  public CellVerdict judge(ShownCell shown, String saved) {
    CellChange change = CellChange.of(shown, saved, locale);
    if (change.kind() == CellChange.Kind.SAME) {
      return new CellVerdict.Kept(false);
    }
    if (isLiteral(shown, saved)) {
      String text = saved.substring(1);
      return text.equals(shown.text()) ? new CellVerdict.Kept(false) : values.literal(shown, text);
    }
    return switch (change.kind()) {
      case DAMAGED -> new CellVerdict.Kept(true);
      case UNCLEAR -> decide(shown, saved, change.cause());
      default -> values.of(shown, SpreadsheetText.unescape(saved), keepsZeros(shown));
    };
  }

  /** An apostrophe marks a value that a spreadsheet would otherwise have changed. */
  private static boolean isLiteral(ShownCell shown, String saved) {
    String rest = saved.replaceFirst("^'+", "");
    return saved.startsWith("'")
        && (saved.substring(1).equals(shown.text())
            || !NumberText.readingsWithUnit(rest).isEmpty()
            || !TimeText.readings(rest).isEmpty()
            || CellChange.truth(rest).isPresent());
  }

  private boolean keepsZeros(ShownCell shown) {
    return keepingZeros.contains(shown.column()) || (ids == Ids.INTACT && !isRewritten);
  }

  private CellVerdict decide(ShownCell shown, String saved, String cause) {
    boolean isMeant =
        (cause.equals(CellChange.ZEROS) && keepingZeros.contains(shown.column()))
            || (shown.isFailing()
                ? !isRewritten || isPlainRepair(shown, saved)
                : !isRewritten && !isSuspect);
    if (isMeant) {
      return values.of(shown, saved, true);
    }
    boolean isDamage = !shown.isFailing() && (isRewritten || cause.equals(CellChange.DAY_ORDER));
    return isDamage
        ? new CellVerdict.Kept(true)
        : new CellVerdict.Unclear(
            cause + ", which may be your correction or a spreadsheet's doing" + LITERAL);
  }

  /** Tells whether a faulty value is gone, or has only one meaning and is now written plainly. */
  private static boolean isPlainRepair(ShownCell shown, String saved) {
    if (saved.isEmpty() || shown.text().equals("'" + saved)) {
      return true;
    }
    return !shown.isParsed()
        && (shown.type().isNumber()
            ? NumberText.isPlain(saved) && NumberText.readingsWithUnit(shown.text()).size() == 1
            : saved.matches("[0-9]{4}-.*") && TimeText.readings(shown.text()).size() == 1);
  }
}
