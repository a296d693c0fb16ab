package dev.weir.core.typing;

import static dev.weir.core.typing.TextValueCounter.TEXT;
import static dev.weir.core.typing.TextValueCounter.countIf;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory.Earlier;
import dev.weir.core.typing.TextValueCounter.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers how a column of one file is spelled. It is the spelling that fits most of its values. If
 * two fit equally, what the table's earlier deliveries settled decides. A file is refused if it
 * stays ambiguous, or if its own spelling and the table's read one of its values differently.
 *
 * @param rival one that reads some values otherwise and is about as likely, or the table's own
 * @param isClear whether no other is about as likely, so that further values could make no rival
 * @param isChange whether the rival is the table's spelling, which this file contradicts
 * @param isShown whether some value shows the decimal mark or the day order of {@code best}
 */
record SpellingChoice(
    Spelling best,
    boolean fitsAll,
    @Nullable Spelling rival,
    boolean isClear,
    boolean isChange,
    boolean isShown) {
  /** A rival with this many times less evidence is a few typing errors, not another reading. */
  private static final int CLEAR_MAJORITY = 10;

  private static final Expr HAS_MARK = TEXT.fullMatch(".*[.,].*");

  /** Counts the values whose point cannot be a mark between thousands. */
  static final Expr PROVEN_POINTS =
      countIf(
          TEXT.fullMatch("[(+\u2212-]? *[0-9]*[.][0-9]+ *[)\u2212-]?"),
          Sql.not(NumberSpelling.POINTS_AND_COMMA.fits(TEXT)));

  static SpellingChoice of(
      TextValueCounter counter, Expr column, Type type, @Nullable Earlier earlier) {
    List<? extends Spelling> candidates = Spelling.candidates(type);
    Stream<Expr> wanted =
        candidates.stream().flatMap(each -> Stream.of(fitting(each), proving(each), showing(each)));
    Counts counts = counter.count(column, wanted.toList());
    List<? extends Spelling> seen =
        Lists.filter(
            candidates, spelling -> counts.of(proving(spelling)) > 0 || agrees(spelling, earlier));
    Spelling settled = earlier != null && earlier.certain() ? earlier.spelling() : null;
    Spelling best = best(counts, candidates.get(0), seen, settled);
    boolean fitsAll = counts.isAll(fitting(best));
    // 7.0 in a column of whole numbers says little about the sender, and 7.000 is invalid there.
    boolean isShown =
        best.convention() != null
            && counts.of(showing(best)) > 0
            && !(best.isPlain() && type.isInteger());
    boolean isOther = settled != null && isShown && best.contradicts(settled);
    if (isOther && requireNonNull(earlier).assumed()) {
      return new SpellingChoice(best, fitsAll, settled, false, true, true);
    }
    List<? extends Spelling> others = Lists.filter(seen, spelling -> !spelling.equals(best));
    if (others.isEmpty()) {
      return new SpellingChoice(best, fitsAll, null, true, false, isShown);
    }
    List<Expr> contrasts = new ArrayList<>();
    for (Spelling other : others) {
      contrasts.addAll(List.of(disputed(best, other, type), only(best, other), only(other, best)));
    }
    Counts pairs = counter.count(column, contrasts);
    if (isOther
        && others.stream()
            .anyMatch(
                other -> agrees(other, earlier) && pairs.of(disputed(best, other, type)) > 0)) {
      return new SpellingChoice(best, fitsAll, settled, false, true, true);
    }
    boolean isSettled =
        best.equals(settled) || (settled instanceof NumberSpelling number && number.includes(best));
    List<? extends Spelling> likely =
        others.stream()
            .filter(
                other ->
                    pairs.of(only(best, other)) <= CLEAR_MAJORITY * pairs.of(only(other, best)))
            .filter(other -> !isSettled || pairs.of(only(other, best)) > 0)
            .toList();
    Spelling rival =
        Lists.find(likely, other -> pairs.of(disputed(best, other, type)) > 0).orElse(null);
    return new SpellingChoice(best, fitsAll, rival, likely.isEmpty() && !isOther, false, isShown);
  }

  private static boolean agrees(Spelling spelling, @Nullable Earlier earlier) {
    return earlier != null && spelling.convention() == earlier.spelling().convention();
  }

  private static Spelling best(
      Counts counts, Spelling plain, List<? extends Spelling> seen, @Nullable Spelling settled) {
    Spelling best = plain;
    for (Spelling spelling : seen) {
      if (counts.of(fitting(spelling)) > counts.of(fitting(best))) {
        best = spelling;
      }
    }
    return settled != null
            && best.contradicts(settled)
            && counts.of(fitting(settled)) == counts.of(fitting(best))
        ? settled
        : best;
  }

  /** Counts the values that a sender with the other convention would have written otherwise. */
  static Expr showing(Spelling spelling) {
    return spelling instanceof NumberSpelling
        ? countIf(HAS_MARK, spelling.fits(TEXT))
        : fitting(spelling);
  }

  static Expr fitting(Spelling spelling) {
    return Sql.countIf(spelling.fits(TEXT));
  }

  private static Expr proving(Spelling spelling) {
    return Sql.countIf(spelling.proves(TEXT));
  }

  /** Counts the values that fit one spelling and not the other. */
  static Expr only(Spelling one, Spelling other) {
    return Sql.countIf(Sql.and(one.fits(TEXT), Sql.not(other.fits(TEXT))));
  }

  private static Expr disputed(Spelling one, Spelling other, Type type) {
    Type wide = type.isNumber() ? Type.DOUBLE : Type.TIMESTAMP;
    Expr differ =
        one.value(TEXT, wide, ValueAdjustment.LENIENT)
            .ne(other.value(TEXT, wide, ValueAdjustment.LENIENT));
    // A number without a point or a comma means the same in every spelling.
    return type.isNumber() ? countIf(HAS_MARK, differ) : Sql.countIf(differ);
  }

  /** Says why the column cannot be read, and how to settle it. */
  String doubt(String column) {
    String other = requireNonNull(rival).label();
    if (isChange) {
      String kept = rival == NumberSpelling.COMMA ? NumberSpelling.POINTS_AND_COMMA.label() : other;
      return String.format(
          "%1$s was read as %2$s in the table's earlier deliveries, but looks like %3$s in this"
              + " one. Say in its contract how to read this file: parse: '%3$s' or parse: '%4$s'."
              + " If the earlier deliveries were misread, replay the table with that",
          column, other, best.label(), kept);
    }
    return String.format(
        "%1$s can be read as %2$s or as %3$s. Say which in its contract: parse: '%2$s' or parse:"
            + " '%3$s'",
        column, best.label(), other);
  }
}
