package dev.weir.core.suggest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;

/**
 * Holds a reading under which a column's values convert, and the edits that lead to it.
 *
 * @param reading as it is once all edits are taken, with the first where there is a choice
 * @param invalid how many different values still do not convert
 */
public record ColumnFit(ColumnReading reading, List<ContractEdit> edits, long invalid) {
  private static final Type MONEY = Type.decimal(18, 2);

  /** An edit is worth showing if it leaves no more than one of so many rejected values. */
  private static final int MOSTLY = 2;

  /** Tells whether it reads every value, with no question left to the user. */
  public boolean isCertain() {
    return invalid == 0 && edits.stream().noneMatch(ContractEdit::disabled);
  }

  /** Finds what must change for a typed column to take its values. Each step was tried on them. */
  static ColumnFit repair(ColumnTrial trial, String column, ColumnReading present) {
    long before = trial.invalid(present);
    ColumnFit unchanged = new ColumnFit(present, List.of(), before);
    Type type = requireNonNull(present.type());
    if (before == 0 || type.isText() || type.isNested()) {
      return unchanged;
    }
    ReadingSearch search = new ReadingSearch(trial, column, present, false);
    ColumnFit fit = search.run();
    return fit.invalid() * MOSTLY <= before ? fit : unchanged;
  }

  /**
   * Finds the type and the spellings of a column that no contract declares. Text is the fallback.
   */
  public static ColumnFit infer(ColumnTrial trial, String column) {
    ColumnReading open = ColumnReading.of(null);
    for (ColumnReading reading : List.of(open, open.lacking(trial.markers()))) {
      ColumnTrial.Result found = trial.read(reading);
      Type type = found.type().orElse(Type.TEXT);
      if (!type.isText() && found.invalid() == 0) {
        List<String> parse = type.isNested() ? List.of() : found.spelling().stream().toList();
        return new ColumnFit(reading.as(type).parsing(parse), List.of(), 0);
      }
    }
    return spelledType(trial.isText() ? trial.sample() : List.of())
        .map(type -> new ReadingSearch(trial, column, ColumnReading.of(type), true).run())
        .filter(fit -> fit.invalid() == 0)
        .orElse(new ColumnFit(ColumnReading.of(Type.TEXT), List.of(), 0));
  }

  /** Infers a date or a time from texts that are known to be one, such as 20260301 in a path. */
  public static ColumnFit inferTime(ColumnTrial trial, String column) {
    return new ReadingSearch(trial, column, ColumnReading.of(Type.DATE), true).run();
  }

  /** Tells whether {@link #infer} may find a type for a column that starts with these texts. */
  public static boolean mayBeTyped(List<String> texts) {
    return spelledType(texts).isPresent();
  }

  private static Optional<Type> spelledType(List<String> texts) {
    List<String> values =
        Lists.filter(
            Lists.map(texts, String::strip), text -> !text.isEmpty() && !MissingMarkers.has(text));
    if (values.isEmpty()) {
      return Optional.empty();
    }
    // Three capitals beside digits are far more often a code than an amount.
    return values.stream().allMatch(TimePatterns::looksLikeTime)
        ? Optional.of(Type.DATE)
        : values.stream().allMatch(text -> SenderHabit.signOf(text).matches(".*[\\p{Sc}%]"))
            ? Optional.of(MONEY)
            : Optional.empty();
  }
}
