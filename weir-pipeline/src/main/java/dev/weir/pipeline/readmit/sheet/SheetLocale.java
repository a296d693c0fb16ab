package dev.weir.pipeline.readmit.sheet;

import dev.weir.core.Lists;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a saved file writes numbers and dates, as far as the cells that nobody changed show it.
 *
 * @param hasDecimalComma null if nothing shows it, like {@code isDayFirst}
 */
record SheetLocale(
    @Nullable Boolean hasDecimalComma,
    @Nullable Character separator,
    @Nullable Boolean isDayFirst) {
  static SheetLocale of(SavedSheet sheet, List<SheetComparison.Pair> pairs) {
    Set<Boolean> commas = new HashSet<>();
    Set<Boolean> orders = new HashSet<>();
    for (SheetComparison.Pair pair : pairs) {
      ShownCell shown = pair.shown();
      String saved = pair.saved();
      if (shown.isText() || saved.equals(shown.text())) {
        continue;
      }
      Optional<BigDecimal> old = NumberText.withPoint(shown.text());
      if (!shown.isFailing() && old.isPresent()) {
        boolean byPoint =
            NumberText.withPoint(saved).filter(now -> now.compareTo(old.get()) == 0).isPresent();
        boolean byComma =
            NumberText.withComma(saved).filter(now -> now.compareTo(old.get()) == 0).isPresent();
        if (byPoint != byComma) {
          commas.add(byComma);
        }
      }
      List<TimeText> times = shown.type().isTime() ? TimeText.readings(saved) : List.of();
      List<TimeText> fitting =
          Lists.filter(
              times,
              now ->
                  times.size() == 1
                      || (!shown.isFailing()
                          && TimeText.readings(shown.text()).stream()
                              .anyMatch(then -> now.distanceFrom(then).abs().toDays() == 0)));
      if (fitting.size() == 1 && fitting.get(0).isDayFirst() != null) {
        orders.add(fitting.get(0).isDayFirst());
      }
    }
    return new SheetLocale(only(commas), sheet.separator(), only(orders));
  }

  private static @Nullable Boolean only(Set<Boolean> votes) {
    return votes.size() == 1 ? votes.iterator().next() : null;
  }

  boolean mayHaveDecimalComma() {
    return hasDecimalComma == null ? separator == null || separator != ',' : hasDecimalComma;
  }

  /** Returns the numbers that a text may mean in this file. */
  List<BigDecimal> numbers(String text) {
    List<BigDecimal> all = NumberText.readings(text);
    if (all.size() < 2) {
      return all;
    }
    // The numbers of a workbook have no spelling.
    boolean hasPoint =
        NumberText.isPlain(text)
            ? separator == null || !mayHaveDecimalComma()
            : Boolean.FALSE.equals(hasDecimalComma);
    if (hasPoint) {
      return NumberText.withPoint(text).stream().toList();
    }
    // A spreadsheet with a decimal comma may leave 1.234 as it was typed.
    boolean hasComma = hasDecimalComma == null ? Objects.equals(separator, ';') : hasDecimalComma;
    return hasComma && text.contains(",") ? NumberText.withComma(text).stream().toList() : all;
  }

  /** Returns the times that a text may mean in this file. */
  List<TimeText> times(String text) {
    List<TimeText> all = TimeText.readings(text);
    return all.size() < 2 || isDayFirst == null
        ? all
        : Lists.filter(all, time -> isDayFirst.equals(time.isDayFirst()));
  }
}
