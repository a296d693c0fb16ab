package dev.weir.core.typing;

import static dev.weir.core.typing.TextValueCounter.TEXT;
import static dev.weir.core.typing.TextValueCounter.countIf;

import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.TextValueCounter.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds, for text columns with no declared type, a type that holds every value without loss. */
final class TypeInference {
  private static final int SHORT_PRECISION = 18;
  private static final int DOUBLE_DIGITS = 17;
  private static final Expr BOOLEANS = SpellingChoice.fitting(BooleanSpelling.STRICT);
  private static final Expr DATES = count(TimeSpelling.ISO_DATE, Type.DATE);
  private static final Expr TIMES = count(TimeSpelling.ISO_LOCAL, Type.TIMESTAMP);
  private static final Expr ZONED_TIMES = count(TimeSpelling.ISO_ZONED, Type.TIMESTAMPTZ);
  private static final Expr SPELLED =
      Sql.countIf(TEXT.fullMatch("-?[0-9][0-9.,/: '\u00A0\u202F-]*(?:[AP]M)?"));
  private static final Expr WITH_TIME = Sql.countIf(TEXT.fullMatch(".*:.*"));
  private static final Expr WITH_SEPARATOR = Sql.countIf(TEXT.fullMatch(".*[./-].*"));

  private TypeInference() {}

  /** Decides each column. Only text is settled, since more rows cannot change it. */
  static List<TypingDecision> infer(TextValueCounter counter, List<TargetColumn> columns) {
    Digits plain = Digits.of(NumberSpelling.PLAIN, TEXT);
    List<Counts> columnCounts =
        counter.count(
            columns.stream().map(TargetColumn::text).toList(),
            Sql.concat(
                plain.all(),
                List.of(
                    BOOLEANS, DATES, TIMES, ZONED_TIMES, SPELLED, SpellingChoice.PROVEN_POINTS)));
    List<TypingDecision> decisions = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      decisions.add(
          columnCounts.get(i).values() == 0
              ? TypingDecision.NO_VALUES
              : infer(counter, columns.get(i), columnCounts.get(i), plain));
    }
    return decisions;
  }

  private static TypingDecision infer(
      TextValueCounter counter, TargetColumn column, Counts counts, Digits plain) {
    Type number = plain.type(counts).orElse(null);
    boolean showsPoint =
        number != null && counts.of(plain.fraction()) > 0 && column.hasSpelledText();
    if (number != null && !(showsPoint && column.expectsDecimalComma())) {
      TypingDecision decision = TypingDecision.open(number(NumberSpelling.PLAIN, number));
      return showsPoint
          ? decision.showingPoint(column, counts.of(SpellingChoice.PROVEN_POINTS) > 0)
          : decision;
    }
    if (counts.isAll(BOOLEANS)) {
      return TypingDecision.settled(TextConverter.spelled(BooleanSpelling.STRICT, Type.BOOLEAN));
    }
    Type time =
        counts.isAll(DATES)
            ? Type.DATE
            : counts.isAll(TIMES)
                ? Type.TIMESTAMP
                : counts.isAll(ZONED_TIMES) ? Type.TIMESTAMPTZ : null;
    if (time != null) {
      return TypingDecision.open(TextConverter.spelled(TimeSpelling.ISO, time));
    }
    return counts.isAll(SPELLED) ? otherSpelling(counter, column) : TypingDecision.TEXT;
  }

  private static TypingDecision otherSpelling(TextValueCounter counter, TargetColumn column) {
    SpellingChoice choice =
        SpellingChoice.of(counter, column.evidence(), Type.DOUBLE, column.earlier(Type.DOUBLE));
    if (!choice.fitsAll()) {
      choice =
          SpellingChoice.of(counter, column.text(), Type.TIMESTAMP, column.earlier(Type.TIMESTAMP));
    }
    if (!choice.fitsAll()) {
      return TypingDecision.open(TextConverter.TEXT);
    }
    if (choice.rival() != null) {
      String both = choice.best().label() + " or " + choice.rival().label();
      String note =
          "text, because it could be " + both + " (a contract's type and parse settle it)";
      return TypingDecision.open(text -> TextConverter.TEXT.of(text).noted(note));
    }
    Spelling best = choice.best();
    Optional<TextConverter> converter =
        best instanceof NumberSpelling digits
            ? spelledNumber(counter, column, digits)
            : best.isPlain() ? Optional.empty() : spelledTime(counter, column.text(), best);
    TypingDecision decision = TypingDecision.open(converter.orElse(TextConverter.TEXT));
    return converter.isPresent() && choice.isShown() ? decision.showing(column, best) : decision;
  }

  private static Optional<TextConverter> spelledNumber(
      TextValueCounter counter, TargetColumn column, NumberSpelling spelling) {
    ColumnShape shape = column.shape();
    if (MixedNumberSpelling.isAmbiguous(spelling, shape)) {
      return Optional.empty();
    }
    MixedNumberSpelling mixed = MixedNumberSpelling.of(spelling, shape);
    Spelling read = shape.hasNumbers() ? mixed : spelling;
    Digits digits =
        Digits.of(
            read,
            shape.hasNumbers()
                ? Sql.ifElse(mixed.isNumber(TEXT), TEXT, spelling.plain(TEXT))
                : spelling.plain(TEXT));
    // Grouped digits with no fraction anywhere may as well be telephone numbers or addresses.
    return digits
        .type(counter.count(column.text(), digits.all()))
        .filter(type -> type.scale() > 0 || column.earlier(type) != null)
        .map(type -> number(read, type));
  }

  private static Optional<TextConverter> spelledTime(
      TextValueCounter counter, Expr column, Spelling spelling) {
    Expr real = Sql.aggregate(Agg.COUNT, spelling.value(TEXT, Type.TIMESTAMP));
    Counts counts = counter.count(column, List.of(real, WITH_TIME, WITH_SEPARATOR));
    return counts.isAll(real) && counts.isAll(WITH_SEPARATOR)
        ? Optional.of(
            TextConverter.spelled(spelling, counts.of(WITH_TIME) > 0 ? Type.TIMESTAMP : Type.DATE))
        : Optional.empty();
  }

  private static TextConverter number(Spelling spelling, Type type) {
    return text ->
        Conversion.spelled(text, spelling, type, ValueAdjustment.NONE, Sql.not(isCode(text)));
  }

  /** A leading plus or zero would be lost in a number. */
  private static Expr isCode(Expr text) {
    return text.fullMatch(" *(?:[+]|-?0[0-9]).*");
  }

  private static Expr count(String regex, Type type) {
    return countIf(TEXT.fullMatch(regex), TimeSpelling.ISO.value(TEXT, type).isNotNull());
  }

  /** Holds the aggregates that tell which number type a column needs. */
  private record Digits(
      Expr numbers, Expr exponents, Expr bigints, Expr whole, Expr fraction, Expr significant) {
    /** {@code plain} is the text with its digits in the plain spelling. */
    static Digits of(Spelling spelling, Expr plain) {
      Expr isNumber = Sql.and(spelling.fits(TEXT), Sql.not(isCode(TEXT)));

      return new Digits(
          countIf(isNumber, spelling.value(TEXT, Type.DOUBLE).isNotNull()),
          Sql.countIf(TEXT.fullMatch(".*[eE].*")),
          countIf(plain.fullMatch("-?[0-9]+"), plain.cast(Type.BIGINT).isNotNull()),
          longest(plain, "^-|[.].*", isNumber),
          longest(plain, "^[^.]*[.]?", isNumber),
          longest(plain, "^[-0.]+|[.]|[eE].*", isNumber));
    }

    private static Expr longest(Expr text, String without, Expr isNumber) {
      return Sql.max(text.without(without).length().onlyIf(isNumber));
    }

    List<Expr> all() {
      return List.of(numbers, exponents, bigints, whole, fraction, significant);
    }

    Optional<Type> type(Counts counts) {
      if (!counts.isAll(numbers)) {
        return Optional.empty();
      }
      if (counts.isAll(bigints)) {
        return Optional.of(Type.BIGINT);
      }
      if (counts.of(exponents) > 0) {
        return counts.of(significant) <= DOUBLE_DIGITS
            ? Optional.of(Type.DOUBLE)
            : Optional.empty();
      }
      long precision = counts.of(whole) + counts.of(fraction);
      return precision > Type.MAX_PRECISION
          ? Optional.empty()
          : Optional.of(
              Type.decimal(
                  precision <= SHORT_PRECISION ? SHORT_PRECISION : Type.MAX_PRECISION,
                  (int) counts.of(fraction)));
    }
  }
}
