package dev.weir.core.typing;

import dev.weir.core.source.Shape;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds, for text columns with no declared type, a type that holds every value without loss. */
final class Inference {
  private static final int SHORT_PRECISION = 18;
  private static final int DOUBLE_DIGITS = 17;
  private static final Expr TEXT = Survey.TEXT;
  private static final Expr BOOLEANS = SpellingChoice.fitting(BooleanSpelling.STRICT);
  private static final Expr DATES = count(TimeSpelling.ISO_DATE, Type.DATE);
  private static final Expr TIMES = count(TimeSpelling.ISO_LOCAL, Type.TIMESTAMP);
  private static final Expr ZONED_TIMES = count(TimeSpelling.ISO_ZONED, Type.TIMESTAMPTZ);
  private static final Expr SPELLED =
      Sql.countIf(TEXT.fullMatch("-?[0-9][0-9.,/: '\u00A0\u202F-]*(?:[AP]M)?"));
  private static final Expr WITH_TIME = Sql.countIf(TEXT.fullMatch(".*:.*"));
  private static final Expr WITH_SEPARATOR = Sql.countIf(TEXT.fullMatch(".*[./-].*"));

  private Inference() {}

  /**
   * Returns one decision for each column. Only text is settled, since it stays text in any case.
   */
  static List<Decision> infer(Survey survey, List<Wanted> columns) {
    Digits plain = Digits.of(NumberSpelling.PLAIN, TEXT);
    List<Survey.Tally> tallies =
        survey.tally(
            columns.stream().map(Wanted::text).toList(),
            Sql.concat(
                plain.all(),
                List.of(
                    BOOLEANS, DATES, TIMES, ZONED_TIMES, SPELLED, SpellingChoice.PROVEN_POINTS)));
    List<Decision> decisions = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      decisions.add(
          tallies.get(i).values() == 0
              ? Decision.NO_VALUES
              : infer(survey, columns.get(i), tallies.get(i), plain));
    }
    return decisions;
  }

  private static Decision infer(Survey survey, Wanted column, Survey.Tally tally, Digits plain) {
    Type number = plain.type(tally).orElse(null);
    boolean showsPoint =
        number != null && tally.of(plain.fraction()) > 0 && column.hasSpelledText();
    if (number != null && !(showsPoint && column.expectsDecimalComma())) {
      Decision decision = Decision.open(number(NumberSpelling.PLAIN, number));
      return showsPoint
          ? decision.showingPoint(column, tally.of(SpellingChoice.PROVEN_POINTS) > 0)
          : decision;
    }
    if (tally.isAll(BOOLEANS)) {
      return Decision.settled(Reading.spelled(BooleanSpelling.STRICT, Type.BOOLEAN));
    }
    Type time =
        tally.isAll(DATES)
            ? Type.DATE
            : tally.isAll(TIMES)
                ? Type.TIMESTAMP
                : tally.isAll(ZONED_TIMES) ? Type.TIMESTAMPTZ : null;
    if (time != null) {
      return Decision.open(Reading.spelled(TimeSpelling.ISO, time));
    }
    return tally.isAll(SPELLED) ? otherSpelling(survey, column) : Decision.TEXT;
  }

  private static Decision otherSpelling(Survey survey, Wanted column) {
    SpellingChoice choice =
        SpellingChoice.of(survey, column.evidence(), Type.DOUBLE, column.earlier(Type.DOUBLE));
    if (!choice.fitsAll()) {
      choice =
          SpellingChoice.of(survey, column.text(), Type.TIMESTAMP, column.earlier(Type.TIMESTAMP));
    }
    if (!choice.fitsAll()) {
      return Decision.open(Reading.TEXT);
    }
    if (choice.rival() != null) {
      String note =
          "text, because it could be "
              + choice.best().label()
              + " or "
              + choice.rival().label()
              + " (a contract's type and parse settle it)";
      return Decision.open(text -> Reading.TEXT.of(text).noted(note));
    }
    Spelling best = choice.best();
    Optional<Reading> reading =
        best instanceof NumberSpelling digits
            ? spelledNumber(survey, column, digits)
            : best.isPlain() ? Optional.empty() : spelledTime(survey, column.text(), best);
    Decision decision = Decision.open(reading.orElse(Reading.TEXT));
    return reading.isPresent() && choice.isShown() ? decision.showing(column, best) : decision;
  }

  private static Optional<Reading> spelledNumber(
      Survey survey, Wanted column, NumberSpelling spelling) {
    Shape shape = column.shape();
    if (NumbersAmongText.isAmbiguous(spelling, shape)) {
      return Optional.empty();
    }
    NumbersAmongText mixed = NumbersAmongText.of(spelling, shape);
    Spelling read = shape.hasNumbers() ? mixed : spelling;
    Digits digits =
        Digits.of(
            read,
            shape.hasNumbers()
                ? Sql.ifElse(mixed.isNumber(TEXT), TEXT, spelling.plain(TEXT))
                : spelling.plain(TEXT));
    // Grouped digits with no fraction anywhere may as well be telephone numbers or addresses.
    return digits
        .type(survey.tally(column.text(), digits.all()))
        .filter(type -> type.scale() > 0 || column.earlier(type) != null)
        .map(type -> number(read, type));
  }

  private static Optional<Reading> spelledTime(Survey survey, Expr column, Spelling spelling) {
    Expr real = Sql.aggregate(Agg.COUNT, spelling.value(TEXT, Type.TIMESTAMP));
    Survey.Tally tally = survey.tally(column, List.of(real, WITH_TIME, WITH_SEPARATOR));
    return tally.isAll(real) && tally.isAll(WITH_SEPARATOR)
        ? Optional.of(
            Reading.spelled(spelling, tally.of(WITH_TIME) > 0 ? Type.TIMESTAMP : Type.DATE))
        : Optional.empty();
  }

  private static Reading number(Spelling spelling, Type type) {
    return text -> Conversion.spelled(text, spelling, type, Sql.not(isCode(text)));
  }

  /** A leading plus or zero would be lost in a number. */
  private static Expr isCode(Expr text) {
    return text.fullMatch(" *(?:[+]|-?0[0-9]).*");
  }

  private static Expr count(String regex, Type type) {
    return Sql.countIf(
        Sql.ifElse(
            TEXT.fullMatch(regex), TimeSpelling.ISO.value(TEXT, type).isNotNull(), Sql.FALSE));
  }

  /** The aggregates that tell which number type a column needs. */
  private record Digits(
      Expr numbers, Expr exponents, Expr bigints, Expr whole, Expr fraction, Expr significant) {
    /** {@code plain} is the text with its digits in the plain spelling. */
    static Digits of(Spelling spelling, Expr plain) {
      Expr isNumber = Sql.and(spelling.fits(TEXT), Sql.not(isCode(TEXT)));

      return new Digits(
          Sql.countIf(
              Sql.ifElse(isNumber, spelling.value(TEXT, Type.DOUBLE).isNotNull(), Sql.FALSE)),
          Sql.countIf(TEXT.fullMatch(".*[eE].*")),
          Sql.countIf(
              Sql.ifElse(
                  plain.fullMatch("-?[0-9]+"), plain.cast(Type.BIGINT).isNotNull(), Sql.FALSE)),
          longest(plain, "^-|[.].*", isNumber),
          longest(plain, "^[^.]*[.]?", isNumber),
          longest(plain, "^[-0.]+|[.]|[eE].*", isNumber));
    }

    private static Expr longest(Expr text, String without, Expr isNumber) {
      return Sql.aggregate(
          Agg.MAX,
          Sql.call(Fn.LENGTH, Sql.call(Fn.REMOVE_MATCHES, text, Sql.literal(without)))
              .onlyIf(isNumber));
    }

    List<Expr> all() {
      return List.of(numbers, exponents, bigints, whole, fraction, significant);
    }

    Optional<Type> type(Survey.Tally tally) {
      if (!tally.isAll(numbers)) {
        return Optional.empty();
      }
      if (tally.isAll(bigints)) {
        return Optional.of(Type.BIGINT);
      }
      if (tally.of(exponents) > 0) {
        return tally.of(significant) <= DOUBLE_DIGITS ? Optional.of(Type.DOUBLE) : Optional.empty();
      }
      long precision = tally.of(whole) + tally.of(fraction);
      return precision > Type.MAX_PRECISION
          ? Optional.empty()
          : Optional.of(
              Type.decimal(
                  precision <= SHORT_PRECISION ? SHORT_PRECISION : Type.MAX_PRECISION,
                  (int) tally.of(fraction)));
    }
  }
}
