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
  private static final int DOUBLE_DIGITS = 17;
  private static final Expr BOOLEANS = SpellingChoice.fitting(BooleanSpelling.STRICT);
  private static final Expr DATES = count(TimeSpelling.ISO_DATE, Type.DATE);
  private static final Expr TIMES = count(TimeSpelling.ISO_LOCAL, Type.TIMESTAMP);
  private static final Expr ZONED_TIMES = count(TimeSpelling.ISO_ZONED, Type.TIMESTAMPTZ);
  private static final Expr SPELLED =
      Sql.countIf(
          TEXT.fullMatch("[(\u2212-]?[0-9][0-9.,/: '\u2019\u00A0\u2009\u202F-]*(?:[AP]M|[)])?"));
  private static final Expr WITH_TIME = Sql.countIf(TEXT.fullMatch(".*:.*"));
  private static final Expr WITH_SEPARATOR = Sql.countIf(TEXT.fullMatch(".*[./-].*"));

  private static final Expr CODE_LIKE = Sql.countIf(TEXT.fullMatch("[0-9]+(?:[eE][0-9]+)?"));

  private TypeInference() {}

  /** Decides each column. Only text is settled, since more rows cannot change it. */
  static List<TypingDecision> infer(TextValueCounter counter, List<TargetColumn> columns) {
    Digits plain =
        Digits.of(
            NumberSpelling.PLAIN.byEngine(TEXT, Type.DOUBLE),
            NumberSpelling.PLAIN.fitsEngine(TEXT),
            TEXT);
    List<Counts> columnCounts =
        counter.count(
            columns.stream().map(TargetColumn::text).toList(),
            Sql.concat(
                plain.all(),
                List.of(
                    BOOLEANS,
                    DATES,
                    TIMES,
                    ZONED_TIMES,
                    SPELLED,
                    CODE_LIKE,
                    SpellingChoice.PROVEN_POINTS)));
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
    // Codes such as 12E3 look like numbers with an exponent, but have neither a point nor a sign.
    boolean mayBeCodes =
        counts.of(plain.exponents()) > 0 && counts.isAll(CODE_LIKE) && !column.shape().hasNumbers();
    if (mayBeCodes) {
      return TypingDecision.open(TextConverter.TEXT);
    }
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
    return counts.isAll(SPELLED)
        ? otherSpelling(counter, column, counts.of(SpellingChoice.PROVEN_POINTS) > 0)
        : TypingDecision.TEXT;
  }

  private static TypingDecision otherSpelling(
      TextValueCounter counter, TargetColumn column, boolean provesPoint) {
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
      return ambiguous(choice.best(), choice.rival());
    }
    Spelling best = choice.best();
    Optional<TextConverter> converter =
        best instanceof NumberSpelling digits
            ? spelledNumber(counter, column, digits)
            : best.isPlain() ? Optional.empty() : spelledTime(counter, column.text(), best);
    TypingDecision decision = TypingDecision.open(converter.orElse(TextConverter.TEXT));
    if (converter.isEmpty() || !choice.isShown()) {
      return decision;
    }
    return best.isPlain()
        ? decision.showingPoint(column, provesPoint)
        : decision.showing(column, best);
  }

  /** Leaves a column as text, with a note that names its two readings. */
  static TypingDecision ambiguous(Spelling one, Spelling other) {
    String both = one.label() + " or " + other.label();
    String note = "text, because it could be " + both + " (a contract's type and parse settle it)";
    return TypingDecision.open(text -> TextConverter.TEXT.of(text).noted(note));
  }

  private static Optional<TextConverter> spelledNumber(
      TextValueCounter counter, TargetColumn column, NumberSpelling spelling) {
    ColumnShape shape = column.shape();
    if (MixedNumberSpelling.isAmbiguous(spelling, shape)) {
      return Optional.empty();
    }
    MixedNumberSpelling mixed = MixedNumberSpelling.of(spelling, shape);
    Spelling read = shape.hasNumbers() ? mixed : spelling;
    Expr plain = spelling.plain(TEXT).without("[() \u2212]|-$");
    Digits digits =
        Digits.of(
            read.value(TEXT, Type.DOUBLE),
            read.fits(TEXT),
            shape.hasNumbers() ? Sql.ifElse(mixed.isNumber(TEXT), TEXT, plain) : plain);
    // With no fraction anywhere, digits in groups or brackets may be telephone numbers or
    // footnotes.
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
    return text.fullMatch(" *(?:[+]|[(\u2212-]?0[0-9]).*");
  }

  private static Expr count(String regex, Type type) {
    return countIf(TEXT.fullMatch(regex), TimeSpelling.ISO.value(TEXT, type).isNotNull());
  }

  /** Holds the aggregates that tell which number type a column needs. */
  private record Digits(
      Expr numbers,
      Expr exponents,
      Expr bigints,
      Expr whole,
      Expr fraction,
      Expr significant,
      Expr longIntegers) {
    /** {@code plain} is the text with its digits in the plain spelling. */
    static Digits of(Expr asDouble, Expr fits, Expr plain) {
      Expr isNumber = Sql.and(fits, Sql.not(isCode(TEXT)));

      return new Digits(
          countIf(isNumber, asDouble.isNotNull()),
          Sql.countIf(TEXT.fullMatch(".*[eE].*")),
          countIf(plain.fullMatch("-?[0-9]+"), plain.cast(Type.BIGINT).isNotNull()),
          longest(plain, "^-|[.].*", isNumber),
          longest(plain, "^[^.]*[.]?", isNumber),
          longest(plain, "^[-0.]+|[.]|[eE].*", isNumber),
          Sql.countIf(plain.fullMatch("-?[0-9]{16,}")));
    }

    private static Expr longest(Expr text, String without, Expr isNumber) {
      return Sql.max(text.without(without).length().onlyIf(isNumber));
    }

    List<Expr> all() {
      return List.of(numbers, exponents, bigints, whole, fraction, significant, longIntegers);
    }

    Optional<Type> type(Counts counts) {
      if (!counts.isAll(numbers)) {
        return Optional.empty();
      }
      if (counts.isAll(bigints)) {
        return Optional.of(Type.BIGINT);
      }
      if (counts.of(exponents) > 0) {
        // A double would change the last digits of a long id.
        return counts.of(significant) <= DOUBLE_DIGITS && counts.of(longIntegers) == 0
            ? Optional.of(Type.DOUBLE)
            : Optional.empty();
      }
      long precision = counts.of(whole) + counts.of(fraction);
      return precision > Type.MAX_PRECISION
          ? Optional.empty()
          : Optional.of(
              Type.decimal(
                  precision <= Type.SHORT_PRECISION ? Type.SHORT_PRECISION : Type.MAX_PRECISION,
                  (int) counts.of(fraction)));
    }
  }
}
